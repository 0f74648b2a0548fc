"""`Archive` as its users call it."""

import asyncio
import base64
import datetime
import io
import json

import pytest

from pairingd import Archive, ArchiveKey, AsyncArchive, AsyncClient, Client
from pairingd.errors import (
    BadQueryError,
    BadReplyError,
    BadRequestError,
    ConflictError,
    NotFoundError,
    WrongKeyError,
)
from support.archives import (
    ids,
    keys_of,
    letters,
    new_archive,
    new_key,
    new_name,
    recorded,
    tapped,
    this_week,
)
from support.clients import url_of


@pytest.mark.parametrize("kind", ["rest", "grpc"])
def test_every_operation_of_the_async_client(service, kind, tmp_path):
    async def run():
        async with AsyncClient(url_of(kind, service)) as client:
            archive = await AsyncArchive.create(client, new_name(), new_key())
            for letter in letters("a b", "b c", "c d"):
                assert (await archive.add([letter])).added == 1
            assert await archive.remove(["0", "9"]) == 1
            assert (await archive.merge()).segments == 1
            assert (await archive.rotate(new_key())).documents == 2
            assert await archive.erase_set_aside() == 0
            assert await archive.export(tmp_path / "export") == 2
            await archive.delete()
            assert await archive.import_from(tmp_path / "export") == 2
            assert await archive.info() in await AsyncArchive.list_all(client)
            return await archive.search("c OR a")

    assert ids(asyncio.run(run())) == ["2", "1"]


@pytest.fixture(scope="module")
def mail(service):
    with Client(service.url) as client:
        archive = new_archive(client)
        sender = {"From": "Alice Smith <alice.smith@mail.example.com>", "to": ["bob", "carol"]}
        archive.add(
            [
                {"id": "lunch", "text": "Lunch at 12:30? Don\u2019t pay 3.50.", "fields": sender},
                {
                    "id": "link",
                    "text": "https://example.com/a_b",
                    "date": "2026-03-01T23:30:00-08:00",
                },
                {"id": "tokyo", "text": "東京都でﾗｰﾒﾝを食べた", "date": datetime.date(2026, 3, 2)},
                {"id": "kyoto", "text": "東京と京都、서울에서 ภาษาไทย"},
                {"id": 7, "text": "", "note": "", "date": None, "fields": {"year": 2026}},
            ]
        )
        yield archive


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("LUNCH don't 12:30", "lunch"),
        ("3.50", "lunch"),
        ("50", ""),
        ("alice", ""),
        ("from:alice from:example.com TO:carol", "lunch"),
        ('from:"alice.smith@mail.example.com"', "lunch"),
        ("from: alice", "lunch"),
        ("from:alice@example.com", ""),
        ("to:(dave OR bob)", "lunch"),
        ("https://example.com", "link"),
        ("date:2026-03-01", "link"),
        ("date:2026-3", "tokyo link"),
        ("date:2026-03-02..", "tokyo"),
        ("NOT date:..2030", "7 kyoto lunch"),
        ("year:2026", "7"),
        ("東京都", "tokyo"),
        ("京都", "kyoto tokyo"),
        ("\uff08ラーメン\u3000OR\u3000lunch\uff09", "tokyo lunch"),
        ("食", "tokyo"),
        ("서울 ไทย", "kyoto"),
        ("lunch OR 京 NOT 食", "kyoto lunch"),
    ],
)
def test_queries(mail, query, expected):
    assert ids(mail.search(query)) == expected.split()


@pytest.mark.parametrize(
    ("query", "at", "cause"),
    [
        ("", 1, "a word is missing"),
        ("a AND", 6, "a word is missing"),
        ("東京 OR OR b", 7, "a word is missing"),
        ("from:", 6, "a word is missing"),
        ("a (b OR c", 3, "not closed"),
        ("a) b", 2, "closes nothing"),
        ('a "b', 3, "not closed"),
        ("subject:“a b”", 9, "no order of words"),
        ("a -b", 3, "write NOT"),
        ("a & b", 3, "no letter or digit"),
        ("lunch|noon", 1, "write OR"),
        ("lunch or noon", 7, "in capitals"),
        ("lunch Not noon", 7, "in capitals"),
        ("lun*", 1, "whole words"),
        ("date:2026-02-30", 6, "a real date"),
        ("date:2027..2026", 6, "ends before it begins"),
        ("to:(from:a)", 5, "inside another"),
        ("(" * 1000, 34, "nested too deeply"),
        ("a " * 9000, 4097, "too long"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_query_says_where_it_is_wrong(mail, query, at, cause):
    with pytest.raises(BadQueryError, match=f"at character {at}: .*{cause}"):
        mail.search(query)


def test_a_limit_of_none_or_less(mail):
    assert mail.search("lunch", limit=0) == []
    with pytest.raises(BadRequestError):
        mail.search("lunch", limit=-1)


def test_a_bad_document_is_named_and_costs_no_other(archive):
    bad = {
        "has no id": {"text": "x"},
        "has no text": {"id": "a"},
        '"subject"': {"id": "a", "text": "x", "subject": "x"},
        "text is not text": {"id": "a", "text": b"x"},
        "not JSON in Unicode": {"id": "a", "text": "\ud800"},
        "date is not": {"id": "a", "text": "x", "date": "03/01/2026"},
        "belongs beside": {"id": "a", "text": "x", "fields": {"Date": "x"}},
        "no query could name": {"id": "a", "text": "x", "fields": {"a b": "x"}},
        "up to 64 bytes": {"id": "a", "text": "x", "fields": {"a" * 65: "x"}},
        "1024 bytes": {"id": "a" * 1025, "text": "x"},
        "1048576 bytes": {"id": "a", "text": "x", "note": "n" * (1 << 20)},
        "is an object": "x",
    }
    with pytest.raises(BadRequestError, match="item 1: it has no id") as caught:
        archive.add([*letters("x"), *bad.values(), {"id": "z", "text": "x", "note": "n" * 10**6}])
    errors = caught.value.result.errors
    assert [error.index for error in errors] == list(range(1, len(bad) + 1))
    assert all(cause in error.message for cause, error in zip(bad, errors, strict=True))
    assert ids(archive.search("x")) == ["z", "0"]


def test_one_document_or_id_is_not_taken_for_a_list(archive):
    with pytest.raises(TypeError, match="a list of documents"):
        archive.add({"id": "1", "text": "x"})
    with pytest.raises(TypeError, match="a list of ids"):
        archive.remove("12")


@pytest.mark.parametrize("count", [1, 9])
def test_adding_again_changes_nothing_and_only_the_owner_replaces(client, archive, count):
    sender = Archive(client, archive.name, archive.key.for_senders())
    old, new = letters(*["old"] * count), letters(*["new"] * count)
    assert sender.add(old).added == sender.add(old).unchanged == count
    assert archive.info().segments == 1
    with pytest.raises(ConflictError, match="item 0: its id holds another") as caught:
        sender.add([*new, {"id": "other", "text": "new"}])
    assert (caught.value.result.added, len(caught.value.result.errors)) == (1, count)
    with pytest.raises(WrongKeyError, match="sender's key"):
        sender.add(new, replace=True)
    assert archive.add(new, replace=True).added == count
    assert (len(archive.search("old")), len(archive.search("new"))) == (0, count + 1)


OPERATIONS = {
    "add": lambda archive: archive.add(letters("x")),
    "search": lambda archive: archive.search("x"),
    "remove": lambda archive: archive.remove(["0"]),
    "merge": lambda archive: archive.merge(),
    "rotate": lambda archive: archive.rotate(new_key()),
    "export": lambda archive: archive.export(io.BytesIO()),
    "delete": lambda archive: archive.delete(),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_wrong_or_retired_key_is_refused(client, archive, name):
    retired = archive.key
    archive.add(letters("x"))
    archive.rotate(new_key())
    keys = [new_key(), retired, retired.for_senders()]
    for key in keys if name == "add" else [*keys, archive.key.for_senders()]:
        with pytest.raises(WrongKeyError):
            OPERATIONS[name](Archive(client, archive.name, key))
    with pytest.raises(NotFoundError):
        OPERATIONS[name](Archive(client, "missing", archive.key))
    assert ids(archive.search("x")) == ["0"]


def test_an_archive_is_made_once(client, archive):
    Archive.create(client, archive.name, archive.key)
    with pytest.raises(ConflictError, match="another key"):
        Archive.create(client, archive.name, new_key())
    with pytest.raises(BadRequestError, match="name"):
        Archive(client, "../indexes/a", archive.key)


def test_a_rotation_needs_a_key_that_was_saved(archive):
    with pytest.raises(BadRequestError, match="save the new key first"):
        archive.rotate(ArchiveKey.generate())


def test_no_word_id_note_or_key_reaches_the_service(client, archive):
    document = {
        "id": "secret-id",
        "text": "secretword",
        "note": "secret note",
        "date": "2026-03-01",
    }
    keys = keys_of(archive)
    with recorded(client) as requests:
        archive.add([document | {"fields": {"secretfield": "secretvalue"}}, *letters(*"abcd")])
        archive.search("secretword secretfield:secretvalue date:2026")
        archive.remove(["0"])
        archive.merge()
        archive.rotate(new_key())
        archive.remove(["secret-id"])

    def decoded(value):
        if isinstance(value, dict | list):
            return b"".join(map(decoded, value.values() if isinstance(value, dict) else value))
        return base64.b64decode(value) if isinstance(value, str) and len(value) > 16 else b""

    seen = b"".join(each.body + decoded(json.loads(each.body or "{}")) for each in requests)
    assert keys.fingerprint() in seen
    own = keys.k, keys.s.to_bytes(32), keys.public()[1:], keys.trapdoor(this_week(), None)
    assert not [secret for secret in (b"secret", b"2026-03", *own) if secret in seen]


@pytest.mark.parametrize(
    ("lie", "cause"),
    [
        (lambda _: {"needs_trapdoors": True, "epochs": [this_week() + 2]}, "in the future"),
        (lambda _: {"needs_trapdoors": True, "epochs": [this_week() - 2]}, "before the key"),
        (lambda _: {"needs_trapdoors": True}, "has been sent"),
        (lambda _: {"needs_trapdoors": False, "until": 99}, "out of order"),
        (lambda reply: {"records": changed(reply, lambda data: data * 2)}, "out of order"),
        (lambda reply: {"records": changed(reply, lambda data: data[:-1])}, "malformed"),
        (lambda r: {"records": changed(r, lambda d: d[:50] + d[51:100] + d[99:])}, "not in G1"),
    ],
)
def test_a_service_that_lies_gets_no_trapdoor_and_no_trust(client, archive, lie, cause):
    def between(request, send):
        epochs.update(each["epoch"] for each in json.loads(request.body)["trapdoors"])
        reply = json.loads(send())
        return json.dumps(reply | lie(reply)).encode()

    archive.add(letters("x"))
    archive.search("x")
    epochs = set()
    with tapped(client, between), pytest.raises(BadReplyError, match=cause):
        archive.search("x")
    assert epochs == {this_week()}


def changed(reply, change):
    return base64.b64encode(change(base64.b64decode(reply["records"]))).decode()
