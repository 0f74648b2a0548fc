"""`pairingd index`."""

import json
import sys
from io import BufferedReader
from typing import Any, Literal

import click

from pairingd._commands.connection import connected, connection_options, retries_option
from pairingd._commands.progress import progress_bar, progress_option
from pairingd._transport.endpoint import Endpoint

# A search moves its bar, and prints what it has found, after about this many pairings.
_STEP_PAIRS = 16384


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
        columns = "name", "curve", "group", "documents", "entries", "position"
        rows = [columns, *([str(each[column]) for column in columns] for each in found)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(map(str.ljust, row, widths)).rstrip())


@index.command("export")
@click.argument("name")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@progress_option
@retries_option
@connection_options
def export_index(name: str, file: str, progress: bool | None, **service: Any) -> None:
    """Write the index NAME to FILE, or to standard output, as JSON Lines.

    The first line has its settings, and each other line a document. FILE is replaced only once
    the export is complete.
    """
    from pairingd._commands.index_file import document_line, replacing, settings_line

    with connected(service) as client:
        found = client.get_index(name)
        with replacing(file) as output, progress_bar(progress, found.documents, "documents") as bar:
            print(settings_line(found), file=output)
            for document in client.documents(name):
                print(document_line(document), file=output)
                bar.update()


@index.command("import")
@click.argument("name")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--curve", help="Make the index on this curve, if it is not there.")
@click.option("--group", help="With --curve: the entries' group, g1 or g2.")
@click.option("--pairing", help="With --curve, on a binary curve: eta_t or tate.")
@click.option("--gt-format", help="With --curve: the format of the value that a tag hashes.")
@click.option("--hash", help="With --curve: sha256 or sha3-256.")
@click.option("--prefix", metavar="HEX", help="With --curve: bytes hashed before that value.")
@click.option("--tag-bytes", type=int, help="With --curve: the length of a tag.")
@click.option("--point-format", help="The format of the file's points.")
@progress_option
@retries_option
@connection_options
def import_index(
    name: str, file: BufferedReader, point_format: str | None, progress: bool | None, **flags: Any
) -> None:
    """Add the documents in FILE, or in standard input, to the index NAME.

    FILE is what `export` writes, or any JSON Lines or JSON array of documents in hexadecimal. If
    it begins with settings, or --curve and --group are given, the index is made first.

    A bad document is reported, and the rest go on. The exit status is then 1; it is 2 if the work
    could not be finished. It is always safe to run the same import again.
    """
    from pairingd._commands.index_file import SETTINGS, read_documents
    from pairingd._commands.index_import import run

    settings = {field: value for field in SETTINGS if (value := flags.pop(field)) is not None}
    with connected(flags) as client:
        source = read_documents(file)
        with progress_bar(progress, source.total, "documents") as bar:
            added, unchanged, bad = run(client, name, source, settings, point_format, bar)
        print(f"added {added}, unchanged {unchanged}, refused {bad}")
    if bad:
        raise SystemExit(1)


@index.command("search")
@click.argument("name")
@click.argument("file", type=click.File("rb"), default="-")
@click.option(
    "--match",
    type=click.Choice(["any", "all"], case_sensitive=False),
    default="any",
    show_default=True,
    help="How many of the trapdoors a document must match.",
)
@click.option("--after", type=click.IntRange(0), default=0, help="Only above this position.")
@click.option("--until", type=click.IntRange(0), help="Only up to this position.")
@click.option("--backend", help="auto, cpu or fpga.")
@click.option("--point-format", help="The format of the trapdoors.")
@click.option(
    "--concurrency",
    type=click.IntRange(1),
    default=Endpoint.concurrency,
    show_default=True,
    help="Requests in flight.",
)
@progress_option
@retries_option
@connection_options
def search_index(
    name: str,
    file: BufferedReader,
    match: Literal["any", "all"],
    after: int,
    until: int | None,
    progress: bool | None,
    **flags: Any,
) -> None:
    """Search the index NAME, and write one line of JSON for each document that matches.

    FILE, or standard input, has one trapdoor on each line, in hexadecimal. They are secrets, and
    other users could see them on a command line.
    """
    from pairingd._commands.index_file import read_trapdoors

    options = {option: flags.pop(option) for option in ("backend", "point_format")}
    trapdoors = read_trapdoors(file)
    with connected(flags) as client:
        searched = client.get_index(name)
        last = searched.position if until is None else min(until, searched.position)
        pairs = max(1, searched.entries * len(trapdoors))
        step = max(1, _STEP_PAIRS * searched.position // pairs)
        matches = pairings = 0
        with progress_bar(progress, max(0, last - after), "positions") as bar:
            # Matches would tear the bar if both went to one terminal.
            write = bar.write if sys.stdout.isatty() else print
            for start in range(after, max(last, after + 1), step):
                end = min(start + step, last)
                found = client.search_index(
                    name, trapdoors, match=match, after=start, until=end, **options
                )
                for id, places in found.matches.items():
                    write(json.dumps({"id": id, "trapdoors": places}))
                matches, pairings = matches + len(found.matches), pairings + found.pairings
                bar.update(max(0, end - start))
        summary = f"matches {matches}, pairings {pairings}"
        print(f"{summary}; to go on from here: --after {found.position}", file=sys.stderr)
