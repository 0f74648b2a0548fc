"""The product against a second implementation, and against the published vectors."""

import base64
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from oracle import archive as oracle
from pairingd import Archive, ArchiveKey, Client
from pairingd.errors import BadExportError, BadKeyError, ConflictError, WrongKeyError
from support.archives import (
    QuickCurve,
    as_file,
    ids,
    keys_of,
    letters,
    new_archive,
    new_key,
    new_name,
    recorded,
    seal,
    this_week,
)
from support.service import Service

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "archive.json").read_text())
KEY = VECTORS["owner_key"]


def test_the_second_implementation_gives_the_vectors():
    assert oracle.vectors(oracle.SlowCurve()) == VECTORS


def test_the_product_reads_the_vectors(client):
    key = ArchiveKey.from_text(KEY)
    assert key.to_text() == KEY
    assert key.for_senders().to_text() == VECTORS["sender_key"]
    assert ArchiveKey.from_text(VECTORS["sender_key"]).fingerprint.hex() == VECTORS["fingerprint"]
    archive = Archive(client, new_name(), key)
    assert archive.import_from(as_file(VECTORS["export"])) == 2
    with recorded(client) as requests:
        assert archive.search("lunch") == [("2", None, "a note", 2), ("1", "2025-08-07", None, 1)]
    sent = json.loads(requests[-1].body)
    assert base64.b64decode(sent["token"]).hex() == VECTORS["token"]
    assert [base64.b64decode(each["point"]).hex() for each in sent["trapdoors"]] == [
        VECTORS["trapdoor"]
    ]
    assert ids(archive.search("from:alice")) == ids(archive.search("date:2025-08")) == ["1"]
    assert archive.add(VECTORS["documents"]).unchanged == 2


def test_the_second_implementation_reads_the_product(archive):
    documents = VECTORS["documents"] + letters(*["many more words"] * 40, first=3)
    archive.add(documents)
    archive.export(file := io.BytesIO())
    header, part, end = map(json.loads, file.getvalue().splitlines())
    keys, segment = keys_of(archive), oracle.Segment.read(base64.b64decode(part["part"]))
    assert [header, part, end] == oracle.export(keys, [segment], base64.b64decode(header["id"]))
    assert segment.numbers(keys, ":lunch") == [1, 0]
    assert segment.numbers(keys, ":many") == list(range(41, 1, -1))
    assert segment.numbers(keys, "date:2025") == [0]
    assert segment.open(keys, 0).hex() == VECTORS["records"][0]
    own = seal(keys, documents)
    assert [record[:3] for record in segment.records] == [record[:3] for record in own.records]
    assert len(b"".join(segment.buckets)) == len(b"".join(own.buckets)) == 128 * 16


def test_version_3_of_the_store_still_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db")) as database:
        database.executescript(Path(__file__).with_name("version_3.sql").read_text())
    with Service(f"--store=sqlite:///{tmp_path}/store.db") as service, Client(service.url) as own:
        archive = Archive(own, "mail", ArchiveKey.from_text(KEY))
        assert archive.search("lunch") == [("2", None, "a note", 2)]
        assert archive.add(VECTORS["documents"]).unchanged == 1
        assert archive.merge().documents == 2


def test_a_search_covers_every_week_and_its_trapdoors_no_other(client):
    keys, weeks = oracle.Keys.read(QuickCurve(), KEY), range(2900, 2970)
    segments = [seal(keys, letters("x", first=week), week, week) for week in weeks]
    archive = Archive(client, new_name(), ArchiveKey.from_text(KEY))
    archive.import_from(as_file(oracle.export(keys, segments)))
    archive.add(letters("x"))
    with recorded(client) as requests:
        assert ids(archive.search("x")) == ["0", *map(str, reversed(weeks))]
    sent = {
        (t["epoch"], t["point"]) for each in requests for t in json.loads(each.body)["trapdoors"]
    }
    assert sorted(epoch for epoch, _ in sent) == [*weeks, this_week()]
    assert len({point for _, point in sent}) == len(sent)
    assert archive.merge().segments == 1
    assert archive.search("x").pairings == 1


@pytest.mark.parametrize("text", [f"\ufeff{KEY}\r\n", f"# Bob's\n\n  {KEY}  \n\n"])
def test_a_key_file_may_have_passed_through_an_editor(text):
    assert ArchiveKey.from_text(text).to_text() == KEY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an archive key"),
        (KEY[:-2], "cut short or altered"),
        (KEY.replace("0102", "0103"), "cut short or altered"),
        (KEY.replace("owner", "sender"), "cut short or altered"),
        (KEY.replace("-1:", "-2:"), "later release"),
        (f"{KEY}\n{KEY}", "one line"),
    ],
)
def test_a_bad_key_is_refused_and_not_shown(text, cause):
    with pytest.raises(BadKeyError, match=cause) as caught:
        ArchiveKey.from_text(text)
    assert KEY[40:50] not in str(caught.value)


def test_a_key_and_an_export_may_have_passed_through_powershell(client, tmp_path):
    (tmp_path / "key").write_text(KEY + "\r\n", "utf-16")
    (tmp_path / "export").write_text(as_file(VECTORS["export"]).read().decode(), "utf-16")
    archive = Archive(client, new_name(), ArchiveKey.load(tmp_path / "key"))
    assert archive.import_from(tmp_path / "export") == 2


def test_a_key_file_is_private_and_never_overwritten(tmp_path):
    key, path = ArchiveKey.generate(), tmp_path / "a.key"
    key.save(path)
    key.save(path)
    with pytest.raises(FileExistsError):
        ArchiveKey.generate().save(path)
    assert path.stat().st_mode & 0o777 == 0o600
    assert ArchiveKey.load(path).fingerprint == key.fingerprint
    assert key.to_text()[40:50] not in repr(key)


@pytest.fixture
def exported(client):
    archive = new_archive(client, segment_documents=2)
    archive.add(letters(*"abcde"))
    archive.export(file := io.BytesIO())
    return Archive(client, new_name(), archive.key), file.getvalue().splitlines(keepends=True)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda lines: [],
        lambda lines: lines[1:],
        lambda lines: lines[:-1],
        lambda lines: [*lines[:2], lines[2][:100]],
        lambda lines: [*lines[:2], *lines[3:]],
        lambda lines: lines * 2,
        lambda lines: [lines[0], lines[1][:300] + lines[1][300:].swapcase(), *lines[2:]],
    ],
)
def test_a_spoilt_export_imports_nothing(exported, spoil):
    copy, lines = exported
    Archive.create(copy._client, copy.name, copy.key)
    with pytest.raises(BadExportError, match="nothing was imported"):
        copy.import_from(io.BytesIO(b"".join(spoil(lines))))
    assert copy.info().documents == 0
    assert copy.import_from(io.BytesIO(b"".join(lines))) == 5
    assert ids(copy.search("a OR c OR e")) == ["4", "2", "0"]


def test_an_import_can_be_run_again_but_not_over_other_documents(client, exported):
    copy, lines = exported
    file = b"\xef\xbb\xbf" + b"".join(lines).replace(b"\n", b"\r\n\r\n")
    assert copy.import_from(io.BytesIO(file)) == copy.import_from(io.BytesIO(file)) == 5
    assert copy.info().documents == 5
    other = Archive.create(client, new_name(), copy.key)
    other.add(letters("x"))
    with pytest.raises(ConflictError, match="has had documents"):
        other.import_from(io.BytesIO(file))
    with pytest.raises(WrongKeyError):
        Archive(client, new_name(), new_key()).import_from(io.BytesIO(file))
