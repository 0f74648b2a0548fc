"""The input and the output of a command that turns one file into another."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO, cast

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
    from pairingd._local.key_files import refuse_to_replace_key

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
    if not in_place:
        refuse_to_replace_key(output)
    with output_file(output, private=private, durable=in_place) as file:
        yield file


@contextmanager
def writing_behind(file: BinaryIO) -> Iterator[BinaryIO]:
    """Another thread writes each block, while the caller makes the next."""
    from concurrent.futures import ThreadPoolExecutor

    # A write to a pipe may never end, and Ctrl-C must not wait for it.
    if not file.seekable():
        yield file
        return
    with ThreadPoolExecutor(1) as thread:
        last = thread.submit(file.write, b"")

        def write(block: bytes) -> int:
            nonlocal last
            last.result()
            last = thread.submit(file.write, block)
            return len(block)

        yield cast(BinaryIO, SimpleNamespace(write=write))
        last.result()
