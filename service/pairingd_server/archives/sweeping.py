"""Erasing what is no longer part of any archive, a bounded amount in each transaction."""

import time

from sqlalchemy import bindparam, exists, or_, select

from pairingd_server.archives import catalog, documents, rewriting, rows, segments
from pairingd_server.archives.catalog import Credentials
from pairingd_server.archives.segments import State
from pairingd_server.store.schema import archive_buckets, archive_records, archives
from pairingd_server.store.schema import archive_segments as table
from pairingd_server.store.transaction import Transaction

ROWS_AT_ONCE = 4096
# How long an upload may wait for its next part, or for its commit.
_ADD_SECONDS = 3600
_REWRITE_SECONDS = 7 * 24 * 3600
_SEGMENTS_AT_ONCE = 512
_CONTENTS = archive_buckets, archive_records


def delete(tx: Transaction, name: str, credentials: Credentials | None) -> None:
    """It works on a damaged archive too. Without credentials, it is the operator's."""
    archive, intact = catalog.find_unchecked(tx, name)
    if not archive or (archive.deleted and intact):
        raise catalog.no_such_archive(name)
    # In a damaged row, the key may be what is damaged. The API key's right still holds.
    if credentials and intact:
        catalog.check_key(archive, credentials)
    states = [state.value for state in State if state is not State.DEAD]
    segments.kill(tx, table.c.state.in_(states), table.c.archive_id == archive.id)
    archive.kept_bytes = 0
    documents.erase_set_aside(tx, archive)
    catalog.mark_deleted(tx, archive)


def untidy(tx: Transaction) -> list[tuple[str, str]]:
    """The tenant and name of each archive that has something to expire or to sweep."""
    now = int(time.time())
    stale = select(table.c.archive_id).where(
        or_(
            table.c.state == State.DEAD.value,
            (table.c.state == State.ADDING.value) & (table.c.touched < now - _ADD_SECONDS),
            (table.c.state == State.REWRITING.value) & (table.c.touched < now - _REWRITE_SECONDS),
        )
    )
    query = select(archives.c.tenant, archives.c.name)
    found = tx.execute(query.where(archives.c.id.in_(stale) | archives.c.deleted))
    return [(str(tenant), str(name)) for tenant, name in found]


def expire(tx: Transaction, name: str) -> None:
    """Gives up the uploads whose clients have gone."""
    archive, intact = catalog.find_unchecked(tx, name)
    if not archive or archive.deleted or not intact:
        return
    now = int(time.time())
    adds = *segments.of(archive, State.ADDING), table.c.touched < now - _ADD_SECONDS
    sizes = tx.execute(select(table.c.size).where(*adds)).scalars()
    archive.kept_bytes -= sum(size for size in sizes if isinstance(size, int))
    segments.kill(tx, *adds)
    rewrites = *segments.of(archive, State.REWRITING), table.c.touched < now - _REWRITE_SECONDS
    if tx.execute(select(exists().where(*rewrites))).scalar():
        rewriting.abandon(tx, archive)
    catalog.save(tx, archive)


def sweep(tx: Transaction, most: int, name: str) -> bool:
    """Erases about `most` rows of an archive's dead segments. Says whether any may be left."""
    archive, intact = catalog.find_unchecked(tx, name)
    if not archive:
        return False
    dead = select(table.c.id, table.c.rows).where(*segments.of(archive, State.DEAD))
    page = tx.execute(dead.limit(_SEGMENTS_AT_ONCE)).all()
    if not page:
        if archive.deleted and intact:
            tx.execute(archives.delete().where(archives.c.id == archive.id))
        return False
    ids, total = [], 0
    for id, count in page:
        total += count if isinstance(count, int) else most + 1
        if total > most:
            break
        ids.append(id)
    if not ids and _erase_some(tx, page[0].id, most):
        return True
    ends = [_ends(id) for id in ids or [page[0].id]]
    for contents in _CONTENTS:
        inside = contents.c.id.between(bindparam("first"), bindparam("last"))
        tx.execute(contents.delete().where(inside), ends)
    tx.execute(table.delete().where(table.c.id == bindparam("segment")), ends)
    return True


def _ends(segment: int) -> dict[str, int]:
    first = segment << rows.NUMBER_BITS
    return {"segment": segment, "first": first, "last": first | rows.number_of(-1)}


def _erase_some(tx: Transaction, segment: int, most: int) -> bool:
    """Erases rows of a large segment. False if it had none."""
    ends = _ends(segment)
    for contents in _CONTENTS:
        inside = select(contents.c.id).where(contents.c.id.between(ends["first"], ends["last"]))
        if (first := tx.execute(inside.order_by(contents.c.id).limit(1)).scalar()) is not None:
            last = min(first + most - 1, ends["last"])
            tx.execute(contents.delete().where(contents.c.id.between(first, last)))
            return True
    return False
