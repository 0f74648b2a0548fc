"""What every REST request passes first: its id, its key and its origin. Errors take shape here."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pairingd._server.core import Core
from pairingd._server.errors import RequestError
from pairingd._server.exchange import Exchange
from pairingd._server.rest.schema import COMPUTE_PATHS

_OPEN_PATHS = frozenset(
    ["/", "/status.js", "/status.css", "/healthz", "/readyz", "/metrics", "/docs", "/openapi.json"]
)


class Gate:
    """ASGI middleware. It runs before any of the body is read."""

    def __init__(self, app: ASGIApp, core: Core) -> None:
        self._app = app
        self._core = core

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, path = Headers(scope=scope), scope["path"]
        exchange = Exchange("rest", COMPUTE_PATHS.get(path, "other"), headers.get("x-request-id"))
        scope["state"]["exchange"] = exchange
        started = False

        async def send_marked(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message["headers"] = [
                    *message["headers"],
                    (b"x-request-id", exchange.id.encode()),
                    (b"x-content-type-options", b"nosniff"),
                    # While draining, send a kept-alive client back to its balancer.
                    *([] if self._core.ready else [(b"connection", b"close")]),
                ]
            await send(message)

        try:
            if path not in _OPEN_PATHS:
                exchange.caller = self._core.identify(headers.get("authorization"))
                exchange.caller.check_scope(exchange.route)
                if not self._core.settings.api_keys:
                    _refuse_other_sites(headers, self._core.settings.allow_host)
            await self._app(scope, receive, send_marked)
        except Exception as exception:
            error = exchange.fail(exception)
            if not started:
                await error_response(error)(scope, receive, send_marked)
        finally:
            exchange.close(self._core.metrics, routine=scope["method"] in ("GET", "HEAD"))


def error_response(error: RequestError) -> JSONResponse:
    headers = {"retry-after": str(error.retry_after)} if error.retry_after else {}
    if error.code == "unauthenticated":
        headers["www-authenticate"] = "Bearer"
    if error.code == "slow_peer":
        headers["connection"] = "close"
    body = {"error": {"code": error.code, "message": error.message}}
    return JSONResponse(body, error.statuses.http, headers)


def _refuse_other_sites(headers: Headers, allowed_hosts: Collection[str]) -> None:
    """Without keys, any page that the operator visits could post here.

    A browser names the page's origin in every POST. It must be this service, under a name that no
    stranger can point at it by rebinding DNS: an address, `localhost`, or one the operator gave.
    """
    origin = headers.get("origin")
    if origin is None:
        return
    try:
        page = urlsplit(origin.lower())
        if page.hostname != "localhost" and page.hostname not in allowed_hosts:
            ipaddress.ip_address(page.hostname or "")
        if page.netloc == headers.get("host", "").lower():
            return
    except ValueError:
        pass
    raise RequestError(
        "forbidden",
        "without keys, only the service's own pages may call it from a browser; "
        "if this is one, give the host's name with --allow-host",
    )
