"""The `pairingd` command. A subcommand imports what it needs only when it runs."""

import click

from pairingd._commands.archive import archive
from pairingd._commands.authority import authority_commands
from pairingd._commands.bench import bench
from pairingd._commands.encryption import decrypt, encrypt, recipient
from pairingd._commands.exit_status import exit_statuses
from pairingd._commands.extensible import ExtensibleGroup
from pairingd._commands.index import index
from pairingd._commands.login import login, logout
from pairingd._commands.pair import pair
from pairingd._commands.sm9 import sm9_commands
from pairingd._commands.verify import verify
from pairingd._version import VERSION

# The full package adds `serve` and the other operators' commands under this name.
_ENTRY_POINTS = "pairingd.commands"


class _Commands(ExtensibleGroup):
    """The client's commands, and those that an installed service adds."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with exit_statuses():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with exit_statuses():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    group=_ENTRY_POINTS,
    commands=[
        encrypt,
        decrypt,
        recipient,
        login,
        logout,
        authority_commands,
        archive,
        sm9_commands,
        pair,
        index,
        verify,
        bench,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION)
def main() -> None:
    """Pairings as a service, on FPGA cards and tuned CPU code."""
