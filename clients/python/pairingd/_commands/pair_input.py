"""The file of `pairingd pair`."""

import io
import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pairingd._commands import pair_csv
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.input_file import Place, count_lines, json_values, named, text_of
from pairingd._commands.pair_records import FIELDS, SIDES, Record, read_record

# How many lines may stand above the header of a CSV file.
_TITLE_LINES = 100
_CSV_HINT = "; for CSV, give --format csv"


@dataclass
class PairFile:
    records: Iterable[tuple[Place, Record]] = ()
    total: int | None = None
    """About how many there are, unless they come from a pipe."""
    options: dict[str, Any] = field(default_factory=dict)
    """The rest of a whole request."""
    notice: str | None = None
    unfinished_line: int | None = None
    """The last line of a CSV file, once it has been read, if it has no line end."""


def read_pairs(file: io.BufferedReader, file_format: str, ignored: Collection[str]) -> PairFile:
    text = text_of(file)
    lines = count_lines(text)
    return (_read_csv if file_format == "csv" else _read_json)(text, lines, ignored)


def _read_json(text: Iterable[str], lines: int | None, ignored: Collection[str]) -> PairFile:
    values = json_values(text, vital=["pairs"], hint=_CSV_HINT)
    head = list(itertools.islice(values, 2))
    alone = len(head) == 1
    listed, options = _unwrap(head[0][1], alone)

    def records() -> Iterator[tuple[Place, Record]]:
        for line, value in itertools.chain(head, values):
            pairs, own = _unwrap(value, alone)
            if own and own != options:
                raise CannotFinishError(f"the request in line {line} has options of its own")
            if pairs is None:
                yield Place(line), read_record(value, ignored)
            for index, pair in enumerate(pairs or ()):
                yield Place(None if alone else line, index), read_record(pair, ignored)

    total = lines if listed is None else len(listed) if alone else None
    return PairFile(records(), total, options)


def _unwrap(value: object, alone: bool) -> tuple[list[object] | None, dict[str, Any]]:
    """The pairs of an array or a whole request, with the request's other fields."""
    if isinstance(value, dict) and "pairs" in value:
        if type(value["pairs"]) is not list:
            raise CannotFinishError('a request\'s "pairs" must be an array of pairs')
        return value["pairs"], {name: part for name, part in value.items() if name != "pairs"}
    if type(value) is list and not _is_one_pair(value, alone):
        return value, {}
    return None, {}


def _is_one_pair(value: list[object], alone: bool) -> bool:
    """Tells `[g1, g2]` from a list of two pairs. Among other values, it is a line of JSON Lines."""
    if len(value) != len(SIDES) or any(isinstance(v, dict) and v.keys() & FIELDS for v in value):
        return False
    match value:
        case [str() | {"x": _} | {"X": _} | [int(), *_] | [_, _, _], _]:
            return True
        case [[str(), str()], [list() | dict(), list() | dict()]]:  # Coordinates, as text.
            return True
    return not alone


def _read_csv(text: Iterable[str], lines: int | None, ignored: Collection[str]) -> PairFile:
    head = list(itertools.islice(text, _TITLE_LINES))
    if not "".join(head).strip():
        raise CannotFinishError("the file is empty")
    if not (header := pair_csv.find_header(head)):
        raise CannotFinishError("the file has no header row that names its columns g1, g2 and id")
    file = PairFile(total=lines and lines - header.line)
    if others := [name for name in header.names if name and name not in (*FIELDS, *ignored)]:
        file.notice = f"ignoring the columns {named(others)}"

    def watched() -> Iterator[str]:
        for number, line in enumerate(itertools.chain(head, text), 1):
            if not line.endswith("\n"):
                file.unfinished_line = number
            yield line

    rows = pair_csv.read_rows(header, watched(), ignored)
    if not (first := list(itertools.islice(rows, 1))):
        raise CannotFinishError("the file has a header, and no pairs")
    file.records = ((Place(line), record) for line, record in itertools.chain(first, rows))
    return file
