"""The flags that the commands of identity-based encryption share."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pairingd._commands.exit_status import CannotFinishError

if TYPE_CHECKING:
    from pairingd.ibe import Authority, PrivateKey

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


def _load(_context: object, _option: object, path: Path | None) -> "Authority | None":
    from pairingd.ibe import Authority

    return Authority.load(path) if path else None


def authority_option(required: bool = True) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--authority",
        type=FILE,
        required=required,
        callback=_load,
        envvar="PAIRINGD_AUTHORITY",
        show_envvar=True,
        help="The authority's public file.",
    )


def _day(_context: object, _option: object, text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter("write a day as YYYY-MM-DD") from None


since_option = click.option(
    "--since", metavar="DAY", callback=_day, help="Also open what was sent from this day, in UTC."
)
until_option = click.option(
    "--until", metavar="DAY", callback=_day, help="Also open what is sent up to this day."
)
force_option = click.option("--force", is_flag=True, help="Replace the key's file if it exists.")


def save_key(key: "PrivateKey", path: Path, force: bool) -> None:
    from pairingd.ibe._keys import load_all

    if path.is_file():
        if not force:
            raise CannotFinishError(f"{path} exists; give --force to replace it")
        # A key can be issued again. A share, given here by a slip, could not be.
        load_all(path)
    key.save(path, replace=force)
