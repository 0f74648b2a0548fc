"""Keeps keys off the network: where cleartext may go, and what a proxy may carry."""

import ipaddress
import os
from typing import Any
from urllib.parse import urlsplit


class CleartextError(ValueError):
    """A URL would send cleartext beyond this machine."""


def is_loopback(host: str) -> bool:
    """Whether a connection to `host` stays on this machine, whatever a name server says."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    # A connection to 0.0.0.0 or :: goes to loopback.
    return address.is_loopback or address.is_unspecified


def check_cleartext(host: str, secure: bool, allow_cleartext: bool) -> None:
    if not (secure or allow_cleartext or is_loopback(host)):
        raise CleartextError(
            f"keys would travel to {host} in cleartext; use https:// or grpcs://, or set"
            " allow_cleartext if TLS ends elsewhere, as in a service mesh"
        )


def may_proxy(host: str, secure: bool) -> bool:
    """A proxy could read cleartext, and would take loopback to mean its own machine."""
    return secure and not is_loopback(host)


def httpx_options(
    url: str, ca_file: str | os.PathLike[str] | None = None, allow_cleartext: bool = False
) -> dict[str, Any]:
    """Both rules, as keywords for an httpx client or transport that calls only `url`'s origin."""
    import ssl

    import httpx

    parts = urlsplit(url)
    host, secure = parts.hostname or "", parts.scheme == "https"
    check_cleartext(host, secure, allow_cleartext)
    if not secure:
        # It trusts no certificate, which saves the time to load them.
        trusted = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    elif ca_file is None:
        trusted = httpx.create_ssl_context()
    else:
        trusted = ssl.create_default_context(cafile=ca_file)
    proxy = _proxy_for(parts.netloc) if may_proxy(host, secure) else None
    return {"verify": trusted, "proxy": proxy, "trust_env": False}


def _proxy_for(address: str) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    proxies = {} if proxy_bypass(address) else getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
