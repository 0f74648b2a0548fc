"""Asks an authority's servers all at once. Any of them may be down, slow or dishonest."""

import json
import queue
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pairingd._local.files import StrPath
from pairingd._transport.cleartext import CleartextError, httpx_options
from pairingd.ibe._errors import LoginError

_PATIENCE_SECONDS = 30
# Once enough have answered, the rest get this long, so that a liar among them is still named.
_GRACE_SECONDS = 2
_LONGEST_REPLY_BYTES = 1 << 20
_LONGEST_MESSAGE = 300


@dataclass(frozen=True)
class Request:
    path: str
    body: Mapping[str, object] | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)


class Failure(NamedTuple):
    code: str
    message: str


Reply = dict[str, Any] | Failure


@dataclass(frozen=True)
class Servers:
    urls: Mapping[int, str]
    ca_file: StrPath | None
    allow_cleartext: bool

    def ask(
        self, requests: Mapping[int, Request], enough: Callable[[dict[int, Reply]], object]
    ) -> dict[int, Reply]:
        """A reply for each request, by the server's number."""
        arrived: queue.SimpleQueue[tuple[int, Reply]] = queue.SimpleQueue()

        def send(number: int, options: dict[str, Any]) -> None:
            arrived.put((number, _exchange(self.urls[number], requests[number], options)))

        for job in [(number, self._options(number)) for number in requests]:
            # A server that never finishes its reply must not keep the process alive.
            threading.Thread(target=send, args=job, daemon=True).start()
        replies: dict[int, Reply] = {}
        deadline, is_enough = time.monotonic() + _PATIENCE_SECONDS, False
        while len(replies) < len(requests):
            if replies and not is_enough and enough(replies):
                deadline, is_enough = time.monotonic() + _GRACE_SECONDS, True
            try:
                number, reply = arrived.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                break
            replies[number] = reply
        late = Failure("unreachable", "did not answer in time")
        return {number: replies.get(number, late) for number in requests}

    def describe(self, failures: Mapping[int, Failure]) -> list[str]:
        return [f"server {n} ({self.urls[n]}) {failures[n].message}" for n in sorted(failures)]

    def _options(self, number: int) -> dict[str, Any]:
        try:
            return httpx_options(self.urls[number], self.ca_file, self.allow_cleartext)
        except (CleartextError, OSError) as error:
            raise LoginError(f"cannot call {self.urls[number]}: {error}") from None


def failures_among(replies: Mapping[int, Reply]) -> dict[int, Failure]:
    return {number: reply for number, reply in replies.items() if isinstance(reply, Failure)}


def printable(text: object) -> str:
    """A stranger's words, made fit for a terminal."""
    return "".join(c if c.isprintable() else "?" for c in str(text)[:_LONGEST_MESSAGE])


def _exchange(url: str, request: Request, options: dict[str, Any]) -> Reply:
    import httpx

    headers = {"accept-encoding": "identity"}
    if request.token:
        headers["authorization"] = f"Bearer {request.token}"
    method, body = "GET" if request.body is None else "POST", b""
    try:
        with (
            httpx.Client(timeout=_PATIENCE_SECONDS, **options) as http,
            http.stream(method, url + request.path, json=request.body, headers=headers) as response,
        ):
            for chunk in response.iter_raw():
                body += chunk
                if len(body) > _LONGEST_REPLY_BYTES:
                    return Failure("bad_reply", "sent too long a reply")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return Failure("unreachable", f"cannot be reached: {printable(error)}")
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    match reply:
        case {"error": {"code": str(code), "message": message}}:
            return Failure(code, f"refused: {printable(message)}")
        case dict() if response.is_success:
            return reply
    return Failure("bad_reply", f"answered with status {response.status_code}, not as an authority")
