"""Adding and removing documents, damaged ones too."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from sqlalchemy import Row, func, select

from pairingd_server.indexes import catalog, position_map, reading, rows
from pairingd_server.indexes.records import PAGE_BYTES, Added, Document, Index, Refusal
from pairingd_server.store.checksums import fingerprint
from pairingd_server.store.errors import StoreError, over_quota
from pairingd_server.store.schema import documents, indexes, positions, revisions
from pairingd_server.store.transaction import Transaction

_HEADS = select(
    documents.c.id,
    documents.c.index_id,
    documents.c.position,
    documents.c.key,
    documents.c.fingerprint,
    documents.c.entries,
    documents.c.head_checksum,
    documents.c.content_checksum,
    catalog.CONTENT_BYTES,
)
_TAKEN: Refusal = "conflict", "its id holds another document, which must stay"


class _Head(NamedTuple):
    """A stored row without its content. If it is not intact, it counts as nothing."""

    row_id: int
    is_intact: bool
    positions: list[int]
    """Where it is. A damaged one may be in either of two places."""
    content_checksum: int
    entries: int = 0
    charge: int = 0


def add(
    transaction: Transaction,
    checked_for: Index,
    given: Sequence[Document],
    may_replace: bool,
    max_entries: int | None = None,
) -> Added:
    """Stores documents whose entries were checked under the settings of `checked_for`."""
    index = catalog.find(transaction, checked_for.name)
    if index.settings != checked_for.settings:
        raise StoreError("conflict", "the index was made again, with other settings")
    stored = _heads(transaction, index, [document.id for document in given])
    # Were both versions of a repeated id stored in turn, a retry would move it.
    chosen: dict[bytes, Document] = {}
    for document in given:
        if may_replace:
            chosen.pop(document.id, None)
        chosen.setdefault(document.id, document)
    states = _compare(transaction, index, chosen, stored)
    quota = _Quota(transaction, max_entries)
    refusals: dict[bytes, Refusal] = {}
    new_rows: list[tuple[Any, ...]] = []
    discarded: list[_Head] = []
    for id, document in chosen.items():
        olds, state = stored.get(id, []), states.get(id)
        if state == "same":
            continue
        if olds and not may_replace and state != "damaged":
            refusals[id] = _TAKEN
        elif refusal := quota.take(document, olds):
            refusals[id] = refusal
        else:
            position = index.position + len(new_rows) + 1
            new_rows.append(rows.document_row(index.id, position, document))
            if olds:
                discarded += olds
                index = index._replace(replaced=position)
    if new_rows:
        emptied = _discard(transaction, index, discarded)
        transaction.insert(documents, new_rows)
        filled = range(index.position + 1, index.position + len(new_rows) + 1)
        position_map.update(transaction, index.id, filled, emptied)
        # The counter moves in this transaction, so positions commit in their own order.
        index = index._replace(
            documents=index.documents + len(new_rows) - len(discarded),
            entries=index.entries + quota.entries,
            bytes=index.bytes + quota.bytes,
            position=filled[-1],
        )
        if not all(head.is_intact for head in discarded):
            index = catalog.recounted(transaction, index)
        catalog.revise(transaction, index)
    errors, unchanged = {}, 0
    for place, document in enumerate(given):
        if not may_replace and document != chosen[document.id]:
            errors[place] = _TAKEN
        elif document.id in refusals:
            errors[place] = refusals[document.id]
        else:
            unchanged += states.get(document.id) == "same"
    return Added(len(given) - len(errors) - unchanged, unchanged, errors, index.position)


def remove(transaction: Transaction, name: str, ids: Sequence[bytes]) -> int:
    index = catalog.find(transaction, name)
    stored = _heads(transaction, index, ids)
    if heads := [head for some in stored.values() for head in some]:
        position_map.update(transaction, index.id, (), _discard(transaction, index, heads))
        index = index._replace(
            documents=index.documents - len(heads),
            entries=index.entries - sum(head.entries for head in heads),
            bytes=index.bytes - sum(head.charge for head in heads),
        )
        if not all(head.is_intact for head in heads):
            index = catalog.recounted(transaction, index)
        catalog.save(transaction, index)
    return len(stored)


def remove_at(transaction: Transaction, name: str, position: int) -> int:
    """Removes whatever is, or should be, at a position."""
    index = catalog.find(transaction, name)
    if position > index.position:
        return 0
    there = documents.c.index_id == index.id, documents.c.position == position
    deleted = transaction.execute(documents.delete().where(*there)).rowcount
    cleared = position_map.update(transaction, index.id, (), [position])
    catalog.save(transaction, catalog.recounted(transaction, index))
    return int(bool(deleted or cleared))


def purge(transaction: Transaction, name: str, most: int) -> bool:
    """Deletes up to `most` rows of an index that is marked as deleted. Says if none is left."""
    index, damaged_row = catalog.look_up(transaction, name) or (None, None)
    if damaged_row or not (index and index.deleted and index.bytes):
        return True
    some = select(documents.c.id, func.coalesce(catalog.CONTENT_BYTES, 0))
    some = some.where(documents.c.index_id == index.id).order_by(documents.c.position)
    if found := transaction.execute(some.limit(most)).all():
        taken = bisect_right(list(accumulate(size for _, size in found)), PAGE_BYTES) or 1
        _delete(transaction, [id for id, _ in found[:taken]])
        if taken < len(found) or len(found) == most:
            return False
    for table, order in (positions, positions.c.block), (revisions, revisions.c.revision):
        own = table.c.index_id == index.id
        beyond = select(order).where(own).order_by(order).offset(most).limit(1)
        if (edge := transaction.execute(beyond).scalar()) is not None:
            transaction.execute(table.delete().where(own, order < edge))
            return False
        transaction.execute(table.delete().where(own))
    catalog.save(transaction, index._replace(bytes=0))
    return True


class _Quota:
    """What an add takes of its tenant's room."""

    def __init__(self, transaction: Transaction, max_entries: int | None) -> None:
        self.bytes = self.entries = 0
        self._quota, self._max_entries = transaction.quota, max_entries
        self._room, self._used_entries = transaction.room(), 0
        if max_entries is not None:
            used = select(func.sum(indexes.c.entries)).where(indexes.c.tenant == transaction.tenant)
            self._used_entries = int(transaction.execute(used).scalar_one())

    def take(self, document: Document, olds: Sequence[_Head]) -> Refusal | None:
        """Even past the quota, a document may take the place of a larger or a damaged one."""
        size = rows.charge(len(document.id), document.size) - sum(old.charge for old in olds)
        entries = document.entries - sum(old.entries for old in olds)
        if all(old.is_intact for old in olds):
            if size > 0 and self.bytes + size > self._room:
                return "quota_exceeded", over_quota(self._quota).message
            most = self._max_entries
            if most is not None and entries > max(0, most - self._used_entries - self.entries):
                return "quota_exceeded", f"a tenant may store {most} entries"
        self.bytes += size
        self.entries += entries
        return None


def _heads(
    transaction: Transaction, index: Index, ids: Iterable[bytes]
) -> dict[bytes, list[_Head]]:
    """The rows of each id that has any. A row is found by its key or else by its fingerprint."""
    prefix = rows.key_prefix(index.id)
    wanted = {prefix + id for id in ids}
    keys = {fingerprint(each): each for each in wanted}
    found: dict[int, Row[*tuple[Any, ...]]] = {}
    for column, values in (documents.c.key, list(wanted)), (documents.c.fingerprint, list(keys)):
        for among in transaction.among(column, values):
            found.update((row.id, row) for row in transaction.execute(_HEADS.where(among)))
    heads: dict[bytes, list[_Head]] = {}
    for row_id, index_id, position, key, mark, entries, head, content, size in found.values():
        sealed = rows.sealed_position(head, key, entries, size, content)
        if sealed != position:
            # The key may be what is damaged, and may now be another document's.
            key = keys.get(mark)
        if key not in wanted:
            continue
        id = key[len(prefix) :]
        if sealed == position and index_id == index.id:
            own = _Head(row_id, True, [position], content, entries, rows.charge(len(id), size))
        else:
            places = [
                p for p in (position, sealed) if isinstance(p, int) and 0 < p <= index.position
            ]
            own = _Head(row_id, False, places, content)
        heads.setdefault(id, []).append(own)
    return heads


def _compare(
    transaction: Transaction,
    index: Index,
    given: dict[bytes, Document],
    stored: dict[bytes, list[_Head]],
) -> dict[bytes, Literal["same", "damaged"]]:
    """Which documents are stored already, and which were, but have been damaged since.

    Only a row of the given document's size and checksum is read, so this reads no more than it
    was given. It is read as a search would, by its position.
    """
    states: dict[bytes, Literal["same", "damaged"]] = {}
    candidates: dict[int, Document] = {}
    for id, heads in stored.items():
        document = given[id]
        content = rows.content_checksum(document.points, document.tags, document.tag_counts)
        if all(head.content_checksum == content for head in heads):
            head, *others = heads
            if others or not head.is_intact:
                states[id] = "damaged"
            elif head.charge == rows.charge(len(id), document.size):
                states[id] = "damaged"
                candidates[head.positions[0]] = document
    prefix = rows.key_prefix(index.id)
    for among in transaction.among(documents.c.position, list(candidates)):
        query = reading.WHOLE_ROWS.where(documents.c.index_id == index.id, among)
        for row in transaction.execute(query):
            if reading.is_intact(row, prefix):
                document = candidates[row.position]
                if document[1:] == (row.points, row.tags, row.tag_counts):
                    states[document.id] = "same"
                else:
                    del states[document.id]
    return states


def _discard(transaction: Transaction, index: Index, heads: Sequence[_Head]) -> list[int]:
    """Deletes rows, and gives the positions that are empty now."""
    _delete(transaction, [head.row_id for head in heads])
    doubtful = [place for head in heads if not head.is_intact for place in head.positions]
    own = select(documents.c.position).where(documents.c.index_id == index.id)
    held = {
        position
        for among in transaction.among(documents.c.position, doubtful)
        for position in transaction.execute(own.where(among)).scalars()
    }
    return [place for head in heads for place in head.positions if place not in held]


def _delete(transaction: Transaction, row_ids: Sequence[int]) -> None:
    for among in transaction.among(documents.c.id, row_ids):
        transaction.execute(documents.delete().where(among))
        transaction.erased = True
