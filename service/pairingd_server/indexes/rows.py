"""How an index and its documents become rows with checksums. This is part of the stored format."""

import struct
from typing import Any
from zlib import crc32

from pairingd_server.indexes.records import Document, Index
from pairingd_server.store.checksums import checksum, fingerprint

INDEX_ID_BYTES = 8
# What a database spends on a document besides its content and two copies of its key.
ROW_BYTES = 128
# The positions that one row of the map of positions covers.
BLOCK = 1024

_HEAD = struct.Struct(">qqq")


def name_fingerprint(tenant: str, name: str) -> int:
    return fingerprint(f"{tenant}/{name}".encode())


def settings_checksum(tenant: str, index: Index) -> int:
    return checksum(index.id, tenant, index.name, index.deleted, *index.settings)


def index_checksum(tenant: str, index: Index) -> int:
    counts = index.documents, index.entries, index.bytes, index.position, index.replaced
    return checksum(settings_checksum(tenant, index), *counts, *index.revision)


def index_row(tenant: str, index: Index) -> dict[str, Any]:
    """Every column but the id."""
    values = index._asdict() | index.settings._asdict()
    del values["id"], values["settings"]
    values["point_group"] = values.pop("group")
    values["revision"], values["stamp"] = index.revision
    return values | {
        "tenant": tenant,
        "fingerprint": name_fingerprint(tenant, index.name),
        "settings_checksum": settings_checksum(tenant, index),
        "checksum": index_checksum(tenant, index),
    }


def key_prefix(index_id: int) -> bytes:
    return index_id.to_bytes(INDEX_ID_BYTES)


def content_checksum(points: bytes, tags: bytes, tag_counts: bytes) -> int:
    return crc32(tags, crc32(points, crc32(tag_counts)))


def sealed_position(head: int, key: bytes, entries: int, size: int, content: int) -> int | None:
    """The position for which a document's head checksum is right.

    The head is all that a write needs of a row, so it is checked without reading the content.
    The position is added by exclusive or, so it can be recovered if it is what was damaged.
    """
    try:
        return head ^ crc32(key, crc32(_HEAD.pack(entries, size, content)))
    except (TypeError, struct.error):  # In a damaged SQLite file, a column may hold any type.
        return None


def document_row(index_id: int, position: int, document: Document) -> tuple[Any, ...]:
    id, points, tags, counts = document
    key, content = key_prefix(index_id) + id, content_checksum(points, tags, counts)
    entries = document.entries
    head = sealed_position(position, key, entries, document.size, content)  # It is its own inverse.
    return index_id, position, key, fingerprint(key), entries, head, content, counts, points, tags


def charge(id_bytes: int, size: int) -> int:
    """What a document counts against its tenant's quota."""
    return size + 2 * id_bytes + ROW_BYTES


def block_row(index_id: int, block: int, bits: int) -> tuple[int, int, bytes, int]:
    data = bits.to_bytes(BLOCK // 8, "little")
    return index_id, block, data, checksum(index_id, block, data)
