"""The commands that need no server, and Debian's `age` with the plugin."""

import os
import random
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from pairingd.ibe import PrivateKey
from support.programs import program
from support.service import PAIRINGD, environment, pairingd, wait_for

BOB = "bob@example.com"
MESSAGE = random.Random(0).randbytes(200_000)
AUTHORITY = ["--authority", "acme/authority.json"]
ISSUE = ["authority", "issue", *AUTHORITY, "--share=acme/share-1.key", "--share=acme/share-3.key"]


def succeed(folder, *arguments, **options):
    done = pairingd(*arguments, cwd=folder, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fail(folder, *arguments):
    done = pairingd(*arguments, cwd=folder, env=environment(XDG_STATE_HOME=str(folder)))
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    return done.stderr


def age(folder, *arguments):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [program("age"), *arguments]
    return subprocess.run(command, cwd=folder, env=environment(PATH=path), capture_output=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ibe")
    (folder / "message").write_bytes(MESSAGE)
    succeed(folder, "authority", "init", "acme", "--shares=3", "--threshold=2")
    succeed(folder, *ISSUE, BOB, "-o", "bob.key", "--since=2020-01-01", "--until=2040-01-01")
    succeed(
        folder, "encrypt", *AUTHORITY, "-r", "al@example.com", "-r", BOB, "-o", "sealed", "message"
    )
    return folder


def test_a_file_comes_back_and_secrets_are_their_owners_alone(folder):
    succeed(folder, "decrypt", "-i", "bob.key", "-o", "opened", "sealed")
    assert (folder / "opened").read_bytes() == MESSAGE
    for name in "opened", "bob.key", "acme/share-1.key":
        assert stat.S_IMODE((folder / name).stat().st_mode) == 0o600


def test_armour_goes_through_pipes(folder):
    (folder / "names").write_text(f"# staff\r\n\r\n{BOB.upper()}\r\n", "utf-8-sig")
    armour = succeed(folder, "encrypt", *AUTHORITY, "-a", "-R", "names", input="héllo")
    assert succeed(folder, "decrypt", "-i", "bob.key", input=armour) == "héllo"
    assert PrivateKey.load(folder / "bob.key").decrypt(armour) == "héllo".encode()


@pytest.mark.parametrize("spoil", [lambda file: file[:-1], lambda file: file[:-9] + bytes(9)])
def test_a_damaged_file_leaves_no_output(folder, tmp_path, spoil):
    (folder / "spoilt").write_bytes(spoil((folder / "sealed").read_bytes()))
    assert "damaged" in fail(folder, "decrypt", "-i", "bob.key", "-o", tmp_path / "out", "spoilt")
    assert not list(tmp_path.iterdir())


def test_a_stopped_command_leaves_no_output(folder, tmp_path):
    command = [*PAIRINGD, "encrypt", *AUTHORITY, "-r", BOB, "-o", tmp_path / "out"]
    with subprocess.Popen(command, cwd=folder, env=environment(), stdin=subprocess.PIPE) as process:
        wait_for(lambda: list(tmp_path.iterdir()), "the draft")
        process.send_signal(signal.SIGTERM)
        process.wait()
    assert not list(tmp_path.iterdir())


def test_nothing_that_cannot_be_made_again_is_overwritten(folder):
    before = {path: path.read_bytes() for path in [*folder.glob("acme/*"), folder / "bob.key"]}
    assert "has an authority already" in fail(folder, "authority", "init", "acme")
    assert "--force" in fail(folder, *ISSUE, "eve", "-o", "bob.key")
    assert "share" in fail(folder, *ISSUE, "eve", "-o", "acme/share-2.key", "--force")
    for path in before:
        assert "replace a key" in fail(folder, "decrypt", "-i", "bob.key", "-o", path, "sealed")
        assert "replace a key" in fail(
            folder, "encrypt", *AUTHORITY, "-r", BOB, "-o", path, "sealed"
        )
    assert {path: path.read_bytes() for path in before} == before


def test_mistakes_are_explained(folder):
    assert "pairingd login" in fail(folder, "decrypt", "sealed")
    assert "not an age" in fail(folder, "decrypt", "-i", "bob.key", "message")
    assert "each name alone" in fail(folder, "encrypt", *AUTHORITY, "-r", "a@x, b@x", "message")
    recipient = succeed(folder, "recipient", *AUTHORITY, BOB)
    for names in ("-r", recipient), ("-R", "acme/share-1.key"), ("-R", "bob.key"):
        assert "not a name" in fail(folder, "encrypt", *AUTHORITY, *names, "message")
    assert "issued by hand" in fail(folder, "login", *AUTHORITY)


def test_age_decrypts_our_files(folder):
    assert age(folder, "-d", "-i", "bob.key", "sealed").stdout == MESSAGE
    succeed(folder, *ISSUE, "eve", "-o", "eve.key")
    assert b"no identity matched" in age(folder, "-d", "-i", "eve.key", "sealed").stderr


@pytest.mark.parametrize("flags", [[], ["-a"]])
def test_we_decrypt_what_age_encrypts_beside_its_own_recipients(folder, flags):
    recipient = succeed(folder, "recipient", *AUTHORITY, BOB).strip()
    native = subprocess.check_output([program("age-keygen")], text=True).split()[6]
    done = age(folder, *flags, "-r", native, "-r", recipient, "-o", "by-age", "message")
    assert done.returncode == 0, done.stderr
    assert succeed(folder, "decrypt", "-i", "bob.key", "by-age", text=False) == MESSAGE


def test_memory_does_not_grow_with_the_file(folder):
    def start(*arguments, **pipes):
        return subprocess.Popen([*PAIRINGD, *arguments], cwd=folder, env=environment(), **pipes)

    with (folder / "large").open("wb") as file:
        file.truncate(256 << 20)
    first = start("encrypt", *AUTHORITY, "-r", BOB, "large", stdout=subprocess.PIPE)
    second = start("decrypt", "-i", "bob.key", stdin=first.stdout, stdout=subprocess.PIPE)
    for _ in range(240):
        assert second.stdout.read(1 << 20) == bytes(1 << 20)
    for process in first, second:
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())
        assert int(peak[1]) < 100 << 10
    assert second.stdout.read() == bytes(16 << 20)
    assert (first.wait(), second.wait()) == (0, 0)
