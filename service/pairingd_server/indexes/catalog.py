"""The row of each index, and its revisions."""

import secrets
from typing import Any

from sqlalchemy import Row, bindparam, func, select

from pairingd_server.indexes import cursors, rows
from pairingd_server.indexes.records import (
    MAX_TENANT_INDEXES,
    TAG_COUNT,
    Index,
    IndexSettings,
    Revision,
    no_such_index,
)
from pairingd_server.store.errors import StoreError, damaged
from pairingd_server.store.schema import documents, indexes, revisions
from pairingd_server.store.transaction import Transaction

# A cursor outlives this many adds to its index.
KEPT_REVISIONS = 1_000_000

_NO_SETTINGS = IndexSettings("", "", "", "", "", b"", 0)
_NAMED = select(indexes).where(
    (indexes.c.tenant == bindparam("tenant")) & (indexes.c.name == bindparam("name"))
    | (indexes.c.fingerprint == bindparam("fingerprint"))
)
_SAVE = indexes.update().where(indexes.c.id == bindparam("index"))
_STAMP = select(revisions.c.stamp).where(
    revisions.c.index_id == bindparam("index"), revisions.c.revision == bindparam("revision")
)
_FORGET = revisions.delete().where(
    revisions.c.index_id == bindparam("index"),
    revisions.c.revision.in_([bindparam("oldest"), bindparam("newest")]),
)
CONTENT_BYTES = (
    func.length(documents.c.points)
    + func.length(documents.c.tags)
    + func.length(documents.c.tag_counts)
)


def look_up(
    transaction: Transaction, name: str
) -> tuple[Index, Row[*tuple[Any, ...]] | None] | None:
    """The index that has, or had, this name; and its row too, if that is damaged."""
    tenant = transaction.tenant
    where = {"tenant": tenant, "name": name, "fingerprint": rows.name_fingerprint(tenant, name)}
    suspect = None
    for row in transaction.execute(_NAMED, where).all():
        index = _index(row)
        if row.checksum != rows.index_checksum(row.tenant, index):
            suspect = index._replace(name=name), row
        elif (row.tenant, row.name) == (tenant, name):
            return index, None
    return suspect


def find(transaction: Transaction, name: str) -> Index:
    index, damaged_row = look_up(transaction, name) or (None, None)
    if damaged_row:
        raise _damaged(name)
    if not index or index.deleted:
        raise no_such_index(name)
    return index


def find_all(transaction: Transaction) -> list[Index]:
    live = select(indexes).where(indexes.c.tenant == transaction.tenant, ~indexes.c.deleted)
    found = []
    for row in transaction.execute(live).all():
        found.append(_index(row))
        if row.checksum != rows.index_checksum(row.tenant, found[-1]):
            raise _damaged(row.name)
    return sorted(found, key=lambda index: index.name)


def create(transaction: Transaction, name: str, settings: IndexSettings, may_be_new: bool) -> Index:
    """Gives a deleted index, and makes none, while that one still has rows to be purged."""
    index, damaged_row = look_up(transaction, name) or (None, None)
    if index and damaged_row:
        return _repair(transaction, index._replace(settings=settings, deleted=False), damaged_row)
    if index and not index.deleted:
        # Saving it mends the columns that only a repair reads, where damage goes unnoticed.
        return save(transaction, _same(index, settings))
    if not may_be_new:
        raise StoreError(
            "bad_request",
            f"{settings.curve} is broken, so anyone could read the index's keywords; choose "
            "bls12-381, or set allow_broken_curve to restore an old index",
        )
    if index and index.bytes:
        return index
    count = select(func.count()).where(indexes.c.tenant == transaction.tenant, ~indexes.c.deleted)
    if transaction.execute(count).scalar_one() >= MAX_TENANT_INDEXES:
        message = f"a tenant may have {MAX_TENANT_INDEXES} indexes; delete one first"
        raise StoreError("quota_exceeded", message)
    if not index:
        index = Index(0, name, settings)
        made = transaction.execute(indexes.insert(), rows.index_row(transaction.tenant, index))
        assert made.inserted_primary_key
        index = index._replace(id=made.inserted_primary_key[0])
    return revise(transaction, index._replace(settings=settings, deleted=False))


def mark_deleted(transaction: Transaction, name: str) -> None:
    """From here on the index is gone for callers. Its rows are purged a few at a time."""
    index, damaged_row = look_up(transaction, name) or (None, None)
    if index and damaged_row:
        index = _rebuilt(transaction, index)._replace(settings=_NO_SETTINGS)
    elif not index or index.deleted:
        raise no_such_index(name)
    settings = index.settings._replace(prefix=b"")
    gone = index._replace(deleted=True, settings=settings, documents=0, entries=0)
    save(transaction, gone._replace(bytes=max(1, index.bytes)))


def unpurged(transaction: Transaction) -> list[tuple[str, str]]:
    """The tenant and name of every deleted index that still has rows."""
    query = select(indexes.c.tenant, indexes.c.name).where(indexes.c.deleted, indexes.c.bytes > 0)
    return [(tenant, name) for tenant, name in transaction.execute(query)]


def save(transaction: Transaction, index: Index) -> Index:
    transaction.execute(_SAVE, {"index": index.id, **rows.index_row(transaction.tenant, index)})
    return index


def revise(transaction: Transaction, index: Index) -> Index:
    """Saves an index that has taken new positions."""
    revision = Revision(index.revision.number + 1, secrets.randbits(63))
    # Only a damaged row can have the new number already.
    numbers = {"oldest": revision.number - KEPT_REVISIONS, "newest": revision.number}
    transaction.execute(_FORGET, {"index": index.id, **numbers})
    transaction.insert(revisions, [(index.id, *revision, index.position)])
    return save(transaction, index._replace(revision=revision))


def check_history(transaction: Transaction, index: Index, revision: Revision) -> None:
    """Raises unless the index has grown out of this revision."""
    if revision != index.revision:
        where = {"index": index.id, "revision": revision.number}
        if transaction.execute(_STAMP, where).scalar() != revision.stamp:
            raise cursors.stale(index.name)


def recounted(transaction: Transaction, index: Index) -> Index:
    """With totals that are taken from its rows. This reads the head of every one."""
    sizes = func.length(documents.c.tag_counts), func.length(documents.c.key), CONTENT_BYTES
    query = select(func.count(), *map(func.sum, sizes)).where(documents.c.index_id == index.id)
    count, tag_counts, keys, content = (int(n or 0) for n in transaction.execute(query).one())
    charged = content + 2 * keys + count * rows.charge(-rows.INDEX_ID_BYTES, 0)
    return index._replace(documents=count, entries=tag_counts // TAG_COUNT.size, bytes=charged)


def _repair(transaction: Transaction, index: Index, row: Row[*tuple[Any, ...]]) -> Index:
    """The caller gives the settings again, and all the rest can be worked out."""
    if row.settings_checksum != rows.settings_checksum(transaction.tenant, index):
        raise _damaged(index.name)
    return save(transaction, _rebuilt(transaction, index))


def _rebuilt(transaction: Transaction, index: Index) -> Index:
    own = select(revisions).where(revisions.c.index_id == index.id)
    newest = transaction.execute(own.order_by(revisions.c.revision.desc()).limit(1)).first()
    if newest:
        position, revision = newest.position, Revision(newest.revision, newest.stamp)
    else:  # It had been deleted, so nothing else tells its last position.
        is_likely = isinstance(index.position, int) and 0 <= index.position < 1 << 48
        position, revision = index.position if is_likely else 0, Revision(0, 0)
    index = index._replace(position=position, replaced=position, revision=revision)
    return recounted(transaction, index)


def _index(row: Row[*tuple[Any, ...]]) -> Index:
    settings = IndexSettings(
        row.curve, row.point_group, row.pairing, row.gt_format, row.hash, row.prefix, row.tag_bytes
    )
    counts = row.documents, row.entries, row.bytes, row.position, row.replaced
    return Index(
        row.id, row.name, settings, row.deleted, *counts, Revision(row.revision, row.stamp)
    )


def _damaged(name: str) -> StoreError:
    return damaged(
        f"the record of the index {name} is damaged; to repair it, make the index again with the "
        "same settings, which keeps its documents; or delete it"
    )


def _same(index: Index, wanted: IndexSettings) -> Index:
    pairs = zip(IndexSettings._fields, index.settings, wanted, strict=True)
    if different := [field for field, stored, given in pairs if stored != given]:
        message = f"the index {index.name} exists, with another {' and '.join(different)}"
        raise StoreError("conflict", message)
    return index
