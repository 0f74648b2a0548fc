"""The steps on indexes, run straight on a database. They take any bytes as points."""

from contextlib import contextmanager

import pytest

from pairingd_server.indexes import catalog, reading, writing
from pairingd_server.indexes.records import Document, IndexSettings
from pairingd_server.store import schema
from pairingd_server.store.database import Database
from pairingd_server.store.dialect import Purpose
from pairingd_server.store.errors import StoreError
from pairingd_server.store.location import locate

SETTINGS = IndexSettings("bls12-381", "g2", "optimal_ate", "standard", "sha256", b"\0p", 8)


def document(id, entries=1, salt=0, tags=1):
    points = [bytes([salt, entry % 256]) * 96 for entry in range(entries)]
    return Document.of(id.encode(), points, [[bytes([salt]) * 8] * tags] * entries)


def flipped(value, bit):
    """A column's value with one bit changed, counting from its end."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value ^ 1 << bit % 31
    if isinstance(value, str):
        return value[:-1] + chr(ord(value[-1]) ^ 1 << bit % 4)
    return (int.from_bytes(value) ^ 1 << bit % (8 * len(value))).to_bytes(len(value))


@contextmanager
def refused(code, words=None):
    with pytest.raises(StoreError, match=words) as caught:
        yield caught
    assert caught.value.code == code


class Store:
    """A context manager. Each method is one transaction of `tenant`, but for `delete`."""

    def __init__(self, url, tenant="t", quota=1 << 40):
        self.database, self.tenant, self.quota = Database(locate(url)), tenant, quota

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.database.close()

    def read(self, step, *arguments):
        return self.database.read(self.tenant, lambda transaction: step(transaction, *arguments))

    def write(self, step, *arguments, frees=False):
        return self.database.write(
            self.tenant,
            lambda transaction: step(transaction, *arguments),
            quota=self.quota,
            frees=frees,
        )

    def execute(self, statement):
        def step(transaction):
            result = transaction.execute(statement)
            return result.all() if result.returns_rows else None

        return self.write(step)

    def back_up(self):
        """Gives a function that puts every table back as it is now."""
        tables = schema.metadata.sorted_tables
        saved = {table: self.execute(table.select()) for table in tables}

        def restore(transaction):
            for table, rows in saved.items():
                transaction.execute(table.delete())
                if rows:
                    transaction.execute(table.insert(), [row._asdict() for row in rows])

        return lambda: self.write(restore)

    @contextmanager
    def locked(self):
        """Holds the tenant's lock, as a slow write on another replica would."""
        dialect = self.database.dialect
        with dialect.engine.connect() as connection:
            dialect.begin(connection, Purpose.FREE, f"tenant {self.tenant}")
            yield

    def create(self, name="i", settings=SETTINGS):
        return self.write(catalog.create, name, settings, True)

    def find(self, name="i"):
        return self.read(catalog.find, name)

    def add(self, index, documents, may_replace=True, max_entries=None):
        return self.write(writing.add, index, documents, may_replace, max_entries)

    def remove(self, ids, name="i"):
        return self.write(writing.remove, name, ids, frees=True)

    def delete(self, name="i"):
        self.write(catalog.mark_deleted, name, frees=True)
        while not self.write(writing.purge, name, 3, frees=True):
            pass

    def span(self, after=0, until=None, name="i"):
        return self.read(reading.start, name, "", after, until)[1]

    def page(self, span, entries=7, first=10**6, name="i"):
        return self.read(reading.page, name, span, entries, first)

    def everything(self, name="i"):
        """Each document, after its position."""
        span, found = self.span(name=name), []
        while span.after < span.until:
            page = self.page(span, name=name)
            found += zip(page.positions, page.documents(), strict=True)
            span = page.rest
        return found
