"""What the store holds, and how it fails."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

# PostgreSQL cannot index a value of more than 2,704 bytes.
LONGEST_ID_BYTES = 2048
MAX_ENTRY_TAGS = 1024
MAX_TENANT_INDEXES = 1000
# How much of an index is read at once.
PAGE_ENTRIES = 2048

_TAG_COUNT = struct.Struct(">H")
# What Python spends on a row besides its content.
_ROW_BYTES = 256


class StoreError(Exception):
    """An operation failed, and changed nothing. The message is fit for the caller."""

    def __init__(self, code: str, message: str, detail: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.detail = detail
        """The database's own words, for the operator's log."""


def unavailable(cause: str, detail: str | None = None) -> StoreError:
    return StoreError("store_unavailable", f"the store is unavailable: {cause}", detail)


def no_such_index(name: str) -> StoreError:
    return StoreError("not_found", f"there is no index called {name}")


class IndexSettings(NamedTuple):
    """What is fixed when an index is made."""

    curve: str
    group: str
    pairing: str
    gt_format: str
    hash: str
    prefix: bytes
    tag_bytes: int


@dataclass(frozen=True)
class Index:
    id: int
    name: str
    settings: IndexSettings
    documents: int
    entries: int
    position: int
    """That of the last document ever added under this name."""


class Document(NamedTuple):
    """A document's entries lie end to end, so that a search reads one row and joins its columns."""

    id: bytes
    """In UTF-8, because PostgreSQL's text cannot hold NUL."""
    points: bytes
    """Uncompressed, in the standard format."""
    tags: bytes
    tag_counts: bytes
    """For each entry, how many of the tags are its own, in two big-endian bytes."""

    @classmethod
    def of(cls, id: bytes, points: Sequence[bytes], tags: Sequence[Sequence[bytes]]) -> Self:
        counts = b"".join(map(_TAG_COUNT.pack, map(len, tags)))
        return cls(id, b"".join(points), b"".join(map(b"".join, tags)), counts)

    @property
    def entries(self) -> int:
        return len(self.tag_counts) // _TAG_COUNT.size

    def unpack(self, tag_bytes: int) -> Iterator[tuple[bytes, list[bytes]]]:
        """Each entry's point and tags."""
        point_bytes, start = len(self.points) // self.entries, 0
        for entry, (count,) in enumerate(_TAG_COUNT.iter_unpack(self.tag_counts)):
            places = range(start, start + count * tag_bytes, tag_bytes)
            tags = [self.tags[place : place + tag_bytes] for place in places]
            yield self.points[entry * point_bytes : (entry + 1) * point_bytes], tags
            start = places.stop


class Page(NamedTuple):
    """A run of documents, in order of position and by column."""

    position: int
    """Every document up to here is in this page, or came before it."""
    next_entries: int
    """The entries of the next document in the range that was asked for; 0 if there is none."""
    positions: Sequence[int] = ()
    entries: Sequence[int] = ()
    ids: Sequence[bytes] = ()
    points: Sequence[bytes] = ()
    tags: Sequence[bytes] = ()
    tag_counts: Sequence[bytes] = ()

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        columns = self.ids, self.points, self.tags
        return sum(sum(map(len, column)) for column in columns) + _ROW_BYTES * len(self.ids)

    def documents(self) -> Iterator[Document]:
        return map(Document, self.ids, self.points, self.tags, self.tag_counts)


class Added(NamedTuple):
    added: int
    unchanged: int
    errors: dict[int, tuple[str, str]]
    """The code and message of each refused document, by its place in the list."""
    position: int


class Size(NamedTuple):
    """Of the whole store, over all tenants."""

    indexes: int = 0
    documents: int = 0
    entries: int = 0
    bytes: int = 0
