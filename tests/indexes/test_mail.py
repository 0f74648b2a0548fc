"""The mail application in `examples/mail`, and the benchmark of indexes."""

import json
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest

from pairingd import Client
from support.service import PATIENCE, ROOT, Service, environment

scheme = SimpleNamespace(**runpy.run_path(str(ROOT / "examples" / "mail" / "scheme.py")))


def python(*arguments, **options):
    options = {"env": environment(), "text": True, "timeout": PATIENCE, **options}
    return subprocess.run([sys.executable, *arguments], capture_output=True, **options)


@pytest.fixture(scope="module")
def service():
    with Service("--threads=2") as running:
        yield running


def test_the_application(service, tmp_path):
    def mail(*arguments, status=0):
        done = python(ROOT / "examples" / "mail", "--url", service.url, *arguments, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return (done.stdout or done.stderr).splitlines()

    mail("setup", "bob@example.com")
    assert "exists" in mail("setup", "bob@example.com", status=1)[0]
    assert mail("fill", "--entries=80") == ["Sent 20 letters, with 80 entries"]
    mail("send", "Lunch at noon?\x1b", "Lunch", "invoice")
    second = f"--split-with=grpc://{service.grpc_address}"
    assert mail("search", "LUNCH", "invoice", "--all", second) == [
        "'Lunch at noon?\\x1b'",
        "Found 1 with 84 pairings. For newer mail only: --after 21",
    ]
    *letters, summary = mail("search", "invoice", "--show=99")
    assert len(letters) > 1
    assert all("invoice about" in letter for letter in letters[:-1])
    _, served, local = (re.findall(r"[\d.,]+", row) for row in mail("compare", "invoice"))
    assert served[0] == local[0] == summary.split()[1] == str(len(letters))
    assert local[2] == f"{21 * 16 + 82 * 64:,}"
    assert mail("guess", "boards") == ["Of 35 guesses, the trapdoor matches: boards"]


def test_the_key_stays_here_and_any_change_is_rejected(service, monkeypatch):
    master_key, public_key = scheme.make_keys()
    key = scheme.extract(master_key, scheme.MAIL_DST, "bob")
    [message], [carols] = (scheme.encrypt(None, public_key, to, [b"hi"]) for to in ("bob", "carol"))
    changes = [{"u": b"?"}, {"u": public_key}, {"v": bytes(32)}, {"v": b""}, {"w": message.w[1:]}]
    inbox = [*(message._replace(**change) for change in changes), carols, message]
    with Client(service.url) as client:
        transport, sent = client._driver.transport, []
        send = transport.send
        monkeypatch.setattr(transport, "send", lambda r: sent.append(r.body) or send(r))
        assert scheme.decrypt(client, None, key, inbox) == [None] * 6 + [b"hi"]
    assert json.loads(sent[-1])["g2"]
    assert key[1:48].hex().encode() not in b"".join(sent)


def test_a_trapdoor_opens_no_mail_even_under_one_master_key(service):
    master_key, public_key = scheme.make_keys()
    inbox = scheme.encrypt(None, public_key, "bob", [b"hi"])
    trapdoor = scheme.extract(master_key, scheme.SEARCH_DST, "bob")
    with Client(service.url) as client:
        assert scheme.decrypt(client, None, trapdoor, inbox) == [None]


@pytest.mark.slow
def test_the_benchmark_prints_the_rows_that_the_manual_has():
    flags = "--store=sqlite", "--entries=64", "--rounds=1", "--largest=2000"
    done = python(ROOT / "bench" / "search.py", *flags)
    assert done.returncode == 0, done.stderr

    def labels(text):
        return {re.sub(r"\d[\d,]*\d", "N", row.split(" | ")[0]) for row in text.splitlines()}

    assert len(labels(done.stdout)) > 15
    assert labels(done.stdout) <= labels((ROOT / "docs" / "performance.md").read_text())


def test_the_manuals_example_prints_what_its_comments_say(service):
    page = (ROOT / "docs" / "search.md").read_text()
    [code] = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    done = python("-c", code.replace("http://127.0.0.1:8080", service.url))
    assert done.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != [], done.stderr
