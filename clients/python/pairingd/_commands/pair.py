"""`pairingd pair`."""

import json
from io import BufferedReader
from typing import Any

import click

from pairingd._commands.connection import (
    concurrency_option,
    connected,
    connection_options,
    retries_option,
)
from pairingd._commands.input_file import format_of, format_option, ignore_field_option
from pairingd._commands.progress import progress_option
from pairingd._transport.endpoint import Endpoint


def _point(_context: click.Context, _flag: click.Parameter, text: str | None) -> object:
    from pairingd._commands.pair_records import read_point

    try:
        return text and read_point(text)
    except json.JSONDecodeError as error:
        raise click.BadParameter(f"it is not JSON at column {error.colno}: {error.msg}") from None


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@format_option("csv")
@ignore_field_option
@click.option("--curve", help="Needed, unless FILE is a request that names one.")
@click.option(
    "--g1",
    metavar="POINT",
    callback=_point,
    help="The point for each pair that leaves out g1: hex, base64, or any JSON that REST takes.",
)
@click.option("--g2", metavar="POINT", callback=_point, help="Likewise for g2.")
@click.option("--dst", help="The domain tag for pairs that have a g1_message or g2_message.")
@click.option("--pairing", help="On a binary curve: eta_t or tate.")
@click.option("--backend", help="auto, cpu or fpga.")
@click.option("--infinity", help="allow or reject.")
@click.option("--encoding", help="Of points and results: hex or base64.")
@click.option("--point-format", help="standard or mcl; on bn254 also gnark or arkworks.")
@click.option("--gt-format", help="standard, textbook, arkworks, gnark or blst.")
@connection_options
@click.option(
    "--batch-size",
    type=click.IntRange(1),
    default=Endpoint.batch_size,
    show_default=True,
    help="The most pairs in a request.",
)
@concurrency_option
@retries_option
@progress_option
def pair(
    file: BufferedReader,
    file_format: str | None,
    ignored: tuple[str, ...],
    progress: bool | None,
    **flags: Any,
) -> None:
    """Compute the pairings in FILE, or in standard input, and write one result a line.

    FILE is JSON Lines, with {"g1": ..., "g2": ...} or [g1, g2] on each line; or JSON, as an array
    of those or as a whole request to /v1/pairings, whose options the flags override; or CSV, with
    columns g1 and g2. A pair's id, if it has one, is copied to its result.

    A bad line gets an error in its place, and the rest go on. The exit status is then 1; it is 2
    if the work could not be finished.
    """
    from pairingd._commands.pair_input import read_pairs
    from pairingd._commands.pair_run import run

    settings = (
        "url",
        "api_key",
        "ca_file",
        "allow_cleartext",
        "batch_size",
        "concurrency",
        "retries",
    )
    with connected({name: flags.pop(name) for name in settings}) as client:
        driver = client._driver
        if driver.requester.endpoint.is_grpc:
            raise click.UsageError("points go as the file has them, in JSON: give the REST URL")
        options = {name: value for name, value in flags.items() if value is not None}
        bad = run(
            driver, read_pairs(file, format_of(file, file_format), ignored), options, progress
        )
    if bad:
        raise SystemExit(1)
