"""What several commands write."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import UnsupportedOperation
from typing import BinaryIO


def print_table(columns: Sequence[str], items: Iterable[Mapping[str, object]]) -> None:
    rows = [columns, *([str(item[column]) for column in columns] for item in items)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@contextmanager
def durable_output(file: str) -> Iterator[BinaryIO]:
    """A file, or standard output for `-`, which is on the disk when the block ends."""
    from pairingd._local.files import output_file
    from pairingd._local.key_files import refuse_to_replace_key

    if file != "-":
        refuse_to_replace_key(file)
        with output_file(file, durable=True) as output:
            yield output
        return
    yield sys.stdout.buffer
    sys.stdout.flush()
    with suppress(UnsupportedOperation):
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fsync(sys.stdout)
