"""The files of `pairingd index`, as users have them."""

import base64
import hashlib
import io
import itertools
import json
import os
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from pairingd import Client, Document, Index
from pairingd._commands import main
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.index_export import export_lines
from pairingd._commands.index_input import Given, read_documents, read_search
from pairingd._commands.index_values import read_document
from pairingd._commands.input_file import text_of
from support.clients import BLS, url_of
from support.indexes import Keywords, as_json

WORDS = Keywords(BLS, hash="sha3-256", prefix=b"\xfb\xff")
SETTINGS = {"curve": BLS, "group": "g1", "hash": "sha3-256", "prefix": "fbff"}
DOCUMENTS = [WORDS.document("north", "w x+y"), WORDS.document("s\u2028é\0", "x")]
PLAIN = list(map(as_json, DOCUMENTS))
NAMES = (f"files-{n}" for n in itertools.count())
INDEX = Index(
    **(SETTINGS | {"name": "i", "pairing": "optimal_ate", "gt_format": "standard", "prefix": b""}),
    **{"tag_bytes": 32, "documents": 0, "entries": 0, "position": 0},
)


class Commands:
    """`pairingd index`, on an index of its own."""

    def __init__(self, client, url, folder):
        self.client, self.url, self.file, self.name = client, url, folder / "file", next(NAMES)

    def __call__(self, command, content=None, *flags, piped=False):
        if content is not None:
            text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
            self.file.write_bytes(text if isinstance(text, bytes) else text.encode())
        arguments = ["index", command, self.name, "--url", self.url, *flags]
        if not piped:
            return CliRunner().invoke(main, [*arguments, str(self.file)])
        reading, writing = os.pipe()
        os.write(writing, self.file.read_bytes())
        os.close(writing)
        with os.fdopen(reading, "rb") as pipe:
            return CliRunner().invoke(main, arguments, input=pipe)

    def stored(self):
        return list(self.client.documents(self.name))

    def exists(self):
        return self.name in [index.name for index in self.client.list_indexes()]


@pytest.fixture
def run(service, tmp_path):
    with Client(service.url) as client:
        commands = Commands(client, service.url, tmp_path)
        yield commands
        if commands.exists():
            client.delete_index(commands.name)


def recoded(value, convert, fields=("g1", "tag", "tags", "prefix"), name=None):
    if isinstance(value, dict):
        return {key: recoded(part, convert, fields, key) for key, part in value.items()}
    if isinstance(value, list):
        return [recoded(part, convert, fields, name) for part in value]
    return convert(bytes.fromhex(value)) if name in fields else value


def b64(data):
    return base64.b64encode(data).decode()


def numbers(point):
    return [str(int.from_bytes(point[at : at + 48])) for at in range(0, len(point), 48)]


def lines(*values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


BODY = {"documents": PLAIN, **SETTINGS}
IMPORTS = {
    "settings beside documents": BODY,
    "settings under index, last": {"documents": PLAIN, "timeout_ms": 9, "index": SETTINGS},
    "one line": json.dumps({"encoding": "hex", **BODY}),
    "base64": recoded(BODY, b64) | {"encoding": "BASE64"},
    "base64 for URLs": recoded(BODY, lambda b: base64.urlsafe_b64encode(b).decode().strip("="))
    | {"encoding": "base64"},
    "lists of bytes": recoded(BODY, list, ("g1", "tag", "tags")),
    "coordinates": recoded(BODY, numbers, ("g1",)),
    "named coordinates": recoded(BODY, lambda p: dict(zip("XY", numbers(p), strict=True)), ("g1",)),
    "settings in the last line": lines(*PLAIN, {"index": SETTINGS}),
    "two requests": lines(*({**SETTINGS, "documents": [each]} for each in PLAIN)),
    "as jq prints": "\n".join(json.dumps(v, indent=2) for v in [{"index": SETTINGS}, *PLAIN]),
    "as Windows saves": lines(SETTINGS, PLAIN).replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", IMPORTS)
def test_each_form_gives_the_same_index(run, form):
    done = run("import", IMPORTS[form])
    assert (done.exit_code, done.output) == (0, "added 2, unchanged 0, refused 0\n")
    assert run.stored() == DOCUMENTS
    assert list(run.client.search_index(run.name, [WORDS.trapdoor("y")]).matches) == ["north"]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (BODY, ["--hash=sha256"], "flags contradict the file"),
        (BODY | {"colour": 1}, [], 'unknown field "colour"'),
        (BODY | {"index": {"hash": "sha256"}}, [], "hash twice"),
        (lines(BODY, BODY | {"tag_bytes": 8}), [], "other settings"),
        ({"documents": PLAIN, "hash": "sha3-256"}, [], "--curve and --group"),
        (json.dumps(BODY, indent=1)[:-9], [], "cut short"),
        (lines({"index": SETTINGS}, *PLAIN)[1:], [], "not JSON at line 1"),
        ("\ufeff\r\n", [], "the file is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_that_could_be_misread_stores_nothing(run, content, flags, message):
    done = run("import", content, *flags)
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
    assert not run.exists() or run.stored() == []


def test_settings_must_be_those_of_an_index_that_is_there(run):
    run.client.create_index(run.name, BLS, "g1")
    done = run("import", {"documents": PLAIN, "hash": "sha3-256"})
    assert (done.exit_code, "other settings" in done.stderr, run.stored()) == (2, True, [])


def test_extra_fields_and_the_wrong_encoding_are_named(run):
    WORDS.create(run.client, run.name)
    entry = PLAIN[1]["entries"][0] | {"word": "x"}
    extras = [PLAIN[0] | {"subject": "hello"}, PLAIN[1] | {"entries": [entry]}]
    done = run("import", extras)
    assert (done.exit_code, run.stored()) == (1, [])
    assert 'documents[0]: the document has an unknown field "subject"' in done.stderr
    assert 'documents[1]: entries[0] has an unknown field "word"' in done.stderr
    assert "give --encoding base64" in run("import", recoded(PLAIN, b64)).stderr
    flags = "--ignore-field=subject", "--ignore-field=word", "--encoding=base64"
    assert run("import", recoded(extras, b64), *flags).exit_code == 0
    assert run.stored() == DOCUMENTS


def test_grpc_takes_all_but_coordinates(run, service):
    run.url = url_of("grpc", service)
    assert run("import", IMPORTS["base64"]).exit_code == 0
    assert "give the REST URL" in run("import", IMPORTS["coordinates"]).stderr
    assert "give the REST URL" in run("search", [[1, 2], [3, 4]]).stderr


def test_trapdoors_in_each_form(run):
    run("import", BODY)
    x, y = WORDS.trapdoor("x"), WORDS.trapdoor("y")
    x1, x0, y1, y0 = numbers(y)
    coordinates = [[x0, x1], [y0, y1]]
    for content, flags, places in [
        (f'"{x.hex()}",\n\n0x{y.hex().upper()}', ["--match=all"], [0, 1]),
        ([f"0x{x.hex()}", f"0x{y.hex()}"], ["--match=all"], [0, 1]),
        ({"trapdoors": [b64(x), b64(y)], "encoding": "base64", "match": "all"}, [], [0, 1]),
        (b64(y), ["--encoding=base64"], [0]),
        (coordinates, [], [0]),
        ([coordinates, list(y)], [], [0, 1]),
        (lines(dict(zip("xy", coordinates, strict=True)), list(y)), [], [0, 1]),
    ]:
        done = run("search", content, *flags)
        assert (done.exit_code, done.stdout) == (0, lines({"id": "north", "trapdoors": places}))
    for content, message in [
        (b64(y), "give --encoding base64"),
        ({"trapdoors": [y.hex()], "mach": "all"}, '"mach"'),
        ({"trapdoors": [y.hex()], "after": "7"}, "whole number"),
        ([], "no trapdoors"),
    ]:
        done = run("search", content)
        assert (done.exit_code, message in done.stderr) == (2, True)


def test_a_trapdoor_in_g1_as_coordinates():
    point = WORDS.point(5)
    index = Index(**vars(INDEX) | {"group": "g2"})
    for value, count in [
        (numbers(point), 1),
        ([f"0x{point[:48].hex()}", f"0x{point[48:].hex()}"], 1),
        ([numbers(point)] * 2, 2),
        ([f"0x{WORDS.own.compress(point).hex()}"] * 2, 2),
    ]:
        assert len(read_search(opened(json.dumps(value).encode()), index, {})[0]) == count


@pytest.fixture
def export(run):
    run("import", BODY)
    assert run("export").exit_code == 0
    run.client.delete_index(run.name)
    return run.file.read_text()


def test_an_export_is_sealed_and_on_the_disk(run, export, monkeypatch):
    *before, last = export.splitlines(keepends=True)
    digest = hashlib.sha256("".join(before).encode()).hexdigest()
    assert json.loads(last) == {"end": {"count": 2, "sha256": digest}}
    reformatted = "\r\n".join(json.dumps(json.loads(line), indent=1) for line in [*before, last])
    assert run("import", reformatted.encode("utf-16")).exit_code == 0
    assert run("import", export * 2, piped=True).exit_code == 0
    assert run.stored() == DOCUMENTS
    synced = []
    monkeypatch.setattr(os, "fsync", synced.append)
    run("export")
    assert len(synced) == 2  # The file, and its folder.


def test_an_export_that_is_not_whole_is_refused(run, export):
    first, north, south, last = export.splitlines(keepends=True)
    for content, message in [
        (first, "cut short after 0 documents"),
        (first + north, "cut short after 1 documents"),
        (export[:-9], "cut short"),
        (first + north + export, "cut short"),
        (first + south + last, "has 1 documents, and had 2"),
        (export.replace("north", "nOrth"), "digest does not match"),
        (export.replace("fbff", "fbfe"), "digest does not match"),
        (export.replace('"export":2', '"export":3'), "upgrade pairingd"),
    ]:
        done = run("import", content)
        assert (done.exit_code, message in done.stderr, run.exists()) == (2, True, False)
    assert run("import", first + north, piped=True).exit_code == 2
    assert run("import", first + north, "--partial").exit_code == 0
    assert run.stored() == DOCUMENTS[:1]


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_of_the_export_still_imports(run, version):
    saved = Path(__file__).with_name(f"export_{version}.jsonl").read_bytes()
    assert run("import", saved).exit_code == 0
    words = Keywords("ss163", prefix=b"\xff", tag_bytes=8)
    assert run.stored() == [words.document("a", "w x+y"), words.document("é\0", "x")]
    assert list(run.client.search_index(run.name, [words.trapdoor("y")]).matches) == ["a"]


def opened(content):
    return io.BufferedReader(io.BytesIO(content))


FIELDS = ["id", "entries", "documents", "index", "g1", "tag", "tags", "export", "end", "prefix"]
FIELDS += ["trapdoors", "after", "encoding", "ab", "0xAB", "a"]
PIECES = st.sampled_from([*'[]{}",:\n\r\0\ufeff', "1", "1e999", *map(json.dumps, FIELDS)])
VALUES = st.recursive(
    st.none() | st.integers(-1, 300) | st.sampled_from(FIELDS),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=8,
).map(json.dumps)
TEXTS = st.lists(PIECES | st.text(max_size=2) | VALUES).map("".join) | VALUES


@settings(max_examples=300)
@given(TEXTS, st.binary(max_size=2))
def test_the_readers_take_any_bytes(text, tail):
    with suppress(CannotFinishError):
        for part in read_documents(text_of(opened(text.encode() + tail)), {}, (), partial=False):
            with suppress(ValueError):
                assert not isinstance(part, Given) or read_document(part.value, "hex", ())
    with suppress(CannotFinishError):
        assert read_search(opened(text.encode() + tail), INDEX, {})[0]


@given(st.lists(st.text(), max_size=3), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_id_comes_back_from_an_export(ids, encoding):
    documents = [Document(id, DOCUMENTS[1].entries) for id in ids]
    text = b"".join(export_lines(INDEX, documents)).decode().replace("\n", "\r\n")
    _, *parts = read_documents(text_of(opened(text.encode(encoding))), {}, (), partial=False)
    assert [read_document(part.value, "hex", ()) for part in parts] == documents
