"""What keeps other sites' pages out, and lets in those that the operator named."""

import ipaddress
import re
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from pairingd_server.process.settings import Settings
from pairingd_server.requests.errors import RequestError

# Names of containers and of a cluster's services. The public DNS can hold none of them.
_PRIVATE_NAME = re.compile(r"[^.]+|.+\.(svc|cluster\.local|internal)")


class SharingMiddleware(CORSMiddleware):
    """CORS on some paths alone, so that the operator's routes stay closed."""

    def __init__(
        self, app: ASGIApp, origins: Sequence[str], paths: Sequence[re.Pattern[str]]
    ) -> None:
        super().__init__(
            app,
            allow_origins=origins,
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["authorization", "content-encoding", "x-request-id"],
            expose_headers=["Retry-After", "X-Request-Id", "Server-Timing"],
            max_age=7200,
        )
        if self.allow_all_origins:
            self.simple_headers["Timing-Allow-Origin"] = "*"
        self._paths = paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if any(path.match(scope["path"]) for path in self._paths):
            scope["state"]["is_shared"] = True
            await super().__call__(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    @staticmethod
    def allow_explicit_origin(headers: MutableHeaders, origin: str) -> None:
        CORSMiddleware.allow_explicit_origin(headers, origin)
        headers["Timing-Allow-Origin"] = origin


def refuse_other_sites(scope: Scope, settings: Settings) -> None:
    """Without keys, any page that the operator visits could post here.

    A browser names the page's origin in every POST. It must be this service, under a safe name.
    """
    headers = scope["state"]["context"].headers
    origin = headers.get("origin")
    if origin is None or (origin in settings.cors_origin and "is_shared" in scope["state"]):
        return
    host = headers.get("host", "").lower()
    if origin.lower().partition("://")[2] != host or not _is_safe(host, settings):
        raise RequestError(
            "forbidden",
            "without keys, a browser may call only from the service's own pages or a "
            "--cors-origin; if this page is its own, give the host's name with --allow-host",
        )


def refuse_other_names(headers: Mapping[str, str], settings: Settings) -> None:
    """A page's GET from its own site names no origin, so stored data is guarded by `Host`."""
    if not _is_safe(headers.get("host", ""), settings):
        raise RequestError(
            "forbidden",
            "without keys, stored data is served only to a Host that is an address, localhost, or "
            "a name given to --allow-host",
        )


def _is_safe(host: str, settings: Settings) -> bool:
    """Whether no stranger can point this name at the service by rebinding DNS."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        # A neighbour on the network could claim a private name, but --no-auth trusts neighbours.
        is_private = settings.no_auth and _PRIVATE_NAME.fullmatch(name.removesuffix("."))
        if not (is_private or name == "localhost" or name in settings.allow_host):
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
