"""`pairingd authority serve`."""

from typing import Any

import click

from pairingd._commands.exit_status import CannotFinishError
from pairingd_authority.settings import AuthoritySettings
from pairingd_server.process.errors import SetupError
from pairingd_server.process.exposure import forbid_core_dumps
from pairingd_server.process.flags import options_of


@click.command(params=options_of(AuthoritySettings))
def serve(**options: Any) -> None:
    """Give those who log in this server's part of their keys."""
    forbid_core_dumps()

    import uvloop

    from pairingd_authority import run
    from pairingd_server.telemetry import logs

    try:
        settings = AuthoritySettings(**options)
        logs.configure("info")
        uvloop.run(run.serve(settings))
    except SetupError as error:
        raise CannotFinishError(str(error)) from None
    finally:
        logs.flush(seconds=1)
