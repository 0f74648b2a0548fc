"""Keeps a process's secrets off the network and off the disk."""

import ipaddress
import resource
from contextlib import suppress
from pathlib import Path

from pairingd_server.process.errors import SetupError


def is_local_only(host: str) -> bool:
    """Whether only this machine can reach a socket that listens on `host`."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def refuse_cleartext(
    host: str, tls_cert: Path | None, tls_key: Path | None, behind_tls_proxy: bool
) -> None:
    """Raises `SetupError` unless what is sent to `host` is encrypted, or stays on this machine."""
    if (tls_cert is None) != (tls_key is None):
        raise SetupError("--tls-cert and --tls-key go together")
    if not (tls_cert or behind_tls_proxy or is_local_only(host)):
        raise SetupError(
            f"--host {host!r} would take keys from other machines in the clear: give --tls-cert "
            "and --tls-key, or --behind-tls-proxy if a proxy or a mesh ends TLS for this service"
        )


def forbid_core_dumps() -> None:
    """For this process and its children."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Linux ignores that limit where a program collects the dumps. This leaves all memory out.
    with suppress(OSError):
        Path("/proc/self/coredump_filter").write_text("0")
