"""Where the service is, and how to treat it."""

import ipaddress
import math
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import SplitResult, urlsplit

from pairingd._transport.cleartext import check_cleartext

# gRPC's own way to name several addresses (doc/naming.md in its repository).
_ADDRESS_LIST = re.compile(r"(?:(grpcs?)://)?(ipv[46]):(?!\d+$)(.+)")


@dataclass(frozen=True)
class Endpoint:
    url: str = "http://127.0.0.1:8080"
    api_key: str | None = field(default=None, repr=False)
    ca_file: str | os.PathLike[str] | None = None
    timeout: float | None = 300.0
    retries: int = 8
    concurrency: int = 4
    batch_size: int = 1024
    allow_cleartext: bool = False

    def __post_init__(self) -> None:
        for parts in self._urls:
            if parts.scheme not in ("http", "https", "grpc", "grpcs") or not parts.hostname:
                raise ValueError(
                    "the URL must start with http://, https://, grpc:// or grpcs:// and a host"
                )
            if parts.username is not None or parts.query or parts.fragment:
                raise ValueError("the URL may have no user, query or fragment; a key goes apart")
            if (parts.port is None or parts.path.strip("/")) and self.is_grpc:
                raise ValueError("a gRPC URL has a port and no path, as in grpc://127.0.0.1:50051")
            check_cleartext(parts.hostname, self.is_secure, self.allow_cleartext)
        if self.ca_file is not None and not self.is_secure:
            raise ValueError("a CA file is given, but only https:// and grpcs:// use TLS")
        # The transports would refuse such a key too, but with a message that repeats it.
        if not all("!" <= character <= "~" for character in (self.api_key or "").strip()):
            raise ValueError("the API key has a space or a character that is not printable ASCII")
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise ValueError("timeout must be a number of seconds above 0, or None")
        for name, least in ("retries", 0), ("concurrency", 1), ("batch_size", 1):
            if getattr(self, name) < least:
                raise ValueError(f"{name} must be at least {least}")

    @cached_property
    def _urls(self) -> list[SplitResult]:
        """One for each address."""
        if not (listed := _ADDRESS_LIST.fullmatch(self.url)):
            return [urlsplit(self.url)]
        scheme, family, addresses = listed.groups()
        urls = [urlsplit(f"{scheme or 'grpc'}://{each.strip()}") for each in addresses.split(",")]
        for url in urls:
            (ipaddress.IPv4Address if family == "ipv4" else ipaddress.IPv6Address)(url.hostname)
        return urls

    @property
    def is_grpc(self) -> bool:
        return self._urls[0].scheme in ("grpc", "grpcs")

    @property
    def is_secure(self) -> bool:
        return self._urls[0].scheme in ("https", "grpcs")

    @property
    def hosts(self) -> list[str]:
        return [str(url.hostname) for url in self._urls]

    @property
    def address(self) -> str:
        return ",".join(url.netloc for url in self._urls)

    @property
    def grpc_target(self) -> str:
        listed = _ADDRESS_LIST.fullmatch(self.url)
        # Without its scheme, a host that is called unix or dns would be taken for one.
        return f"{listed[2]}:{self.address}" if listed else f"dns:///{self.address}"

    @property
    def origins(self) -> set[tuple[str, int]]:
        """Each host and port, the same however the URL spells them."""
        ports = (url.port or (443 if self.is_secure else 80) for url in self._urls)
        hosts = (host.removesuffix(".") for host in self.hosts)
        same = ("127.0.0.1", "::1", "0.0.0.0", "::")
        return set(zip(("localhost" if h in same else h for h in hosts), ports, strict=True))

    @property
    def credentials(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.api_key.strip()}"} if self.api_key else {}
