"""The emulator as a program: its build, its socket and its life."""

import socket
import stat
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pairingd_server import emulator as _emulator
from pairingd_server._hw.builder.cache import cached
from support.faulty_card import FaultyCard
from support.service import wait_for

READ_REGISTER, WRITE_REGISTER, READ_BLOCK, WRITE_BLOCK, _, READ_HOST_RING = range(1, 7)
MAGIC, STATE = 0x00, 0x0C


@pytest.fixture
def card(tmp_path):
    with FaultyCard("eta163", f"unix:{tmp_path}/card") as card:
        yield card


def connect(card):
    driver = socket.socket(socket.AF_UNIX)
    driver.settimeout(60)
    driver.connect(card.address.removeprefix("unix:"))
    return driver


def message(*words):
    return struct.pack("<3I", *words)


def read(driver, register):
    driver.sendall(message(READ_REGISTER, register, 0))
    return driver.recv(4, socket.MSG_WAITALL)


def run(address):
    command = _emulator.command(_emulator.build("eta163"), address)
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_an_idle_card_is_never_scheduled(card):
    def switches():
        lines = Path(f"/proc/{card.process.pid}/status").read_text().splitlines()
        return [line for line in lines if line.startswith("State") or "ctxt_switches" in line]

    with connect(card) as driver:
        wait_for(lambda: read(driver, STATE) == b"\0\0\1\0", "the reset to end")
        wait_for(lambda: "sleeping" in switches()[0], "the emulator to sleep")
        before = switches()
        time.sleep(0.5)
        assert switches() == before


def test_a_message_may_arrive_a_byte_at_a_time(card):
    with connect(card) as driver:
        for byte in message(WRITE_BLOCK, 0, 64) + bytes(64) + message(READ_REGISTER, MAGIC, 0):
            driver.sendall(bytes([byte]))
        assert driver.recv(4, socket.MSG_WAITALL) == b"PAIR"


def test_a_bad_message_costs_only_its_connection(card):
    for bad in [
        (0, 0, 0),
        (READ_REGISTER, 2, 0),
        (WRITE_REGISTER, 4096, 0),
        (READ_BLOCK, 0, 0),
        (READ_BLOCK, 0, 2**17 + 64),
        (READ_HOST_RING, 2**17 - 64, 128),
        (READ_BLOCK, 2**32 - 64, 128),
        (WRITE_BLOCK, 4, 64),
        (WRITE_BLOCK, 0, 2**32 - 64),
    ]:
        with connect(card) as driver:
            driver.sendall(message(*bad))
            assert driver.recv(1) == b""
    with connect(card) as driver:
        assert read(driver, MAGIC) == b"PAIR"


def test_a_second_driver_is_turned_away(card):
    with connect(card) as first:
        assert read(first, MAGIC) == b"PAIR"
        with connect(card) as second:
            assert second.recv(1) == b""
        assert read(first, MAGIC) == b"PAIR"


def test_its_socket_is_private_and_goes_when_it_does(card):
    path = Path(card.address.removeprefix("unix:"))
    assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    card.process.terminate()
    card.process.communicate()
    assert (card.process.returncode, path.exists()) == (0, False)
    card.start()
    card.process.communicate()  # This closes its standard input.
    assert (card.process.returncode, path.exists()) == (0, False)


def test_it_takes_no_address_that_is_in_use_or_malformed(card, tmp_path):
    precious = tmp_path / "file"
    precious.write_text("kept")
    for address, cause in [
        (card.address, "in use"),
        (f"unix:{precious}", "in use"),
        ("unix:" + "x" * 200, "too long"),
        ("tcp:127.0.0.1:70000", "up to 65535"),
        ("tcp::1", "unix:PATH or tcp:HOST:PORT"),
        ("pci:0000:3b:00.0", "unix:PATH or tcp:HOST:PORT"),
    ]:
        done = run(address)
        assert done.returncode == 2 and cause in done.stderr
    assert precious.read_text() == "kept"


def test_a_mistyped_fault_is_refused(card):
    assert card.ask("melt") == "error: there is no fault called melt"
    assert card.ask("stuck-engine 2") == "error: the card has no such engine"
    assert card.ask("flip-bits often") == "error: expected a number"


def test_a_missing_or_old_tool_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(_emulator.EmulatorError, match="need Verilator"):
        _emulator.check("eta163")
    (tmp_path / "verilator").write_text("#!/bin/sh\necho Verilator 5.006 2023-01-22\n")
    (tmp_path / "verilator").chmod(0o755)
    with pytest.raises(_emulator.EmulatorError, match=r"5\.006 is too old"):
        _emulator.check("eta163")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("engine = ", "cannot read"),
        ('engine = "binary"', "lacks the key 'curves'"),
        ('engine = "steam"\ncurves = []', "no engine called 'steam'"),
        ('engine = "binary"\ncurves = []\nengines = 33', "from 1 to 32"),
        ('engine = "binary"\ncurves = []\nengines = 3\ndies = [1, 1]', "add up to `engines`"),
        ('engine = "binary"\ncurves = []\nshell.Slot = 1', "not Slot"),
        ('engine = "binary"\ncurves = []\nname = "../x"', "lower-case letters"),
        ('engine = "binary"\ncurves = []\nparameters.M = 1.5', "parameter M must be"),
    ],
)
def test_a_bad_profile_is_explained(text, cause, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(_emulator.EmulatorError, match=cause):
        _emulator.check(str(tmp_path / "mine.toml"))


def test_an_unknown_profile_lists_the_known_ones():
    with pytest.raises(_emulator.EmulatorError, match=r"unknown profile 'eta'.*eta1223"):
        _emulator.check("eta")


def test_the_cache_builds_once_for_each_input_and_keeps_no_failure(monkeypatch, tmp_path):
    monkeypatch.setenv("PAIRINGD_CACHE_DIR", str(tmp_path))
    builds = []

    def make(folder):
        builds.append(folder)
        time.sleep(0.1)
        (folder / "product").touch()
        if len(builds) == 1:
            raise _emulator.EmulatorError("the first build fails")

    with pytest.raises(_emulator.EmulatorError):
        cached("thing", ["a"], make)
    with ThreadPoolExecutor(6) as threads:
        folders = set(threads.map(lambda text: cached("thing", [text], make), "aaabbb"))
    assert (len(builds), len(folders)) == (3, 2)
    assert all((folder / "product").exists() for folder in folders)
