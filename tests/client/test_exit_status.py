"""Status 1 means bad items, so nothing that stops a command may give it."""

import json
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from support.clients import BLS, multiples
from support.go_between import GoBetween
from support.service import PAIRINGD, PATIENCE, environment

G1S, Q, _ = multiples(12)


@pytest.fixture
def start(tmp_path):
    def start(url, count, **pipes):
        file = tmp_path / "pairs.json"
        file.write_text(json.dumps([[G1S[0].hex(), Q.hex()]] * count))
        command = [*PAIRINGD, "pair", file, "--curve", BLS, "--url", url, "--batch-size=50"]
        return subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, **pipes)

    return start


def test_ctrl_c_does_not_wait_for_requests_in_flight(service, start):
    arrived, released = threading.Event(), threading.Event()

    def stall(request, honest):
        arrived.set()
        released.wait(PATIENCE)
        return honest()

    with GoBetween(service, stall) as between, start(between.url, 200) as process:
        assert arrived.wait(PATIENCE)
        process.send_signal(signal.SIGINT)
        try:
            assert (process.wait(60), process.stderr.read()) == (-signal.SIGINT, b"")
        finally:
            released.set()


@pytest.mark.parametrize("count", [1, 200])
def test_a_closed_pipe(service, start, count):
    with start(service.url, count, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


@pytest.mark.parametrize("count", [1, 200])
def test_a_full_disk(service, start, count):
    with Path("/dev/full").open("w") as full, start(service.url, count, stdout=full) as process:
        [message] = process.stderr.read().splitlines()
        assert (process.wait(), message.endswith(b"No space left on device")) == (2, True)
