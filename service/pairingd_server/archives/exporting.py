"""A page of an export."""

from pairingd import _native
from pairingd_server.archives import rows, segments
from pairingd_server.archives.catalog import Archive
from pairingd_server.archives.segments import Segment
from pairingd_server.store.transaction import Transaction

PAGE_BYTES = 1 << 20
_SEGMENTS_AT_ONCE = 256
# A bucket has at most 4 KiB.
_BUCKETS_AT_ONCE = 256
_RECORDS_AT_ONCE = 900


def page(
    tx: Transaction, archive: Archive, after: int, row: int, until: int
) -> tuple[list[bytes], int, int]:
    """The parts from this row of the segment that begins at `after`, and where they stop."""
    parts: list[bytes] = []
    size = 0
    for segment in segments.oldest(tx, archive, after, until, _SEGMENTS_AT_ONCE):
        # One that has been begun is finished, even if its last document has gone since.
        while (row or segment.documents) and row < segment.buckets + segment.records:
            if size >= PAGE_BYTES:
                return parts, segment.after, row
            part, row = _part(tx, archive, segment, row)
            parts.append(part)
            size += len(part)
        after, row = segment.until, 0
    return parts, after, 0


def _part(tx: Transaction, archive: Archive, segment: Segment, row: int) -> tuple[bytes, int]:
    numbers = range(row, segment.buckets)[:_BUCKETS_AT_ONCE]
    buckets = rows.read_buckets(tx, archive, [rows.row_id(segment, each) for each in numbers])
    records = []
    if (first := row + len(buckets) - segment.buckets) >= 0:
        count = min(_RECORDS_AT_ONCE, max(1, PAGE_BYTES // max(1, segment.largest)))
        places = ((segment, number) for number in range(first, segment.records)[:count])
        for _, _, record in rows.read_records(tx, places):
            if not record:
                raise segments.damage(archive, "a record")
            records.append(record)
    header = segment.after, segment.epoch, segment.point, segment.buckets, segment.records
    return _native.write_part((header, row, buckets, records)), row + len(buckets) + len(records)
