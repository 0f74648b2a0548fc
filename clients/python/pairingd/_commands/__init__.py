"""The `pairingd` command. A subcommand imports what it needs only when it runs."""

import click

from pairingd._commands.bench import bench
from pairingd._commands.exit_status import exit_statuses
from pairingd._commands.index import index
from pairingd._commands.pair import pair
from pairingd._commands.verify import verify
from pairingd._version import VERSION

# The full package adds `serve` and the other operators' commands under this name.
_ENTRY_POINTS = "pairingd.commands"


class _Commands(click.Group):
    """The client's commands, and those that an installed service adds."""

    def invoke(self, ctx: click.Context) -> object:
        with exit_statuses():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        from importlib.metadata import entry_points

        return sorted({*self.commands, *entry_points(group=_ENTRY_POINTS).names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            from importlib.metadata import entry_points

            for entry in entry_points(group=_ENTRY_POINTS, name=cmd_name):
                self.add_command(entry.load(), cmd_name)
        return self.commands.get(cmd_name)


@click.group(
    cls=_Commands,
    commands=[pair, index, verify, bench],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION)
def main() -> None:
    """Pairings as a service, on FPGA cards and tuned CPU code."""
