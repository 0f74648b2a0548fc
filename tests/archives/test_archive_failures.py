"""Operations that are killed or overtaken, damaged rows, and senders' rubbish."""

import io
import itertools
import os
from contextlib import contextmanager, suppress

import pytest
import sqlalchemy

from oracle.archive import Segment
from pairingd import Archive, Client
from pairingd.errors import ConflictError, StoreDamagedError, UnreachableError, WrongKeyError
from support.archives import (
    failure,
    found_by_either,
    ids,
    keys_of,
    letters,
    meanwhile,
    new_archive,
    new_key,
    post,
    seal,
    tapped,
    this_week,
    upload,
)
from support.service import wait_for

COUNT = 40
ALL = [str(number) for number in reversed(range(COUNT))]


class KilledError(Exception):
    pass


@pytest.fixture
def client(stored):
    with Client(stored.url, concurrency=1) as connected:
        yield connected


@pytest.fixture
def archive(client):
    """It has eight segments, which is more than one request covers."""
    made = new_archive(client, segment_documents=5)
    made.add(letters(*["x"] * COUNT))
    return Archive(client, made.name, made.key)


@pytest.fixture
def other(stored, archive):
    """The same archive through another client."""
    with Client(stored.url) as connected:
        yield Archive(connected, archive.name, archive.key)


@pytest.fixture(scope="module")
def sql(stored):
    engine = sqlalchemy.create_engine(
        stored.store_url.replace("postgresql:", "postgresql+psycopg:")
    )

    def run(statement, **values):
        with engine.begin() as connection:
            result = connection.execute(sqlalchemy.text(statement), values)
            return result.all() if result.returns_rows else result.rowcount

    yield run
    engine.dispose()


@contextmanager
def killed_after(client, count):
    """The client dies once the service has answered so many requests, before it reads the last."""
    sent = itertools.count(1)

    def between(_, send):
        reply = send()
        if next(sent) == count:
            raise KilledError
        return reply

    with tapped(client, between), suppress(KilledError):
        yield


@pytest.mark.parametrize("operation", ["merge", "rotate"])
def test_a_rewrite_may_be_killed_at_any_request_and_run_again(client, archive, operation):
    old, new, finished = archive.key, new_key(), False
    for count in itertools.count(1):
        with killed_after(client, count):
            again = Archive(client, archive.name, old)
            finished = again.merge() if operation == "merge" else again.rotate(new)
        assert found_by_either(client, archive.name, old, new) == ALL
        if finished:
            break
    assert count > 5
    assert finished.segments == archive.info().segments == 1


def test_an_add_may_be_killed_at_any_request_and_run_again(client):
    archive, finished = new_archive(client, segment_documents=30), False
    for count in itertools.count(1):
        with killed_after(client, count):
            finished = archive.add(letters(*["x"] * COUNT))
        found = ids(archive.search("x"))
        assert found in ([], ALL[10:], ALL)
        if finished:
            break
    assert (found, archive.info().segments) == (ALL, 2)


def test_every_request_may_arrive_twice(client, archive):
    sent = itertools.count()

    def between(_, send):
        reply = send()
        if next(sent) % 2 == 0:
            raise UnreachableError("the reply was lost")
        return reply

    with tapped(client, between):
        with pytest.raises(ConflictError, match="item 0"):
            archive.add([*letters("y"), *letters("x", first=COUNT)])
        archive.rotate(new_key())
    assert ids(archive.search("x")) == [str(COUNT), *ALL]


@pytest.mark.parametrize("skip", [1, 2])
def test_a_search_is_complete_across_a_merge(client, archive, other, skip):
    with meanwhile(client, "archive_search", other.merge, skip=skip):
        assert ids(archive.search("x")) == ALL


def test_a_search_follows_a_document_that_is_replaced(client, archive, other):
    def replace():
        other.add([{"id": "0", "text": "x y"}, {"id": "39", "text": "x y"}], replace=True)

    with meanwhile(client, "archive_search", replace, skip=2):
        assert ids(archive.search("x")) == ["39", "0", *ALL[1:-1]]


def test_a_search_fails_when_its_key_or_its_archive_goes(client, archive, other):
    def make_again():
        other.delete()
        Archive.create(other._client, other.name, other.key).add(letters(*["x"] * COUNT))

    with meanwhile(client, "archive_search", make_again, skip=2), pytest.raises(ConflictError):
        archive.search("x")
    rotate = lambda: other.rotate(new_key())  # noqa: E731
    with meanwhile(client, "archive_search", rotate), pytest.raises(WrongKeyError):
        archive.search("x")


@pytest.mark.parametrize("operation", ["merge", "rotate"])
def test_a_rewrite_keeps_what_arrives_and_revives_nothing(client, archive, other, operation):
    def change():
        other.add(letters("x", first=COUNT))
        other.remove(["3"])

    with meanwhile(client, "archive_rewrite", change):
        archive.merge() if operation == "merge" else archive.rotate(new_key())
    assert ids(archive.search("x")) == [str(COUNT), *(id for id in ALL if id != "3")]


def test_of_two_rewrites_the_later_one_wins(client, archive, other):
    with (
        meanwhile(client, "archive_rewrite", other.merge, skip=1),
        pytest.raises(ConflictError, match="another has taken its place"),
    ):
        archive.rotate(new_key())
    assert ids(archive.search("x")) == ALL


def test_an_export_fails_if_a_merge_overtakes_it(client, tmp_path, stored):
    archive = new_archive(client, segment_documents=1)
    archive.add(letters(*["x"] * 257))
    with Client(stored.url) as second:
        merge = Archive(second, archive.name, archive.key).merge
        with meanwhile(client, "archive_export", merge, skip=1), pytest.raises(ConflictError):
            archive.export(tmp_path / "export")
    assert not list(tmp_path.iterdir())


SEGMENTS = """SELECT s.id FROM pairingd_archive_segments s JOIN pairingd_archives a
    ON a.id = s.archive_id WHERE a.name = :name AND s.state = :state ORDER BY s."after" """


def segment_ids(sql, archive, state="live"):
    return [id for (id,) in sql(SEGMENTS, name=archive.name, state=state)]


def spoil(sql, table, column, id):
    """Flips a bit of a column, or with none deletes the row."""
    table = f"pairingd_{table}"
    if not column:
        assert sql(f"DELETE FROM {table} WHERE id = :id", id=id) == 1
        return
    [(value,)] = sql(f'SELECT "{column}" FROM {table} WHERE id = :id', id=id)
    if isinstance(value, int):
        value ^= 1
    else:
        value = value.upper() if isinstance(value, str) else bytes([value[0] ^ 1]) + value[1:]
    sql(f'UPDATE {table} SET "{column}" = :value WHERE id = :id', value=value, id=id)


@pytest.mark.parametrize(
    ("table", "column", "lost"),
    [
        *(("buckets", column, 0) for column in (None, "postings")),
        *(("records", column, 1) for column in (None, "rank", "handle", "digest", "sealed")),
        *(("segments", column, 5) for column in (None, "state", "after", "epoch", "point", "base")),
    ],
)
def test_a_damaged_row_is_an_error_until_it_is_repaired(archive, sql, table, column, lost):
    segment = segment_ids(sql, archive)[3]
    spoil(sql, f"archive_{table}", column, segment if table == "segments" else segment << 20)
    for read in (lambda: archive.search("x"), lambda: archive.export(io.BytesIO())):
        with pytest.raises(StoreDamagedError, match="merge it with repair"):
            read()
    if lost:
        with pytest.raises(StoreDamagedError):
            archive.merge()
    assert archive.merge(repair=True).lost == lost
    if column:
        assert rows_of(sql, [segment]) == 0
    assert archive.add(letters(*["x"] * COUNT)).added == lost
    assert sorted(ids(archive.search("x"))) == sorted(ALL)


def test_the_rows_of_a_vanished_segment_block_no_other(client, archive, sql):
    spoil(sql, "archive_segments", None, segment_ids(sql, archive)[-1])
    assert new_archive(client).add(letters("x")).added == 1
    assert archive.merge(repair=True).lost == 5


@pytest.mark.parametrize("column", ["position", "fingerprint", "token_hash"])
def test_an_archive_whose_own_row_is_damaged_can_be_deleted(archive, sql, column):
    [(id,)] = sql("SELECT id FROM pairingd_archives WHERE name = :name", name=archive.name)
    spoil(sql, "archives", column, id)
    with pytest.raises(StoreDamagedError, match="delete it"):
        archive.search("x")
    archive.delete()


def rows_of(sql, segments):
    count = "SELECT count(*) FROM pairingd_archive_{} WHERE id BETWEEN :id AND :id + 1048575"
    tables = "buckets", "records"
    return sum(sql(count.format(t), id=id << 20)[0][0] for t in tables for id in segments)


def test_what_is_removed_merged_or_deleted_leaves_no_row(archive, sql):
    before, size = segment_ids(sql, archive), archive.info().bytes
    assert rows_of(sql, before) == 8 + COUNT
    archive.remove(ALL[1:])
    assert archive.merge().documents == 1
    assert rows_of(sql, before) == 0
    assert archive.info().bytes < size / 10
    merged = segment_ids(sql, archive)
    archive.delete()
    assert rows_of(sql, merged) == 0
    assert not sql("SELECT id FROM pairingd_archives WHERE name = :name", name=archive.name)


def test_an_abandoned_upload_expires(stored, archive, sql):
    size = archive.info().bytes
    assert upload(stored, archive, seal(keys_of(archive), letters("x", first=99)), commit=False)
    assert archive.info().bytes > size
    assert ids(archive.search("x")) == ALL
    [draft] = segment_ids(sql, archive, "adding")
    sql("UPDATE pairingd_archive_segments SET touched = touched - 3601 WHERE id = :id", id=draft)
    wait_for(lambda: not rows_of(sql, [draft]), "the upload to be swept", 120)
    assert archive.info().bytes == size


def test_a_senders_rubbish_costs_nobody_else_anything(stored, archive, sql):
    keys = keys_of(archive)
    forged = {"id": "0", "text": "x", "note": "forged", "handle": os.urandom(16)}
    segment = seal(keys, [*letters("x", "x", first=COUNT), forged])
    segment.records[1][3] = os.urandom(80)
    assert upload(stored, archive, segment).json() == {"added": 3, "unchanged": 0}
    # Lists that point at a document without the word, and past the segment's end.
    for listed in letters("x"), letters("y", "y", "x"):
        u = len(listed) + 1
        liar = Segment.seal(keys, this_week(), u, letters("z", first=100 + u))
        liar.buckets = Segment.seal(keys, this_week(), u, listed).buckets
        assert upload(stored, archive, liar).json()["added"] == 1
    hits = archive.search("x")
    assert (ids(hits), hits.rubbish) == ([str(COUNT), *ALL], [COUNT + 3, COUNT + 2])
    merged = archive.merge()
    assert (merged.set_aside, merged.documents, archive.info().set_aside) == (2, COUNT + 3, 2)
    kept = sql("SELECT sealed FROM pairingd_archive_set_aside")
    assert {bytes(sealed) for (sealed,) in kept} == {each[3] for each in segment.records[1:]}
    archive.rotate(new_key())
    assert archive.add(letters("x", first=COUNT + 1)).added == 1
    assert archive.search("x").rubbish == []
    assert archive.erase_set_aside() == 2


def test_a_record_that_would_swell_in_a_merge_is_rubbish(stored, archive):
    swelling = {"id": "z", "text": "x", "fields": {"f" * 65: "x"}}
    assert upload(stored, archive, seal(keys_of(archive), [swelling])).json()["added"] == 1
    assert archive.merge().set_aside == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda s: setattr(s, "point", b"\x40" + bytes(95)), "infinity"),
        (lambda s: setattr(s, "point", bytes(95) + b"\2"), "point"),
        (lambda s: setattr(s, "epoch", this_week() + 2), "current week"),
        (lambda s: setattr(s, "epoch", this_week() - 2), "current week"),
        (lambda s: setattr(s, "buckets", [bytes(15)]), "malformed"),
        (lambda s: setattr(s, "buckets", []), "malformed"),
        (lambda s: s.records.reverse(), "must rise"),
        (lambda s: s.records[1].__setitem__(0, 9), "from 1"),
        (lambda s: s.records[1].__setitem__(3, b""), "have bytes"),
    ],
)
def test_a_malformed_segment_is_refused_whole(stored, client, change, cause):
    archive = new_archive(client)
    segment = seal(keys_of(archive), letters("x", "x"))
    change(segment)
    response = upload(stored, archive, segment)
    assert failure(response) == (422, "bad_request")
    assert cause in response.text
    assert archive.info().bytes == 0


def test_a_sender_cannot_pass_for_the_owner(stored, archive):
    wrong = {"token": bytes(32)}
    for action, fields in {
        "search": {},
        "remove": {"handles": keys_of(archive).handle("0")},
        "segments": {},
        "export": {},
        "delete": {},
        "rewrite": {"upload": bytes(16), "begin": True},
        "add": {"upload": bytes(16), "replace": True},
    }.items():
        assert failure(post(stored, archive, action, **wrong, **fields)) == (403, "wrong_key")
        assert failure(post(stored, archive, action, token=b"", **fields)) == (422, "bad_request")
    assert ids(archive.search("x")) == ALL


def test_a_rewrite_that_would_lose_documents_is_refused(stored, archive):
    fields = {"upload": bytes(16), "begin": True, "commit": True, "until": COUNT}
    assert not post(stored, archive, "rewrite", documents=0, **fields).json()["committed"]
    assert failure(post(stored, archive, "rewrite", documents=COUNT, **fields))[0] == 422
    assert ids(archive.search("x")) == ALL
