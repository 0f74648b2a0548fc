"""What an index holds."""

import json
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, TypeAlias

from pairingd_server.store.errors import StoreError, damaged

# PostgreSQL cannot index a value of more than 2,704 bytes.
LONGEST_ID_BYTES = 2048
MAX_ENTRY_TAGS = 1024
MAX_TENANT_INDEXES = 1000
# How much of an index is read at once.
PAGE_ENTRIES = 2048
PAGE_BYTES = 2 << 20

TAG_COUNT = struct.Struct(">H")
# What Python spends on a row besides its content.
_ROW_BYTES = 256

# A document's error: its code and message.
Refusal: TypeAlias = tuple[str, str]


def no_such_index(name: str) -> StoreError:
    return StoreError("not_found", f"there is no index called {name}")


def damaged_document(position: int, id: bytes | None) -> StoreError:
    if id is None:
        return damaged(
            f"the stored document at position {position} is damaged, and its id is lost; add it "
            f'again if you know which it is, or remove it with "position": {position}'
        )
    quoted = json.dumps(id.decode(errors="replace")[:200])
    return damaged(
        f"the stored document {quoted}, at position {position}, is damaged; "
        "remove it or add it again"
    )


class IndexSettings(NamedTuple):
    """What is fixed when an index is made."""

    curve: str
    group: str
    pairing: str
    gt_format: str
    hash: str
    prefix: bytes
    tag_bytes: int


class Revision(NamedTuple):
    """An index as one add left it. The stamp is random, so it tells two histories apart."""

    number: int
    stamp: int


class Index(NamedTuple):
    id: int
    name: str
    settings: IndexSettings
    deleted: bool = False
    documents: int = 0
    entries: int = 0
    bytes: int = 0
    """Counted against the quota. A deleted index has some until its rows are all gone."""
    position: int = 0
    """That of the last document ever added under this name."""
    replaced: int = 0
    """The position of the last document that replaced another."""
    revision: Revision = Revision(0, 0)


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
        counts = b"".join(map(TAG_COUNT.pack, map(len, tags)))
        return cls(id, b"".join(points), b"".join(map(b"".join, tags)), counts)

    @property
    def entries(self) -> int:
        return len(self.tag_counts) // TAG_COUNT.size

    @property
    def size(self) -> int:
        return len(self.points) + len(self.tags) + len(self.tag_counts)

    def unpack(self, tag_bytes: int) -> Iterator[tuple[bytes, list[bytes]]]:
        """Each entry's point and tags."""
        point_bytes, start = len(self.points) // self.entries, 0
        for entry, (count,) in enumerate(TAG_COUNT.iter_unpack(self.tag_counts)):
            places = range(start, start + count * tag_bytes, tag_bytes)
            tags = [self.tags[place : place + tag_bytes] for place in places]
            yield self.points[entry * point_bytes : (entry + 1) * point_bytes], tags
            start = places.stop


class Span(NamedTuple):
    """What is left of a search or a listing."""

    after: int
    until: int
    limit: int
    """`until` follows a document that is replaced meanwhile, as far as this."""
    revision: Revision
    """The index must have grown out of this."""


class Page(NamedTuple):
    """A run of documents, in order of position and by column."""

    rest: Span
    next_entries: int
    """The entries of the next document in the span; 0 if there is none."""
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
    errors: dict[int, Refusal]
    """By the refused document's place in the list."""
    position: int
