"""The operations on indexes. Each blocks, and each that writes is one transaction."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, Connection, LargeBinary, Row, bindparam, func, select

from pairingd_server.store.database import Database
from pairingd_server.store.records import (
    MAX_TENANT_INDEXES,
    Added,
    Document,
    Index,
    IndexSettings,
    Page,
    Size,
    StoreError,
    no_such_index,
)
from pairingd_server.store.schema import documents, indexes

PAGE_BYTES = 2 << 20
_INDEX_ID_BYTES = 8
# SQLite takes at most 32,766 values in a statement.
_KEYS_AT_ONCE = 4096

_SETTINGS = [indexes.c["point_group" if f == "group" else f] for f in IndexSettings._fields]
_LIVE = ~indexes.c.deleted
_NAMED = select(indexes).where(
    indexes.c.tenant == bindparam("tenant"), indexes.c.name == bindparam("name")
)
_CONTENT = documents.c.points, documents.c.tags, documents.c.tag_counts
_IN_RANGE = (
    documents.c.index_id == bindparam("index"),
    documents.c.position > bindparam("after"),
    documents.c.position <= bindparam("until"),
)
_SIZES = (
    select(
        documents.c.position,
        documents.c.entries,
        func.length(documents.c.key) + func.length(_CONTENT[0]) + func.length(_CONTENT[1]),
    )
    .where(*_IN_RANGE)
    .order_by(documents.c.position)
    .limit(bindparam("limit"))
)
_PAGE = (
    select(
        documents.c.position,
        documents.c.entries,
        func.substr(documents.c.key, _INDEX_ID_BYTES + 1, type_=LargeBinary),
        *_CONTENT,
    )
    .where(*_IN_RANGE)
    .order_by(documents.c.position)
)


class Store:
    def __init__(self, database: Database, max_tenant_entries: int) -> None:
        self._database = database
        self._max_tenant_entries = max_tenant_entries

    def create(self, tenant: str, name: str, settings: IndexSettings) -> Index:
        with self._database.writing(tenant) as connection:
            row = connection.execute(_NAMED, {"tenant": tenant, "name": name}).first()
            if row and not row.deleted:
                return _same(_index(row), settings)
            count = select(func.count()).where(indexes.c.tenant == tenant, _LIVE)
            if connection.execute(count).scalar_one() >= MAX_TENANT_INDEXES:
                message = f"a tenant may have {MAX_TENANT_INDEXES} indexes; delete one first"
                raise StoreError("quota_exceeded", message)
            values = {column.name: value for column, value in zip(_SETTINGS, settings, strict=True)}
            if row:
                _update(connection, row.id, deleted=False, **values)
            else:
                empty = {"deleted": False, "documents": 0, "entries": 0, "position": 0}
                connection.execute(
                    indexes.insert().values(tenant=tenant, name=name, **empty, **values)
                )
            return _find(connection, tenant, name)

    def find(self, tenant: str, name: str) -> Index:
        with self._database.reading() as connection:
            return _find(connection, tenant, name)

    def find_all(self, tenant: str) -> list[Index]:
        with self._database.reading() as connection:
            rows = connection.execute(select(indexes).where(indexes.c.tenant == tenant, _LIVE))
            return sorted(map(_index, rows), key=lambda index: index.name)

    def delete(self, tenant: str, name: str) -> None:
        with self._database.writing(tenant) as connection:
            index = _find(connection, tenant, name)
            connection.execute(documents.delete().where(documents.c.index_id == index.id))
            _update(connection, index.id, deleted=True, documents=0, entries=0, prefix=b"")

    def add(
        self, tenant: str, checked_for: Index, given: Sequence[Document], may_replace: bool
    ) -> Added:
        """Stores documents whose entries were checked under the settings of `checked_for`."""
        with self._database.writing(tenant) as connection:
            index = _find(connection, tenant, checked_for.name)
            if index.settings != checked_for.settings:
                raise StoreError("conflict", "the index was made again, with other settings")
            prefix = index.id.to_bytes(_INDEX_ID_BYTES)
            stored = self._stored(connection, [prefix + document.id for document in given])
            used = select(func.sum(indexes.c.entries)).where(indexes.c.tenant == tenant)
            room = self._max_tenant_entries - int(connection.execute(used).scalar_one())
            # Were both versions of a repeated id stored in turn, a retry would move it.
            last = {document.id: place for place, document in enumerate(given)}
            rows: list[tuple[Any, ...]] = []
            errors: dict[int, tuple[str, str]] = {}
            replaced: list[bytes] = []
            unchanged = growth = 0
            for place, document in enumerate(given):
                if may_replace and last[document.id] != place:
                    continue
                old, entries = stored.get(document.id), document.entries
                extra = entries - old.entries if old else entries
                if old == document:
                    unchanged += 1
                elif old and not may_replace:
                    errors[place] = "conflict", "its id holds another document, which must stay"
                elif extra > 0 and growth + extra > room:
                    message = f"a tenant may store {self._max_tenant_entries} entries"
                    errors[place] = "quota_exceeded", message
                else:
                    id, points, tags, counts = stored[document.id] = document
                    position = index.position + len(rows) + 1
                    rows.append((index.id, position, prefix + id, entries, counts, points, tags))
                    growth += extra
                    if old:
                        replaced.append(prefix + id)
            if rows:
                self._discard(connection, replaced)
                self._database.dialect.insert_documents(connection, rows)
                # The counter moves in this transaction, so positions commit in their own order.
                _update(
                    connection,
                    index.id,
                    documents=index.documents + len(rows) - len(replaced),
                    entries=index.entries + growth,
                    position=index.position + len(rows),
                )
            return Added(len(rows), unchanged, errors, index.position + len(rows))

    def remove(self, tenant: str, name: str, ids: Sequence[bytes]) -> int:
        with self._database.writing(tenant) as connection:
            index = _find(connection, tenant, name)
            prefix = index.id.to_bytes(_INDEX_ID_BYTES)
            sizes = self._discard(connection, [prefix + id for id in ids])
            if sizes:
                left = index.documents - len(sizes)
                _update(connection, index.id, documents=left, entries=index.entries - sum(sizes))
            return len(sizes)

    def page(self, index: Index, after: int, until: int, entries: int, first: int) -> Page:
        """The documents above `after` and up to `until`, as many as fit in `entries` and in
        `PAGE_BYTES`. The first is taken in any case, if it has at most `first` entries.

        `until` must not pass the index's position: up to there, no document is still to commit.
        """
        where = {"index": index.id, "after": after, "until": until}
        with self._database.reading() as connection:
            ahead = connection.execute(_SIZES, {**where, "limit": entries + 2}).all()
            if not ahead:
                return Page(until, 0)
            positions, counts, sizes = zip(*ahead, strict=True)
            taken = min(
                bisect_right(list(accumulate(counts)), entries),
                bisect_right(list(accumulate(sizes)), PAGE_BYTES),
            ) or int(counts[0] <= first)
            if taken < len(ahead):
                position = positions[taken - 1] if taken else positions[0] - 1
                next_entries = counts[taken]
            else:
                position, next_entries = until, 0
            # Between the two statements, documents in the range can only have gone.
            rows = connection.execute(_PAGE, {**where, "until": position}).all()
        return Page(position, next_entries, *zip(*rows, strict=True))

    def size(self) -> Size:
        totals = select(func.count(), func.sum(indexes.c.documents), func.sum(indexes.c.entries))
        with self._database.reading() as connection:
            counts = [int(total or 0) for total in connection.execute(totals.where(_LIVE)).one()]
            return Size._make([*counts, self._database.dialect.size(connection)])

    def close(self) -> None:
        self._database.close()

    def _stored(self, connection: Connection, keys: Sequence[bytes]) -> dict[bytes, Document]:
        found = (
            Document(key[_INDEX_ID_BYTES:], *content)
            for among in self._among(keys)
            for key, *content in connection.execute(select(documents.c.key, *_CONTENT).where(among))
        )
        return {document.id: document for document in found}

    def _discard(self, connection: Connection, keys: Sequence[bytes]) -> list[int]:
        """Deletes the documents that have these keys, and gives each one's number of entries."""
        statement = documents.delete().returning(documents.c.entries)
        return [
            entries
            for among in self._among(keys)
            for entries in connection.execute(statement.where(among)).scalars()
        ]

    def _among(self, keys: Sequence[bytes]) -> Iterator[ColumnElement[bool]]:
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            yield self._database.dialect.has_keys(keys[start : start + _KEYS_AT_ONCE])


def _find(connection: Connection, tenant: str, name: str) -> Index:
    row = connection.execute(_NAMED, {"tenant": tenant, "name": name}).first()
    if not row or row.deleted:
        raise no_such_index(name)
    return _index(row)


def _index(row: Row[Any]) -> Index:
    settings = IndexSettings._make(row._mapping[column] for column in _SETTINGS)
    return Index(row.id, row.name, settings, row.documents, row.entries, row.position)


def _update(connection: Connection, index_id: int, **values: object) -> None:
    connection.execute(indexes.update().where(indexes.c.id == index_id).values(**values))


def _same(index: Index, wanted: IndexSettings) -> Index:
    pairs = zip(IndexSettings._fields, index.settings, wanted, strict=True)
    if different := [field for field, stored, given in pairs if stored != given]:
        message = f"the index {index.name} exists, with another {' and '.join(different)}"
        raise StoreError("conflict", message)
    return index
