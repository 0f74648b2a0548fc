"""`pairingd encrypt`, `pairingd decrypt` and `pairingd recipient`."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from pairingd._commands import ibe_options as options
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.streams import open_output, output_option, source_argument, writing_behind

if TYPE_CHECKING:
    from pairingd._native import IbePrivateKey
    from pairingd.ibe import Authority

# An honest file names one epoch, or two if it was written as one ended.
_MOST_EPOCHS_FETCHED = 16


@click.command()
@options.authority_option()
@click.option("-r", "--recipient", "names", multiple=True, metavar="NAME", help="Whom it is for.")
@click.option(
    "-R", "--recipients-file", type=options.FILE, multiple=True, help="A name on each line."
)
@click.option("-a", "--armor", is_flag=True, help="Write text, which can be pasted.")
@output_option
@source_argument
def encrypt(
    authority: "Authority",
    names: tuple[str, ...],
    recipients_file: tuple[Path, ...],
    armor: bool,
    output: str,
    source: BinaryIO,
) -> None:
    """Encrypt a file to names, such as e-mail addresses. It calls no server."""
    from pairingd._local.key_files import read_text

    lines = [line.strip() for path in recipients_file for line in read_text(path).splitlines()]
    everyone = [*names, *(line for line in lines if line and not line.startswith("#"))]
    if not everyone:
        raise click.UsageError("say whom the file is for, with -r NAME")
    if output == "-" and not armor and sys.stdout.isatty():
        raise click.UsageError("this would write binary to the terminal; give -o FILE, or -a")
    with open_output(output, source, private=False) as file, writing_behind(file) as sink:
        authority.encrypt_stream(source, sink, everyone, armor=armor)


@click.command()
@click.option(
    "-i",
    "--identity",
    "key_files",
    type=options.FILE,
    multiple=True,
    help="A private key's file. Without one, keys are fetched under `pairingd login`.",
)
@output_option
@source_argument
def decrypt(key_files: tuple[Path, ...], output: str, source: BinaryIO) -> None:
    """Decrypt a file that is for your name."""
    from pairingd import _native
    from pairingd.ibe._errors import translated
    from pairingd.ibe._keys import load_all

    keys = [key for path in key_files for key in load_all(path)]
    with translated():
        file = _native.IbeFile(source)
        keys = keys or _keys_under_login(file.needs)
        with open_output(output, source, private=True) as out, writing_behind(out) as sink:
            file.decrypt(keys, sink)


@click.command()
@options.authority_option()
@click.argument("name")
def recipient(authority: "Authority", name: str) -> None:
    """Print what `age -r` takes to encrypt to NAME. `age -d -i` takes a private key's file."""
    click.echo(authority.recipient(name))


def _keys_under_login(needs: Iterable[tuple[str, int]]) -> list["IbePrivateKey"]:
    from pairingd.ibe import LoginError, _saved_logins

    by_authority = defaultdict[str, set[int]](set)
    for fingerprint, epoch in needs:
        by_authority[fingerprint].add(epoch)
    keys, problem = [], None
    for fingerprint, epochs in by_authority.items():
        kept = [key for key in _saved_logins.kept(fingerprint) if epochs.intersection(key.epochs)]
        missing = sorted(epochs.difference(*(key.epochs for key in kept)))[:_MOST_EPOCHS_FETCHED]
        keys += kept
        try:
            if missing and (login := _saved_logins.load(fingerprint)):
                fetched = login.fetch_key(missing)
                _saved_logins.keep(fetched)
                keys.append(fetched._native)
        except LoginError as error:
            problem = f"{error}\nIf the login has expired, run `pairingd login` again."
    if by_authority and not keys:
        raise CannotFinishError(
            problem
            or f"you are not logged in at this file's authority, {min(by_authority)}; "
            "run `pairingd login --authority FILE`, or give a key with -i"
        )
    return keys
