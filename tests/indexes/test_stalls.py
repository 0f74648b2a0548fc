"""A database that is slow or frozen: no write lands late, and nobody else is held up."""

import asyncio
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import httpx
import pytest

from pairingd._proto.pairingd_pb2 import RemoveDocumentsRequest
from pairingd_server.indexes import catalog, writing
from pairingd_server.requests.errors import RequestError
from pairingd_server.store import access
from pairingd_server.store.location import locate
from support.indexes import Keywords, Routes, failure
from support.keys import keygen
from support.relay import Relay
from support.service import Service, wait_for
from support.stores import Store, document

WORDS = Keywords()


def opened(url):
    return access.StoreAccess(locate(url), lambda _: 1 << 40)


def through(relay, url):
    return url.replace(f":{relay.target_port}/", f":{relay.port}/")


@pytest.fixture(scope="module")
def url(new_store):
    return new_store()


@pytest.fixture(scope="module")
def tenants(url, tmp_path_factory):
    """An index each of alice and bob, in one service."""
    file = tmp_path_factory.mktemp("keys") / "keys.json"
    keys = [keygen(file, tenant) for tenant in ("alice", "bob")]
    with Service("--threads=1", f"--store={url}", f"--api-keys={file}") as service:
        yield service, keys[0], *(Routes(service, "i", WORDS, key).create() for key in keys)


def test_a_write_that_was_given_up_on_while_it_waited_never_commits(url, tenants):
    service, key, alices, _ = tenants
    alices.add({"a": "old"})
    late = alices.add_body({"a": "late", "b": "late"})
    with Store(url, "alice") as other_replica:
        with other_replica.locked():
            response = alices.request("POST", "/add", json=late | {"timeout_ms": 500})
            assert failure(response) == (504, "deadline_exceeded")
        with other_replica.locked(), grpc.insecure_channel(service.grpc_address) as channel:
            remove = channel.unary_unary("/pairingd.v1.Indexes/RemoveDocuments")
            message = RemoveDocumentsRequest(name="i", ids=["a"]).SerializeToString()
            with pytest.raises(grpc.RpcError, match="DEADLINE_EXCEEDED"):
                remove(message, timeout=0.5, metadata=[("authorization", f"Bearer {key}")])
            time.sleep(0.2)  # The service's deadline began a little after the caller's.
    alices.add({"c": "old"})
    assert (alices.ids("late"), alices.ids("old")) == ([], ["a", "c"])


def test_a_write_that_was_given_up_on_halfway_never_commits(url):
    begun, given_up = threading.Event(), threading.Event()

    def slow(transaction):
        writing.add(transaction, index, [document("late")], True)
        begun.set()
        assert given_up.wait(60)

    async def give_up():
        store = opened(url)
        task = asyncio.create_task(store.write("t", slow))
        await asyncio.to_thread(begun.wait, 60)
        task.cancel()
        given_up.set()
        await store.write("t", lambda _: None)
        store.close()

    with Store(url) as store:
        index = store.create()
        asyncio.run(give_up())
        assert store.everything() == []


def test_one_tenants_waiting_writers_hold_up_no_search(url, tenants):
    _, _, alices, bobs = tenants
    bobs.add({"b": "w"})
    with ThreadPoolExecutor(12) as threads, Store(url, "alice") as other_replica:
        with other_replica.locked():
            adds = [threads.submit(alices.add, {str(n): "x"}) for n in range(12)]
            time.sleep(0.5)
            assert (bobs.ids(), alices.ids("x")) == (["b"], [])
            if url.startswith("postgresql"):
                assert bobs.add({"c": "x"})["added"] == 1
            assert not any(add.done() for add in adds)
        assert [add.result()["added"] for add in adds] == [1] * 12


@pytest.mark.parametrize("work", ["read", "convert"])
def test_one_tenants_listings_leave_threads_for_the_others(url, work):
    release = threading.Event()

    async def run():
        store = opened(url)

        def start(tenant, step):
            if work == "read":
                return asyncio.create_task(store.read(tenant, lambda _: step()))
            return asyncio.create_task(store.convert(tenant, 1 << 20, step))

        slow = [start("alice", lambda: release.wait(20)) for _ in range(40)]
        assert await start("bob", lambda: "done") == "done"
        assert not any(task.done() for task in slow)
        release.set()
        assert all(await asyncio.gather(*slow))
        store.close()

    asyncio.run(run())


def test_threads_are_taken_back_from_a_frozen_database(postgres, monkeypatch):
    async def run(relay, url):
        store = opened(through(relay, url))
        await store.write("t", lambda _: None)
        ended = asyncio.Event()
        loop = asyncio.get_running_loop()

        def frozen(transaction):
            relay.stall()
            try:
                catalog.find_all(transaction)
            finally:
                loop.call_soon_threadsafe(ended.set)

        with monkeypatch.context() as patch:
            patch.setattr(access, "PATIENCE_SECONDS", 1.0)
            with pytest.raises(RequestError, match="unavailable"):
                await store.write("t", frozen)
        await asyncio.wait_for(ended.wait(), 20)
        relay.resume()
        assert await store.write("t", catalog.find_all) == []
        store.close()

    with Relay(postgres.port) as relay:
        asyncio.run(run(relay, postgres.new_database()))


def test_a_frozen_database_piles_up_no_threads_and_does_not_delay_the_exit(postgres):
    def threads():
        return len(os.listdir(f"/proc/{service.process.pid}/task"))  # noqa: PTH208

    def ask(number):
        path, body = ("/add", index.add_body({"a": "w"})) if number % 2 else ("/search", search)
        with suppress(httpx.ReadTimeout):
            assert index.request("POST", path, json=body | {"timeout_ms": 100}).status_code == 504

    with Relay(postgres.port) as relay:
        url = through(relay, postgres.new_database())
        with Service("--threads=1", f"--store={url}") as service, ThreadPoolExecutor(10) as pool:
            index = Routes(service, "i", WORDS).create()
            search, before = index.search_body(), threads()
            relay.stall()
            list(pool.map(ask, range(60)))
            assert threads() <= before + 8
            service.process.send_signal(signal.SIGTERM)
            wait_for(lambda: service.process.poll() is not None, "the exit", 15)
            assert service.process.returncode == 0
