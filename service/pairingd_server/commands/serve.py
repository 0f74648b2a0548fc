"""`pairingd serve`."""

import os
import signal
from typing import Any

import click

from pairingd_server.process.errors import SetupError
from pairingd_server.process.exposure import forbid_core_dumps
from pairingd_server.process.flags import options_of
from pairingd_server.process.settings import Settings


def _fill_standard_streams() -> None:
    """A closed one would be given to a socket, and log lines would go to its peer."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


@click.command(params=options_of(Settings))
def serve(**options: Any) -> None:
    """Serve pairings over REST and gRPC."""
    _fill_standard_streams()
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Until there is something to reload.
    forbid_core_dumps()

    import uvloop

    from pairingd_server.process import allocators, run
    from pairingd_server.telemetry import logs

    try:
        settings = Settings(**options)
        allocators.wipe_freed_memory()
        logs.configure(settings.log_level)
        allocators.keep_small()
        uvloop.run(run.serve(settings))
    except SetupError as error:
        raise click.ClickException(str(error)) from None
    finally:
        logs.flush(seconds=1)
