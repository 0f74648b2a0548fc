"""Going on from an earlier reply, across restores and changes in mid-search."""

import pytest

from pairingd import Client, errors
from pairingd_server.indexes.cursors import Cursor
from pairingd_server.indexes.records import Revision
from support.clients import url_of
from support.indexes import Keywords, Routes, failure
from support.service import Service
from support.stores import Store, refused

WORDS = Keywords()
STALE = 409, "stale_cursor"


@pytest.fixture(scope="module")
def url(new_store):
    return new_store()


@pytest.fixture(scope="module")
def service(url):
    with Service("--threads=1", f"--store={url}", "--max-pairs=8") as running:
        yield running


def test_a_cursor_from_after_the_backup_is_refused_however_the_index_grows(service, url):
    index = Routes(service, "restored", WORDS).create()
    index.add({"a": "w"})
    early = index.search()["cursor"]
    with Store(url) as store:
        restore = store.back_up()
        index.add({"lost": "w", "lost too": "w"})
        late = index.search(cursor=early)["cursor"]
        assert index.ids(cursor=late) == []
        restore()
    for id in "bcde":
        response = index.request("POST", "/search", json=index.search_body(cursor=late))
        assert failure(response) == STALE
        assert "start again" in response.text
        assert failure(index.request("GET", "/documents", params={"cursor": late})) == STALE
        index.add({id: "w"})
    assert index.ids(cursor=early) == list("bcde")


def test_a_cursor_is_good_only_for_its_own_index(service):
    one, other = (Routes(service, name, WORDS).create() for name in ("one", "other"))
    body = one.search_body(cursor=one.search()["cursor"])
    assert failure(other.request("POST", "/search", json=body)) == STALE
    one.answer("DELETE")
    assert failure(one.create().request("POST", "/search", json=body)) == STALE


def test_a_mistyped_cursor_is_refused():
    cursor = Cursor(7, Revision(3, 1 << 62))
    text = cursor.text()
    assert Cursor.parse(f" {text.upper()}\n") == cursor
    typos = [text[:n] + "0f"[text[n] == "0"] + text[n + 1 :] for n in range(len(text))]
    for wrong in *typos, text[:-1], text[1:], text + "00", "7", "é", " ":
        with refused("bad_request", "cursor must be"):
            Cursor.parse(wrong)


@pytest.mark.parametrize("kind", ["rest", "grpc"])
@pytest.mark.parametrize("concurrency", [1, 3])
def test_a_search_is_whole_or_fails_whatever_happens_in_its_middle(
    service, kind, concurrency, monkeypatch
):
    ids, trapdoors = list(map(str, range(24))), [WORDS.trapdoor("w")]
    index = Routes(service, f"changing-{kind}-{concurrency}", WORDS).create()
    name = index.answer("GET")["name"]

    def search(change):
        """Makes the change just before the second request that carries a trapdoor."""
        with Client(url_of(kind, service), batch_size=4, concurrency=concurrency) as client:
            transport, turns = client._driver.transport, iter([None, change])
            send = transport.send

            def meddle(request):
                if request.route == "index_search" and (step := next(turns, None)):
                    step()
                return send(request)

            monkeypatch.setattr(transport, "send", meddle)
            return client.search_index(name, trapdoors)

    for start in range(0, 24, 8):
        index.add(dict.fromkeys(ids[start : start + 8], "w"))
    found = search(lambda: index.add(dict.fromkeys(["0", "10", "23"], "w+x")))
    assert sorted(found.matches) == sorted(ids)
    assert list(found.matches)[-3:] == ["0", "10", "23"]
    with pytest.raises((errors.StaleCursorError, errors.NotFoundError)):
        search(lambda: (index.answer("DELETE"), index.create()))
