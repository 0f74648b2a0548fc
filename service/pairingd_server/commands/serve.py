"""`pairingd serve`."""

import math
import os
import signal
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from pairingd_server.emulator import DEFAULT_PROFILES
from pairingd_server.store.records import LONGEST_ID_BYTES

_MIB = 1 << 20
_PORT = click.IntRange(0, 65535)
_SIZE = click.IntRange(1, 1 << 48)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("it is not a number.", param, ctx)
        return number


_SECONDS = _Number(0, 86400)
_SOME_SECONDS = _Number(0, 86400, min_open=True)


def _option(*names: str, **settings: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    variable = "PAIRINGD_" + names[0].partition("/")[0][2:].upper().replace("-", "_")
    settings.setdefault("show_default", True)
    return click.option(*names, envvar=variable, show_envvar=True, **settings)


def _split(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part.strip() for value in values for part in value.split(",") if part.strip())


def _addresses(_context: object, _option: object, values: tuple[str, ...]) -> tuple[str, ...]:
    from pairingd import _native

    try:
        return tuple(map(_native.card_address, _split(values)))
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _profiles(_context: object, _option: object, values: tuple[str, ...]) -> tuple[str, ...]:
    # A flag's variable is often set to a plain yes or no.
    switches: dict[str, tuple[str, ...]] = dict.fromkeys(
        ["1", "true", "yes", "on"], DEFAULT_PROFILES
    )
    switches.update(dict.fromkeys(["0", "false", "no", "off"], ()))
    return tuple(name for value in _split(values) for name in switches.get(value.lower(), [value]))


def _hosts(_context: object, _option: object, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(host.lower() for host in _split(values))


def _origins(_context: object, _option: object, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(text if text == "*" else _origin(text) for text in _split(values))


def _origin(text: str) -> str:
    """As a browser writes it: in lower case and ASCII, with no default port and no slash."""
    try:
        url = urlsplit(text.lower())
        host, port = (url.hostname or "").encode("idna").decode(), url.port
        extras = url.path.strip("/") or url.query or url.fragment or url.username
        if not (url.scheme and host) or extras or "*" in host:
            raise ValueError
    except ValueError:
        message = f"{text} is not an origin; write a scheme and a host, as in https://app.example"
        raise click.BadParameter(message) from None
    is_default = port in (None, {"http": 80, "https": 443}.get(url.scheme))
    return (
        f"{url.scheme}://{f'[{host}]' if ':' in host else host}{'' if is_default else f':{port}'}"
    )


def _fill_standard_streams() -> None:
    """A closed one would be given to a socket, and log lines would go to its peer."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _store(_context: object, _option: object, value: str | None) -> object:
    from pairingd_server.store.location import locate

    try:
        return locate(value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@click.command()
@_option("--host", default="127.0.0.1", help="The address to listen on.")
@_option("--port", type=_PORT, default=8080, help="For REST. 0 takes any free port.")
@_option("--grpc-port", type=_PORT, default=50051, help="For gRPC. 0 takes any free port.")
@_option(
    "--admin-port",
    type=_PORT,
    help="Move /metrics, the status page, drain and resume here. Tenants' names show only here.",
)
@_option(
    "--threads",
    type=click.IntRange(1, 4096),
    default=_cores,
    show_default="one a core",
    help="CPU workers.",
)
@_option(
    "--kernel",
    metavar="NAME",
    show_default="the quickest that passes its known answers",
    help="The CPU's code for the prime curves: avx512-ifma, avx512f, avx2 or portable.",
)
@_option(
    "--card",
    multiple=True,
    callback=_addresses,
    metavar="ADDRESS",
    help="Add a card: pci:0000:3b:00.0, xdma:0, serial:PATH, unix:PATH or tcp:HOST:PORT. "
    "Repeatable.",
)
@_option("--discover/--no-discover", default=True, help="Use the PCIe cards found on this host.")
@_option(
    "--emulate",
    multiple=True,
    is_flag=False,
    flag_value=",".join(DEFAULT_PROFILES),
    callback=_profiles,
    metavar="[PROFILE,...]",
    help=f"Start an emulated card for each profile; {','.join(DEFAULT_PROFILES)} if none is named.",
)
@_option(
    "--policy",
    type=click.Choice(["fastest", "cards-first"]),
    default="fastest",
    help="Send each chunk where it will finish first, or to any idle card however slow.",
)
@_option("--max-pairs", type=_SIZE, default=65536, help="The most pairs in a request.")
@_option("--max-body-bytes", type=_SIZE, default=64 * _MIB, help="The longest request.")
@_option(
    "--queue-seconds", type=_SOME_SECONDS, default=20.0, help="The estimated work that may wait."
)
@_option("--queue-bytes", type=_SIZE, default=384 * _MIB, help="The memory that it may hold.")
@_option(
    "--transfer-bytes",
    type=_SIZE,
    show_default="three of the longest request, or 192 MiB",
    help="The memory for requests being uploaded and replies waiting to be read.",
)
@_option(
    "--peer-timeout",
    type=_SOME_SECONDS,
    default=30.0,
    help="Seconds before a stalled or idle peer is dropped.",
)
@_option(
    "--max-connection-age",
    type=_SECONDS,
    default=300.0,
    help="Seconds before a client is asked to reconnect, and so finds new replicas. 0 for never.",
)
@_option(
    "--audit-rate",
    type=_Number(0, 1),
    default=0.005,
    help="The part of each card's items that the CPU recomputes.",
)
@_option(
    "--probe-interval",
    type=_SOME_SECONDS,
    default=0.25,
    help="Seconds before a failed card is tried again. It doubles, up to 128 times this.",
)
@_option("--api-keys", type=_FILE, help="Require a key from this file; see `pairingd keygen`.")
@_option("--no-auth", is_flag=True, help="Listen beyond loopback without keys.")
@_option(
    "--allow-host",
    multiple=True,
    callback=_hosts,
    metavar="NAME",
    help="Without keys, a name under which to serve indexes, and pages to browsers. Repeatable.",
)
@_option(
    "--cors-origin",
    multiple=True,
    callback=_origins,
    metavar="ORIGIN",
    help="Let pages from this origin call the computing and index routes. Repeatable.",
)
@_option("--tls-cert", type=_FILE, help="A PEM certificate chain, for TLS on every port.")
@_option("--tls-key", type=_FILE, help="Its private key.")
@_option(
    "--store",
    callback=_store,
    metavar="URL",
    show_default="a SQLite file in the user's data folder",
    help="The database of indexes: sqlite:///PATH, postgresql://USER@HOST/DATABASE, or none.",
)
@_option(
    "--max-id-bytes",
    type=click.IntRange(1, LONGEST_ID_BYTES),
    default=1024,
    help="The longest id of a document, in UTF-8.",
)
@_option("--max-document-entries", type=_SIZE, default=4096, help="The most entries in a document.")
@_option(
    "--max-tenant-entries",
    type=click.IntRange(0, 1 << 48),
    default=10_000_000,
    help="The most entries that a tenant may store.",
)
@_option(
    "--drain-delay",
    type=_SECONDS,
    default=0.0,
    help="After SIGTERM, seconds to keep serving while not ready.",
)
@_option(
    "--drain-timeout", type=_SECONDS, default=120.0, help="Then, seconds to wait for accepted work."
)
@_option(
    "--replica",
    default=socket.gethostname,
    show_default="the host's name",
    help="This service's name in /v1/devices.",
)
@_option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    help="`warning` leaves out routine lines, such as each request's. Usage is always logged.",
)
def serve(**options: Any) -> None:
    """Serve pairings over REST and gRPC."""
    _fill_standard_streams()
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Until there is something to reload.

    import uvloop

    from pairingd_server.process import allocators as heap
    from pairingd_server.process import run
    from pairingd_server.process.settings import Settings, SetupError
    from pairingd_server.telemetry import logs

    if options["transfer_bytes"] is None:
        options["transfer_bytes"] = 3 * max(options["max_body_bytes"], 64 * _MIB)
    try:
        settings = Settings(**options)
        logs.configure(settings.log_level)
        heap.keep_small()
        uvloop.run(run.serve(settings))
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    finally:
        logs.flush(seconds=1)
