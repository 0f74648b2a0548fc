"""JSON over HTTP, through httpx."""

import base64
import json
import math
import operator
import time
from collections.abc import Iterator, Sequence
from contextlib import aclosing, closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

import httpx

from pairingd._api.arguments import json_value
from pairingd._api.call import Answer, Call, Item, Outcome
from pairingd._api.codes import error_of, unreachable
from pairingd._transport.cleartext import httpx_options
from pairingd._transport.endpoint import Endpoint
from pairingd._transport.protocol import (
    MALFORMED,
    ROUTES,
    Limits,
    Send,
    request_fields,
    search_outcomes,
)
from pairingd._version import VERSION
from pairingd.errors import DeadlineExceededError, PairingdError

_HEADERS = {"content-type": "application/json", "user-agent": f"pairingd/{VERSION}"}
_KEPT_URLS = 32
_CONNECT_SECONDS = 10.0
# The service keeps the time, so the client waits a little longer to hear it say so.
_GRACE_SECONDS = 2.0
# What a status means when it comes without the service's error, as it does from a proxy.
_BARE_STATUSES = {
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "slow_peer",
    413: "too_large",
    429: "overloaded",
    502: "unreachable",
    503: "unreachable",
    504: "unreachable",
}


class Rest:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    def write(self, call: Call, items: Sequence[Item]) -> bytes:
        fields = request_fields(call, items, lambda scalar: f"0x{scalar.hex()}")
        if self._endpoint.timeout is not None:
            fields.setdefault("timeout_ms", math.ceil(self._endpoint.timeout * 1000))
        return json.dumps(fields, default=json_value, separators=(",", ":")).encode()

    def read(self, call: Call, count: int, reply: bytes) -> list[Outcome]:
        fields = json.loads(reply)
        if call.route == "search":
            errors = map(operator.itemgetter("index", "code", "message"), fields["errors"])
            return search_outcomes(count, fields["matches"], errors, fields["devices"])
        decode = base64.b64decode if is_base64(call) else bytes.fromhex
        name = ROUTES[call.route].answer
        read = _verdict if name == "ok" else decode
        # Only the CPU computes points, so their results name no device.
        device = (lambda _: "cpu") if name == "point" else operator.itemgetter("device")
        return [
            _error(result) if "error" in result else Answer(read(result[name]), (device(result),))
            for result in fields["results"]
        ]

    def read_limits(self, reply: bytes) -> Limits:
        fields = json.loads(reply)
        return Limits(*(operator.index(fields[name]) for name in Limits._fields))

    def connect(self) -> "_Transport":
        return _Transport(self._endpoint)

    def connect_async(self) -> "_AsyncTransport":
        return _AsyncTransport(self._endpoint)


class _Requests:
    """These go straight to httpx's transport, since its client doubles a small call's cost."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.address = endpoint.address
        self.transport_options = {
            "limits": httpx.Limits(max_connections=None, max_keepalive_connections=None),
            **httpx_options(endpoint.url, endpoint.ca_file, endpoint.allow_cleartext),
        }
        patience = None if endpoint.timeout is None else endpoint.timeout + _GRACE_SECONDS
        self._extensions = {"timeout": httpx.Timeout(patience, connect=_CONNECT_SECONDS).as_dict()}
        self._headers = httpx.Headers({**_HEADERS, **endpoint.credentials})
        self._url = lru_cache(_KEPT_URLS)(lambda path: httpx.URL(endpoint.url.rstrip("/") + path))

    def of(self, request: Send) -> httpx.Request:
        route = ROUTES[request.route]
        method, path = request.target.split() if request.target else (route.method, route.path)
        return httpx.Request(
            method,
            self._url(path),
            headers=self._headers,
            content=request.body,
            extensions=self._extensions,
        )


class _Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        self._requests = _Requests(endpoint)
        self._http = httpx.HTTPTransport(**self._requests.transport_options)

    def send(self, request: Send) -> bytes:
        with _failures(self._requests.address):
            response = self._http.handle_request(self._requests.of(request))
            with closing(response):
                response.read()
        return _body(self._requests.address, response)

    def close(self) -> None:
        self._http.close()


class _AsyncTransport:
    def __init__(self, endpoint: Endpoint) -> None:
        self._requests = _Requests(endpoint)
        self._http = httpx.AsyncHTTPTransport(**self._requests.transport_options)

    async def send(self, request: Send) -> bytes:
        with _failures(self._requests.address):
            response = await self._http.handle_async_request(self._requests.of(request))
            async with aclosing(response):
                await response.aread()
        return _body(self._requests.address, response)

    async def close(self) -> None:
        await self._http.aclose()


def is_base64(call: Call) -> bool:
    """Only `pairingd pair` sets this option, for points that it passes on verbatim."""
    return str(call.fields.get("encoding")).strip().lower() == "base64"


def _verdict(value: object) -> bool:
    if not isinstance(value, bool):
        raise TypeError("a verdict is true or false")
    return value


def _error(fields: Any, retry_after: float | None = None) -> PairingdError:
    return error_of(fields["error"]["code"], str(fields["error"]["message"]), retry_after)


@contextmanager
def _failures(address: str) -> Iterator[None]:
    # httpx's exceptions hold the request, and so its points and key: they are not chained.
    try:
        yield
    except (httpx.ReadTimeout, httpx.WriteTimeout):
        raise DeadlineExceededError(f"{address} did not answer within the timeout") from None
    except httpx.RequestError as error:
        raise unreachable(address, str(error) or type(error).__name__) from None


def _body(address: str, response: httpx.Response) -> bytes:
    if response.status_code == httpx.codes.OK:
        return response.content
    retry_after = _seconds(response.headers.get("retry-after", ""))
    try:
        error = _error(json.loads(response.content), retry_after)
    except MALFORMED:
        status = response.status_code
        message = f"{address} answered with HTTP status {status}, and not as pairingd does"
        error = error_of(_BARE_STATUSES.get(status, "bad_reply"), message, retry_after)
    raise error


def _seconds(retry_after: str) -> float | None:
    """The header is a number of seconds or a date (RFC 9110, section 10.2.3)."""
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
