"""The store by itself, on both databases. It takes any bytes as points."""

import random
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from pairingd_server.store import schema
from pairingd_server.store import store as store_module
from pairingd_server.store.database import Database
from pairingd_server.store.location import PostgresUrl, SqliteFile, locate
from pairingd_server.store.records import LONGEST_ID_BYTES, Document, IndexSettings, StoreError
from pairingd_server.store.store import PAGE_BYTES, Store

SETTINGS = IndexSettings("bls12-381", "g2", "optimal_ate", "standard", "sha256", b"\0p", 8)


def document(id, entries=1, salt=0, tags=1):
    points = [bytes([salt, entry % 256]) * 96 for entry in range(entries)]
    return Document.of(id.encode(), points, [[bytes([salt]) * 8] * tags] * entries)


def opened(url, max_entries=10**6):
    return closing(Store(Database(locate(url)), max_entries))


def everything(store, tenant, name):
    index, after, found = store.find(tenant, name), 0, []
    while after < index.position:
        page = store.page(index, after, index.position, 7, 10**6)
        found += zip(page.positions, page.documents(), strict=True)
        after = page.position
    return found


@contextmanager
def refused(code, words=None):
    with pytest.raises(StoreError, match=words) as caught:
        yield caught
    assert caught.value.code == code


@pytest.fixture(scope="module")
def url(new_store):
    return new_store()


@pytest.fixture
def store(url):
    with opened(url) as store:
        yield store


@pytest.fixture
def tenant(request):
    return request.node.name


def test_the_migrations_make_the_tables_that_the_code_uses(url):
    with closing(Database(locate(url))) as database, database.reading() as connection:
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == str(schema.VERSION) == "1"
        assert compare_metadata(context, schema.metadata) == []


def test_version_1_as_released_still_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript(Path(__file__).with_name("version_1.sql").read_text())
    with opened(f"sqlite:///{tmp_path}/old.db") as store:
        assert store.find("alice", "mail").settings == SETTINGS
        [(position, found)] = everything(store, "alice", "mail")
        assert (position, found.id) == (2, "é\0".encode())
        assert list(found.unpack(8)) == [(b"pq", [b"a" * 8]), (b"rs", [b"b" * 8, b"c" * 8])]
        assert store.create("alice", "deleted", SETTINGS).position == 5


def test_a_newer_schema_is_refused_by_a_running_replica_and_by_a_new_one(new_store):
    url = new_store()
    with opened(url) as running, opened(url) as new, closing(Database(locate(url))) as database:
        index = running.create("t", "i", SETTINGS)
        with database.writing("t") as connection:
            connection.exec_driver_sql(f"UPDATE {schema.VERSION_TABLE} SET version_num = '2'")
        for store in running, new:
            with refused("store_unavailable", "version 2.*up to 1"):
                store.add("t", index, [document("a")], True)
            with refused("store_unavailable", "version 2"):
                store.find_all("t")
        with database.dialect.engine.connect() as connection:
            assert not connection.execute(schema.documents.select()).all()


def test_a_newer_file_is_left_byte_for_byte(tmp_path):
    path = tmp_path / "new.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("CREATE TABLE pairingd_schema AS SELECT '2' AS version_num")
    before = path.read_bytes()
    with opened(f"sqlite:///{path}") as store, refused("store_unavailable", "version 2"):
        store.create("t", "i", SETTINGS)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database.\n" * 100)
    with opened(f"sqlite:///{path}") as store, refused("store_unavailable", "not a SQLite"):
        store.create("t", "i", SETTINGS)
    assert path.read_text() == "Not a database.\n" * 100


def test_only_its_owner_can_read_the_file(tmp_path):
    with opened(f"sqlite:///{tmp_path}/a b%20?/i.db") as store:
        store.create("t", "i", SETTINGS)
        modes = {stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / "a b%20?").iterdir()}
    assert modes == {0o600}


def test_replicas_may_start_together_on_an_empty_database(new_store):
    url = new_store()

    def start(_):
        with opened(url) as store:
            return store.create("t", "i", SETTINGS).id

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(start, range(4)))) == 1


def test_it_agrees_with_a_dictionary(store, tenant):
    chance, model, position = random.Random(1), {}, 0
    ids = ["", "\0", "\0\0", "a", "A", "a ", "é", "e\u0301", "🔑", "' OR 1=1 --", "%"]
    ids.append(chance.randbytes(LONGEST_ID_BYTES // 2).hex())
    index = store.create(tenant, "i", SETTINGS)
    for _ in range(60):
        some = chance.sample(ids, chance.randrange(6))
        if chance.random() < 0.3:
            removed = store.remove(tenant, "i", [id.encode() for id in some * 2])
            assert removed == sum(model.pop(id.encode(), None) is not None for id in some)
        else:
            given = [document(id, chance.choice([1, 9]), chance.randrange(2)) for id in some]
            new = [each for each in given if model.get(each.id, (0, None))[1] != each]
            model.update({each.id: (position + n, each) for n, each in enumerate(new, 1)})
            position += len(new)
            expected = len(new), len(given) - len(new), {}, position
            assert store.add(tenant, index, given, True) == expected
        assert everything(store, tenant, "i") == sorted(model.values())
        now, entries = store.find(tenant, "i"), sum(each.entries for _, each in model.values())
        assert (now.documents, now.entries, now.position) == (len(model), entries, position)


def test_an_id_given_twice_is_safe_to_retry(store, tenant):
    index = store.create(tenant, "i", SETTINGS)
    twice = [document("a", salt=1), document("a", salt=2)]
    assert store.add(tenant, index, twice, True) == (1, 0, {}, 1)
    assert store.add(tenant, index, twice, True) == (0, 1, {}, 1)
    assert everything(store, tenant, "i") == [(1, twice[1])]


def test_without_leave_to_replace_the_first_document_stays(store, tenant):
    index = store.create(tenant, "i", SETTINGS)
    twice = [document("a", salt=1), document("a", salt=2)]
    for added in 1, 0:
        result = store.add(tenant, index, twice, False)
        assert (result.added, result.unchanged, result.errors[1][0]) == (
            added,
            1 - added,
            "conflict",
        )
    assert everything(store, tenant, "i") == [(1, twice[0])]


def test_positions_outlive_their_index(store, tenant):
    old = store.create(tenant, "i", SETTINGS)
    store.add(tenant, old, [document("a"), document("b")], True)
    with refused("conflict", "another hash and tag_bytes"):
        store.create(tenant, "i", SETTINGS._replace(hash="sha3-256", tag_bytes=9))
    store.delete(tenant, "i")
    assert store.find_all(tenant) == []
    with refused("not_found"):
        store.add(tenant, old, [document("c")], True)
    new = store.create(tenant, "i", SETTINGS._replace(group="g1"))
    with refused("conflict", "made again"):
        store.add(tenant, old, [document("c")], True)
    store.add(tenant, new, [document("a")], True)
    assert everything(store, tenant, "i") == [(3, document("a"))]


def test_the_quota_spans_a_tenants_indexes_and_no_others(url, tenant):
    with opened(url, max_entries=5) as store:
        first, second = (store.create(tenant, name, SETTINGS) for name in "ab")
        store.add(tenant, first, [document("x", 3)], True)
        result = store.add(tenant, second, [document("y", 3), document("z", 2)], True)
        assert (result.added, list(result.errors), result.errors[0][0]) == (
            1,
            [0],
            "quota_exceeded",
        )
        assert store.add(tenant, first, [document("x", 3, salt=1)], True).added == 1
        other = store.create(f"{tenant} 2", "a", SETTINGS)
        assert store.add(f"{tenant} 2", other, [document("x", 5)], True).added == 1
        store.delete(tenant, "a")
        assert store.add(tenant, second, [document("y", 3)], True).added == 1


def test_a_tenant_has_only_so_many_indexes(store, tenant, monkeypatch):
    monkeypatch.setattr(store_module, "MAX_TENANT_INDEXES", 2)
    for name in "aba":
        store.create(tenant, name, SETTINGS)
    with refused("quota_exceeded"):
        store.create(tenant, "c", SETTINGS)
    store.delete(tenant, "a")
    assert store.create(tenant, "c", SETTINGS).name == "c"


def test_a_page_is_bounded_in_entries_and_in_bytes(store, tenant):
    index = store.create(tenant, "i", SETTINGS)
    heavy = [document(f"heavy {n}", 100, tags=1000) for n in range(3)]
    store.add(tenant, index, [document("a", 2), document("b", 3), *heavy], True)
    assert store.page(index, 0, 5, 4, 4)[:3] == (1, 3, (1,))
    assert store.page(index, 0, 5, 1, 2)[:3] == (1, 3, (1,))
    assert store.page(index, 0, 5, 1, 1)[:3] == (0, 2, ())
    assert store.page(index, 0, 2, 5, 5)[:3] == (2, 0, (1, 2))
    page = store.page(index, 2, 5, 1000, 1000)
    assert page.positions == (3, 4)
    assert sum(map(len, page.tags)) <= PAGE_BYTES


def test_more_ids_than_a_statement_takes(store, tenant):
    index = store.create(tenant, "i", SETTINGS)
    store.add(tenant, index, [document("0"), document("39999")], True)
    assert store.remove(tenant, "i", [b"%d" % n for n in range(40_000)]) == 2


def test_the_size_is_of_all_tenants(new_store):
    with opened(new_store()) as store:
        for tenant in "ab":
            store.add(tenant, store.create(tenant, "i", SETTINGS), [document("x", 3)], True)
        assert store.size()[:3] == (2, 2, 6)
        assert store.size().bytes > 6 * 200


def test_the_flag_is_read(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert locate(None) == locate(" ") == SqliteFile(tmp_path / "pairingd" / "indexes.db")
    assert locate("None") is None
    assert locate("sqlite:////a/b.db") == SqliteFile(Path("/a/b.db"))
    assert locate("sqlite:///b.db\n") == SqliteFile(Path.cwd() / "b.db")
    assert locate("sqlite:///~/b.db") == SqliteFile(Path.home() / "b.db")
    assert locate("postgres://u:p@h/d") == PostgresUrl("postgresql://u:p@h/d")
    for wrong in "b.db", "sqlite://b.db", "sqlite:///", "sqlite:///:memory:", "mysql://u:secret@h":
        with pytest.raises(ValueError, match="sqlite:///PATH") as caught:
            locate(wrong)
        assert "secret" not in str(caught.value)


def test_a_malformed_url_is_not_quoted():
    with opened("postgresql://u:se%cret@127.0.0.1/d") as store:
        with refused("store_unavailable", "malformed") as caught:
            store.find_all("t")
        assert "cret" not in caught.value.message + caught.value.detail
