"""Flipped bits: each is noticed or harmless, and whatever it spoils can be repaired or removed."""

import itertools
import re
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from pairingd_server.indexes import catalog, writing
from pairingd_server.store import schema
from pairingd_server.store.errors import StoreError
from support.stores import SETTINGS, Store, document, flipped, refused

DOCUMENTS = [document(id, 2, salt, tags=2) for salt, id in enumerate("abc")]
SPOILT = DOCUMENTS[1]
TENANTS = map("tenant {}".format, itertools.count())


@pytest.fixture(scope="module")
def store(new_store):
    with Store(new_store()) as store:
        yield store


def fill(store):
    store.tenant = next(TENANTS)
    index = store.create()
    store.add(index, DOCUMENTS)
    return index


def flip(store, column, bit, *where):
    [(value,)] = store.execute(select(column).where(*where))
    store.execute(column.table.update().where(*where).values({column: flipped(value, bit)}))


def second_row(index):
    return schema.documents.c.index_id == index.id, schema.documents.c.position == 2


def contents(store):
    """The documents, once the totals have been checked against them."""
    found, index = [each for _, each in store.everything()], store.find()
    assert (index.documents, index.entries) == (len(found), 2 * len(found))
    assert store.read(catalog.recounted, index) == index
    return sorted(found)


@pytest.mark.parametrize("cure", ["add", "remove"])
@pytest.mark.parametrize(
    "column", sorted(set(schema.documents.c.keys()) - {"id", "fingerprint"}), ids=str
)
def test_a_damaged_document(store, column, cure):
    # The lowest bits turn the id "b" into "c", and position 2 into 3, which are another's.
    for bit in 0, 2, 9:
        index = fill(store)
        flip(store, schema.documents.c[column], bit, *second_row(index))
        with refused("store_damaged"):
            store.everything()
        assert store.add(index, DOCUMENTS[2:]).unchanged == 1
        if cure == "add":
            assert store.add(index, [SPOILT]).added == 1
        else:
            assert store.remove([SPOILT.id]) == 1
        assert contents(store) == [each for each in DOCUMENTS if cure == "add" or each != SPOILT]


def test_a_damaged_fingerprint_is_harmless(store):
    flip(store, schema.documents.c.fingerprint, 5, *second_row(fill(store)))
    assert contents(store) == DOCUMENTS
    assert store.remove([SPOILT.id]) == 1


def test_a_sender_may_repair_a_document_but_not_take_its_place(store):
    index = fill(store)
    flip(store, schema.documents.c.tags, 0, *second_row(index))
    assert store.add(index, [document("b", 2, 9, tags=2)], False).errors[0][0] == "conflict"
    assert store.add(index, [SPOILT], False).added == 1
    assert contents(store) == DOCUMENTS


def test_a_row_that_has_vanished_is_missed(store):
    store.execute(schema.documents.delete().where(*second_row(fill(store))))
    with refused("store_damaged", '"position": 2'):
        store.everything()
    assert store.page(store.span(after=2)).ids == [b"c"]
    assert [store.write(writing.remove_at, "i", at) for at in (2, 2, 2**64 - 1)] == [1, 0, 0]
    assert contents(store) == DOCUMENTS[::2]


def test_a_row_that_strays_into_another_tenants_index_is_not_shown_there(store):
    own, other = fill(store), fill(store)
    store.execute(schema.documents.update().where(*second_row(own)).values(index_id=other.id))
    assert [each for _, each in store.everything()] == DOCUMENTS


@pytest.mark.parametrize("column", sorted(set(schema.indexes.c.keys()) - {"id"}), ids=str)
def test_a_damaged_index(store, column):
    index = fill(store)
    span = store.span()
    flip(store, schema.indexes.c[column], 0, schema.indexes.c.id == index.id)
    if column not in ("fingerprint", "settings_checksum"):
        with refused("store_damaged", "make the index again"):
            store.everything()
        with refused("store_damaged"):
            store.create(settings=SETTINGS._replace(prefix=b"\0q"))
        assert store.write(writing.purge, "i", 100)
    assert store.create().position == 3
    assert contents(store) == list(store.page(span).documents()) == DOCUMENTS

    flip(store, schema.indexes.c[column], 0, schema.indexes.c.id == index.id)
    store.delete()
    assert (store.create().position, contents(store)) == (3, [])


@pytest.mark.parametrize(
    ("spare", "later"), [("settings_checksum", "bytes"), ("fingerprint", "name")]
)
def test_making_an_index_again_mends_the_columns_that_a_later_repair_needs(store, spare, later):
    index = fill(store)
    for column in spare, later:
        flip(store, schema.indexes.c[column], 0, schema.indexes.c.id == index.id)
        assert (store.create().id, contents(store)) == (index.id, DOCUMENTS)


@pytest.mark.parametrize("column", ["block", "bits", "checksum"])
def test_a_damaged_map_is_rebuilt(store, column):
    index = fill(store)
    flip(store, schema.positions.c[column], 0, schema.positions.c.index_id == index.id)
    assert contents(store) == DOCUMENTS
    store.remove([b"a"])
    store.execute(schema.documents.delete().where(*second_row(index)))
    with refused("store_damaged"):
        store.everything()


@pytest.mark.parametrize("cure", ["add", "remove"])
def test_bits_flipped_in_the_file_itself(tmp_path, cure):
    """Then a row differs from its copy in a b-tree, which SQLite by itself never lets go of."""
    path, spoilt = tmp_path / "i.db", document("the spoilt one", 2, 0xA7, tags=2)
    with Store(f"sqlite:///{path}") as store:
        store.add(store.create(), [DOCUMENTS[0], spoilt, DOCUMENTS[2]])
    whole = path.read_bytes()
    places = [found.start() for found in re.finditer(spoilt.id, whole)]
    assert len(places) == 2
    for place in *places, whole.index(spoilt.points), whole.rindex(spoilt.tags):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        with Store(f"sqlite:///{path}") as store:
            try:
                assert len(contents(store)) == 3
            except StoreError as error:
                assert error.code == "store_damaged"
            if cure == "add":
                store.add(store.find(), [spoilt])
            else:
                assert store.remove([spoilt.id]) == 1
            assert contents(store) == DOCUMENTS[::2] + [spoilt] * (cure == "add")


@pytest.mark.parametrize("value", ["'text'", "7", "0.5"])
def test_sqlite_may_hold_any_type_in_any_column(tmp_path, value):
    with Store(f"sqlite:///{tmp_path}/i.db") as store:
        for column in "key", "entries", "tag_counts", "points", "head_checksum", "position":
            index = fill(store)
            with closing(sqlite3.connect(tmp_path / "i.db", isolation_level=None)) as connection:
                where = f"index_id = {index.id} AND position = 2"
                connection.execute(
                    f"UPDATE {schema.documents} SET {column} = {value} WHERE {where}"
                )
            with refused("store_damaged"):
                store.everything()
            store.add(index, [SPOILT])
            assert contents(store) == DOCUMENTS
