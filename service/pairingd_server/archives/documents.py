"""Adding, comparing and removing documents. A removal leaves the archive to be saved."""

from collections.abc import Sequence

from sqlalchemy import func, select

from pairingd_server.archives import catalog, rows, segments, uploads
from pairingd_server.archives.catalog import Archive
from pairingd_server.archives.segments import Segment, State
from pairingd_server.archives.uploads import Part
from pairingd_server.store.errors import StoreError
from pairingd_server.store.schema import archive_set_aside
from pairingd_server.store.transaction import Transaction

_FREE, _SAME, _TAKEN = range(3)


def compare(tx: Transaction, archive: Archive, names: Sequence[tuple[bytes, bytes]]) -> bytes:
    """A state for each handle and digest."""
    holders, _ = rows.live_holders(tx, archive, [handle for handle, _ in names])
    stored = {each.handle: each.digest for each in holders}
    return bytes(
        _FREE if handle not in stored else _SAME if stored[handle] == digest else _TAKEN
        for handle, digest in names
    )


def add(
    tx: Transaction,
    archive: Archive,
    upload: bytes,
    parts: Sequence[Part],
    commit: bool,
    replace: bool,
) -> tuple[int, int]:
    """Takes one request of an upload. Gives how many documents were added, and were there."""
    if any(header[0] for header, *_ in parts):
        raise StoreError("bad_request", "an add has one segment, whose serial is 0")
    if committed := segments.of_upload(tx, archive, upload, 0, State.LIVE):
        return committed.documents, 0
    drafts = [uploads.receive(tx, archive, upload, State.ADDING, part) for part in parts]
    counts = 0, 0
    if commit:
        draft = drafts[-1] if drafts else segments.of_upload(tx, archive, upload, 0, State.ADDING)
        if not draft:
            raise uploads.gone()
        counts = _commit(tx, archive, draft, replace)
    catalog.save(tx, archive)
    return counts


def _commit(tx: Transaction, archive: Archive, draft: Segment, replace: bool) -> tuple[int, int]:
    uploads.check_whole(draft)
    new = rows.holders_in(tx, draft)
    holders, live = rows.live_holders(tx, archive, [each.handle for each in new], besides=draft)
    stored = {each.handle: each for each in holders}
    seen: set[bytes] = set()
    dropped, replaced, unchanged = [], [], 0
    for each in new:
        old = stored.get(each.handle)
        is_same = old is not None and old.digest == each.digest
        if each.handle in seen or is_same or (old and not replace):
            dropped.append(each)
            unchanged += is_same
        elif old:
            replaced.append(old)
        seen.add(each.handle)
    if len(dropped) == len(new):
        archive.kept_bytes -= draft.size
        segments.save(tx, [draft], State.DEAD)
        return 0, unchanged
    archive.kept_bytes -= rows.empty(tx, dropped, {draft.id: draft})
    rows.remove(tx, archive, replaced, live)
    draft.base = draft.after = archive.position
    draft.until = archive.position = archive.position + draft.records
    segments.save(tx, [draft], State.LIVE)
    archive.documents += draft.documents
    archive.segments += 1
    if replaced:
        archive.replaced_position = archive.position
    return draft.documents, unchanged


def remove(tx: Transaction, archive: Archive, handles: Sequence[bytes]) -> int:
    holders, live = rows.live_holders(tx, archive, handles)
    rows.remove(tx, archive, holders, live)
    return len(holders)


def set_aside(tx: Transaction, archive: Archive, positions: dict[bytes, int]) -> int:
    """Moves the records that still have these handles and positions out of their segments."""
    holders, live = rows.live_holders(tx, archive, list(positions))
    places = [(live[each.id >> rows.NUMBER_BITS], rows.number_of(each.id)) for each in holders]
    moved = []
    for holder, (segment, number, record) in zip(
        holders, rows.read_records(tx, places), strict=True
    ):
        if record and record[0] == positions[holder.handle]:
            position, handle, _, sealed = record
            where = archive.id, position, segment.epoch, number, segment.point
            tx.insert(archive_set_aside, [(*where, handle, sealed)])
            moved.append(holder)
    rows.remove(tx, archive, moved, live)
    archive.kept_bytes += sum(each.size for each in moved)
    archive.set_aside += len(moved)
    return len(moved)


def erase_set_aside(tx: Transaction, archive: Archive) -> int:
    own = archive_set_aside.c.archive_id == archive.id
    sizes = select(func.count(), func.sum(func.length(archive_set_aside.c.sealed))).where(own)
    count, size = tx.execute(sizes).one()
    tx.execute(archive_set_aside.delete().where(own))
    archive.kept_bytes -= int(size or 0)
    archive.set_aside = 0
    return int(count)
