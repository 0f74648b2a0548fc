"""Reads the file of `pairingd pair`, once its first lines have shown which kind it is."""

import io
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from pairingd._api.call import Item
from pairingd._commands import pair_csv, pair_json
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.pair_json import Record

# How many lines may fail to show which kind of file this is.
_TELLING_LINES = 100
_PAIRS_FIELD = re.compile(r'"pairs"\s*:')
# Joining files that Windows saved leaves a byte-order mark at the start of each.
_PADDING = "\ufeff \t\r\n"


@dataclass
class Source:
    unit: Literal["line", "index"]
    """What the number beside each record counts."""
    records: Iterable[tuple[int, Record]] = ()
    total: int | None = None
    """How many there are, unless they come from a pipe."""
    options: dict[str, Any] = field(default_factory=dict)
    """The rest of a whole request."""
    ignored_columns: list[str] = field(default_factory=list)
    unfinished_line: int | None = None
    """The last line of a CSV file, once it has been read, if it has no line end."""


def read_pairs(file: io.BufferedReader) -> Source:
    """Lines are read as they are needed. A JSON document, whose options may come last, is not."""
    encoding = json.detect_encoding(file.peek(4)[:4])
    text = io.TextIOWrapper(file, encoding, errors="replace")
    total = None
    if text.seekable():
        start = text.tell()
        total = sum(1 for line in text if line.strip(_PADDING))
        text.seek(start)
    head: list[str] = []
    kind = _kind(text, head)
    if kind == "document":
        head += text
        if document := _document(head):
            return document
    lines = itertools.chain(head, text)
    if kind == "unknown":
        if header := pair_csv.find_header(head):
            return _table(header, lines, total)
        _check_json_lines(head)
    numbered = enumerate((line.strip(_PADDING) for line in lines), 1)
    return Source("line", ((n, pair_json.read_line(line)) for n, line in numbered if line), total)


def _kind(text: Iterable[str], head: list[str]) -> Literal["document", "lines", "unknown"]:
    """Reads no more lines than it must, and leaves them in `head`. The first few may be bad."""
    telling = 0
    for whole in text:
        head.append(whole)
        if not (line := whole.strip(_PADDING)):
            continue
        telling += 1
        if _is_one_pair(line):
            return "lines"
        if _PAIRS_FIELD.search(line) or (telling == 1 and (line == "{" or line.startswith("["))):
            return "document"
        if telling == _TELLING_LINES:
            break
    return "unknown"


def _is_one_pair(line: str) -> bool:
    try:
        return pair_json.is_one_pair(pair_json.parse(line))
    except json.JSONDecodeError:
        return False


def _document(lines: list[str]) -> Source | None:
    """`None` if it is JSON Lines after all, with a first line that is bad in a misleading way."""
    try:
        records, options = pair_json.read_document(pair_json.parse("".join(lines)))
    except json.JSONDecodeError as error:
        rest = [pair_json.read_line(line).slot for line in lines if line.strip(_PADDING)][1:]
        if 2 * sum(isinstance(slot, Item) for slot in rest) > len(rest):
            return None
        if pair_json.is_cut_short(error):
            raise CannotFinishError(f"the file is cut short in line {error.lineno}") from None
        place = f"line {error.lineno}, column {error.colno}"
        hint = "; JSON Lines has one pair on each line" if error.msg == "Extra data" else ""
        raise CannotFinishError(f"the file is not JSON at {place}: {error.msg}{hint}") from None
    return Source("index", enumerate(records), len(records), options)


def _check_json_lines(head: list[str]) -> None:
    starts = {line.lstrip(_PADDING)[:1] for line in head} - {""}
    if not starts:
        raise CannotFinishError("the file is empty")
    if not starts & {"{", "["}:
        raise CannotFinishError(
            "the file is not JSON, nor CSV with a header row that names its columns g1, g2 and id"
        )


def _table(header: pair_csv.Header, lines: Iterable[str], total: int | None) -> Source:
    source = Source("line", total=total and total - header.line, ignored_columns=header.ignored())

    def watched() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if not line.endswith("\n"):
                source.unfinished_line = number
            yield line

    source.records = pair_csv.read_rows(header, watched())
    return source
