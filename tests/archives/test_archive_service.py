"""Archives among the service's other promises: rights, quotas, memory, replicas and cards."""

import itertools
import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pairingd import Archive, Client
from pairingd.errors import (
    ForbiddenError,
    NoDeviceError,
    NotFoundError,
    OverloadedError,
    QuotaExceededError,
    UnreachableError,
)
from support.archives import (
    failure,
    found_by_either,
    ids,
    letters,
    new_archive,
    new_key,
    post,
    tapped,
    this_week,
)
from support.keys import id_of, keygen, revoke
from support.service import PATIENCE, Service, environment, wait_for

QUOTA = 200_000


@pytest.fixture(scope="module")
def tenants(tmp_path_factory):
    file = tmp_path_factory.mktemp("keys") / "keys.json"
    keys = {
        "admin": keygen(file, "operator", "--admin"),
        "acme": keygen(file, "acme"),
        "other": keygen(file, "other"),
        "searcher": keygen(file, "acme", "--allow=search:mail-bob"),
        "adder": keygen(file, "acme", "--allow=add:mail-*"),
    }
    flags = f"--api-keys={file}", f"--max-tenant-bytes={QUOTA}", "--max-body-bytes=16384"
    with Service(*flags, key=keys["admin"]) as service:
        service.key_file = file
        clients = {name: Client(service.url, api_key=key) for name, key in keys.items()}
        yield service, keys, clients
        for client in clients.values():
            client.close()


def test_rights_tenants_and_the_log(tenants):
    service, keys, clients = tenants
    key = new_key()
    for name in "mail-bob", "mail-carol":
        Archive.create(clients["acme"], name, key)
    bob = {who: Archive(client, "mail-bob", key) for who, client in clients.items()}
    # They take several requests, and this key may not ask for the service's limits.
    assert bob["adder"].add(letters("a", *"b" * 299)).added == 300
    assert ids(bob["searcher"].search("a")) == ["0"]
    assert [each.name for each in Archive.list_all(clients["searcher"])] == ["mail-bob"]
    assert Archive.list_all(clients["other"]) == []
    with pytest.raises(ForbiddenError):
        Archive.list_all(clients["adder"])
    refused = [
        lambda: bob["adder"].search("a"),
        lambda: bob["adder"].add(letters("z"), replace=True),
        lambda: bob["searcher"].add(letters("z")),
        lambda: Archive(clients["searcher"], "mail-carol", key).search("a"),
        lambda: Archive.create(clients["adder"], "mail-dave", key),
    ]
    for who in "adder", "searcher":
        refused += [bob[who].merge, bob[who].delete, lambda who=who: bob[who].remove(["0"])]
    for call in refused:
        with pytest.raises(ForbiddenError):
            call()
    with pytest.raises(NotFoundError):
        bob["other"].search("a")
    wait_for(lambda: service.metric("pairingd_archive_segments", tenant="acme") == 1, seconds=120)
    assert service.metric("pairingd_archive_search_seconds_count") == 1
    status = service.http.get("/v1/store").json()["archives"]
    counts = {"archives": 2, "documents": 300, "segments": 1, "most_segments": 1}
    assert status["tenants"] == [{"tenant": "acme", **counts}]
    assert (status["searches"], status["search_pairings"]) == (1, 1)

    bob["acme"].remove(["0"])
    bob["acme"].export("/dev/null")
    bob["acme"].delete()
    logged = [each for each in service.events("audit") if each["name"] == "mail-bob"]
    assert [each["action"] for each in logged] == ["create", "remove", "export", "delete"]
    assert {(each["kind"], each["key"]) for each in logged} == {("archive", id_of(keys["acme"]))}


def test_an_admin_deletes_what_a_departed_tenant_left(tenants):
    service, path = tenants[0], "/v1/store/tenants/leaver"
    key = keygen(service.key_file, "leaver")
    with Client(service.url, api_key=key) as client:
        Archive.create(client, "mail", new_key()).add(letters("x"))
    revoke(service.key_file, key)
    [left] = wait_for(lambda: service.http.get(path).json().get("holdings"), seconds=60)
    assert (left["kind"], left["name"], left["bytes"] > 0) == ("archives", "mail", True)
    assert service.http.delete(f"{path}/archives/mail").json() == {}
    assert service.http.get(path).json() == {"holdings": []}


def test_a_search_holds_memory_for_what_it_finds():
    sizes = "--queue-bytes=4000000", "--transfer-bytes=4000000", "--max-body-bytes=2000000"
    with Service(*sizes) as service, Client(service.url, retries=0) as client:
        archive = new_archive(client)
        notes = [{"id": n, "text": "large", "note": "n" * 200_000} for n in range(10)]
        for note in notes:
            archive.add([note])
        archive.add(letters(*["small"] * 500, first=10))
        # A request that is alone may pass the budget, so an unfinished upload holds a part of it.
        with socket.create_connection(("127.0.0.1", service.port)) as other:
            other.sendall(b"POST /v1/pairings HTTP/1.1\r\nHost: localhost\r\n")
            other.sendall(b"Content-Length: 999999\r\n\r\n" + b" " * 900_000)
            wait_for(lambda: service.metric("pairingd_request_memory_bytes") > 800_000, seconds=30)
            assert len(archive.search("small")) == 500
            assert len(archive.search("large", limit=2)) == 2
            with pytest.raises(OverloadedError, match="memory"):
                archive.search("large")
        assert len(archive.search("large")) == 10
        wait_for(lambda: not service.metric("pairingd_request_memory_bytes"), seconds=30)


PAUSING = """
import asyncio, sys
from pathlib import Path
from pairingd._commands import main
from pairingd_server.archives.searching import Search

gate, pair = Path(sys.argv.pop(1)), Search._pair

async def pause_and_pair(*arguments):
    if not gate.exists():
        gate.touch()
        while not gate.read_text():
            await asyncio.sleep(0.01)
    return await pair(*arguments)

Search._pair = pause_and_pair
main()
"""


def test_a_document_that_is_replaced_during_the_pairings_is_found(tmp_path):
    gate = tmp_path / "gate"
    with (
        Service(command=[sys.executable, "-c", PAUSING, gate]) as service,
        Client(service.url) as client,
        ThreadPoolExecutor(1) as thread,
    ):
        archive = new_archive(client)
        archive.add(letters("x"))
        gate.write_text("open")
        archive.search("x")  # From now on the client sends its trapdoor unasked.
        gate.unlink()
        hits = thread.submit(archive.search, "x")
        wait_for(gate.exists, "the search to begin", 60)
        archive.add(letters("x y"), replace=True)
        gate.write_text("open")
        assert ids(hits.result()) == ["0"]


@pytest.mark.parametrize("operation", ["merge", "rotate"])
def test_the_service_may_be_killed_as_a_rewrite_commits(new_store, operation):
    store, old, new = f"--store={new_store()}", new_key(), new_key()
    expected = [str(n) for n in reversed(range(600))]

    def rewrite(client):
        archive = Archive(client, "mail", old)
        archive.merge() if operation == "merge" else archive.rotate(new)
        return archive

    def kill_meanwhile(request, send):
        if not json.loads(request.body or "{}").get("commit"):
            return send()
        killer = threading.Timer(0.01, service.process.kill)
        killer.start()
        try:
            send()
        finally:
            killer.join()
        raise UnreachableError("the reply was lost")

    with Service(store) as service, Client(service.url, retries=0) as client:
        Archive.create(client, "mail", old)
        Archive(client, "mail", old, segment_documents=100).add(letters(*["x"] * 600))
        with tapped(client, kill_meanwhile), pytest.raises(UnreachableError):
            rewrite(client)
    with Service(store) as service, Client(service.url) as client:
        assert found_by_either(client, "mail", old, new) == expected
        hits = rewrite(client).search("x")
        assert (ids(hits), hits.pairings) == (expected, 1)


def test_a_full_archive_takes_no_more_but_can_be_merged_and_rotated(tenants):
    archive, added = new_archive(tenants[2]["other"]), 0
    for step in 100, 10, 1:
        with pytest.raises(QuotaExceededError):
            while True:
                added += archive.add(letters(*["x y z"] * step, first=added)).added
    assert 0.99 * QUOTA < archive.info().bytes <= QUOTA
    assert archive.merge().documents == archive.rotate(new_key()).documents == added
    assert archive.remove(map(str, range(100))) == 100
    archive.merge()
    assert archive.add(letters("x")).added == 1


def test_one_search_spreads_over_replicas(tmp_path):
    store, count = f"--store=sqlite:///{tmp_path}/store.db", 700
    with (
        Service(store) as first,
        Service(store) as second,
        Client(first.url) as client,
        Client(first.url) as one,
        Client(second.url) as two,
    ):
        archive = new_archive(client, segment_documents=1)
        archive.add(letters(*["x"] * count))
        assert archive.search("x", limit=5).pairings < count / 2
        replicas, spans = itertools.cycle([one._driver.transport, two._driver.transport]), set()

        def balance(request, _):
            body = json.loads(request.body)
            spans.add((body["after"], body.get("until")))
            return next(replicas).send(request)

        with tapped(client, balance):
            hits = archive.search("x", limit=count)
        assert (ids(hits), hits.pairings) == ([str(n) for n in reversed(range(count))], count)
        # After the newest 128, the rest is cut into runs of 512 that go out together.
        assert spans == {(0, None), (count - 640, count - 128), (0, count - 640)}
        assert 0 < second.metric("pairingd_archive_search_pairings_total") < count


@pytest.mark.parametrize(
    ("point", "code"),
    [
        (b"\x40" + bytes(191), "infinity"),
        (bytes(191) + b"\1", "not_on_curve"),
        (b"?", "bad_encoding"),
    ],
)
@pytest.mark.parametrize("segments", [1, 16])
def test_a_bad_trapdoor_is_refused(service, client, point, code, segments):
    archive = new_archive(client, segment_documents=1)
    archive.add(letters(*["x"] * segments))
    trapdoors = [{"epoch": this_week(), "point": point}]
    assert failure(post(service, archive, "search", clauses=1, trapdoors=trapdoors)) == (422, code)
    assert failure(post(service, archive, "search", clauses=2, trapdoors=trapdoors))[0] == 422


def test_a_search_can_insist_on_a_card(service):
    with Client(service.url, retries=0) as client, pytest.raises(NoDeviceError):
        archive = new_archive(client)
        archive.add(letters("x"))
        archive.search("x", backend="fpga")


@pytest.mark.slow
@pytest.mark.parametrize("segments", [2, 16])
def test_a_card_searches(segments):
    with Service("--emulate=ate", "--queue-seconds=600") as service, Client(service.url) as client:
        archive = new_archive(client, segment_documents=1)
        archive.add(letters("x", *["y"] * (segments - 1)))
        service.wait_for_cards()
        hits = archive.search("x", backend="fpga")
        assert (ids(hits), hits.devices) == (["0"], ["card0"])


GROWING = """
import resource, sys
from pairingd import Archive, ArchiveKey, Client

key = ArchiveKey.from_text(ArchiveKey.generate().to_text())
with Client(sys.argv[1]) as client:
    for name, count in ("small", 4000), ("large", 20000):
        Archive.create(client, name, key)
        archive = Archive(client, name, key, segment_documents=1000)
        archive.add({"id": n, "text": "x", "note": "n" * 2000} for n in range(count))
        archive.rotate(ArchiveKey.from_text(ArchiveKey.generate().to_text()))
        archive.export("/dev/null")
        assert archive.search("NOT x") == []
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""


def test_the_clients_memory_does_not_grow_with_the_archive():
    with Service() as service:
        command = [sys.executable, "-c", GROWING, service.url]
        output = subprocess.check_output(command, env=environment(), timeout=PATIENCE)
    small, large = map(int, output.split())
    # The large archive has 31 MiB more of notes.
    assert large - small < 15
