"""What a release stored, every later one opens whole."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from pairingd_server.indexes import catalog, reading
from pairingd_server.store import schema
from pairingd_server.store.location import SqliteFile, locate
from support.stores import SETTINGS, Store, document, refused

# The dumps are SQLite's. These make of them what the same release wrote in PostgreSQL.
FOR_POSTGRES = {
    "\tid INTEGER": "\tid BIGSERIAL",
    "BLOB": "BYTEA",
    "X'": "'\\x",
    "'mail',0": "'mail',false",
    "'deleted',1": "'deleted',true",
    "COMMIT;": "SELECT setval('pairingd_indexes_id_seq', 2); COMMIT;",
}


def load(url, version, more_documents=()):
    script = Path(__file__).with_name(f"version_{version}.sql").read_text()
    insert = "INSERT INTO pairingd_documents VALUES (?, ?, ?, ?, ?, ?, ?)"
    if isinstance(location := locate(url), SqliteFile):
        location.path.parent.mkdir(exist_ok=True)
        connection = sqlite3.connect(location.path)
        connection.executescript(script)
    else:
        for old, new in FOR_POSTGRES.items():
            script = script.replace(old, new)
        connection, insert = psycopg.connect(url, autocommit=True), insert.replace("?", "%s")
        connection.execute(script)
    with closing(connection):
        for position, (id, points, tags, counts) in more_documents:
            row = 1, position, (1).to_bytes(8) + id, len(counts) // 2, counts, points, tags
            connection.execute(insert, row)
            connection.execute(f"UPDATE pairingd_indexes SET position = {position} WHERE id = 1")
        connection.commit()


def test_the_migrations_make_the_tables_that_the_code_uses(new_store):
    def compare(transaction):
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(transaction.connection, opts=options)
        assert context.get_current_revision() == str(schema.VERSION)
        return compare_metadata(context, schema.metadata)

    with Store(new_store()) as store:
        assert store.read(compare) == []


def check_the_dumps_contents(store):
    assert store.find("mail").settings == SETTINGS
    [(position, found)] = store.everything("mail")
    assert (position, found.id) == (2, "é\0".encode())
    assert list(found.unpack(8)) == [(b"pq", [b"a" * 8]), (b"rs", [b"b" * 8, b"c" * 8])]
    assert store.add(store.find("mail"), [found, document("new")]) == (1, 1, {}, 3)
    assert store.create("deleted").position == 5
    assert store.create("new").position == 0


def test_version_1_as_released_still_opens(new_store):
    load(url := new_store(), 1)
    with Store(url, "alice") as store:
        check_the_dumps_contents(store)


def test_version_2_still_opens_and_so_do_its_cursors(tmp_path):
    load(url := f"sqlite:///{tmp_path}/i.db", 2)
    with Store(url, "alice") as store:
        check_the_dumps_contents(store)
        cursor = "c0000000000000002000000000000000137d870445750dadc1f27006b"
        assert store.read(reading.start, "mail", cursor, 0, None)[1].after == 2


def test_a_store_of_many_pages_moves_whole(new_store):
    positions = sorted(random.Random(0).sample(range(3, 5000), 150))
    stored = [(n, document(str(n), 1 + n % 3, n % 256, tags=1000)) for n in positions]
    load(url := new_store(), 1, stored)
    with Store(url, "alice") as store:
        assert store.everything("mail")[1:] == stored
        index = store.find("mail")
        assert (index.documents, index.position) == (151, positions[-1])
        assert store.read(catalog.recounted, index) == index


@pytest.mark.parametrize("column", ["tags", "tag_counts"])
def test_what_was_misshapen_before_is_still_damaged(tmp_path, column):
    good = document("b", 2)
    load(url := f"sqlite:///{tmp_path}/i.db", 1, [(3, good._replace(**{column: b""}))])
    with Store(url, "alice") as store:
        with refused("store_damaged", '"b", at position 3'):
            store.everything("mail")
        store.add(store.find("mail"), [good])
        assert store.everything("mail")[1:] == [(4, good)]
