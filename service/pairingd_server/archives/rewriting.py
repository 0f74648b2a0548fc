"""Merges, repairs, rotations and imports: uploads whose segments take the place of others."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import func, select

from pairingd_server.archives import catalog, segments, uploads
from pairingd_server.archives.catalog import Archive, Credentials
from pairingd_server.archives.segments import Segment, State
from pairingd_server.archives.uploads import Part
from pairingd_server.store.errors import StoreError
from pairingd_server.store.schema import archive_segments as table
from pairingd_server.store.schema import archive_set_aside
from pairingd_server.store.transaction import Transaction

PURPOSES = ["merge", "repair", "rotate", "import"]
# Further adds still leave positions exact as JavaScript's numbers.
MAX_POSITION = 1 << 51
_SEGMENTS_AT_ONCE = 1024
# Padding can make a rewrite a little larger than its sources, and a full quota must not stop it.
_LEEWAY_SHARE = 8


class Commit(NamedTuple):
    after: int
    until: int
    documents: int


class Rewrite(NamedTuple):
    """One request of a rewrite."""

    purpose: str
    upload: bytes
    begin: bool
    parts: Sequence[Part]
    commit: Commit | None
    new_key: Credentials | None


def rewrite(tx: Transaction, name: str, credentials: Credentials, request: Rewrite) -> Archive:
    """Gives the archive, whose `upload_committed` says whether the rewrite is done."""
    archive = catalog.find(tx, name, None)
    if archive.upload == request.upload and archive.upload_committed:
        catalog.check_key(archive, request.new_key or credentials)
        return archive
    catalog.check_key(archive, credentials)
    is_import = request.purpose == "import"
    if is_import and archive.position:
        message = f"the archive {name} has had documents; import into a new one, or delete it first"
        raise StoreError("conflict", message)
    if request.begin:
        abandon(tx, archive)
        archive.upload = request.upload
    elif archive.upload != request.upload:
        raise uploads.gone()
    for part in request.parts:
        uploads.receive(tx, archive, request.upload, State.REWRITING, part, keeps_epoch=is_import)
    if request.commit and _take_out_sources(tx, archive, request.purpose, request.commit):
        _put_in_drafts(tx, archive, request.purpose, request.commit)
        if request.new_key:
            archive.set_key(request.new_key)
    may_pass = archive.upload_committed and not is_import
    catalog.save(tx, archive, tx.quota // _LEEWAY_SHARE if may_pass else 0)
    return archive


def abandon(tx: Transaction, archive: Archive) -> None:
    """Ends the rewrite that is under way, if there is one."""
    segments.kill(tx, *segments.of(archive, State.REWRITING))
    archive.upload, archive.upload_committed, archive.rewrite_bytes = b"", False, 0


def _take_out_sources(tx: Transaction, archive: Archive, purpose: str, commit: Commit) -> bool:
    """Unless they have changed. Documents never enter a range, so its count tells."""
    after, until, documents = commit
    live = segments.of(archive, State.LIVE)
    if purpose != "merge":
        if after:
            raise StoreError("bad_request", "only a merge may leave out the first positions")
        if purpose == "import":
            archive.position, archive.documents = until, documents
        if (archive.position, archive.documents) != (until, documents):
            return False
        segments.kill(tx, *live)
        if purpose == "repair":
            has_no_state = table.c.state.not_in([state.value for state in State])
            segments.kill(tx, table.c.archive_id == archive.id, has_no_state)
        if purpose == "rotate":
            segments.kill(tx, *segments.of(archive, State.ADDING))
        archive.documents = archive.segments = 0
        archive.kept_bytes = _other_bytes(tx, archive)
        return True
    inside = *live, table.c.after >= after, table.c.after < until
    ends = func.min(table.c.after), func.max(table.c.until)
    totals = select(*ends, func.sum(table.c.documents), func.count(), func.sum(table.c.size))
    *found, count, size = tx.execute(totals.where(*inside)).one()
    if found != [after, until, documents]:
        return False
    segments.kill(tx, *inside)
    archive.documents -= documents
    archive.segments -= count
    archive.kept_bytes -= int(size)
    return True


def _other_bytes(tx: Transaction, archive: Archive) -> int:
    """Of what is neither live nor being rewritten. A damaged segment's size may be wrong."""
    from_adds = select(func.sum(table.c.size)).where(*segments.of(archive, State.ADDING))
    aside = select(func.sum(func.length(archive_set_aside.c.sealed))).where(
        archive_set_aside.c.archive_id == archive.id
    )
    return sum(int(tx.execute(query).scalar() or 0) for query in (from_adds, aside))


def _put_in_drafts(tx: Transaction, archive: Archive, purpose: str, commit: Commit) -> None:
    edge, last, documents = commit.after, None, 0
    while page := segments.in_state(tx, archive, State.REWRITING, _SEGMENTS_AT_ONCE):
        for draft in page:
            uploads.check_whole(draft)
            if draft.after < edge or draft.until > commit.until:
                raise StoreError("bad_request", "the new segments overlap, or leave their range")
            draft.after, edge, last = edge, draft.until, draft
            documents += draft.documents
        segments.save(tx, page, State.LIVE)
        archive.segments += len(page)
    if documents > commit.documents or (documents < commit.documents and purpose != "repair"):
        raise StoreError("bad_request", "the new segments have another number of documents")
    if edge < commit.until:
        if not last:
            # With no document left, an empty segment covers the positions.
            last = Segment(0, archive.id, after=edge)
            segments.insert(tx, last, State.LIVE)
            archive.segments += 1
            archive.kept_bytes += last.size
        last.until = commit.until
        segments.save(tx, [last], State.LIVE)
    archive.documents += documents
    archive.kept_bytes += archive.rewrite_bytes
    archive.rewrite_bytes, archive.upload_committed = 0, True
    archive.rewrites += 1
