"""A group of commands that the full package adds to."""

from typing import Any

import click


class ExtensibleGroup(click.Group):
    """Its own commands, and those that are installed under the entry points' `group`."""

    def __init__(self, *arguments: Any, group: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._group = group

    def list_commands(self, ctx: click.Context) -> list[str]:
        from importlib.metadata import entry_points

        return sorted({*self.commands, *entry_points(group=self._group).names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            from importlib.metadata import entry_points

            for entry in entry_points(group=self._group, name=cmd_name):
                self.add_command(entry.load(), cmd_name)
        return self.commands.get(cmd_name)
