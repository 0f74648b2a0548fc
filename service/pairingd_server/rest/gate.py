"""What keeps other sites' pages out, and lets in those that the operator named."""

import ipaddress
from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

from pairingd_server.requests.errors import RequestError

PREFLIGHT_HEADERS = (
    "access-control-allow-methods: GET, POST, PUT, DELETE\r\n"
    "access-control-allow-headers: authorization, content-type, content-encoding, x-request-id\r\n"
    "access-control-max-age: 7200\r\n"
)


def sharing_headers(origin: str) -> str:
    """These let a page from `origin` read a reply."""
    return (
        f"access-control-allow-origin: {origin}\r\n"
        "access-control-expose-headers: Retry-After, X-Request-Id, Server-Timing\r\n"
        f"timing-allow-origin: {origin}\r\n"
    )


def refuse_other_sites(headers: Mapping[str, str], allowed_hosts: Collection[str]) -> None:
    """Without keys, any page that the operator visits could post here.

    A browser names the page's origin in every POST. It must be this service, under a safe name.
    """
    origin = headers.get("origin")
    if origin is None:
        return
    host = headers.get("host", "").lower()
    if origin.lower().partition("://")[2] != host or not _is_safe(host, allowed_hosts):
        raise RequestError(
            "forbidden",
            "without keys, a browser may call only from the service's own pages or a "
            "--cors-origin; if this page is its own, give the host's name with --allow-host",
        )


def refuse_other_names(headers: Mapping[str, str], allowed_hosts: Collection[str]) -> None:
    """A page's GET from its own site names no origin, so stored data is guarded by `Host`."""
    if not _is_safe(headers.get("host", ""), allowed_hosts):
        raise RequestError(
            "forbidden",
            "without keys, indexes are served only to a Host that is an address, localhost, or "
            "a name given to --allow-host",
        )


def _is_safe(host: str, allowed_hosts: Collection[str]) -> bool:
    """Whether no stranger can point this name at the service by rebinding DNS."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name != "localhost" and name not in allowed_hosts:
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
