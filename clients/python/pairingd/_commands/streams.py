"""The input and the output of a command that turns one file into another."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import click

source_argument = click.argument("source", metavar="[IN]", type=click.File("rb"), default="-")
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="The file to write, which appears only if all goes well.  [default: standard output]",
)


@contextmanager
def open_output(output: str, source: BinaryIO, private: bool) -> Iterator[BinaryIO]:
    from pairingd._local.files import output_file

    if output == "-":
        yield sys.stdout.buffer
        return
    # Like Ctrl-C, these must leave no part of the file behind.
    for number in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    in_place = False
    with suppress(OSError):
        in_place = Path(output).samefile(source.name)
    with output_file(output, private=private, durable=in_place) as file:
        yield file
