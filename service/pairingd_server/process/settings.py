"""How one service runs. Each field is a flag of `pairingd serve`, and a row of the manual."""

import os
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import click

from pairingd_server.emulator import DEFAULT_PROFILES
from pairingd_server.indexes.records import LONGEST_ID_BYTES
from pairingd_server.process.errors import SetupError
from pairingd_server.process.exposure import is_local_only, refuse_cleartext
from pairingd_server.process.flags import Flag, Number, checked, listed
from pairingd_server.store.location import Location, locate

_MIB = 1 << 20
_PORT = click.IntRange(0, 65535)
_SIZE = click.IntRange(1, 1 << 48)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SECONDS = Number(0, 86400)
_SOME_SECONDS = Number(0, 86400, min_open=True)


def _card(text: str) -> list[str]:
    from pairingd import _native

    return [_native.card_address(text)]


def _profiles(text: str) -> tuple[str, ...]:
    # A flag's variable is often set to a plain yes or no.
    if text.lower() in ("1", "true", "yes", "on"):
        return DEFAULT_PROFILES
    return () if text.lower() in ("0", "false", "no", "off") else (text,)


def _origin(text: str) -> list[str]:
    """As a browser writes it: in lower case and ASCII, with no default port and no slash."""
    if text == "*":
        return [text]
    try:
        url = urlsplit(text.lower())
        host, port = (url.hostname or "").encode("idna").decode(), url.port
        extras = url.path.strip("/") or url.query or url.fragment or url.username
        if not (url.scheme and host) or extras or "*" in host:
            raise ValueError
    except ValueError:
        message = f"{text} is not an origin; write a scheme and a host, as in https://app.example"
        raise ValueError(message) from None
    is_default = port in (None, {"http": 80, "https": 443}.get(url.scheme))
    host = f"[{host}]" if ":" in host else host
    return [f"{url.scheme}://{host}{'' if is_default else f':{port}'}"]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _transfer_bytes(context: click.Context, _option: object, size: int | None) -> int:
    return size or 3 * max(int(context.params["max_body_bytes"]), 64 * _MIB)


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: Annotated[str, Flag("The address to listen on.", default="127.0.0.1")]
    port: Annotated[int, Flag("For REST. 0 takes any free port.", type=_PORT, default=8080)]
    grpc_port: Annotated[int, Flag("For gRPC. 0 takes any free port.", type=_PORT, default=50051)]
    admin_port: Annotated[
        int | None,
        Flag(
            "Move /metrics, the status page, drain and resume here. /metrics then needs no key.",
            type=_PORT,
        ),
    ]
    threads: Annotated[
        int,
        Flag(
            "CPU workers.", type=click.IntRange(1, 4096), default=_cores, show_default="one a core"
        ),
    ]
    kernel: Annotated[
        str | None,
        Flag(
            "The CPU's code for the prime curves: avx512-ifma, avx512f, avx2 or portable.",
            metavar="NAME",
            show_default="the quickest that passes its known answers",
        ),
    ]
    card: Annotated[
        tuple[str, ...],
        Flag(
            "Add a card: pci:0000:3b:00.0, xdma:0, serial:PATH, unix:PATH or tcp:HOST:PORT. "
            "Repeatable.",
            metavar="ADDRESS",
            **listed(_card),
        ),
    ]
    discover: Annotated[bool, Flag("Use the PCIe cards found on this host.", default=True)]
    emulate: Annotated[
        tuple[str, ...],
        Flag(
            "Start an emulated card for each profile; "
            f"{','.join(DEFAULT_PROFILES)} if none is named.",
            is_flag=False,
            flag_value=",".join(DEFAULT_PROFILES),
            metavar="[PROFILE,...]",
            **listed(_profiles),
        ),
    ]
    policy: Annotated[
        str,
        Flag(
            "Send each chunk where it will finish first, or to any idle card however slow.",
            type=click.Choice(["fastest", "cards-first"]),
            default="fastest",
        ),
    ]
    max_pairs: Annotated[int, Flag("The most pairs in a request.", type=_SIZE, default=65536)]
    max_body_bytes: Annotated[
        int, Flag("The longest request.", type=_SIZE, default=64 * _MIB, is_eager=True)
    ]
    queue_seconds: Annotated[
        float, Flag("The estimated work that may wait.", type=_SOME_SECONDS, default=20.0)
    ]
    queue_bytes: Annotated[
        int, Flag("The memory that waiting work may hold.", type=_SIZE, default=384 * _MIB)
    ]
    transfer_bytes: Annotated[
        int,
        Flag(
            "The memory for requests being uploaded and replies waiting to be read.",
            type=_SIZE,
            callback=_transfer_bytes,
            show_default="three of the longest request, or 192 MiB",
        ),
    ]
    peer_timeout: Annotated[
        float, Flag("Seconds before a stalled peer is dropped.", type=_SOME_SECONDS, default=30.0)
    ]
    max_connection_age: Annotated[
        float,
        Flag(
            "Seconds before a client is asked to reconnect, and so finds new replicas. "
            "0 for never.",
            type=_SECONDS,
            default=300.0,
        ),
    ]
    audit_rate: Annotated[
        float,
        Flag(
            "The part of each card's items that the CPU recomputes.",
            type=Number(0, 1),
            default=0.005,
        ),
    ]
    probe_interval: Annotated[
        float,
        Flag(
            "Seconds before a failed card is tried again. It doubles, up to 128 times this.",
            type=_SOME_SECONDS,
            default=0.25,
        ),
    ]
    api_keys: Annotated[
        Path | None, Flag("Require a key from this file; see `pairingd keygen`.", type=_FILE)
    ]
    no_auth: Annotated[bool, Flag("Listen beyond loopback without keys.", is_flag=True)]
    allow_host: Annotated[
        tuple[str, ...],
        Flag(
            "Without keys, a name under which to serve indexes, and pages to browsers. Repeatable.",
            metavar="NAME",
            **listed(lambda name: [name.lower()]),
        ),
    ]
    cors_origin: Annotated[
        tuple[str, ...],
        Flag(
            "Let pages from this origin call the computing, index and archive routes. Repeatable.",
            metavar="ORIGIN",
            **listed(_origin),
        ),
    ]
    tls_cert: Annotated[
        Path | None, Flag("A PEM certificate chain, for TLS on every port.", type=_FILE)
    ]
    tls_key: Annotated[Path | None, Flag("The certificate's private key.", type=_FILE)]
    behind_tls_proxy: Annotated[
        bool,
        Flag("Listen beyond loopback in the clear, because TLS ends elsewhere.", is_flag=True),
    ]
    store: Annotated[
        Location,
        Flag(
            "The database of indexes: sqlite:///PATH, postgresql://USER@HOST/DATABASE, or none.",
            callback=checked(locate),
            metavar="URL",
            show_default="a SQLite file in the user's data folder",
        ),
    ]
    max_id_bytes: Annotated[
        int,
        Flag(
            "The longest id of a document, in UTF-8.",
            type=click.IntRange(1, LONGEST_ID_BYTES),
            default=1024,
        ),
    ]
    max_document_entries: Annotated[
        int, Flag("The most entries in a document.", type=_SIZE, default=4096)
    ]
    max_tenant_bytes: Annotated[
        int,
        Flag(
            "The most that a tenant may store, unless the key file gives it a quota of its own.",
            type=click.IntRange(0, 1 << 60),
            default=8192 * _MIB,
        ),
    ]
    max_tenant_entries: Annotated[
        int | None,
        Flag(
            "The most entries that a tenant may store in indexes.",
            type=click.IntRange(0, 1 << 48),
            show_default="no limit",
        ),
    ]
    drain_delay: Annotated[
        float,
        Flag("After SIGTERM, seconds to keep serving while not ready.", type=_SECONDS, default=0.0),
    ]
    drain_timeout: Annotated[
        float, Flag("After that, seconds to wait for accepted work.", type=_SECONDS, default=120.0)
    ]
    replica: Annotated[
        str,
        Flag(
            "This service's name in /v1/devices.",
            default=socket.gethostname,
            show_default="the host's name",
        ),
    ]
    log_level: Annotated[
        str,
        Flag(
            "`warning` leaves out routine lines, such as each request's. Usage is always logged.",
            type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
            default="info",
        ),
    ]

    def __post_init__(self) -> None:
        if self.api_keys and self.no_auth:
            raise SetupError("--api-keys and --no-auth contradict each other")
        if not (self.api_keys or self.no_auth or is_local_only(self.host)):
            raise SetupError(
                f"--host {self.host!r} lets other machines in: "
                "give --api-keys FILE, or --no-auth to let anyone use and operate the service"
            )
        refuse_cleartext(self.host, self.tls_cert, self.tls_key, self.behind_tls_proxy)
        if "*" in self.cors_origin and not self.api_keys:
            raise SetupError("--cors-origin '*' lets every site's pages in, so it needs --api-keys")
        if self.transfer_bytes < self.max_body_bytes:
            raise SetupError("--transfer-bytes must be at least --max-body-bytes")
