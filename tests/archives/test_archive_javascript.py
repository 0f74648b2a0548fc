"""Every operation from JavaScript, in Node and in a page of another origin."""

import io
import json
import re
import subprocess

import pytest

from pairingd import Archive, ArchiveKey, Client
from support.archives import ids, letters, new_archive, new_name
from support.javascript import PACKAGE, needs_wasm, serving_package
from support.keys import keygen
from support.programs import program
from support.service import PATIENCE, ROOT, Service, environment

SEEN = {
    "added": [
        {"added": 150, "unchanged": 0, "errors": []},
        {"added": 1, "unchanged": 1, "errors": []},
    ],
    "hit": [{"id": "lunch", "date": "2026-03-01", "note": "é🙂", "position": 151}],
    "first": "lunch 149 147",
    "pairings": 9,
    "refused": ["conflict", *["bad_request"] * 4],
    "failures": [
        *("conflict", "TypeError", "TypeError", "wrong_key", "bad_query"),
        *("AbortError", "bad_request"),
    ],
    "removed": 2,
    "merged": {"documents": 149, "segments": 1, "set_aside": 0, "lost": 0},
    "rotated": 149,
    "retired": "wrong_key",
    "erased": 0,
    "cutShort": "bad_export",
    "imported": 149,
    "listed": [["-copy"], 149],
    "last": "1 145",
    "fromPython": "1",
}
LIFE = """async ([root, ...rest]) => {
    const files = ["test/archive-life.js", "src/index.js", "src/archive/index.js"];
    const [{ live }, ...modules] = await Promise.all(files.map((file) => import(root + file)));
    return JSON.stringify(await live(...modules, ...rest));
}"""


@pytest.fixture(scope="module")
def origin():
    needs_wasm()
    with serving_package() as origin:
        yield origin


@pytest.fixture(scope="module")
def service(origin, tmp_path_factory):
    file = tmp_path_factory.mktemp("keys") / "keys.json"
    key = keygen(file, "web")
    flags = f"--cors-origin={origin}", f"--api-keys={file}", "--max-body-bytes=8192"
    with Service(*flags, key=key) as running:
        running.api_key = key
        yield running


def node(script):
    options = {"env": environment(), "text": True, "timeout": PATIENCE, "cwd": PACKAGE}
    return subprocess.check_output(
        [program("node"), "--input-type=module"], input=script, **options
    )


def test_the_manuals_example_prints_what_its_comment_says(service):
    page = (ROOT / "docs" / "search.md").read_text()
    code = re.search(r"^```js\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[1]
    own = f'"{service.url}", {{ apiKey: "{service.api_key}" }}'
    assert node(code.replace('"http://127.0.0.1:8080"', own)) == code.rpartition("// ")[2]


@pytest.mark.parametrize("host", ["node", "chromium"])
def test_an_archives_life(request, service, origin, host):
    with Client(service.url, api_key=service.api_key) as client:
        made, name = new_archive(client), f"{new_name()}-{host}"
        made.add(letters("road", "Straße"))
        made.export(file := io.BytesIO())
        export = "\ufeff" + file.getvalue().decode().replace("\n", "\r\n")
        given = {"apiKey": service.api_key, "key": made.key.to_text(), "export": export}
        if host == "node":
            arguments = json.dumps([f"{PACKAGE.as_uri()}/", service.url, name, given])
            answer = node(f"console.log(await ({LIFE})({arguments}))")
        else:
            with request.getfixturevalue("browser").new_page() as page:
                page.goto(origin)
                answer = page.evaluate(LIFE, ["/", service.url, name, given])
        life = json.loads(answer)
        assert life["seen"] == SEEN
        assert life["key"][-20:] not in life["shown"]
        copy = Archive(client, f"{name}-copy", ArchiveKey.from_text(life["key"]))
        assert ids(copy.search("東京 OR another")) == ["1", "lunch"]
