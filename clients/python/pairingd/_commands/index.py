"""`pairingd index`."""

import json
import sys
from collections.abc import Iterator
from io import BufferedReader
from typing import TYPE_CHECKING, Any

import click

from pairingd._commands.connection import (
    concurrency_option,
    connected,
    connection_options,
    retries_option,
)
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.input_file import format_of, format_option, ignore_field_option
from pairingd._commands.output import durable_output, print_table
from pairingd._commands.progress import line_writer, progress_bar, progress_option

if TYPE_CHECKING:
    from pairingd._api.index_records import Document

# A search moves its bar, and prints what it has found, after about this many pairings.
_STEP_PAIRS = 16384


_encoding_option = click.option(
    "--encoding",
    type=click.Choice(["hex", "base64"], case_sensitive=False),
    help="Of the file's bytes. [default: as the file says, or hex]",
)


def _prefix(_context: click.Context, _flag: click.Parameter, text: str | None) -> bytes | None:
    from pairingd._commands.index_values import read_bytes

    try:
        return None if text is None else read_bytes("it", text, "hex")
    except ValueError:
        raise click.BadParameter("it is not hexadecimal text") from None


def _given(flags: dict[str, Any], *names: str) -> dict[str, Any]:
    """Takes these out of `flags`, and gives those that were set."""
    return {name: value for name in names if (value := flags.pop(name)) is not None}


@click.group()
def index() -> None:
    """List, import, export and search stored indexes."""


@index.command("list")
@click.option("--json", "as_json", is_flag=True, help="Write every setting, as JSON.")
@retries_option
@connection_options
def list_indexes(as_json: bool, **service: Any) -> None:
    """List your indexes."""
    with connected(service) as client:
        found = [vars(each) for each in client.list_indexes()]
        if as_json:
            print(json.dumps({"indexes": found}, default=bytes.hex, indent=2))
            return
        print_table(("name", "curve", "group", "documents", "entries", "position"), found)


@index.command("export")
@click.argument("name")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@progress_option
@retries_option
@connection_options
def export_index(name: str, file: str, progress: bool | None, **service: Any) -> None:
    """Write the index NAME to FILE, or to standard output, as JSON Lines.

    The first line has its settings, the last a count and a digest, and each other line a document.
    FILE is replaced only once the export is complete and on the disk.
    """
    from pairingd._commands.index_export import export_lines

    with connected(service) as client:
        found = client.get_index(name)
        with (
            durable_output(file) as output,
            progress_bar(progress, found.documents, "documents") as bar,
        ):

            def documents() -> Iterator["Document"]:
                for document in client.documents(name):
                    yield document
                    bar.update()

            output.writelines(export_lines(found, documents()))


@index.command("import")
@click.argument("name")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--curve", help="Make the index on this curve, if it is not there.")
@click.option("--group", help="With --curve: the entries' group, g1 or g2.")
@click.option("--pairing", help="With --curve, on a binary curve: eta_t or tate.")
@click.option("--gt-format", help="With --curve: the format of the value that a tag hashes.")
@click.option("--hash", help="With --curve: sha256 or sha3-256.")
@click.option(
    "--prefix",
    metavar="HEX",
    callback=_prefix,
    help="With --curve: bytes hashed before that value.",
)
@click.option("--tag-bytes", type=int, help="With --curve: the length of a tag.")
@click.option("--point-format", help="The format of the file's points.")
@_encoding_option
@format_option()
@ignore_field_option
@click.option("--partial", is_flag=True, help="Take an export that was cut short or changed.")
@progress_option
@retries_option
@connection_options
def import_index(
    name: str,
    file: BufferedReader,
    file_format: str | None,
    ignored: tuple[str, ...],
    partial: bool,
    progress: bool | None,
    **flags: Any,
) -> None:
    """Add the documents in FILE, or in standard input, to the index NAME.

    FILE is what `export` writes, documents as JSON Lines or a JSON array, or a whole request to
    add. If it has settings, or --curve and --group are given, the index is made first.

    A bad document is reported, and the rest go on. The exit status is then 1; it is 2 if the work
    could not be finished. It is always safe to run the same import again.
    """
    from pairingd._commands.index_export import SETTINGS
    from pairingd._commands.index_import import Import

    if format_of(file, file_format) != "json":
        raise CannotFinishError("documents must be JSON or JSON Lines; if they are, give --format")
    settings, formats = _given(flags, *SETTINGS), _given(flags, "encoding", "point_format")
    with connected(flags) as client:
        work = Import(client, name, settings, formats, ignored)
        try:
            work.run(file, partial, progress)
        except CannotFinishError:
            if work.counts["added"]:
                print(f"added {work.counts['added']} before this error", file=sys.stderr)
            raise
    print(", ".join(f"{what} {count}" for what, count in work.counts.items()))
    if work.counts["refused"]:
        raise SystemExit(1)


@index.command("search")
@click.argument("name")
@click.argument("file", type=click.File("rb"), default="-")
@click.option(
    "--match",
    type=click.Choice(["any", "all"], case_sensitive=False),
    help="How many of the trapdoors a document must match. [default: any]",
)
@click.option("--cursor", help="Only what has come since the search that printed this.")
@click.option("--after", type=click.IntRange(0), help="Only above this position.")
@click.option("--until", type=click.IntRange(0), help="Only up to this position.")
@click.option("--backend", help="auto, cpu or fpga.")
@click.option("--point-format", help="The format of the trapdoors.")
@_encoding_option
@concurrency_option
@progress_option
@retries_option
@connection_options
def search_index(name: str, file: BufferedReader, progress: bool | None, **flags: Any) -> None:
    """Search the index NAME, and write one line of JSON for each document that matches.

    FILE, or standard input, has one trapdoor on each line, a JSON array of them, or a whole request
    to search. They are secrets, and other users could see them on a command line.
    """
    from pairingd._commands.index_input import read_search
    from pairingd._commands.index_values import require_carried

    given = _given(
        flags, "match", "cursor", "after", "until", "backend", "point_format", "encoding"
    )
    with connected(flags) as client:
        searched = client.get_index(name)
        trapdoors, options = read_search(file, searched, given)
        require_carried(client._driver.requester.endpoint, trapdoors)
        after, until = options.pop("after", 0), options.pop("until", None)
        last = searched.position if until is None else min(until, searched.position)
        pairs = max(1, searched.entries * len(trapdoors))
        # Only the service knows where a cursor stands, so that search is one step.
        cursor = options.pop("cursor", None)
        step = max(1, last if cursor else _STEP_PAIRS * searched.position // pairs)
        matches = pairings = 0
        with progress_bar(progress, max(0, last - after), "positions") as bar:
            write = line_writer(bar)
            for start in range(after, max(last, after + 1), step):
                end = min(start + step, last)
                found = client.search_index(
                    name, trapdoors, cursor=cursor, after=after, until=end, **options
                )
                cursor, after = found.cursor, 0
                for id, places in found.matches.items():
                    write(json.dumps({"id": id, "trapdoors": places}))
                matches, pairings = matches + len(found.matches), pairings + found.pairings
                bar.update(max(0, end - start))
        summary = f"matches {matches}, pairings {pairings}"
        print(f"{summary}; to go on from here: --cursor {cursor}", file=sys.stderr)
