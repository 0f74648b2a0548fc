"""The index routes over REST, on both databases."""

import base64
from unittest.mock import ANY

import pytest

from pairingd_server.store import schema
from support.data import vectors
from support.indexes import Keywords, Routes, as_json, failure
from support.service import Service
from support.stores import Store

WORDS = Keywords()
LIMITS = ["--max-pairs=40", "--max-id-bytes=12", "--max-document-entries=30"]


@pytest.fixture(scope="module")
def url(new_store):
    return new_store()


@pytest.fixture(scope="module")
def service(url):
    with Service("--threads=2", f"--store={url}", *LIMITS) as running:
        yield running


@pytest.fixture
def name(request):
    return "".join(filter(str.isalnum, request.node.name))[-64:]


@pytest.fixture
def index(service, name):
    return Routes(service, name, WORDS).create()


def test_an_index_is_made_once_and_described(service, name):
    index, settings = Routes(service, name, WORDS), {"curve": "BLS12_381", "group": "G2"}
    expected = {
        **{"name": name, "curve": "bls12-381", "group": "g2", "pairing": "optimal_ate"},
        **{"gt_format": "standard", "hash": "sha256", "prefix": "", "tag_bytes": 32},
        **{"documents": 0, "entries": 0, "position": 0},
    }
    assert index.answer("PUT", json=settings) == index.answer("GET") == expected
    assert index.answer("PUT", json=settings | {"hash": "sha256", "tag_bytes": 32}) == expected
    assert expected in service.http.get("/v1/indexes").json()["indexes"]
    for other in {"group": "g1"}, {"curve": "bn254"}, {"prefix": "00"}, {"gt_format": "blst"}:
        assert failure(index.request("PUT", json=settings | other)) == (409, "conflict")
    assert index.answer("DELETE") == {}
    for method, suffix, options in index.every_request():
        assert failure(index.request(method, suffix, **options)) == (404, "not_found")


def test_a_new_index_refuses_a_broken_curve_unless_told(service, name):
    index, settings = Routes(service, name, WORDS), {"curve": "ss163", "group": "g1"}
    for curve in "ss163", "ss283", "ss1223":
        response = index.request("PUT", json=settings | {"curve": curve})
        assert failure(response) == (422, "bad_request")
        assert f"{curve} is broken" in response.text
    made = index.answer("PUT", json=settings | {"allow_broken_curve": True})
    assert index.answer("PUT", json=settings) == made


def test_bad_settings_are_refused(service):
    good = {"curve": "bn254", "group": "g1"}
    for name in "a" * 65, "a.b", "é", "a%20b", "a%0A":
        assert failure(service.http.put(f"/v1/indexes/{name}", json=good)) == (422, "bad_request")
    wrong = [{"group": None}, {"group": "gt"}, {"tag_bytes": 7}, {"tag_bytes": 33}, {"hash": "md5"}]
    for change in [*wrong, {"pairing": "tate"}, {"prefix": "xy"}, {"curve": ""}, {"colour": 1}]:
        response = service.http.put("/v1/indexes/bad", json=good | change)
        assert failure(response) == (422, "bad_request"), change
    response = service.http.put("/v1/indexes/bad", json=good | {"prefix": "00" * 1025})
    assert failure(response) == (413, "too_large")


@pytest.mark.parametrize(
    "settings",
    [
        {"curve": "bls12-381", "group": "g1", "prefix": b"\0p", "tag_bytes": 8},
        {"curve": "bls12-381", "group": "g2", "gt_format": "textbook", "hash": "sha3-256"},
        {"curve": "bn254", "group": "g2", "gt_format": "gnark"},
        {"curve": "bn254a", "group": "g1"},
        {"curve": "sm9", "group": "g1"},
        {"curve": "ss283", "group": "g2", "pairing": "tate"},
    ],
    ids=lambda settings: settings["curve"] + settings["group"],
)
def test_each_kind_of_index_finds_its_keywords(service, name, settings):
    index = Routes(service, name, Keywords(**settings)).create()
    index.add({"x": "a b", "y": "c+a+d", "z": "b c"})
    assert index.search("a")["matches"] == [{"id": id, "trapdoors": [0]} for id in "xy"]


def test_any_and_all_and_what_they_compute(index):
    index.add({"x": "a b c", "y": "a+b", "z": "b c", "v": "d", "u": "a a"})
    answer = index.search("a b")
    found = {match["id"]: match["trapdoors"] for match in answer.pop("matches")}
    assert list(found.items()) == [("x", [0, 1]), ("y", [0, 1]), ("z", [1]), ("u", [0])]
    assert answer.pop("cursor")
    assert answer == {"position": 5, "more": False, "pairings": 2 * 9, "devices": ["cpu"]}
    answer = index.search("a b c", match="all")
    assert answer["matches"] == [{"id": "x", "trapdoors": [0, 1, 2]}]
    assert answer["pairings"] == 9 + 6 + 4
    assert index.search("none a", match="all")["pairings"] == 9


def test_positions_and_ranges(index):
    assert index.search() == {
        "cursor": ANY,
        "matches": [],
        "position": 0,
        "more": False,
        "pairings": 0,
        "devices": [],
    }
    assert index.add(dict.fromkeys("abcd", "w")) == {
        "added": 4,
        "unchanged": 0,
        "errors": [],
        "position": 4,
    }
    assert index.add({"a": "w", "b": "w x"}) == {
        "added": 1,
        "unchanged": 1,
        "errors": [],
        "position": 5,
    }
    assert index.answer("POST", "/remove", json={"ids": ["c", "c", "none"]}) == {"removed": 1}
    for options, ids, position in [
        ({}, "adb", 5),
        ({"after": 1, "until": 4}, "d", 4),
        ({"until": 3}, "a", 3),
        ({"until": 0}, "", 0),
        ({"after": 4, "until": 2**64 - 1}, "b", 5),
        ({"after": 4, "until": 2}, "", 4),
        ({"after": 5}, "", 5),
    ]:
        answer = index.search(**options)
        assert ("".join(index.ids(**options)), answer["position"], answer["more"]) == (
            ids,
            position,
            False,
        )
    for after in 6, 2**64 - 1:
        response = index.request("POST", "/search", json=index.search_body(after=after))
        assert failure(response) == (409, "stale_cursor")
        assert failure(index.request("GET", f"/documents?after={after}")) == (409, "stale_cursor")
    assert [index.answer("GET")[field] for field in ("documents", "entries")] == [3, 4]
    index.answer("DELETE")
    assert index.create().add({"a": "w"})["position"] == 6


def test_a_search_stops_between_documents_at_the_limit(index):
    for id, entries in {"a": 12, "b": 8, "c": 1, "d": 20, "e": 21}.items():
        index.add({id: "w " * entries})
    steps = [index.search("w x", after=after) for after in (0, 2, 3)]
    assert [(len(s["matches"]), s["position"], s["more"], s["pairings"]) for s in steps] == [
        (2, 2, True, 40),
        (1, 3, True, 2),
        (1, 4, True, 40),
    ]
    response = index.request("POST", "/search", json=index.search_body("w x", after=4))
    assert failure(response) == (413, "too_large")
    assert "position 5" in response.text
    assert not index.search("w x", until=2)["more"]
    assert index.ids("w", after=4) == ["e"]


def test_ids_come_back_as_they_were_sent(index):
    ids = ["", "\0", "a\0b", "a", "A", "é", "e\u0301", "🔑🔑🔑", '"\\\n', "\ufeff", "\u2028", "'--"]
    assert index.add(dict.fromkeys(ids, "w"))["added"] == len(ids)
    assert (
        index.ids()
        == [each["id"] for each in index.answer("GET", "/documents")["documents"]]
        == ids
    )
    assert index.answer("POST", "/remove", json={"ids": ["\0", ""]}) == {"removed": 2}
    assert index.ids() == ids[2:]


def test_a_bad_document_is_refused_whole_and_alone(service, name):
    words = Keywords("bls12-381")
    index = Routes(service, name, words).create()
    [good] = as_json(words.document("good"))["entries"]
    invalid = {
        case["code"]: case["point"]
        for case in vectors("bls12-381")["invalid"]
        if case["group"] == "g1"
    }
    entries = [
        *((code, good | {"g1": point}) for code, point in invalid.items()),
        ("infinity", good | {"g1": words.own.infinity.hex()}),
        ("missing_point", {"tag": good["tag"]}),
        ("missing_point", {"g2": words.trapdoor("w").hex(), "tag": good["tag"]}),
        ("bad_encoding", good | {"g2": words.trapdoor("w").hex()}),
        ("bad_encoding", {"g1": good["g1"]}),
        ("bad_encoding", {"g1": good["g1"], "tags": []}),
        ("bad_encoding", good | {"tags": [good["tag"]]}),
        ("bad_encoding", good | {"tag": good["tag"][2:]}),
        ("bad_encoding", {"g1": good["g1"], "tags": [good["tag"], 7]}),
        ("too_large", {"g1": good["g1"], "tags": [good["tag"]] * 1025}),
    ]
    assert invalid.keys() == {"bad_encoding", "not_on_curve", "not_in_subgroup"}
    documents = [{"id": "kept", "entries": [good, entry]} for _, entry in entries]
    index.add({"kept": "old"})
    answer = index.answer(
        "POST", "/add", json={"documents": [*documents, as_json(words.document("new"))]}
    )
    assert [(e["index"], e["code"]) for e in answer["errors"]] == list(
        enumerate(c for c, _ in entries)
    )
    assert all(error["message"].startswith("entries[1]") for error in answer["errors"])
    assert good["g1"][8:40] not in str(answer)
    assert (answer["added"], index.ids("old"), index.ids("w")) == (1, ["kept"], ["new"])


def test_the_limits_on_a_document_and_a_request(index):
    answer = index.add({"é" * 6: "w", "é" * 6 + "a": "w", "empty": "", "long": "w " * 31})
    assert [error["code"] for error in answer["errors"]] == ["too_large", "empty", "too_large"]
    assert index.add({"longest": "w " * 30})["added"] == 1
    body = index.add_body({"a": "w " * 21, "b": "w " * 20})
    assert failure(index.request("POST", "/add", json=body)) == (413, "too_large")
    assert index.ids() == ["é" * 6, "longest"]


def test_bad_searches_are_refused_even_with_nothing_to_search(index):
    good = WORDS.trapdoor("w").hex()
    for body, code in [
        ({"trapdoors": [good, WORDS.other.infinity.hex()]}, "infinity"),
        ({"trapdoors": [good, "zz"]}, "bad_encoding"),
        ({"trapdoors": []}, "bad_request"),
        ({"trapdoors": [good], "match": "some"}, "bad_request"),
        ({"trapdoors": [good], "after": -1}, "bad_request"),
        ({"trapdoors": [good], "backend": "gpu"}, "bad_request"),
    ]:
        response = index.request("POST", "/search", json=body)
        assert failure(response) == (422, code)
        assert code == "bad_request" or "trapdoors[1]" in response.text
    index.add({"a": "w"})
    response = index.request("POST", "/search", json=index.search_body(backend="fpga"))
    assert failure(response) == (503, "no_device")


def test_every_way_of_writing_a_document_is_the_same_document(service, name):
    words = Keywords("bn254")
    index, [entry] = Routes(service, name, words).create(), words.document("a").entries
    index.add({"a": "w"})
    x, y = int.from_bytes(entry.g1[:32]), int.from_bytes(entry.g1[32:])

    def text(data):
        return base64.b64encode(data).decode()

    for options, same in [
        ({}, {"g1": {"x": str(x), "y": str(y)}, "tags": ["0x" + entry.tag.hex().upper()]}),
        ({"encoding": "base64"}, {"g1": text(entry.g1), "tag": text(entry.tag)}),
        ({"point_format": "gnark"}, {"g1": gnark(entry.g1), "tag": entry.tag.hex()}),
    ]:
        body = {"documents": [{"id": "a", "entries": [same]}], **options}
        assert index.answer("POST", "/add", json=body)["unchanged"] == 1
    body = {"trapdoors": [gnark(words.trapdoor("w"))], "point_format": "gnark"}
    assert len(index.answer("POST", "/search", json=body)["matches"]) == 1


def gnark(point):
    curve = Keywords("bn254", point_format="gnark").curve
    return (curve.g1 if len(point) == 64 else curve.g2).compress(point).hex()


def test_pages_of_documents_restore_an_index(service, name, index):
    for start in range(0, 60, 10):
        index.add({str(n): f"w a+b+{n % 2}" for n in range(start, start + 10)})
    index.answer("POST", "/remove", json={"ids": ["20", "59"]})
    copy, page, pages = (
        Routes(service, f"{name[1:]}2", WORDS).create(),
        {"position": 0, "more": True},
        0,
    )
    while page["more"]:
        page, pages = (
            index.answer("GET", "/documents", params={"after": page["position"]}),
            pages + 1,
        )
        assert not copy.answer("POST", "/add", json={"documents": page["documents"]})["errors"]
    assert (pages, page["position"], copy.answer("GET")["documents"]) == (3, 60, 58)
    assert (
        copy.answer("GET", "/documents")["documents"]
        == index.answer("GET", "/documents")["documents"]
    )
    assert copy.ids("1") == index.ids("1") != []
    assert failure(index.request("GET", "/documents?after=x")) == (422, "bad_request")


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-1] + bytes([b[-1] ^ 2]), lambda b: b[1:]], ids=["flipped", "cut"]
)
def test_damage_is_noticed_and_can_be_mended(url, name, index, damage):
    index.add({"a": "w", "b": "w w", "c": "w"})
    table, owners = schema.documents, schema.indexes
    with Store(url) as store:
        [owner] = store.execute(owners.select().where(owners.c.name == name))
        where = table.c.index_id == owner.id, table.c.position == 2
        [row] = store.execute(table.select().where(*where))
        store.execute(table.update().where(*where).values(points=damage(row.points)))
    response = index.request("POST", "/search", json=index.search_body())
    assert failure(response) == (500, "store_damaged")
    assert '"b", at position 2' in response.json()["error"]["message"]
    assert index.add({"b": "w w"})["added"] == 1
    assert index.ids() == ["a", "c", "b"]
