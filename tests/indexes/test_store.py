"""The store by itself, on both databases. It takes any bytes as points."""

import random
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event, func, select, text

from pairingd_server.indexes import catalog, rows, writing
from pairingd_server.indexes.records import LONGEST_ID_BYTES, PAGE_BYTES
from pairingd_server.store import schema, usage
from pairingd_server.store.location import PostgresUrl, SqliteFile, locate
from support.stores import SETTINGS, Store, document, refused


@pytest.fixture(scope="module")
def url(new_store):
    return new_store()


@pytest.fixture
def store(url, request):
    with Store(url, request.node.name) as store:
        yield store


def test_a_newer_schema_is_refused_by_a_running_replica_and_by_a_new_one(new_store):
    url = new_store()
    with Store(url) as running, Store(url) as new:
        index = running.create()
        running.execute(text(f"UPDATE {schema.VERSION_TABLE} SET version_num = '99'"))
        for store in running, new:
            with refused("store_unavailable", f"version 99.*up to {schema.VERSION}"):
                store.add(index, [document("a")])
            with refused("store_unavailable", "version 99"):
                store.find()
        with running.database.dialect.engine.connect() as connection:
            assert not connection.execute(schema.documents.select()).all()


def test_a_newer_file_is_left_byte_for_byte(tmp_path):
    path = tmp_path / "new.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("CREATE TABLE pairingd_schema AS SELECT '99' AS version_num")
    before = path.read_bytes()
    with Store(f"sqlite:///{path}") as store, refused("store_unavailable", "version 99"):
        store.create()
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database.\n" * 100)
    with Store(f"sqlite:///{path}") as store, refused("store_unavailable", "not a SQLite"):
        store.create()
    assert path.read_text() == "Not a database.\n" * 100


def test_only_its_owner_can_read_the_file(tmp_path):
    with Store(f"sqlite:///{tmp_path}/a b%20?/i.db") as store:
        store.create()
        modes = {stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / "a b%20?").iterdir()}
    assert modes == {0o600}


@pytest.mark.parametrize("suffix", ["", "-wal"])
@pytest.mark.parametrize("is_replaced", [False, True])
def test_nothing_is_acknowledged_once_a_file_is_deleted(tmp_path, suffix, is_replaced):
    path = tmp_path / f"i.db{suffix}"

    def add_and_lose_the_file(transaction):
        writing.add(transaction, index, [document("a")], True)
        path.unlink()
        if is_replaced:
            path.touch()

    with Store(f"sqlite:///{tmp_path}/i.db") as store:
        index = store.create()
        for step in lambda: store.write(add_and_lose_the_file), store.create, store.find:
            with refused("store_unavailable", "deleted or replaced"):
                step()
        assert path.exists() == is_replaced


@pytest.mark.parametrize("how", ["remove", "replace", "delete"])
def test_no_file_keeps_what_was_removed(tmp_path, how):
    def traces():
        stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
        return b"secret id" in stored, secret.tags in stored

    secret = document("secret id", salt=0xA7)
    with Store(f"sqlite:///{tmp_path}/i.db") as store:
        index = store.create()
        store.add(index, [document("a"), secret, document("b")])
        assert traces() == (True, True)
        if how == "replace":
            store.add(index, [document("secret id")])
        elif how == "remove":
            store.remove([secret.id])
        else:
            store.delete()
        assert traces() == (how == "replace", False)


def test_a_reader_only_delays_the_emptying_of_the_log(tmp_path):
    log = tmp_path / "i.db-wal"
    with Store(f"sqlite:///{tmp_path}/i.db") as store:
        store.add(store.create(), [document("secret id")])
        with closing(sqlite3.connect(tmp_path / "i.db")) as backup:
            backup.executescript("BEGIN; SELECT count(*) FROM pairingd_indexes")
            assert store.remove([b"secret id"]) == 1
            assert b"secret id" in log.read_bytes()
        store.database.tidy()
        assert not log.read_bytes()


def test_no_statement_needs_a_recent_sqlite(tmp_path):
    """RETURNING came in 3.35, and more than 999 values in 3.32."""

    def check(_connection, _cursor, statement, values, _context, is_many):
        assert "RETURNING" not in statement
        assert is_many or len(values) <= 999

    with Store(f"sqlite:///{tmp_path}/i.db") as store:
        store.read(catalog.find_all)  # Alembic itself asks SQLite's version before it chooses.
        event.listen(store.database.dialect.engine, "before_cursor_execute", check)
        index, many = store.create(), [document(str(n)) for n in range(1100)]
        assert store.add(index, many).added == store.add(index, many).unchanged == 1100
        assert store.remove([each.id for each in many]) == 1100
        store.delete()


def test_replicas_may_start_together_on_an_empty_database(new_store):
    url = new_store()

    def start(_):
        with Store(url) as store:
            return store.create().id

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(start, range(4)))) == 1


def test_it_agrees_with_a_dictionary(store):
    chance, model, position = random.Random(1), {}, 0
    ids = ["", "\0", "\0\0", "a", "A", "a ", "é", "e\u0301", "🔑", "' OR 1=1 --", "%"]
    ids.append(chance.randbytes(LONGEST_ID_BYTES // 2).hex())
    index = store.create()
    for _ in range(60):
        some = chance.sample(ids, chance.randrange(6))
        if chance.random() < 0.3:
            removed = store.remove([id.encode() for id in some * 2])
            assert removed == sum(model.pop(id.encode(), None) is not None for id in some)
        else:
            given = [document(id, chance.choice([1, 9]), chance.randrange(2)) for id in some]
            new = [each for each in given if model.get(each.id, (0, None))[1] != each]
            model.update({each.id: (position + n, each) for n, each in enumerate(new, 1)})
            position += len(new)
            assert store.add(index, given) == (len(new), len(given) - len(new), {}, position)
        assert store.everything() == sorted(model.values())
        now, entries = store.find(), sum(each.entries for _, each in model.values())
        assert (now.documents, now.entries, now.position) == (len(model), entries, position)
        assert store.read(catalog.recounted, now) == now


def test_an_id_given_twice_is_counted_twice_and_is_safe_to_retry(store):
    index, twice = store.create(), [document("a", salt=1), document("a", salt=2)]
    assert store.add(index, twice) == (2, 0, {}, 1)
    assert store.add(index, twice) == (0, 2, {}, 1)
    assert store.everything() == [(1, twice[1])]


def test_without_leave_to_replace_the_first_document_stays(store):
    index, twice = store.create(), [document("a", salt=1), document("a", salt=2)]
    for added in 1, 0:
        result = store.add(index, twice, may_replace=False)
        assert (result.added, result.unchanged) == (added, 1 - added)
        assert result.errors[1][0] == "conflict"
    assert store.everything() == [(1, twice[0])]


def test_positions_outlive_their_index(store):
    old = store.create()
    store.add(old, [document("a"), document("b")])
    with refused("conflict", "another hash and tag_bytes"):
        store.create(settings=SETTINGS._replace(hash="sha3-256", tag_bytes=9))
    store.delete()
    assert store.read(catalog.find_all) == []
    with refused("not_found"):
        store.add(old, [document("c")])
    new = store.create(settings=SETTINGS._replace(group="g1"))
    with refused("conflict", "made again"):
        store.add(old, [document("c")])
    store.add(new, [document("a")])
    assert store.everything() == [(3, document("a"))]


def test_a_deletion_that_was_cut_short_is_finished_before_the_name_is_used_again(store):
    index = store.create()
    for n in range(8):
        store.add(index, [document(str(n))])
    store.write(catalog.mark_deleted, "i")
    assert (store.tenant, "i") in store.read(catalog.unpurged)
    while not store.write(writing.purge, "i", 3):
        assert store.create().deleted
    for table in schema.documents, schema.positions, schema.revisions:
        assert store.execute(select(func.count()).where(table.c.index_id == index.id)) == [(0,)]
    assert not store.create().deleted
    assert store.everything() == []


def test_the_quota_counts_every_byte_of_a_tenants_indexes_and_no_others(store, url):
    small, many_tags = document("a"), document("b", tags=100)
    store.quota = 3 * rows.charge(1, small.size)
    first, second = store.create("first"), store.create("second")
    store.add(first, [small])
    result = store.add(second, [many_tags, small, document("c"), document("d")])
    assert (result.added, list(result.errors)) == (2, [0, 3])
    assert result.errors[0] == ("quota_exceeded", f"this tenant may store {store.quota} bytes")
    assert store.add(first, [document("a", salt=1)]).added == 1
    with Store(url, "another", store.quota) as other:
        assert other.add(other.create(), [small]).added == 1
    store.delete("first")
    assert store.add(second, [document("d")]).added == 1


def test_entries_may_be_limited_too(store):
    result = store.add(store.create(), [document(id, 2) for id in "abc"], max_entries=5)
    assert result.errors == {2: ("quota_exceeded", "a tenant may store 5 entries")}


def test_a_tenant_has_only_so_many_indexes(store, monkeypatch):
    monkeypatch.setattr(catalog, "MAX_TENANT_INDEXES", 2)
    for name in "aba":
        store.create(name)
    with refused("quota_exceeded"):
        store.create("c")
    store.delete("a")
    assert store.create("c").name == "c"


def test_a_page_is_bounded_in_entries_and_in_bytes(store):
    def outline(span, entries, first):
        page = store.page(span, entries, first)
        return page.rest.after, page.next_entries, list(page.positions)

    heavy = [document(f"heavy {n}", 100, tags=1000) for n in range(3)]
    store.add(store.create(), [document("a", 2), document("b", 3), *heavy])
    assert outline(store.span(), 4, 4) == outline(store.span(), 1, 2) == (1, 3, [1])
    assert outline(store.span(), 1, 1) == (0, 2, [])
    assert outline(store.span(until=2), 5, 5) == (2, 0, [1, 2])
    page = store.page(store.span(2), 1000, 1000)
    assert page.positions == [3, 4]
    assert sum(map(len, page.tags)) <= PAGE_BYTES


def test_a_span_follows_a_replaced_document_but_not_a_new_one(store):
    index = store.create()
    store.add(index, [document("a"), document("b")])
    rest, bounded = store.page(store.span(), 1).rest, store.span(until=2)
    store.add(index, [document("b", salt=1), document("c")])
    assert store.page(rest).ids == [b"b"]
    assert store.page(bounded).ids == [b"a"]


def test_a_span_does_not_outlive_its_index(store):
    store.add(store.create(), [document("a"), document("b")])
    rest = store.page(store.span(), 1).rest
    store.delete()
    with refused("not_found"):
        store.page(rest)
    store.create()
    with refused("stale_cursor"):
        store.page(rest)


def test_only_so_many_revisions_are_kept(store, monkeypatch):
    monkeypatch.setattr(catalog, "KEPT_REVISIONS", 2)
    index, span = store.create(), store.span()
    store.add(index, [document("a")])
    store.page(span)
    store.add(index, [document("b")])
    with refused("stale_cursor"):
        store.page(span)


def test_more_ids_than_a_statement_takes(store):
    store.add(store.create(), [document("0"), document("39999")])
    assert store.remove([b"%d" % n for n in range(40_000)]) == 2


def test_the_size_is_of_all_tenants(new_store):
    with Store(new_store()) as store:
        for store.tenant in "ab":
            store.add(store.create(), [document("x", 3)])
        size, tenants = store.read(usage.measure)
    assert size[:3] == (2, 2, 6)
    assert size.bytes > 6 * 200
    assert tenants == {name: {"indexes": rows.charge(1, 3 * 202)} for name in "ab"}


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
    with Store("postgresql://u:se%cret@127.0.0.1/d") as store:
        with refused("store_unavailable", "malformed") as caught:
            store.find()
        assert "cret" not in caught.value.message + caught.value.detail
