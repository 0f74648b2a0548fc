"""Pairs as CSV, the way that spreadsheets save it."""

import csv
import itertools
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.pair_records import FIELDS, SIDES, Record, read_point, read_record
from pairingd.errors import BadEncodingError, BadRequestError

_DELIMITERS = ",;\t|"
_POINT = re.compile(r"[\w+/=-]{28,}")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d{1,3}", re.IGNORECASE)
# The two ways to tell a spreadsheet that digits are text.
_TEXT_MARK = re.compile(r"""'(.*)|="(.*)\"""")
_UNDECODED = re.compile("[\ufffd\udc80-\udcff]")
_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")


class Header(NamedTuple):
    line: int
    """Counted from 1. It is 0 for a file of two columns of points, which needs no header."""
    delimiter: str
    names: list[str]


def find_header(lines: Sequence[str]) -> Header | None:
    """The first row that names g1 or g2. A title may stand above it."""
    for number, line in enumerate(lines, 1):
        headers = [Header(number, mark, _names(_cells(line, mark))) for mark in _DELIMITERS]
        header = max(headers, key=lambda header: sum(name in FIELDS for name in header.names))
        if any(name.removesuffix("_message") in SIDES for name in header.names):
            return header
    first = next((line for line in lines if line.strip()), "")
    for delimiter in _DELIMITERS:
        cells = _cells(first, delimiter)
        if len(cells) == len(SIDES) and all(map(_POINT.fullmatch, cells)):
            return Header(0, delimiter, list(SIDES))
    return None


def read_rows(
    header: Header, lines: Iterable[str], ignored: Collection[str]
) -> Iterator[tuple[int, Record]]:
    """Each row below the header, with the line on which it begins."""
    for name in FIELDS:
        if header.names.count(name) > 1:
            raise CannotFinishError(f"line {header.line} has two columns called {name}")
    below = itertools.islice(lines, header.line, None)
    reader = csv.reader(below, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        number = header.line + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = header.line + reader.line_num
            message = f"the row, which runs to line {last}, has a stray quote or is cut short"
            yield number, Record(BadRequestError(f"{message}: {error}"))
            continue
        if any(_holds_rows(header, cell) for cell in cells):
            last = header.line + reader.line_num
            message = f"a quote takes in the rows down to line {last}; remove it, or double it"
            yield number, Record(BadRequestError(message))
        # Joining two files repeats the header.
        elif any(map(_trimmed, cells)) and _names(cells) != header.names:
            yield number, _row(header.names, cells, ignored)


def _holds_rows(header: Header, cell: str) -> bool:
    """Whether a later line of the cell looks like a row. Coordinates may take several lines."""
    lines = [] if cell.lstrip().startswith(("[", "{")) else cell.splitlines()[1:]
    commas = len(header.names) - 1
    return any(line.count(header.delimiter) >= commas and _POINT.search(line) for line in lines)


def _row(names: list[str], cells: list[str], ignored: Collection[str]) -> Record:
    row = dict(zip(names, cells, strict=False))
    label = row.get("id")
    if any(map(_trimmed, cells[len(names) :])):
        message = f"the row has {len(cells)} cells, and the header {len(names)}"
        return Record(BadRequestError(f"{message}; put quotes around coordinates"), label)
    if label and _UNDECODED.search(label):
        return Record(BadRequestError('the id is not UTF-8; save the file as "CSV UTF-8"'), label)
    fields = {}
    for name in FIELDS:
        if name == "id" or name not in names or name in ignored:
            continue
        if name not in row:
            return Record(BadRequestError(f"the row is cut short before its {name}"), label)
        text = _TEXT_MARK.sub(r"\1\2", _trimmed(row[name]))
        if _ROUNDED.fullmatch(text):
            cause = "was rounded as a number by a spreadsheet; format its column as text"
            return Record(BadEncodingError(f"{name} {cause}"), label)
        try:
            if text:
                fields[name] = read_point(text)
        except json.JSONDecodeError as error:
            return Record(BadEncodingError(f"{name} begins as JSON, but: {error.msg}"), label)
    return Record(read_record(fields).slot, label)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return list(map(_trimmed, next(csv.reader([line], delimiter=delimiter), [])))
    except csv.Error:
        return []


def _names(cells: Iterable[str]) -> list[str]:
    return [_trimmed(cell).strip('"').lower() for cell in cells]


def _trimmed(cell: str) -> str:
    return cell.translate(_INVISIBLE).strip()
