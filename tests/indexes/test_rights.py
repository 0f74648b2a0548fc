"""What a key may do under each name, what is logged of it, and what an admin may clear away."""

import json

import pytest

from pairingd import errors
from support.archives import letters, new_archive
from support.clients import connect
from support.indexes import Keywords, Routes, failure
from support.keys import bearer, id_of, keygen, revoke, run
from support.service import Service, wait_for

WORDS = Keywords()
FORBIDDEN = 403, "forbidden"
CREATE = "PUT", "", {"json": {"curve": "ss163", "group": "g1", "allow_broken_curve": True}}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("keys") / "keys.json"


@pytest.fixture(scope="module")
def service(new_store, file):
    flags = f"--store={new_store()}", f"--api-keys={file}"
    with Service("--threads=1", *flags, key=keygen(file, "operator", "--admin")) as running:
        yield running


def permitted(index):
    requests = [CREATE, *index.every_request()]
    replies = {verb + path: index.request(verb, path, **body) for verb, path, body in requests}
    assert {reply.status_code for reply in replies.values()} <= {200, 403}
    return {route for route, reply in replies.items() if reply.status_code == 200}


@pytest.mark.parametrize(
    ("right", "routes"),
    [
        ("add", "POST/add"),
        ("search", "GET POST/search"),
        ("manage", "PUT GET GET/documents POST/search POST/remove POST/add DELETE"),
    ],
)
def test_a_right_opens_its_own_routes_under_its_own_names(service, file, right, routes):
    owner, key = keygen(file, right), keygen(file, right, f"--allow={right}:mail-*")
    for name in "mail-bob", "mail", "Mail-bob", "e-mail-bob":
        Routes(service, name, WORDS, owner).create()
        expected = set(routes.split()) if name == "mail-bob" else set()
        assert permitted(Routes(service, name, WORDS, key)) == expected
    for path in "/v1/limits", "/v1/devices", "/v1/store":
        assert failure(service.http.get(path, headers=bearer(key))) == FORBIDDEN
    assert failure(service.http.post("/v1/pairings", headers=bearer(key), json={})) == FORBIDDEN


@pytest.mark.parametrize("kind", ["rest", "grpc"])
def test_a_colleague_may_send_mail_but_not_read_or_replace_it(service, file, kind):
    tenant = f"acme-{kind}"
    grants = "--allow", " Search:mail-bob", "--allow", "add:mail-*,manage:drafts"
    owner, bob = keygen(file, tenant), keygen(file, tenant, "--label=bob", *grants)
    for name in "mail-bob", "mail-eve", "drafts":
        Routes(service, name, WORDS, owner).create()
    with connect(kind, service, api_key=bob) as client:
        assert [index.name for index in client.list_indexes()] == ["drafts", "mail-bob"]
        for name in "mail-bob", "mail-eve", "drafts":
            client.add_documents(name, [WORDS.document("a")])
        assert client.search_index("mail-bob", [WORDS.trapdoor("w")])
        with pytest.raises(errors.ForbiddenError, match="needs search:mail-eve"):
            client.search_index("mail-eve", [WORDS.trapdoor("w")])
        with pytest.raises(errors.ConflictError):
            client.add_documents("mail-bob", [WORDS.document("a", "x")])
        assert client.add_documents("drafts", [WORDS.document("a", "x")]).added == 1
    [listed] = [
        key for key in json.loads(run(file, "keys", "list", "--json")) if key["id"] == id_of(bob)
    ]
    assert (listed["label"], listed["allow"]) == (
        "bob",
        ["search:mail-bob", "add:mail-*", "manage:drafts"],
    )
    assert "search:mail-bob,add:mail-*,manage:drafts" in run(file, "keys", "list")


def audited(service, key, count):
    def lines():
        found = [event for event in service.events("audit") if event["key"] == id_of(key)]
        return len(found) == count and found

    return wait_for(lines, "the log", 30)


def test_every_create_export_remove_and_delete_is_logged(service, file):
    key = keygen(file, "logged", '--label=Zoë "Z"')
    permitted(Routes(service, "notes", WORDS, key))
    events = audited(service, key, 4)
    assert [event["action"] for event in events] == ["create", "export", "remove", "delete"]
    assert {(e["kind"], e["name"], e["tenant"], e["label"]) for e in events} == {
        ("index", "notes", "logged", 'Zoë "Z"')
    }
    assert key not in service.log()


def test_a_tenant_may_have_a_quota_of_its_own(service, file):
    index = Routes(service, "i", WORDS, keygen(file, "small")).create()
    assert run(file, "keys", "limit", "small", "--storage=0.3 kB").endswith("storage 300 bytes")
    [error] = index.add({"a": "w", "b": "w"})["errors"]
    assert (error["index"], error["message"]) == (1, "this tenant may store 300 bytes")
    used = wait_for(
        lambda: service.metric("pairingd_store_tenant_bytes", tenant="small"), seconds=30
    )
    assert service.metric("pairingd_store_tenant_quota_bytes", tenant="small") == 300
    shown = {"tenant": "small", "bytes": used, "quota": 300, "departed": False}
    assert shown in service.http.get("/v1/store").json()["tenants"]
    run(file, "keys", "limit", "small", "--storage=default")
    assert index.add({"b": "w"})["added"] == 1


def test_indexes_and_archives_share_the_quota(service, file):
    key = keygen(file, "both")
    index = Routes(service, "i", WORDS, key).create()
    with connect("rest", service, api_key=key) as client:
        archive = new_archive(client)
        archive.add(letters("x"))
        size = archive.info().bytes
        run(file, "keys", "limit", "both", f"--storage={size + 100}")
        assert index.add({"a": "w"})["errors"][0]["code"] == "quota_exceeded"
        labels = {"tenant": "both", "kind": "archives"}
        wait_for(
            lambda: service.metric("pairingd_store_tenant_bytes", **labels) == size, seconds=30
        )
        archive.delete()
        assert index.add({"a": "w"})["added"] == 1
        with pytest.raises(errors.QuotaExceededError):
            new_archive(client).add(letters("x"))


def test_an_admin_clears_away_what_a_departed_tenant_left(service, file):
    key, other = keygen(file, "leaver"), keygen(file, "stayer")
    admin, tenants = keygen(file, "operator", "--admin"), "/v1/store/tenants"
    path = f"{tenants}/leaver"
    keygen(file, "leaver", "--expires=2020-01-01")
    Routes(service, "mail", WORDS, key).create().add({"a": "w"})

    def ask(who):
        requests = ("GET", path), ("DELETE", f"{path}/indexes/mail")
        return [service.http.request(*each, headers=bearer(who)) for each in requests]

    assert list(map(failure, ask(admin))) == [FORBIDDEN] * 2
    revoke(file, key)
    assert list(map(failure, ask(other))) == [FORBIDDEN] * 2
    listed, deleted = ask(admin)
    [holding] = listed.json()["holdings"]
    assert (holding["kind"], holding["name"], deleted.json()) == ("indexes", "mail", {})
    [event] = audited(service, admin, 1)
    assert (event["action"], event["name"], event["owner"]) == ("delete", "mail", "leaver")
    listed, deleted = ask(admin)
    assert (listed.json(), failure(deleted)) == ({"holdings": []}, (404, "not_found"))
    for wrong in f"{tenants}/a%00/indexes/a", f"{path}/things/a", f"{path}/indexes/a%00":
        assert failure(service.http.delete(wrong)) == (404, "not_found")
