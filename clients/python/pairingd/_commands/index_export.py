"""The export of an index: its settings, and then its documents."""

import json
from collections.abc import Iterable, Iterator

from pairingd._api.index_records import Document, Index
from pairingd._api.index_scripts import entry_fields

SETTINGS = ("curve", "group", "pairing", "gt_format", "hash", "prefix", "tag_bytes")


def export_lines(index: Index, documents: Iterable[Document]) -> Iterator[bytes]:
    yield _line({"index": {name: vars(index)[name] for name in SETTINGS}})
    for document in documents:
        yield _line({"id": document.id, "entries": list(map(entry_fields, document.entries))})


def _line(value: object) -> bytes:
    return f"{json.dumps(value, default=bytes.hex)}\n".encode()
