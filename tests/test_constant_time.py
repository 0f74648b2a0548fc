"""No branch and no address depends on a secret point or scalar.

native/batch/examples/secrets.rs tells Valgrind that the secrets' text is uninitialised, and
memcheck then reports every use of them that could show in the time taken.
"""

import json
import os
import platform
import subprocess
from pathlib import Path

import pytest

from support.programs import program

TESTS = Path(__file__).parent
REPORTED = 99
CURVES = ["bls12-381", "bn254", "bn254a", "ss1223", "ss283", "ss163"]

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the requests to Valgrind are written for x86-64"
)


@pytest.fixture(scope="module")
def memcheck():
    valgrind = program("valgrind")
    # The same packages as `make test` selects, so that cargo reuses that build.
    packages = ["--workspace", "--exclude=pairingd-binding"]
    build = subprocess.run(
        [
            program("cargo"),
            "build",
            "--release",
            *packages,
            "--example=secrets",
            "--message-format=json",
        ],
        cwd=TESTS.parent / "native",
        stdout=subprocess.PIPE,
        check=True,
    )
    messages = map(json.loads, build.stdout.splitlines())
    [executable] = filter(None, (message.get("executable") for message in messages))

    def run(mode):
        flags = [
            "-q",
            f"--error-exitcode={REPORTED}",
            f"--suppressions={TESTS / 'constant_time.supp'}",
        ]
        return subprocess.run(
            [valgrind, *flags, executable, mode],
            env={**os.environ, "PAIRINGD_PORTABLE": str(int(mode == "portable"))},
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.parametrize("kernels", ["adx", "portable"])
def test_secrets_steer_no_branch_and_no_address(memcheck, kernels):
    run = memcheck(kernels)
    assert run.returncode == 0, run.stderr
    assert run.stdout.split() == CURVES


@pytest.mark.parametrize(
    ("leak", "report"),
    [("branch", "Conditional jump or move depends"), ("index", "Use of uninitialised value")],
)
def test_a_deliberate_leak_is_caught(memcheck, leak, report):
    run = memcheck(leak)
    assert run.returncode == REPORTED
    assert report in run.stderr
