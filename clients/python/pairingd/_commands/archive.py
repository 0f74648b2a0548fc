"""`pairingd archive`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pairingd._commands.connection import (
    concurrency_option,
    connected,
    connection_options,
    retries_option,
)
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.input_file import format_of, format_option, ignore_field_option, text_of
from pairingd._commands.output import durable_output, print_table
from pairingd._commands.progress import progress_option

if TYPE_CHECKING:
    from pairingd._archives.archive import Archive
    from pairingd._archives.key import ArchiveKey
    from pairingd._archives.results import Rewritten

_Command = Callable[..., None]
_KEY_FILE = click.Path(dir_okay=False, path_type=Path)
_key_option = click.option(
    "--key",
    type=_KEY_FILE,
    envvar="PAIRINGD_ARCHIVE_KEY",
    show_envvar=True,
    help="The file with the archive's key. [default: NAME.key]",
)


def _of_archive(command: _Command) -> _Command:
    """The options of a command that `_opened` serves. NAME must be declared before them."""
    return _key_option(retries_option(connection_options(command)))


def _key_path(name: str, given: Path | None) -> Path:
    from pairingd._api.index_wire import check_name

    check_name(name, "archive")
    return given or Path(f"{name}.key")


def _load(path: Path) -> "ArchiveKey":
    from pairingd._archives.key import ArchiveKey

    try:
        return ArchiveKey.load(path)
    except FileNotFoundError:
        raise CannotFinishError(f"there is no {path}; name the key's file with --key") from None


def _load_or_make(path: Path) -> "ArchiveKey":
    from pairingd._archives.key import ArchiveKey

    with suppress(FileExistsError):
        ArchiveKey.generate().save(path)
        print(f"wrote {path}; keep a copy, since nothing can be found without it", file=sys.stderr)
    return ArchiveKey.load(path)


@contextmanager
def _opened(flags: dict[str, Any]) -> Iterator["Archive"]:
    from pairingd._archives.archive import Archive

    name = flags.pop("name")
    key = _load(_key_path(name, flags.pop("key")))
    with connected(flags) as client:
        yield Archive(client, name, key)


def _report(result: "Rewritten") -> None:
    counts = f"rewritten {result.documents}, segments {result.segments}"
    print(f"{counts}, set aside {result.set_aside}, lost {result.lost}")
    if result.lost:
        print("some documents were damaged; add them all again to restore them", file=sys.stderr)
        raise SystemExit(1)


@click.group()
def archive() -> None:
    """Keep documents searchable at a service that cannot read them."""


@archive.command()
@click.argument("name")
@_of_archive
def create(name: str, key: Path | None, **service: Any) -> None:
    """Make the archive NAME, and its key if that file is not there yet."""
    from pairingd._archives.archive import Archive

    path = _key_path(name, key)
    with connected(service) as client:
        # A new key file beside an archive that has another would be taken for the right one.
        if not path.exists() and any(each.name == name for each in Archive.list_all(client)):
            raise CannotFinishError(f"the archive {name} exists; name its key's file with --key")
        Archive.create(client, name, _load_or_make(path))


@archive.command("sender-key")
@click.argument("name", required=False)
@_key_option
@click.option("-o", "--output", type=_KEY_FILE, help="A new file. [default: standard output]")
def sender_key(name: str | None, key: Path | None, output: Path | None) -> None:
    """Write a key that can add to the archive NAME, and can do nothing else."""
    if not (path := _key_path(name, key) if name else key):
        raise click.UsageError("give the archive's NAME, or --key")
    made = _load(path).for_senders()
    if output:
        made.save(output)
    else:
        print(made.to_text())


@archive.command()
@click.argument("name")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--replace", is_flag=True, help="Replace documents that have the same ids.")
@format_option("mbox")
@ignore_field_option
@progress_option
@_of_archive
def add(
    file: BufferedReader,
    replace: bool,
    file_format: str | None,
    ignored: tuple[str, ...],
    progress: bool | None,
    **flags: Any,
) -> None:
    """Add the documents in FILE, or in standard input, to the archive NAME.

    FILE is an mbox file, or JSON Lines or a JSON array of objects. Each has `id` and `text`, and
    perhaps `fields`, `date` and `note`.

    A bad document is reported, and the rest go on. The exit status is then 1; it is 2 if the work
    could not be finished. It is always safe to run the same command again.
    """
    from pairingd._commands.archive_input import Input

    source = Input(file, format_of(file, file_format), ignored)
    with _opened(flags) as opened:
        result = source.add_to(opened, replace, progress)
    print(f"added {result.added}, unchanged {result.unchanged}, refused {source.refused}")
    if source.refused:
        raise SystemExit(1)


@archive.command()
@click.argument("name")
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(0), help="Only so many of the last added.")
@click.option("--backend", help="auto, cpu or fpga.")
@concurrency_option
@_of_archive
def search(query: tuple[str, ...], limit: int | None, backend: str | None, **flags: Any) -> None:
    """Search the archive NAME, and write one line of JSON for each hit, the last added first.

    QUERY is as 'lunch AND (from:alice OR noon) AND NOT dinner AND date:2026-01..2026-06'. Other
    users of this machine can see a command line, so a QUERY of - is read from standard input.
    """
    text = sys.stdin.read() if query == ("-",) else " ".join(query)
    with _opened(flags) as opened:
        hits = opened.search(text, limit=limit, backend=backend)
    for hit in hits:
        line = json.dumps({"id": hit.id, "date": hit.date, "note": hit.note}, ensure_ascii=False)
        # A sender wrote this text, and it must not steer a terminal.
        print(line if line.isprintable() else json.dumps(json.loads(line)))
    if hits.rubbish:
        count = len(hits.rubbish)
        print(f"passed over {count} unreadable records; a merge sets them aside", file=sys.stderr)


@archive.command()
@click.argument("name")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--from", "file", type=click.File("rb"), help="One id on each line.")
@click.option("--set-aside", is_flag=True, help="Erase the rubbish that merges have set aside.")
@_of_archive
def remove(
    ids: tuple[str, ...], file: BufferedReader | None, set_aside: bool, **flags: Any
) -> None:
    """Remove documents from the archive NAME."""
    if not (ids or file or set_aside):
        raise click.UsageError("give an ID, --from or --set-aside")
    with _opened(flags) as opened:
        lines = (line.rstrip("\n") for line in text_of(file)) if file else ()
        removed = opened.remove(chain(ids, filter(None, lines)))
        print(f"removed {removed + (opened.erase_set_aside() if set_aside else 0)}")


@archive.command()
@click.argument("name")
@click.option("--repair", is_flag=True, help="Write everything again, without what is damaged.")
@_of_archive
def merge(repair: bool, **flags: Any) -> None:
    """Join the small segments of the archive NAME, so that searches cost less."""
    with _opened(flags) as opened:
        _report(opened.merge(repair=repair))


@archive.command()
@click.argument("name")
@click.option("--new-key", type=_KEY_FILE, required=True, help="It is made if it is not there.")
@_of_archive
def rotate(new_key: Path, **flags: Any) -> None:
    """Encrypt the archive NAME under a new key, and retire the old one and its senders' keys.

    If it is interrupted, run the same command again.
    """
    with _opened(flags) as opened:
        new = _load_or_make(new_key)
        if new.fingerprint == opened.key.fingerprint:
            raise click.UsageError("--new-key has the same key as --key")
        _report(opened.rotate(new))


@archive.command()
@click.argument("name")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@_of_archive
def export(file: str, **flags: Any) -> None:
    """Write the archive NAME, still encrypted, to FILE or to standard output.

    FILE is replaced only once the export is complete and on the disk.
    """
    with _opened(flags) as opened, durable_output(file) as output:
        print(f"exported {opened.export(output)}", file=sys.stderr)


@archive.command("import")
@click.argument("name")
@click.argument("file", type=click.File("rb"), default="-")
@_of_archive
def import_archive(file: BufferedReader, **flags: Any) -> None:
    """Make the archive NAME from an export in FILE, or in standard input, whole or not at all."""
    with _opened(flags) as opened:
        print(f"imported {opened.import_from(file)}")


@archive.command("list")
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@retries_option
@connection_options
def list_archives(as_json: bool, **service: Any) -> None:
    """List your archives."""
    from pairingd._archives.archive import Archive

    with connected(service) as client:
        found = [vars(each) for each in Archive.list_all(client)]
    if as_json:
        print(json.dumps({"archives": found}, indent=2))
    else:
        print_table(("name", "documents", "segments", "bytes", "set_aside"), found)


@archive.command()
@click.argument("name")
@_of_archive
def delete(**flags: Any) -> None:
    """Delete the archive NAME and its documents."""
    with _opened(flags) as opened:
        opened.delete()
