"""The export of an index, at version 2: its settings, its documents, and a line that seals them.

Each line is JSON in one spelling: sorted fields, no spaces, and only ASCII. The last has the number
of documents, and the SHA-256 of the lines before it. A reader spells each value that way again, so
the digest survives whatever an editor or a shell does to line ends and encodings.
Version 1 had no last line, and no `export` in its first.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

from pairingd._api.index_records import Document, Index
from pairingd._api.index_scripts import entry_fields
from pairingd._commands.exit_status import CannotFinishError

SETTINGS = ("curve", "group", "pairing", "gt_format", "hash", "prefix", "tag_bytes")
_VERSION = 2
_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=bytes.hex)
_ADVICE = "; to import what it holds all the same, give --partial"


def export_lines(index: Index, documents: Iterable[Document]) -> Iterator[bytes]:
    seal = _Seal({"export": _VERSION, "index": {name: vars(index)[name] for name in SETTINGS}})
    yield seal.first_line
    for document in documents:
        yield seal.add({"id": document.id, "entries": list(map(entry_fields, document.entries))})
    yield _line(seal.last_value())


def unsealed(values: Iterable[tuple[int, Any]], partial: bool) -> Iterator[tuple[int, Any]]:
    """A file's values, less any export's seal. Unless `partial`, each export must be whole."""
    seal: _Seal | None = None
    for line, value in values:
        match value:
            case {"export": version, "index": dict()}:
                if version != _VERSION:
                    raise CannotFinishError(
                        f"the export is not of version {_VERSION}; if newer, upgrade pairingd"
                    )
                _require_ended(seal)
                seal = None if partial else _Seal(value)
                yield line, {name: part for name, part in value.items() if name != "export"}
            case {"end": dict()} if len(value) == 1:
                if not partial and (not seal or value != seal.last_value()):
                    raise CannotFinishError(f"the export has been changed: {_fault(seal, value)}")
                seal = None
            case _:
                if seal:
                    seal.add(value)
                yield line, value
    _require_ended(seal)


class _Seal:
    def __init__(self, first: object) -> None:
        self.first_line = _line(first)
        self.count = 0
        self._digest = hashlib.sha256(self.first_line)

    def add(self, document: object) -> bytes:
        self._digest.update(line := _line(document))
        self.count += 1
        return line

    def last_value(self) -> object:
        return {"end": {"count": self.count, "sha256": self._digest.hexdigest()}}


def _line(value: object) -> bytes:
    return f"{_ENCODER.encode(value)}\n".encode()


def _require_ended(seal: _Seal | None) -> None:
    if seal:
        raise CannotFinishError(f"the export is cut short after {seal.count} documents{_ADVICE}")


def _fault(seal: _Seal | None, last: dict[str, Any]) -> str:
    if not seal:
        return f"its first line is missing{_ADVICE}"
    if isinstance(count := last["end"].get("count"), int) and count != seal.count:
        return f"it has {seal.count} documents, and had {count}{_ADVICE}"
    return f"its digest does not match{_ADVICE}"
