"""How one service runs. `pairingd serve` gives each field its flag and its default."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path

from pairingd_server.store.location import Location


class SetupError(Exception):
    """The service cannot start as it was asked to."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str
    port: int
    grpc_port: int
    admin_port: int | None
    threads: int
    kernel: str | None
    card: tuple[str, ...]
    discover: bool
    emulate: tuple[str, ...]
    policy: str
    max_pairs: int
    max_body_bytes: int
    queue_seconds: float
    queue_bytes: int
    transfer_bytes: int
    peer_timeout: float
    max_connection_age: float
    audit_rate: float
    probe_interval: float
    api_keys: Path | None
    no_auth: bool
    allow_host: tuple[str, ...]
    cors_origin: tuple[str, ...]
    tls_cert: Path | None
    tls_key: Path | None
    store: Location
    max_id_bytes: int
    max_document_entries: int
    max_tenant_entries: int
    drain_delay: float
    drain_timeout: float
    replica: str
    log_level: str

    def __post_init__(self) -> None:
        if self.api_keys and self.no_auth:
            raise SetupError("--api-keys and --no-auth contradict each other")
        if not (self.api_keys or self.no_auth or _is_loopback(self.host)):
            raise SetupError(
                f"--host {self.host!r} lets other machines in: "
                "give --api-keys FILE, or --no-auth to let anyone use and operate the service"
            )
        if "*" in self.cors_origin and not self.api_keys:
            raise SetupError("--cors-origin '*' lets every site's pages in, so it needs --api-keys")
        if (self.tls_cert is None) != (self.tls_key is None):
            raise SetupError("--tls-cert and --tls-key go together")
        if self.transfer_bytes < self.max_body_bytes:
            raise SetupError("--transfer-bytes must be at least --max-body-bytes")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
