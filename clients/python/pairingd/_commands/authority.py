"""`pairingd authority`. The full package adds `serve`."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pairingd._commands import ibe_options as options
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.extensible import ExtensibleGroup

if TYPE_CHECKING:
    from pairingd.ibe import Authority


@click.group("authority", cls=ExtensibleGroup, group="pairingd.authority_commands")
def authority_commands() -> None:
    """Create and run the authority that issues keys for names."""


@authority_commands.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--shares", type=int, help="How many servers hold one.  [default: 1, or the URLs]")
@click.option("--threshold", type=int, help="How many make a key.  [default: a majority]")
@click.option("--epoch-days", default=7, show_default=True, help="How long one key lasts.")
@click.option("--url", "urls", multiple=True, help="Each server's, in order; or none at all.")
def init(
    folder: Path, shares: int | None, threshold: int | None, epoch_days: int, urls: tuple[str, ...]
) -> None:
    """Write FOLDER/authority.json, which is public, and the secret FOLDER/share-N.key."""
    from pairingd.ibe import Authority

    count = len(urls) or 1 if shares is None else shares
    authority, dealt = Authority.create(count, threshold, epoch_days=epoch_days, urls=urls)
    public = folder / "authority.json"
    if public.exists() or any(folder.glob("share-*.key")):
        raise CannotFinishError(f"{folder} has an authority already, which is left as it is")
    folder.mkdir(parents=True, exist_ok=True)
    for share in dealt:
        share.save(folder / f"share-{share.number}.key")
    # Last, so that nobody can encrypt to an authority whose shares are not all on the disk.
    authority.save(public)
    click.echo(
        f"Wrote {public}, which is public. Its fingerprint is {authority.fingerprint}.\n"
        f"Back up {folder}/share-*.key: each key takes {authority.threshold} of the {count}.",
        err=True,
    )


@authority_commands.command()
@click.argument("name")
@options.authority_option()
@click.option(
    "--share",
    "shares",
    type=options.FILE,
    multiple=True,
    required=True,
    help="A share's file. Give as many as the threshold.",
)
@options.since_option
@options.until_option
@click.option("-o", "--output", type=options.NEW_FILE, required=True, help="The key's file.")
@options.force_option
def issue(
    name: str,
    authority: "Authority",
    shares: tuple[Path, ...],
    since: date | None,
    until: date | None,
    output: Path,
    force: bool,
) -> None:
    """Write NAME's private key for the present epoch, with no server and no login."""
    from pairingd.ibe import Share

    key = authority.issue(name, map(Share.load, shares), since=since, until=until)
    options.save_key(key, output, force)
