"""No branch and no address depends on a secret point or scalar.

native/batch/examples/secrets.rs tells Valgrind that the secrets' text is uninitialised, and
memcheck then reports every use of them that could show in the time taken.
"""

import os
import platform
import subprocess
from pathlib import Path

import pytest

from pairingd import _native
from support import cargo
from support.programs import program

TESTS = Path(__file__).parent
REPORTED = 99
CURVES = ["bls12-381", "bn254", "bn254a", "sm9", "ss1223", "ss283", "ss163"]

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="the requests to Valgrind are written for x86-64"
)


@pytest.fixture(scope="module")
def memcheck():
    valgrind = program("valgrind")
    executable = cargo.build("--example=secrets")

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


# Valgrind cannot run AVX-512. The model has the formulas of IFMA, and AVX2 those of AVX-512F.
@pytest.mark.parametrize("kernel", ["ifma-model", "avx2", "portable"])
def test_secrets_steer_no_branch_and_no_address(memcheck, kernel):
    if not dict(_native.kernels())[kernel]:
        pytest.skip(f"this processor lacks {kernel}")
    run = memcheck(kernel)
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
