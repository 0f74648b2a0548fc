"""Segments on their way in. No search sees one before its commit."""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from pairingd import _native
from pairingd_server.archives import rows, segments
from pairingd_server.archives.catalog import Archive
from pairingd_server.archives.segments import Segment, State
from pairingd_server.store.errors import StoreError
from pairingd_server.store.transaction import Transaction

# The serial, the epoch, the point, and the counts of buckets and records.
Header: TypeAlias = tuple[int, int, bytes, int, int]
# The header, how many rows come before, the buckets and the records.
Part: TypeAlias = tuple[Header, int, list[bytes], list[rows.Record]]


def gone() -> StoreError:
    message = "this upload has expired, or another has taken its place; run the operation again"
    return StoreError("conflict", message)


def receive(
    tx: Transaction,
    archive: Archive,
    upload: bytes,
    state: State,
    part: Part,
    keeps_epoch: bool = False,
) -> Segment:
    """Stores a part, unless it has come before. The archive is left to be saved."""
    header, first_row, buckets, records = part
    serial, epoch, point, bucket_count, record_count = header
    now = int(time.time())
    draft = segments.of_upload(tx, archive, upload, serial, state)
    size = draft.size if draft else 0
    if not draft:
        if first_row:
            raise gone()
        if not (keeps_epoch or _native.is_current_epoch(epoch, now)):
            message = "a new segment must be of the current week; is the client's clock right?"
            raise StoreError("bad_request", message)
        draft = Segment(0, archive.id, serial=serial, epoch=epoch, upload=upload, point=point)
        draft.buckets, draft.records = bucket_count, record_count
        segments.insert(tx, draft, state)
    if header != (draft.serial, draft.epoch, draft.point, draft.buckets, draft.records):
        raise StoreError("bad_request", "the parts of one segment differ in their headers")
    if first_row + len(buckets) + len(records) <= draft.rows:
        return draft
    if first_row != draft.rows:
        raise StoreError("bad_request", "the parts of a segment must come in their order")
    _note_positions(draft, state, records)
    rows.append(tx, draft, buckets, records)
    draft.touched = now
    segments.save(tx, [draft], state)
    if state is State.ADDING:
        archive.kept_bytes += draft.size - size
    else:
        archive.rewrite_bytes += draft.size - size
    return draft


def _note_positions(draft: Segment, state: State, records: Sequence[rows.Record]) -> None:
    if not records:
        return
    positions = [draft.until, *(record[0] for record in records)]
    if any(a >= b for a, b in pairwise(positions)):
        raise StoreError("bad_request", "the positions in a segment must rise")
    if state is State.ADDING and (
        positions[-1] - draft.until != len(records) or not all(record[3] for record in records)
    ):
        raise StoreError("bad_request", "new records count their positions from 1, and have bytes")
    if not draft.until:
        draft.after = positions[1] - 1
    draft.until = positions[-1]


def check_whole(draft: Segment) -> None:
    if draft.rows != draft.buckets + draft.records:
        raise StoreError("bad_request", "a segment cannot be committed before all its parts")
