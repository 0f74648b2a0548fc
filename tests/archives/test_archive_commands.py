"""`pairingd archive`, the files that it reads, and the mail example."""

import base64
import io
import json
import re
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from pairingd._commands import main
from support.archives import new_name
from support.service import PATIENCE, ROOT, environment

MBOX = ROOT / "examples" / "mail" / "letters.mbox"


@pytest.fixture
def name():
    return new_name()


@pytest.fixture
def run(service, name, tmp_path, monkeypatch):
    """Runs a command on a new archive, and gives what it wrote."""

    def run(command, *words, status=0, input=None, on=name):
        arguments = ["archive", command, *filter(None, [on]), *map(str, words)]
        data = input.encode() if isinstance(input, str) else input
        stdin = io.BufferedReader(io.BytesIO(data or b""))
        result = CliRunner().invoke(main, arguments, stdin, {"PAIRINGD_URL": service.url}, False)
        assert result.exit_code == status, result.output
        return result.output

    monkeypatch.chdir(tmp_path)
    assert f"wrote {name}.key" in run("create")
    return run


def found(run, *query, **options):
    return [json.loads(line)["id"] for line in run("search", *query, **options).splitlines()]


def test_an_archives_life(run, name, tmp_path):
    lines = '{"id": "a", "text": "Lunch", "note": "é\\u009b"}\n{"id": 2, "text": "lunch at noon"}\n'
    assert run("create") == ""
    run("sender-key", "-o", "sender.key")
    assert run("add", "--key=sender.key", input=lines) == "added 2, unchanged 0, refused 0\n"
    assert run("add", input=lines) == "added 0, unchanged 2, refused 0\n"
    assert run("search", "lunch", "NOT", "noon") == (
        '{"id": "a", "date": null, "note": "\\u00e9\\u009b"}\n'
    )
    assert found(run, "-", "--limit=1", input="lunch\n") == ["2"]
    assert "sender's key" in run("search", "lunch", "--key=sender.key", status=2)
    assert "at character 10" in run("search", "lunch AND", status=2)
    other = '{"id": "a", "text": "dinner"}'
    assert "line 1: its id holds another document" in run("add", input=other, status=1)
    run("add", "--replace", input=other)
    assert run("merge") == "rewritten 2, segments 1, set aside 0, lost 0\n"
    assert re.search(rf"^{name} +2 +1 ", run("list", on=None), re.MULTILINE)

    assert "rewritten 2" in run("rotate", "--new-key=new.key")
    assert "rewritten 0" in run("rotate", "--new-key=new.key")
    assert "retired" in run("add", "--key=sender.key", input=lines, status=2)
    (tmp_path / "new.key").replace(tmp_path / f"{name}.key")
    assert run("export", "backup") == "exported 2\n"
    assert run("remove", "a", "--from=-", input="2\r\n3\r\n".encode("utf-16")) == "removed 2\n"
    run("delete")
    assert "no archive called" in run("search", "lunch", status=2)
    assert run("import", "backup") == "imported 2\n"
    assert found(run, "dinner OR noon") == ["a", "2"]


def test_a_missing_key_is_named_and_not_made_again(run, tmp_path):
    assert "there is no other.key" in run("search", "x", "--key=other.key", status=2)
    assert "exists" in run("create", "--key=other.key", status=2)
    assert not (tmp_path / "other.key").exists()


DOCUMENTS = [{"id": "1", "text": "café"}, {"id": "2", "text": "café\u2028東京"}]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in DOCUMENTS)


@pytest.mark.parametrize(
    "content",
    [
        LINES.rstrip().encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(DOCUMENTS, indent=2).encode(),
    ],
    ids=["no last newline", "Notepad", "PowerShell", "an array"],
)
def test_json_as_people_save_it(run, content):
    run("add", input=content)
    assert found(run, "CAFÉ") == ["2", "1"]


def test_a_bad_line_is_named_and_costs_no_other(run):
    lines = [
        b'{"id": "1", "text": "x", "url": "u"}',
        b'{"id": "2", "text": "x',
        b'{"id": "3", "text": "x"}',
        b'{"id": "4", "text": "caf\xe9"}',
        b'[{"id": "5", "text": "x"}, {"text": "x"}, 7]',
    ]
    output = run("add", input=b"\n".join(lines), status=1)
    assert sorted(re.findall(r"^(line .*?):", output, re.MULTILINE)) == [
        *("line 1", "line 2", "line 4", "line 5, documents[1]", "line 5, documents[2]")
    ]
    assert 'unknown field "url"' in output
    run("add", "--ignore-field=url", input=lines[0])
    assert found(run, "x") == ["1", "5", "3"]


def letter(number, headers, body=b"x"):
    start = b"From MAILER-DAEMON Thu Jan  1 00:00:00 2026\nMessage-Id:\n <%d>\n" % number
    return start + headers + b"\n\n" + body + b"\n\n"


REAL_MAIL = [
    ("subject:grüße from:müller", b"Subject: =?iso-8859-1?Q?Gr=FC=DFe?=\nFrom: M\xc3\xbcller <<a@"),
    ("œuvre", b"Content-Type: text/plain; charset=ISO-8859-1", b"\x9cuvre"),
    ("naïve", b"Content-Type: text/plain; charset=unknown-8bit\nDate: never", b"na\xefve"),
    ("señor date:1999-12-31", b"Date: 31 Dec 99 23:59 EST", "señor".encode()),
    (
        "会議室",
        b"Content-Type: text/plain; charset=iso-2022-jp\nContent-Transfer-Encoding: base64",
        base64.b64encode("明日の会議室です".encode("iso-2022-jp")),
    ),
    ("朱镕基", b"Content-Type: text/plain; charset=gb2312", "朱镕基".encode("gbk")),
    (
        "bold crème cell NOT (colour OR td)",
        b"Content-Type: text/html",
        b"<style>colour</style><![if x]><b>bo</b>ld<td>cr&egrave;me</td><td>cell",
    ),
    (
        "budget.pdf inner forwarded NOT payload",
        b"Content-Type: multipart/mixed; boundary=b",
        b"--b\nContent-Type: application/pdf; name=budget.pdf\n\npayload\n"
        b"--b\nContent-Type: message/rfc822\n\nSubject: inner\n\nforwarded\n--b--",
    ),
    ("here there", b"To: undisclosed-recipients:;", b"x\n\nFrom here on\n>From there"),
    ("boundless", b"Content-Type: multipart/mixed", b"boundless"),
]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_mail_as_people_have_it(run, tmp_path, newline):
    letters = [letter(number, *parts) for number, (_, *parts) in enumerate(REAL_MAIL)]
    without_id = b"From - Mon Jan  5 10:00:00 2026\nSubject: nameless\n\ncut sh"
    file = tmp_path / "Inbox"
    file.write_bytes(b"".join([*letters, letters[0], without_id]).replace(b"\n", newline))
    assert run("add", file) == f"added {len(letters) + 1}, unchanged 1, refused 0\n"
    for number, (query, *_) in enumerate(REAL_MAIL):
        assert found(run, query) == [f"<{number}>"], query
    assert json.loads(run("search", "nameless"))["note"] == "nameless"


def test_a_file_of_another_kind_is_refused(run):
    assert "not an mbox file" in run("add", "--format=mbox", input=LINES, status=2)
    assert "--format mbox" in run("add", input="Subject: x\n\nx\n", status=2)


def python(*arguments, **options):
    options = {"env": environment(), "text": True, "timeout": PATIENCE, **options}
    return subprocess.run([sys.executable, *arguments], capture_output=True, **options)


def test_the_mail_example(service, tmp_path):
    def mail(line, status=0):
        words = shlex.split(line.replace("@ ", "@example.com "))
        done = python(ROOT / "examples" / "mail", "--url", service.url, *words, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return (done.stdout or done.stderr).splitlines()

    mail("hire alice@ Bob@ carol@ ")
    assert mail(f"deliver {MBOX}") == [
        f"{name}@example.com has {count} new"
        for name, count in (("alice", 4), ("bob", 4), ("carol", 3))
    ]
    assert mail("search bob@ 'lunch AND from:alice'") == [
        "2026-03-02 'Lunch at noon?' 'The new place by the station has opened.'",
        "Found 1",
    ]
    assert "no keys" in mail("search carol@ invoice --mailbox bob@ ", status=1)[0]
    assert mail("leave bob@ --successor carol@ ") == ["carol@example.com has taken over 4 letters"]
    assert "retired" in mail("search bob@ lunch", status=1)[0]
    assert "€8,400" in mail("search carol@ racks --mailbox bob@ ")[0]
    kept = b"".join(path.read_bytes() for path in (tmp_path / "company/server/letters").iterdir())
    assert b"station" not in kept


@pytest.mark.slow
def test_the_benchmark_prints_the_rows_that_the_manual_has():
    done = python(ROOT / "bench" / "archive.py", "--documents=2000", "--segments=50")
    assert done.returncode == 0, done.stderr
    page = (ROOT / "docs" / "performance.md").read_text()
    labels = re.findall(r"^\| (?:Adding [\d,]+)?(.*?) \|", done.stdout, re.MULTILINE)
    assert len(labels) > 10
    assert [label for label in labels if label not in page] == []
