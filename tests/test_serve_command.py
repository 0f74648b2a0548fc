"""`pairingd serve`'s flags, and how it refuses to start."""

import os
import re
import tomllib
from pathlib import Path

import pytest

from support.service import ROOT, Service, environment, pairingd

FREE_PORTS = ["--port=0", "--grpc-port=0"]


def refusal(*flags, **options):
    done = pairingd("serve", *FREE_PORTS, *flags, **options)
    assert done.returncode in (1, 2)
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--host=0.0.0.0"], "--no-auth"),
        (["--host="], "--no-auth"),
        (["--host=0.0.0.0", "--no-auth"], "--behind-tls-proxy"),
        (["--host=::", "--api-keys", __file__], "--behind-tls-proxy"),
        (["--transfer-bytes=9", "--max-body-bytes=10"], "at least"),
        (["--card=usb:1"], "pci:"),
        (["--emulate=nothing"], "eta1223"),
        (["--tls-key", __file__], "go together"),
        (["--audit-rate=nan"], "not a number"),
        (["--threads=0"], "--threads"),
    ],
)
def test_bad_flags(flags, words):
    assert words in refusal(*flags)


def test_a_port_in_use_is_not_shared(service):
    assert "cannot listen" in refusal(f"--port={service.port}")
    assert "cannot listen" in refusal(f"--grpc-port={service.grpc_address.rpartition(':')[2]}")


def test_emulate_says_what_is_missing(tmp_path):
    bare = {"PATH": os.devnull, "PAIRINGD_CACHE_DIR": str(tmp_path)}
    assert "verilator" in refusal("--emulate", env=environment(**bare)).lower()
    with Service(env=bare) as service:
        assert list(service.devices()) == ["cpu"]


def test_flags_are_variables_too(tmp_path):
    variables = {
        "PAIRINGD_MAX_PAIRS": "7",
        "PAIRINGD_THREADS": "3",
        "PAIRINGD_REPLICA": "east",
        "PAIRINGD_EMULATE": "false",
        "PAIRINGD_CARD": f"unix:{tmp_path}/a,unix:{tmp_path}/b unix:{tmp_path}/a",
    }
    with Service(env=variables) as service:
        assert service.http.get("/v1/limits").json()["max_pairs"] == 7
        assert service.http.get("/v1/devices").json()["replica"] == "east"
        assert list(service.devices()) == ["cpu", "card0", "card1"]
        assert service.devices()["cpu"]["threads"] == 3


def test_the_service_dumps_no_memory(service):
    process = Path(f"/proc/{service.process.pid}")
    assert re.search(r"Max core file size +0 +0 ", (process / "limits").read_text())
    assert int((process / "coredump_filter").read_text(), 16) == 0


def test_the_version_is_the_packages():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert pairingd("--version").stdout == f"pairingd, version {version}\n"
