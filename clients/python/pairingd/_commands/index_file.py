"""The files of `pairingd index`: documents, with an index's settings before them, and trapdoors."""

import io
import itertools
import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from pairingd._api.index_records import Document, Entry, Index
from pairingd._api.index_scripts import entry_fields
from pairingd._commands.exit_status import CannotFinishError

SETTINGS = ("curve", "group", "pairing", "gt_format", "hash", "prefix", "tag_bytes")
# Joining files that Windows saved leaves a byte-order mark at the start of each.
_PADDING = "\ufeff \t\r\n"


class Source(NamedTuple):
    settings: dict[str, Any]
    items: Iterator[tuple[str, Document | str]]
    """Each one's place in the file, and the document or what is wrong with it."""
    total: int | None
    """How many there are, unless they come from a pipe."""


def settings_line(index: Index) -> str:
    return json.dumps({"index": {name: vars(index)[name] for name in SETTINGS}}, default=bytes.hex)


def document_line(document: Document) -> str:
    entries = list(map(entry_fields, document.entries))
    return json.dumps({"id": document.id, "entries": entries}, default=bytes.hex)


@contextmanager
def replacing(name: str) -> Iterator[TextIO]:
    """A file that takes the place of `name` when it is complete, so a failure spoils no backup."""
    if name == "-":
        yield sys.stdout
        return
    try:
        path = Path(name)
        if path.exists() and not path.is_file():
            with path.open("w") as device:
                yield device
            return
        path = path.resolve()
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.touch(mode=0o600)
            with draft.open("w") as file:
                yield file
            draft.replace(path)
    except OSError as error:
        raise CannotFinishError(f"cannot write {name}: {error.strerror}") from None


def read_documents(file: io.BufferedReader) -> Source:
    """JSON Lines is read as it is needed. A file that is one JSON value is read whole."""
    text, total = _text(file), None
    if text.seekable():
        start = text.tell()
        total = sum(1 for _ in _lines(text))
        text.seek(start)
    lines = _lines(text)
    head = list(itertools.islice(lines, 1))
    if not head:
        raise CannotFinishError("the file is empty")
    values: Iterator[tuple[str, object]]
    if head[0][1] == "{" or head[0][1].lstrip("{ ").startswith(("[", '"documents"')):
        whole = _whole(dict(itertools.chain(head, lines)))
        values, total = ((f"documents[{n}]", each) for n, each in enumerate(whole)), len(whole)
    else:
        values = ((f"line {number}", _parse(line)) for number, line in itertools.chain(head, lines))
    settings: dict[Any, Any] = {}
    first = list(itertools.islice(values, 1))
    match first:
        case [(_, {"index": {**settings}, **others})] if not others:
            first, total = [], total and total - 1
    items = ((place, _document(value)) for place, value in itertools.chain(first, values))
    return Source(settings, items, total)


def read_trapdoors(file: io.BufferedReader) -> list[bytes]:
    try:
        trapdoors = [from_hex(f"line {n}", line.strip('",')) for n, line in _lines(_text(file))]
    except ValueError as error:
        raise CannotFinishError(f"{error}; each line must be one trapdoor") from None
    if not trapdoors:
        raise CannotFinishError("the input has no trapdoors")
    return trapdoors


def from_hex(what: str, value: object) -> bytes:
    try:
        return bytes.fromhex(str.lower(value).strip().removeprefix("0x"))  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError(f"{what} is not hexadecimal text") from None


def _text(file: io.BufferedReader) -> TextIO:
    # A byte that is not UTF-8 becomes a lone surrogate, which spoils only its own document.
    encoding = json.detect_encoding(file.peek(4)[:4])
    return io.TextIOWrapper(file, encoding, "surrogateescape" if "8" in encoding else "replace")


def _lines(text: TextIO) -> Iterator[tuple[int, str]]:
    stripped = enumerate((line.strip(_PADDING) for line in text), 1)
    return ((number, line) for number, line in stripped if line)


def _parse(text: str) -> object:
    """The value, or the `ValueError` that says why there is none."""
    try:
        return json.loads(text, object_pairs_hook=_object)
    except RecursionError:
        return ValueError("it is nested too deeply")
    except ValueError as error:
        return error


def _object(fields: list[tuple[str, object]]) -> object:
    unique = dict(fields)
    return unique if len(unique) == len(fields) else ValueError("it has a field twice")


def _whole(lines: dict[int, str]) -> list[object]:
    match _parse("\n".join(lines.get(number, "") for number in range(1, max(lines) + 1))):
        case {"documents": [*documents]} | [*documents]:
            return documents
        case ValueError() as error:
            raise CannotFinishError(f"the file is neither JSON nor JSON Lines: {error}")
        case document:
            return [document]


def _document(value: object) -> Document | str:
    match value:
        case json.JSONDecodeError(colno=column, msg=cause):
            return f"it is not JSON at column {column}: {cause}"
        case ValueError():
            return str(value)
        case {"index": {}}:
            return "an index's settings must be the file's first line"
        case {"id": str(id), "entries": [*entries], **others} if not others:
            try:
                return Document(id, [_entry(f"entries[{n}]", e) for n, e in enumerate(entries)])
            except ValueError as error:
                return str(error)
    return 'a document has just two fields: "id", which is text, and "entries", which is a list'


def _entry(what: str, value: object) -> Entry:
    if isinstance(value, ValueError):
        raise ValueError(f"{what} has a field twice")
    if not isinstance(value, dict) or not value.keys() <= {"g1", "g2", "tag", "tags"}:
        raise ValueError(f'{what} must be an object with "g1" or "g2", and "tag" or "tags"')
    tags = value.pop("tags", [])
    if not isinstance(tags, list):
        raise ValueError(f"{what}.tags must be a list")
    return Entry(
        tags=[from_hex(f"{what}.tags[{n}]", tag) for n, tag in enumerate(tags)],
        **{name: from_hex(f"{what}.{name}", text) for name, text in value.items()},
    )
