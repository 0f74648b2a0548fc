"""A search is work in the pool like any other: on cards, cancellable, and rated."""

import httpx
import pytest

from pairingd import Client
from support.indexes import Keywords, Routes, failure
from support.service import Service, pairingd, wait_for

ENTRIES = 3000
# Far more pairings than any test waits for.
MANY = " ".join(map(str, range(200)))


@pytest.fixture(scope="module")
def service():
    with Service("--threads=1", "--max-pairs=1000000") as running:
        yield running


@pytest.fixture(scope="module")
def index(service):
    index = Routes(service, "large", Keywords()).create()
    index.add({str(n): "w x+y" if n % 100 == 0 else "z z" for n in range(ENTRIES // 2)})
    return index


def test_a_search_spans_pages(index):
    expected = [str(n) for n in range(0, ENTRIES // 2, 100)]
    answer = index.search("y w", match="all")
    assert [match["id"] for match in answer["matches"]] == expected
    assert answer["pairings"] == ENTRIES + 2 * len(expected)


def test_a_search_takes_256_trapdoors(index):
    body = index.search_body(after=ENTRIES // 2 - 1)
    [trapdoor] = body.pop("trapdoors")
    answer = index.answer("POST", "/search", json=body | {"trapdoors": [trapdoor] * 256})
    assert answer["pairings"] == 2 * 256
    response = index.request("POST", "/search", json=body | {"trapdoors": [trapdoor] * 257})
    assert failure(response) == (413, "too_large")


@pytest.mark.parametrize("how", ["timeout_ms", "leaving"])
def test_an_abandoned_search_stops(service, index, how):
    before = service.metric("pairingd_pairings_total")
    if how == "timeout_ms":
        response = index.request("POST", "/search", json=index.search_body(MANY, timeout_ms=200))
        assert failure(response) == (504, "deadline_exceeded")
    else:
        with pytest.raises(httpx.ReadTimeout):
            index.request("POST", "/search", json=index.search_body(MANY), timeout=0.3)
        wait_for(lambda: service.metric("pairingd_requests_total", code="cancelled"), "the end", 60)
    wait_for(lambda: not service.metric("pairingd_queue_batches"), "an empty queue", 60)
    assert service.metric("pairingd_pairings_total") - before < 100 * ENTRIES


def test_a_rate_refuses_the_next_search_and_never_cuts_one_short(tmp_path):
    file = tmp_path / "keys.json"
    key = pairingd("keygen", "alice", "--file", file).stdout.strip()
    with Service("--threads=2", f"--api-keys={file}", key=key) as service:
        index = Routes(service, "i", Keywords()).create()
        index.add({"a": "w " * 100})
        assert pairingd("keys", "limit", "alice", "--file", file, "--rate=1").returncode == 0
        assert index.search("w x y z")["pairings"] == 400
        response = index.request("POST", "/search", json=index.search_body())
        assert failure(response) == (429, "rate_limited")


@pytest.mark.parametrize(
    ("profile", "curve"),
    [("eta163", "ss163"), pytest.param("ate", "bls12-381", marks=pytest.mark.slow)],
)
def test_a_card_searches(profile, curve):
    with Service("--threads=1", f"--emulate={profile}") as service, Client(service.url) as client:
        service.wait_for_cards()
        for group in "g1", "g2":
            words = Keywords(curve, group, prefix=b"p", tag_bytes=9)
            words.create(client, group)
            client.add_documents(group, [words.document("a", "x+w"), words.document("b", "x y")])
            found = client.search_index(group, [words.trapdoor("w")], backend="fpga")
            assert (found.matches, found.devices) == ({"a": [0]}, ["card0"])
