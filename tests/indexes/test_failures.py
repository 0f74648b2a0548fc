"""A store under crashes, a full disk, a database that goes away, and writers on two replicas."""

import asyncio
import itertools
import random
import resource
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psycopg
import pytest

from pairingd import Client
from pairingd_server.indexes.stored import StoredIndexes
from pairingd_server.requests.errors import RequestError
from pairingd_server.store import access, plain
from pairingd_server.store.location import locate
from support.indexes import Keywords, Routes, failure
from support.postgres import Postgres
from support.service import Service, pairingd, wait_for
from support.stores import Store, document, refused

WORDS = Keywords()
UNAVAILABLE = 503, "store_unavailable"


def serve(url):
    return Service("--threads=1", f"--store={url}")


def stored(service, name):
    with Client(service.url) as client:
        documents, index = list(client.documents(name)), client.get_index(name)
    assert (index.documents, index.entries) == (
        len(documents),
        sum(len(d.entries) for d in documents),
    )
    return {document.id: document for document in documents}


def still_computes(service):
    point = WORDS.point(2).hex()
    [result] = service.results("pairings", curve="ss163", pairs=[{"g1": point, "g2": point}])
    return "gt" in result and service.http.get("/readyz").status_code == 200


def test_what_was_acknowledged_survives_kill_9_and_no_document_is_half_there(new_store):
    url, chance, batches, acknowledged = new_store(), random.Random(0), itertools.count(), set()
    words = "a b+c d e"

    def write(index):
        with suppress(httpx.TransportError):
            for batch in batches:
                ids = [f"{batch}.{n}" for n in range(10)]
                assert index.add(dict.fromkeys(ids, words))["added"] == len(ids)
                acknowledged.update(ids)

    for last in False, False, True:
        with serve(url) as service, ThreadPoolExecutor() as threads:
            index = Routes(service, "i", WORDS).create()
            found = stored(service, "i")
            assert acknowledged <= found.keys()
            assert all(each == WORDS.document(id, words) for id, each in found.items())
            if not last:
                enough = len(acknowledged) + 50
                writers = [threads.submit(write, index) for _ in range(3)]
                wait_for(lambda n=enough: len(acknowledged) >= n, "some adds", 120)
                time.sleep(chance.uniform(0, 0.03))
                service.process.kill()
                for writer in writers:
                    writer.result()


def fill_up_and_recover(service, make_room):
    index, acknowledged = Routes(service, "i", WORDS).create(), []
    for batch in range(200):
        # Tags that differ, or PostgreSQL would compress them.
        tags = [random.Random(batch * 1000 + n).randbytes(32).hex() for n in range(1000)]
        body = index.add_body({str(batch): "w"})
        body["documents"][0]["entries"] += [{"g1": WORDS.point(2).hex(), "tags": tags}] * 4
        if (response := index.request("POST", "/add", json=body)).status_code != 200:
            break
        acknowledged.append(str(batch))
    assert failure(response) == UNAVAILABLE
    assert "disk is full" in response.text
    assert still_computes(service)
    assert index.ids() == acknowledged != []
    assert service.metric("pairingd_store_errors_total") == 1
    make_room()
    assert index.answer("POST", "/add", json=body)["position"] == len(acknowledged) + 1
    assert list(stored(service, "i")) == [*acknowledged, str(batch)]


@pytest.fixture
def small_disk(postgres):
    """A file system of its own, with a file whose removal makes room."""
    folder = postgres.folder / "small"
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "small", folder]
    if (done := subprocess.run(mount, capture_output=True, text=True)).returncode:
        pytest.skip(f"cannot mount a small file system: {done.stderr}")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_under_sqlite(small_disk):
    (ballast := small_disk / "ballast").write_bytes(bytes(15 << 20))
    with serve(f"sqlite:///{small_disk}/i.db") as service:
        fill_up_and_recover(service, ballast.unlink)


def test_a_full_disk_under_postgresql(small_disk, postgres):
    postgres.own(small_disk)
    postgres.execute(f"CREATE TABLESPACE small LOCATION '{small_disk}'")
    url = postgres.new_database("TABLESPACE small")
    (ballast := small_disk / "ballast").write_bytes(bytes(7 << 20))
    try:
        with serve(url) as service:
            fill_up_and_recover(service, ballast.unlink)
    finally:
        postgres.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
        postgres.execute("DROP TABLESPACE small")


def fill(path):
    """Takes the last byte of a file system."""
    with suppress(OSError), path.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(1 << 16))


@pytest.mark.parametrize("is_restarted", [False, True])
def test_on_a_full_disk_sqlite_can_still_remove_and_delete(small_disk, is_restarted):
    """The index takes most of the disk, so there is no room for a copy of it in the log."""
    url, ballast = f"sqlite:///{small_disk}/i.db", small_disk / "ballast"
    large = [document(str(n), 4, tags=1000) for n in range(240)]

    async def remove_and_delete():
        stored = StoredIndexes(access.StoreAccess(locate(url), lambda _: 1 << 40))
        assert await stored.remove("t", "i", [each.id for each in large[::2]]) == 120
        fill(ballast)
        await stored.delete("t", "i")
        stored.access.close()

    with Store(url) as store:
        index = store.create()
        for start in range(0, len(large), 10):
            store.add(index, large[start : start + 10])
        if is_restarted:
            store.database.close()
        fill(ballast)
        if not is_restarted:
            with refused("store_unavailable", "disk is full"):
                store.add(index, [document("more", 4, tags=1000)])
        asyncio.run(remove_and_delete())
    with Store(url) as store:
        assert store.add(store.create(), large[:10]).added == 10


def test_a_file_that_may_not_grow(tmp_path):
    """The nearest to a full disk that needs no privilege."""
    with serve(f"sqlite:///{tmp_path}/i.db") as service:
        pid, kind = service.process.pid, resource.RLIMIT_FSIZE
        before = resource.prlimit(pid, kind)
        Routes(service, "i", WORDS).create()
        resource.prlimit(pid, kind, (1 << 20, before[1]))
        fill_up_and_recover(service, lambda: resource.prlimit(pid, kind, before))


def test_a_standby_in_the_url_is_never_used_until_it_is_promoted():
    with Postgres() as primary, Postgres(primary) as standby:
        url = f"postgresql://test@127.0.0.1:{primary.port},127.0.0.1:{standby.port}/postgres"
        with serve(url) as service:
            index = Routes(service, "i", WORDS).create()
            standby.execute("SELECT pg_wal_replay_pause()")
            index.add({"a": "w"})
            primary.stop()
            assert (
                failure(index.request("POST", "/search", json=index.search_body())) == UNAVAILABLE
            )
            assert service.metric("pairingd_store_up") == 0
            primary.start()
            assert index.add({"b": "w"})["added"] == 1
            assert index.ids() == ["a", "b"]
            standby.execute("SELECT pg_wal_replay_resume()")
            with psycopg.connect(standby.url(), autocommit=True) as connection:
                query = "SELECT 1 FROM pg_tables WHERE tablename = 'pairingd_indexes'"
                wait_for(lambda: connection.execute(query).fetchone(), "the tables", 60)
                query = "SELECT 1 FROM pairingd_indexes WHERE documents = 2"
                wait_for(lambda: connection.execute(query).fetchone(), "the documents", 60)
            primary.stop()
            standby.execute("SELECT pg_promote()")
            assert index.add({"c": "w"})["added"] == 1
            assert index.ids() == ["a", "b", "c"]


def test_the_service_outlives_its_database(postgres):
    url = postgres.new_database().replace("test@", "test:hunter2@")
    with serve(url) as running:
        index = Routes(running, "i", WORDS).create()
        index.add({"a": "w"})
        postgres.stop()
        try:
            with serve(url) as newcomer:
                for service in running, newcomer:
                    routes = Routes(service, "i", WORDS)
                    for method, path, body in routes.every_request():
                        assert failure(routes.request(method, path, **body)) == UNAVAILABLE
                    assert still_computes(service)
                    assert service.metric("pairingd_store_up") == 0
                    assert service.http.get("/v1/store").json()["error"]
                    assert service.events("store")[-1]["detail"]
                    assert "hunter2" not in service.log()
                postgres.start()
                assert Routes(newcomer, "i", WORDS).add({"b": "w"})["position"] == 2
        finally:
            if postgres.process.poll() is not None:
                postgres.start()
        assert index.ids() == ["a", "b"]
        wait_for(lambda: running.metric("pairingd_store_up") == 1, "the store to be up", 60)


def test_a_cut_transaction_that_only_the_driver_knew_of_ends_quietly(postgres, caplog):
    url = postgres.new_database()

    def step(transaction):
        transaction.connection.rollback()
        plain.run(transaction.connection, "BEGIN", None)
        [(backend,)] = plain.run(transaction.connection, "SELECT pg_backend_pid()", None)
        with psycopg.connect(url) as other:
            other.execute("SELECT pg_terminate_backend(%s, 10000)", [backend])
        return backend

    with Store(url) as store:
        assert store.read(step) != store.read(step)
    assert not [record for record in caplog.records if record.exc_info]


@pytest.mark.parametrize("store", ["none", "sqlite:////dev/null/indexes.db"])
def test_without_a_usable_store_only_the_index_routes_fail(store):
    with serve(store) as service:
        index = Routes(service, "i", WORDS)
        create = "PUT", "", {"json": {"curve": "bn254", "group": "g1"}}
        for method, path, body in [create, *index.every_request()]:
            assert failure(index.request(method, path, **body)) == UNAVAILABLE
        assert failure(service.http.get("/v1/indexes")) == UNAVAILABLE
        assert still_computes(service)


def test_a_database_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(access, "PATIENCE_SECONDS", 0.5)

    async def ask(port):
        store = access.StoreAccess(locate(f"postgresql://test@127.0.0.1:{port}/test"), lambda _: 1)
        await store.read("tenant", lambda _: None)

    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(RequestError, match="did not answer"),
    ):
        asyncio.run(ask(silent.getsockname()[1]))


def test_a_mistyped_store_stops_the_start():
    done = pairingd("serve", "--port=0", "--grpc-port=0", "--store=mysql://me:hunter2@127.0.0.1/d")
    assert done.returncode == 2
    assert "sqlite:///PATH" in done.stderr
    assert "hunter2" not in done.stderr


def test_a_follower_sees_each_document_once_while_two_replicas_write(new_store):
    url, writers, batches = new_store(), 6, 15
    with serve(url) as one, serve(url) as other, ThreadPoolExecutor(writers + 2) as threads:
        replicas = [Routes(service, "i", WORDS).create() for service in (one, other)]
        written = threading.Event()

        def write(writer):
            # Batches of unlike lengths, so that a later one could commit first.
            sizes = random.Random(writer).choices([1, 2, 25], k=batches)
            lists = [[f"{writer}.{b}.{n}" for n in range(size)] for b, size in enumerate(sizes)]
            for ids in lists:
                assert replicas[writer % 2].add(dict.fromkeys(ids, "w"))["added"] == len(ids)
            return [id for ids in lists for id in ids]

        def follow(turns):
            seen, after = [], 0
            for replica in itertools.cycle(turns):
                last = written.is_set()
                answer = replica.search(after=after)
                seen += [match["id"] for match in answer["matches"]]
                after = answer["position"]
                assert after == len(seen)
                if last and not answer["more"]:
                    return seen
            raise AssertionError

        followers = [threads.submit(follow, turns) for turns in (replicas, replicas[::-1])]
        try:
            ids = [id for some in threads.map(write, range(writers)) for id in some]
        finally:
            written.set()
        first, second = (follower.result() for follower in followers)
    assert first == second
    assert sorted(first) == sorted(ids)
