"""Who may reach an index, and what the service keeps and shows of one."""

import pytest

from pairingd import errors
from support.clients import connect
from support.indexes import Keywords, Routes, failure
from support.service import Service, pairingd, wait_for

WORDS = Keywords()
KEYS = {
    "alice": ["alice"],
    "bob": ["bob"],
    "sender": ["alice", "--scope=add"],
    "admin": ["operator", "--admin"],
}


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    file = tmp_path_factory.mktemp("keys") / "keys.json"
    made = {who: pairingd("keygen", *flags, "--file", file).stdout for who, flags in KEYS.items()}
    return {"file": file, **{who: key.strip() for who, key in made.items()}}


@pytest.fixture(scope="module")
def keyed(new_store, keys):
    flags = f"--api-keys={keys['file']}", "--max-tenant-entries=20", "--threads=1"
    with Service(f"--store={new_store()}", *flags) as running:
        yield running


def test_to_another_tenant_an_index_is_as_if_it_were_not_there(keyed, keys):
    def seen_by(who):
        index = Routes(keyed, "mail", WORDS, keys[who])
        replies = [index.request(verb, path, **body) for verb, path, body in index.every_request()]
        replies.append(
            keyed.http.get("/v1/indexes", headers={"authorization": f"Bearer {keys[who]}"})
        )
        return [(reply.status_code, reply.text) for reply in replies]

    before = seen_by("bob"), seen_by("admin")
    alices = Routes(keyed, "mail", WORDS, keys["alice"]).create()
    alices.add({"a": "w " * 20})
    assert (seen_by("bob"), seen_by("admin")) == before
    bobs = Routes(keyed, "mail", Keywords(group="g2"), keys["bob"]).create()
    assert bobs.add({"b": "w " * 20}) == {"added": 1, "unchanged": 0, "errors": [], "position": 1}
    assert alices.add({"c": "w"})["errors"][0]["code"] == "quota_exceeded"
    bobs.answer("DELETE")
    assert alices.ids() == ["a"]
    alices.answer("DELETE")


def test_totals_are_for_the_operator_alone(keyed, keys):
    def status(who):
        return keyed.http.get("/v1/store", headers={"authorization": f"Bearer {keys[who]}"})

    assert failure(status("bob")) == (403, "forbidden")
    wait_for(lambda: status("admin").json()["state"] != "unavailable", "the store")
    assert keyed.http.get("/metrics", headers={"authorization": f"Bearer {keys['bob']}"}).is_error


def test_a_senders_key_only_adds_and_replaces_nothing(keyed, keys):
    owner = Routes(keyed, "inbox", WORDS, keys["alice"]).create()
    sender = Routes(keyed, "inbox", WORDS, keys["sender"])
    assert sender.add({"a": "w"})["added"] == 1
    answer = sender.add({"a": "x", "b": "w"})
    assert [(error["index"], error["code"]) for error in answer["errors"]] == [(0, "conflict")]
    for method, path, body in [*sender.every_request(), ("PUT", "", {"json": {}})]:
        assert sender.request(method, path, **body).status_code == (200 if path == "/add" else 403)
    with connect("grpc", keyed, api_key=keys["sender"]) as client:
        with pytest.raises(errors.ConflictError, match="item 1") as caught:
            client.add_documents("inbox", [WORDS.document("c"), WORDS.document("b", "x")])
        assert caught.value.result.added == 1
        for forbidden in client.get_index, client.delete_index:
            with pytest.raises(errors.ForbiddenError):
                forbidden("inbox")
    assert owner.ids() == ["a", "b", "c"]
    owner.answer("DELETE")


@pytest.fixture(scope="module")
def keyless(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keyless")
    flags = "--allow-host=Mail.Example", "--log-level=debug", "--threads=1"
    with Service(*flags, env={"XDG_DATA_HOME": str(folder)}) as running:
        running.folder = folder
        yield running


def test_the_default_file_is_made_with_the_first_index(keyless):
    index = Routes(keyless, "first", WORDS)
    assert keyless.http.get("/v1/indexes").json() == {"indexes": []}
    for method, path, body in index.every_request():
        assert failure(index.request(method, path, **body)) == (404, "not_found")
    assert not list(keyless.folder.iterdir())
    with open(f"/proc/{keyless.process.pid}/maps") as maps:  # noqa: PTH123
        assert "sqlalchemy" not in maps.read()
    index.create()
    assert (keyless.folder / "pairingd" / "indexes.db").exists()


def test_without_keys_a_rebound_name_reaches_no_index(keyless):
    index = Routes(keyless, "hosts", WORDS).create()
    requests = [("GET", "/v1/indexes", {}), ("PUT", "/v1/indexes/new", {"json": {}})]
    requests += [
        (verb, f"/v1/indexes/hosts{path}", body) for verb, path, body in index.every_request()
    ]
    for host in "evil.example", "127.0.0.1.evil.example:80", "localhost.evil.example":
        for method, path, body in requests:
            response = keyless.http.request(method, path, headers={"host": host}, **body)
            assert failure(response) == (403, "forbidden")
    for host in "localhost:1", "LOCALHOST", "127.0.0.1", "[::1]:8080", "mail.example:443":
        assert keyless.http.get("/v1/indexes/hosts", headers={"host": host}).status_code == 200


def test_a_search_leaves_no_trace_but_its_counts(keyless):
    index = Routes(keyless, "traces", WORDS).create()
    index.add({"the-secret-id": "w x"})
    wait_for(lambda: keyless.metric("pairingd_store_entries") == 2, "the size to be measured")
    # The -shm file is SQLite's locks, which readers take too.
    files = [path for path in keyless.folder.rglob("*.db*") if not path.name.endswith("-shm")]
    before = [path.read_bytes() for path in files]
    assert index.ids() == ["the-secret-id"]
    assert [path.read_bytes() for path in files] == before
    shown = keyless.log() + keyless.http.get("/metrics").text
    assert not [s for s in ("the-secret-id", WORDS.trapdoor("w").hex()[4:24]) if s in shown]
    assert keyless.metric("pairingd_index_searches_total") == 1
    assert keyless.metric("pairingd_index_search_pairings_total") == 2
    status = keyless.http.get("/v1/store").json()
    assert (status["kind"], status["state"], status["documents"]) == ("sqlite", "ready", 1)
    assert status["bytes"] == keyless.metric("pairingd_store_bytes") > 0
