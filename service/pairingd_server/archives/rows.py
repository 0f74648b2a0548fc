"""A segment's buckets and records. A removal leaves an empty record, so none is ever missing."""

import struct
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

from sqlalchemy import bindparam, func, select

from pairingd_server.archives import segments
from pairingd_server.archives.catalog import Archive
from pairingd_server.archives.segments import Segment, State
from pairingd_server.store.schema import archive_buckets as buckets
from pairingd_server.store.schema import archive_records as records
from pairingd_server.store.transaction import Transaction

# A row's id is its segment's id, and then its own number in so many bits.
NUMBER_BITS = 20
# What the quota is charged for a row, besides its postings or its sealed bytes.
BUCKET_BYTES = 32
RECORD_BYTES = 96
# The most sealed bytes that one statement can return.
BATCH_BYTES = 2 << 20
_BATCH_ROWS = 900
# Stands for the handle and the digest of a removed document, in an export.
NOTHING = bytes(16)

# The position, the handle, the digest and the sealed bytes.
Record: TypeAlias = tuple[int, bytes, bytes, bytes]

_ID = struct.Struct(">q").pack
_ID_AND_RANK = struct.Struct(">qq").pack
_BUCKETS = select(buckets.c.id, buckets.c.checksum, buckets.c.postings)
_RECORDS = select(
    *records.c["id", "rank", "rank_checksum", "checksum", "handle", "digest", "sealed"]
)
_SIZES = select(records.c.id, func.length(records.c.sealed))
_RANK = select(records.c.rank, records.c.rank_checksum).where(records.c.id == bindparam("id"))
_HOLDERS = select(records.c.handle, records.c.id, records.c.digest, func.length(records.c.sealed))
_NAMES = (
    select(records.c.handle, records.c.id, records.c.digest, func.length(records.c.sealed))
    .where(records.c.id.between(bindparam("first"), bindparam("last")))
    .order_by(records.c.id)
)
_EMPTY = (
    records.update()
    .where(records.c.id == bindparam("row"))
    .values(handle=None, digest=b"", sealed=b"")
)


class Holder(NamedTuple):
    """A record that has a handle."""

    handle: bytes
    id: int
    digest: bytes
    size: int


def row_id(segment: Segment, number: int) -> int:
    return segment.id << NUMBER_BITS | number


def number_of(id: int) -> int:
    return id & (1 << NUMBER_BITS) - 1


def _content_checksum(id: int, handle: bytes | None, digest: bytes, sealed: bytes) -> int:
    return crc32(sealed, crc32(_ID(id) + (handle or b"") + digest))


def append(
    tx: Transaction, segment: Segment, new_buckets: Sequence[bytes], new_records: Sequence[Record]
) -> None:
    """Stores a segment's next rows, and counts them. A record's position becomes its rank."""
    ids = enumerate(new_buckets, row_id(segment, segment.rows))
    tx.insert(buckets, [(id, crc32(own, crc32(_ID(id))), own) for id, own in ids])
    segment.rows += len(new_buckets)
    segment.size += sum(map(len, new_buckets)) + BUCKET_BYTES * len(new_buckets)
    if not new_records:
        return
    rows = []
    first = row_id(segment, segment.rows - segment.buckets)
    for id, (rank, handle, digest, sealed) in enumerate(new_records, first):
        content = (handle, digest, sealed) if sealed else (None, b"", b"")
        checksums = crc32(_ID_AND_RANK(id, rank)), _content_checksum(id, *content)
        rows.append((id, rank, *checksums, *content))
    tx.insert(records, rows)
    sizes = [len(record[3]) for record in new_records]
    segment.rows += len(sizes)
    segment.documents += len(sizes) - sizes.count(0)
    segment.largest = max(segment.largest, *sizes)
    segment.size += sum(sizes) + RECORD_BYTES * len(sizes)


def read_buckets(tx: Transaction, archive: Archive, ids: Sequence[int]) -> list[bytes]:
    intact = {
        id: postings
        for id, stored, postings in tx.look_up(_BUCKETS, buckets.c.id, ids)
        if isinstance(postings, bytes) and crc32(postings, crc32(_ID(id))) == stored
    }
    try:
        return [intact[id] for id in ids]
    except KeyError:
        raise segments.damage(archive, "a list of documents") from None


def read_records(
    tx: Transaction,
    wanted: Iterable[tuple[Segment, int]],
    reserve: Callable[[int, int], None] = lambda records, size: None,
) -> Iterator[tuple[Segment, int, Record | None]]:
    """Each record by its segment and number, as it is needed. `None` is one that is damaged.

    `reserve` is told of each batch before it is read: its records, and their most sealed bytes.
    """
    unread = iter(wanted)
    while places := list(islice(unread, _BATCH_ROWS)):
        start, total = 0, 0
        for end, size in enumerate(_most_sizes(tx, places), 1):
            total += size
            if total >= BATCH_BYTES or end == len(places):
                reserve(end - start, total)
                yield from _read_batch(tx, places[start:end])
                start, total = end, 0


def _most_sizes(tx: Transaction, places: Sequence[tuple[Segment, int]]) -> list[int]:
    """It asks where the bound is loose, or one huge record would slow its whole segment down."""
    bounds = [segment.largest for segment, _ in places]
    if sum(bounds) <= BATCH_BYTES:
        return bounds
    ids = [row_id(*place) for place in places]
    sizes = dict(tx.look_up(_SIZES, records.c.id, ids))
    return [sizes.get(id) or 0 for id in ids]


def _read_batch(
    tx: Transaction, batch: Sequence[tuple[Segment, int]]
) -> Iterator[tuple[Segment, int, Record | None]]:
    ids = [row_id(*place) for place in batch]
    found = {row[0]: row for row in tx.look_up(_RECORDS, records.c.id, ids)}
    for (segment, number), id in zip(batch, ids, strict=True):
        yield segment, number, _record(segment, found.get(id, ()))


def _record(segment: Segment, row: Sequence[Any]) -> Record | None:
    try:
        id, rank, of_rank, of_content, handle, digest, sealed = row
        if (of_rank, of_content) == (
            crc32(_ID_AND_RANK(id, rank)),
            _content_checksum(id, handle, digest, sealed),
        ):
            return segment.base + rank, handle or NOTHING, digest or NOTHING, sealed
    except (ValueError, TypeError, struct.error):  # It is missing, or a column has another type.
        pass
    return None


def count_up_to(tx: Transaction, archive: Archive, segment: Segment, position: int) -> int:
    """How many of a segment's records have this position or a lower one."""

    def position_of(number: int) -> int:
        id = row_id(segment, number)
        rank, stored = next(iter(tx.run(_RANK, {"id": id})), (None, None))
        if not isinstance(rank, int) or crc32(_ID_AND_RANK(id, rank)) != stored:
            raise segments.damage(archive, "a record")
        return segment.base + rank

    if position >= segment.until:
        return segment.records
    return bisect_right(range(segment.records), position, key=position_of)


def holders_in(tx: Transaction, segment: Segment) -> list[Holder]:
    ends = {"first": row_id(segment, 0), "last": row_id(segment, segment.records - 1)}
    return list(map(Holder._make, tx.run(_NAMES, ends)))


def live_holders(
    tx: Transaction, archive: Archive, handles: Sequence[bytes], besides: Segment | None = None
) -> tuple[list[Holder], dict[int, Segment]]:
    """The archive's documents that have these handles, and their segments by id."""
    skipped = besides and besides.id
    found = [
        Holder._make(row)
        for row in tx.look_up(_HOLDERS, records.c.handle, sorted(set(handles)))
        if row[1] >> NUMBER_BITS != skipped
    ]
    live = segments.live_by_id(tx, archive, {each.id >> NUMBER_BITS for each in found})
    return [each for each in found if each.id >> NUMBER_BITS in live], live


def empty(tx: Transaction, holders: Sequence[Holder], by_id: dict[int, Segment]) -> int:
    """Erases records, and takes them out of their segments' counts. Gives the bytes freed."""
    if holders:
        tx.erased = True
        ids = [each.id for each in holders]
        empties = [{"row": id, "checksum": _content_checksum(id, None, b"", b"")} for id in ids]
        tx.execute(_EMPTY, empties)
    for each in holders:
        segment = by_id[each.id >> NUMBER_BITS]
        segment.documents -= 1
        segment.size -= each.size
    return sum(each.size for each in holders)


def remove(
    tx: Transaction, archive: Archive, holders: Sequence[Holder], live: dict[int, Segment]
) -> None:
    """Takes documents out of the archive, which is left to be saved."""
    archive.kept_bytes -= empty(tx, holders, live)
    archive.documents -= len(holders)
    changed = {each.id >> NUMBER_BITS for each in holders}
    segments.save(tx, [live[id] for id in changed], State.LIVE)
