"""Where the service is, and how to treat it."""

import math
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Endpoint:
    url: str = "http://127.0.0.1:8080"
    api_key: str | None = field(default=None, repr=False)
    ca_file: str | os.PathLike[str] | None = None
    timeout: float | None = 300.0
    retries: int = 8
    concurrency: int = 4
    batch_size: int = 1024

    def __post_init__(self) -> None:
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https", "grpc", "grpcs") or not parts.hostname:
            raise ValueError(
                "the URL must start with http://, https://, grpc:// or grpcs:// and a host"
            )
        if parts.username is not None or parts.query or parts.fragment:
            raise ValueError("the URL may have no user, query or fragment; a key is given apart")
        if (parts.port is None or parts.path.strip("/")) and self.is_grpc:
            raise ValueError("a gRPC URL has a port and no path, as in grpc://127.0.0.1:50051")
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

    @property
    def is_grpc(self) -> bool:
        return urlsplit(self.url).scheme in ("grpc", "grpcs")

    @property
    def is_secure(self) -> bool:
        return urlsplit(self.url).scheme in ("https", "grpcs")

    @property
    def address(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def origin(self) -> tuple[str, int]:
        """The host and port, the same however the URL spells them."""
        parts = urlsplit(self.url)
        host = str(parts.hostname).removesuffix(".")
        host = "localhost" if host in ("127.0.0.1", "::1") else host
        return host, parts.port or (443 if self.is_secure else 80)

    @property
    def credentials(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.api_key.strip()}"} if self.api_key else {}
