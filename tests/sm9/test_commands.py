"""`pairingd sm9`, `pairingd verify sm9`, and an authority that issues SM9 keys."""

import os
import pty
import re
import shlex
import stat
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from pairingd import _native, ibe, sm9
from pairingd.ibe import _saved_logins
from support.authority import BOB, Deployment, log_in, mock_provider
from support.service import PAIRINGD, PATIENCE, ROOT, environment, pairingd


def run(folder, line, status=0, **options):
    done = pairingd(*shlex.split(line), cwd=folder, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """What the manual's first commands leave."""
    folder, page = tmp_path_factory.mktemp("sm9"), (ROOT / "docs" / "sm9.md").read_text()
    script = re.search(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[1]
    path = f"{Path(sys.executable).parent}:{environment()['PATH']}"
    options = {"cwd": folder, "env": environment(PATH=path), "text": True, "timeout": PATIENCE}
    assert subprocess.check_output(["sh", "-ec", script], **options) == "hello\nvalid\n"
    return folder


def test_only_their_owner_reads_private_keys(folder):
    for name in "master.pem", "bob.pem", "signing.pem", "alice.pem":
        assert stat.S_IMODE((folder / name).stat().st_mode) == 0o600


def test_both_verifiers_give_the_same_verdicts(folder, service):
    (folder / "cut.sig").write_bytes((folder / "letter.sig").read_bytes()[:-1])
    for command in "sm9 verify", f"verify sm9 --url {service.url}":
        line = f"{command} --public signing.pub letter.txt --signature"
        assert run(folder, f"{line} letter.sig --id alice@example.com") == "valid\n"
        assert run(folder, f"{line} letter.sig --id alice", 1).startswith("invalid: ")
        assert "no SM9 signature" in run(folder, f"{line} cut.sig --id alice@example.com", 1)


def test_a_damaged_ciphertext_leaves_no_file(folder):
    (folder / "damaged").write_bytes((folder / "letter.sm9").read_bytes()[:-1])
    line = f"sm9 decrypt --key bob.pem --id {BOB} -o opened damaged"
    assert "damaged, or is not for this key" in run(folder, line, 2)
    assert not (folder / "opened").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("setup encrypt -o master.pem --public new.pub", "master.pem exists"),
        ("setup encrypt -o new.pem --public master.pub", "master.pub exists"),
        ("setup encrypt -o new.pem --public ./new.pem", "a file each"),
        ("setup encrypt -o new.pem --public nowhere/new.pub", "not a folder"),
        ("extract --master master.pem --id bob -o master.pem", "master.pem exists"),
        ("extract --master master.pem --id '' -o new.pem", "identity is empty"),
        ("extract --master master.pub --id bob -o new.pem", "but a master key is needed"),
        ("encrypt --public signing.pub --id bob letter.txt", "is a signing master public key"),
        ("decrypt --key bob.pem --id bob letter.sm9", "not this identity's"),
        (f"decrypt --key bob.pem --id {BOB} -o bob.pem letter.sm9", "would replace bob.pem"),
        ("sign --key bob.pem letter.txt", "is a user's encryption key"),
        ("sign --key letter.txt letter.txt", "no SM9 key"),
        ("sign --key alice.pem -o letter.txt letter.txt", "would replace letter.txt"),
    ],
)
def test_a_slip_is_named_and_changes_no_file(folder, line, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert cause in run(folder, f"sm9 {line}", 2)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_password_is_read_as_editors_save_it(tmp_path):
    (tmp_path / "unix").write_text("口 令\n")
    (tmp_path / "windows").write_text("口 令\r\n", "utf-16")
    (tmp_path / "empty").write_text("\n")
    run(tmp_path, "sm9 setup sign -o master --public pub --format der --new-password-file unix")
    line = "sm9 extract --master master --id Alice -o key"
    assert "give --password-file" in run(tmp_path, line, 2)
    assert "no password" in run(tmp_path, f"{line} --password-file empty", 2)
    run(tmp_path, f"{line} --password-file windows")
    key = sm9.SigningKey.load(tmp_path / "key", "Alice")
    assert key.public_key.to_der() == (tmp_path / "pub").read_bytes()


def test_a_terminal_is_asked_for_the_password(alice, tmp_path):
    alice.save(tmp_path / "key", password="secret")
    ours, terminal = pty.openpty()
    command = [*PAIRINGD, "sm9", "sign", "--key=key", "-o", "signature", os.devnull]
    streams = {"stdin": terminal, "stderr": terminal, "start_new_session": True}
    with subprocess.Popen(command, cwd=tmp_path, env=environment(), **streams) as process:
        os.close(terminal)
        shown = b""
        while b"password of key" not in shown:
            shown += os.read(ours, 100)
        os.write(ours, b"secret\n")
        assert process.wait(PATIENCE) == 0
    os.close(ours)
    assert alice.public_key.verify("Alice", b"", (tmp_path / "signature").read_bytes())


@pytest.fixture(scope="module")
def deployment(tmp_path_factory, folder):
    deployment = Deployment(tmp_path_factory.mktemp("authority"), 1, 1)
    flags = [f"--sm9-master={folder / name}" for name in ("master.pem", "signing.pem")]
    with mock_provider(deployment.folder) as issuer, deployment.serving([1], issuer, *flags):
        yield deployment


@pytest.fixture(scope="module")
def login(deployment):
    return log_in(deployment, sub=BOB)


def test_a_login_gets_its_own_keys_and_each_is_recorded(deployment, login, folder):
    for kind, name in (
        (sm9.EncryptionMasterKey, "master.pem"),
        (sm9.SigningMasterKey, "signing.pem"),
    ):
        master = kind.load(folder / name)
        key = sm9.fetch_key(login, master.public_key)
        assert (key.identity, key.to_der()) == (BOB.encode(), master.extract(BOB).to_der())
    lines = [line for line in deployment.events("key issued") if line["scheme"] == "sm9"]
    assert [(line["name"], line["purpose"]) for line in lines] == [(BOB, "encrypt"), (BOB, "sign")]
    with pytest.raises(ibe.LoginError, match="no SM9 master key"):
        sm9.fetch_key(login, sm9.SigningMasterKey.generate().public_key)


def test_a_request_without_its_own_login_gets_no_key(deployment, login, folder):
    body = {
        "master_public_key": bytes(sm9.EncryptionPublicKey.load(folder / "master.pub")).hex(),
        "one_time_key": _native.OneTimeKey.generate().public_key().to_text(),
    }
    for token, status in ("none", 401), (login._tokens[1], 403):
        url, headers = f"{deployment.urls[0]}/v1/sm9/key", {"authorization": f"Bearer {token}"}
        assert httpx.post(url, json=body, headers=headers, trust_env=False).status_code == status


def test_fetch_uses_the_saved_login(deployment, login, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    line = f"sm9 fetch --authority {deployment.file} --public {folder}/master.pub -o key.pem"
    assert "not logged in" in run(tmp_path, line, 2)
    _saved_logins.save(login, login.fetch_key())
    assert BOB in run(tmp_path, line)
    assert (tmp_path / "key.pem").read_bytes() == (folder / "bob.pem").read_bytes()


def test_an_authority_of_several_servers_issues_none(folder, tmp_path):
    deployment = Deployment(tmp_path, 3, 2)
    line = shlex.join(deployment.flags(1, deployment.urls[2]))
    assert "no threshold form" in run(folder, f"{line} --sm9-master master.pem", 2)
