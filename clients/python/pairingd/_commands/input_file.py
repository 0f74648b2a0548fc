"""The one reader of the commands' files. `--format` or the suffix says which kind a file is."""

import io
import itertools
import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

import click

from pairingd._commands.exit_status import CannotFinishError

_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".mbox": "mbox", ".mbx": "mbox"}
# Joining files that Windows saved leaves a byte-order mark at the start of each.
_CONTENT = re.compile(r"[^\ufeff \t\r\n]|\Z")
_AFTER_VALUE = re.compile(r"[ \t\r]*,?[\ufeff \t\r]*(?=[\n{\[]|\Z)")
_FILLED_LINE = re.compile(r"\S.*")
# No field element has so many digits, and Python refuses to read some numbers that do.
_MOST_DIGITS = 1000


class Unreadable(NamedTuple):
    """In place of a line that is not JSON."""

    message: str


class Repeating(list[object]):
    """In place of an object that has a field twice. Being a list, it passes for no object."""

    def __init__(self, fields: Collection[str]) -> None:
        self.fields = fields


class Place(NamedTuple):
    """Where an item stands: on a line, in an array, or in the array that begins on a line."""

    line: int | None
    position: int | None = None

    def text(self, array: str) -> str:
        line = "" if self.line is None else f"line {self.line}"
        position = "" if self.position is None else f"{array}[{self.position}]"
        return ", ".join(filter(None, [line, position]))

    def fields(self) -> dict[str, int]:
        return {
            name: at for name, at in zip(("line", "index"), self, strict=True) if at is not None
        }


ignore_field_option = click.option(
    "--ignore-field",
    "ignored",
    metavar="NAME",
    multiple=True,
    help="Leave out a field of your own, which would be refused as unknown. May be repeated.",
)


def format_option(*others: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives the command a `file_format`, for `format_of`."""
    return click.option(
        "--format",
        "file_format",
        type=click.Choice(["json", "jsonl", *others], case_sensitive=False),
        help="The kind of file; json and jsonl are read alike. [default: by its suffix, or json]",
    )


def format_of(file: io.BufferedReader, flag: str | None) -> str:
    """One of "json", "csv" and "mbox"."""
    suffix = PurePath(str(getattr(file, "name", ""))).suffix.lower()
    return "json" if flag == "jsonl" else flag or _SUFFIXES.get(suffix, "json")


def text_of(file: io.BufferedReader) -> io.TextIOWrapper:
    """A byte that is not UTF-8 becomes a lone surrogate, which spoils only its own item."""
    encoding = json.detect_encoding(file.peek(4)[:4])
    return io.TextIOWrapper(file, encoding, "surrogateescape" if "8" in encoding else "replace")


def count_lines(text: io.TextIOWrapper) -> int | None:
    """Of the lines that are not blank, for a progress bar. A pipe cannot be counted."""
    if not text.seekable():
        return None
    start = text.tell()
    count = sum(not line.isspace() for line in text)
    text.seek(start)
    return count


def json_values(
    lines: Iterable[str], *, vital: Collection[str] = (), words: bool = False, hint: str = ""
) -> Iterator[tuple[int, Any]]:
    """Each value at the top of JSON or JSON Lines, with the line on which it begins.

    Lines are read as they are needed. A bad one gives `Unreadable`, and the rest go on, unless it
    is part of a longer value or has a `vital` field, without which the rest would be misread.
    With `words`, a line that begins no object or array is a string. `hint` is for a file that does
    not even begin as JSON.
    """
    unread = iter(lines)
    text, at, number, count = "", 0, 1, 0
    while True:
        start = _skip_blanks(text, at)
        at, number = start, number + text.count("\n", at, start)
        if at == len(text):
            text, at = next(unread, ""), 0
            if text:
                continue
            break
        value: object
        if words and text[at] not in "{[":
            end = _line_end(text, at)
            value = text[at:end].strip("\"', \t\r\n")
        else:
            try:
                value, end = _value_at(text, at)
            except json.JSONDecodeError as error:
                # Taking four times as many lines each time keeps the parsing linear.
                wanted = 3 * text.count("\n", at) if _is_cut_short(error) else 0
                if more := "".join(itertools.islice(unread, wanted)):
                    text, at = text[at:] + more, 0
                    continue
                end = _line_end(text, at)
                while not count and text[end:].strip() == "" and (more := next(unread, "")):
                    text += more
                if not _is_one_bad_line(text, at, error.pos, vital, first=not count):
                    advice = "" if count or text[at] in "{[" else hint
                    raise CannotFinishError(_file_fault(error, at, number) + advice) from None
                value = _unreadable(text[at:end].rstrip())
        if isinstance(value, Repeating) and any(field in value.fields for field in vital):
            raise CannotFinishError(f"the object that begins in line {number} has a field twice")
        yield number, value
        at, number, count = end, number + text.count("\n", at, end), count + 1
    if not count:
        raise CannotFinishError("the file is empty")


def parse(text: str) -> Any:
    """One value, as in a flag or a cell."""
    value, end = _value_at(text, _skip_blanks(text, 0))
    if text[end:].strip():
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def named(fields: Iterable[str]) -> str:
    """The names, for a message. A long one could be a point in the wrong place."""
    return ", ".join(json.dumps(name) if len(name) <= 32 else "(not shown)" for name in fields)


def unknown_fields(
    fields: Iterable[str], known: Collection[str], ignored: Collection[str] = ()
) -> str | None:
    """What to say of an object that has any, after its name."""
    if not (unknown := [name for name in fields if name not in known and name not in ignored]):
        return None
    what = "an unknown field" if len(unknown) == 1 else "the unknown fields"
    return f"has {what} {named(unknown)}; --ignore-field NAME leaves one out"


def shallow(value: object, depth: int = 2) -> object:
    """No point nests deeper than {"x": [c0, c1]}, and a deep one could fail its whole request."""
    if isinstance(value, dict):
        return {name: shallow(part, depth - 1) for name, part in value.items()} if depth else []
    if isinstance(value, list):
        return [shallow(part, depth - 1) for part in value] if depth else []
    return value


def _skip_blanks(text: str, at: int) -> int:
    found = _CONTENT.search(text, at)
    return found.start() if found else at


def _line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def _value_at(text: str, at: int) -> tuple[object, int]:
    try:
        value, end = _DECODER.raw_decode(text, at)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, at) from None
    if not (after := _AFTER_VALUE.match(text, end)):
        raise json.JSONDecodeError("Extra data", text, end)
    return value, after.end()


def _is_cut_short(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated string") or not error.doc[error.pos :].strip()


def _is_one_bad_line(text: str, at: int, fault: int, vital: Collection[str], first: bool) -> bool:
    """A line that was cut short swallows at most the next one before its fault shows."""
    end = _line_end(text, at)
    if any(re.search(rf'"{field}"\s*:', text[at : max(end, fault)]) for field in vital):
        return False
    swallowed = len(_FILLED_LINE.findall(text, end, max(end, fault)))
    if not first:
        return swallowed <= 1
    return not swallowed and text.startswith(("{", "["), _skip_blanks(text, end))


def _file_fault(error: json.JSONDecodeError, at: int, number: int) -> str:
    if _is_cut_short(error):
        last = number + error.doc.rstrip().count("\n", at)
        return f"the file is cut short in line {last}"
    line = number + error.doc.count("\n", at, error.pos)
    return f"the file is not JSON at line {line}, column {error.colno}: {error.msg}"


def _unreadable(line: str) -> Unreadable:
    try:
        parse(line)
    except json.JSONDecodeError as error:
        if not _is_cut_short(error):
            return Unreadable(f"the line is not JSON at column {error.colno}: {error.msg}")
    return Unreadable("the line is cut short")


def _object(fields: list[tuple[str, object]]) -> object:
    unique = dict(fields)
    return unique if len(unique) == len(fields) else Repeating(unique.keys())


def _integer(text: str) -> object:
    return int(text) if len(text) < _MOST_DIGITS else []


def _fraction(text: str) -> object:
    """NaN and infinity could not be written as JSON again."""
    return number if math.isfinite(number := float(text)) else []


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_fraction, parse_constant=_fraction
)
