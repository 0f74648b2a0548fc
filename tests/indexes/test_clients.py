"""The index methods of both clients over both protocols, and `pairingd index`."""

import asyncio
import inspect
import json
from importlib import import_module

import pytest
from click.testing import CliRunner

from pairingd import AsyncClient, Client, Document, Entry, errors
from pairingd._api.indexes import IndexMethods
from pairingd._commands import main
from support.clients import KINDS, connect, url_of
from support.indexes import Keywords, as_json
from support.service import Service, pairingd

WORDS = Keywords(group="g2", prefix=b"\xff", tag_bytes=8)
DOCUMENTS = [WORDS.document(f"é\0{n}", f"w {n % 3}+x") for n in range(50)]


@pytest.fixture(scope="module")
def service():
    with Service("--threads=2", "--max-pairs=16") as running:
        yield running


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


def exported(kind, service, name):
    async def read():
        async with AsyncClient(url_of(kind, service)) as client:
            return [document async for document in client.documents(name)]

    if kind.endswith("async"):
        return asyncio.run(read())
    with Client(url_of(kind, service)) as client:
        return list(client.documents(name))


def test_an_index_from_start_to_end(kind, service):
    with connect(kind, service, batch_size=20) as client:
        made = WORDS.create(client, kind)
        assert (made.prefix, made.tag_bytes, made.pairing, made.position) == (
            b"\xff",
            8,
            "eta_t",
            0,
        )
        assert made == client.get_index(kind)
        assert made in client.list_indexes()
        with pytest.raises(errors.ConflictError):
            client.create_index(kind, "ss163", "g1")

        bad = {
            0: (errors.BadEncodingError, WORDS.document("\ud800")),
            17: (errors.TooLargeError, WORDS.document("long", "w " * 17)),
            30: (errors.BadEncodingError, Document("x", [Entry(g2=b"?", tag=bytes(8))])),
            53: (errors.EmptyError, Document("empty", [])),
        }
        given = list(DOCUMENTS)
        for place, (_, document) in bad.items():
            given.insert(place, document)
        with pytest.raises(errors.BadEncodingError, match="item 0") as caught:
            client.add_documents(kind, iter(given))
        result = caught.value.result
        assert (result.added, result.unchanged, result.position) == (50, 0, 50)
        assert {n: type(e) for n, e in result.errors.items()} == {n: e for n, (e, _) in bad.items()}
        assert client.add_documents(kind, DOCUMENTS).unchanged == 50
        assert exported(kind, service, kind) == DOCUMENTS

        ids, trapdoors = [d.id for d in DOCUMENTS], [WORDS.trapdoor(word) for word in "1x"]
        found = client.search_index(kind, trapdoors, match="all")
        assert list(found.matches.items()) == [(id, [0, 1]) for id in ids[1::3]]
        assert (found.position, found.pairings, found.devices) == (50, 100 + 34, ["cpu"])
        assert "é" not in repr(found)
        found = client.search_index(kind, trapdoors, after=7, until=43)
        assert (list(found.matches), found.position) == (ids[7:43], 43)
        assert list(client.search_index(kind, trapdoors, cursor=found.cursor).matches) == ids[43:]
        with pytest.raises(errors.StaleCursorError, match="past the end"):
            client.search_index(kind, trapdoors, after=99)
        assert not client.search_index(kind, trapdoors, after=50)

        assert client.remove_documents(kind, [*ids[10:], "none", "\ud800"]) == 40
        assert list(client.search_index(kind, trapdoors).matches) == ids[:10]
        client.delete_index(kind)
        with pytest.raises(errors.NotFoundError):
            client.add_documents(kind, [])
        WORDS.create(client, kind)
        with pytest.raises(errors.StaleCursorError, match="start again"):
            client.search_index(kind, trapdoors, cursor=found.cursor)
        client.delete_index(kind)


def test_a_search_goes_out_as_ranges_that_replicas_can_share(service, monkeypatch):
    with Client(service.url, batch_size=10, concurrency=4) as client:
        WORDS.create(client, "spread")
        client.add_documents("spread", DOCUMENTS[:40])
        transport, sent = client._driver.transport, []
        send = transport.send
        monkeypatch.setattr(
            transport, "send", lambda request: sent.append(request) or send(request)
        )
        assert len(client.search_index("spread", [WORDS.trapdoor("w")]).matches) == 40
    bodies = [json.loads(request.body) for request in sent if request.body]
    ranges = sorted((body["after"], body.get("until")) for body in bodies)
    shared = [(after + step, after + 10) for after in range(0, 40, 10) for step in (0, 8)]
    assert ranges == [(0, 0), *shared, (40, None)]


def test_mistakes_are_named_before_anything_is_sent(kind, service):
    with connect(kind, service) as client:
        WORDS.create(client, "mistakes")
        for error, mistake in [
            (errors.BadRequestError, lambda: client.delete_index("mistakes/../x")),
            (errors.BadRequestError, lambda: client.search_index("mistakes", [b""], after=-1)),
            (TypeError, lambda: client.remove_documents("mistakes", "one id")),
            (TypeError, lambda: client.search_index("mistakes", b"one trapdoor")),
            (TypeError, lambda: client.add_documents("mistakes", [Document(7, [])])),
            (TypeError, lambda: client.create_index("mistakes", "ss163", "g1", colour="red")),
        ]:
            with pytest.raises(error):
                mistake()


@pytest.mark.parametrize("name", [name for name in vars(IndexMethods) if name[0] != "_"])
def test_the_twins_take_the_same_arguments(name):
    one, other = (inspect.signature(getattr(kind, name)) for kind in (Client, AsyncClient))
    assert one.parameters == other.parameters


def command(service, *arguments, **options):
    return pairingd("index", *arguments, "--url", service.url, **options)


def test_the_commands_copy_list_and_search_an_index(service, tmp_path):
    with Client(service.url) as client:
        WORDS.create(client, "original")
        client.add_documents("original", DOCUMENTS)
    file = tmp_path / "backup.jsonl"
    assert "50/50" in command(service, "export", "original", file, "--progress").stderr
    done = command(service, "import", "copy", file, "--progress")
    assert (done.returncode, done.stdout) == (0, "added 50, unchanged 0, refused 0\n")
    assert "50/50" in done.stderr
    assert command(service, "export", "copy").stdout == file.read_text()
    rows = [row.split() for row in command(service, "list").stdout.splitlines()]
    assert ["copy", "ss163", "g2", "50", "100", "50"] in rows

    trapdoors = f"\ufeff0x{WORDS.trapdoor('2').hex().upper()}\r\n\r\n{WORDS.trapdoor('x').hex()}"
    done = command(
        service, "search", "copy", "--match=all", "--after=40", "--progress", input=trapdoors
    )
    assert list(map(json.loads, done.stdout.splitlines())) == [
        {"id": DOCUMENTS[n].id, "trapdoors": [0, 1]} for n in (41, 44, 47)
    ]
    assert "10/10" in done.stderr
    again = command(service, "search", "copy", *done.stderr.split()[-2:], input=trapdoors)
    assert (again.returncode, again.stdout) == (0, "") and "pairings 0;" in again.stderr

    done = command(service, "export", "missing", file)
    assert (done.returncode, len(file.read_text().splitlines())) == (2, 52)


def test_an_import_reports_each_bad_line_and_goes_on(service, tmp_path):
    good = [as_json(document) for document in DOCUMENTS[:2]]
    lines = [good[0], "{", {"id": 1, "entries": []}, good[1] | {"entries": [{"g2": "zz"}]}]
    lines += [good[1] | {"entries": [{"g2": "00", "tag": "00" * 8}]}, good[1]]
    file = tmp_path / "mixed.jsonl"
    file.write_text("\r\n".join(e if e == "{" else json.dumps(e) for e in lines), "utf-16")
    done = command(service, "import", "mixed", file)
    assert (done.returncode, "--curve and --group" in done.stderr) == (2, True)
    settings = "--curve=ss163", "--group=g2", "--tag-bytes=8"
    assert "ss163 is broken" in command(service, "import", "mixed", file, *settings).stderr
    with Client(service.url) as client:
        client.create_index("mixed", "ss163", "g2", tag_bytes=8, allow_broken_curve=True)
    done = command(service, "import", "mixed", file, *settings)
    assert (done.returncode, done.stdout) == (1, "added 2, unchanged 0, refused 4\n")
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == [
        f"line {n}" for n in (2, 3, 4, 5)
    ]
    page = json.dumps({"documents": good, "position": 2, "more": False}, indent=2)
    assert (
        command(service, "import", "mixed", input=page).stdout
        == "added 0, unchanged 2, refused 0\n"
    )


def test_the_search_command_goes_from_step_to_step_by_its_cursor(service, monkeypatch, tmp_path):
    with Client(service.url) as client:
        client.create_index(
            "steps", "ss163", "g2", prefix=b"\xff", tag_bytes=8, allow_broken_curve=True
        )
        client.add_documents("steps", DOCUMENTS)
    monkeypatch.setattr(import_module("pairingd._commands.index"), "_STEP_PAIRS", 14)
    (file := tmp_path / "trapdoors").write_text(WORDS.trapdoor("x").hex())

    def search(*flags):
        arguments = ["index", "search", "steps", str(file), f"--url={service.url}", *flags]
        done = CliRunner().invoke(main, arguments)
        assert done.exit_code == 0, done.stderr
        return done

    def ids(done):
        return [json.loads(line)["id"] for line in done.stdout.splitlines()]

    everything, first = [document.id for document in DOCUMENTS], search("--until=20")
    cursor = first.stderr.split()[-2:]
    assert (ids(first), ids(search(*cursor))) == (everything[:20], everything[20:])
    assert ids(search("--after=9")) == everything[9:]
    assert ids(search(*cursor, "--after=30")) == everything[30:]
