"""The script that installs conda-forge's programs, with a stand-in for rattler."""

import os
import subprocess
import sys

from support.service import ROOT

# The real one sometimes crashes the interpreter's shutdown on a busy machine. This one always does.
RATTLER = r"""
import atexit
import os

atexit.register(os.abort)


class VirtualPackage:
    detect = list


async def solve(channels, specs, virtual_packages):
    return specs


async def install(records, prefix, show_progress):
    program = prefix / "bin" / os.environ["PROGRAM"]
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\necho "$@"\n')
    program.chmod(0o755)
"""


def install(folder, program):
    """Installs the set `run`, from a package that holds only `program`."""
    (folder / "rattler.py").write_text(RATTLER)
    return subprocess.run(
        [sys.executable, ROOT / "scripts" / "install_tools.py", folder, "run"],
        env={**os.environ, "PYTHONPATH": str(folder), "PROGRAM": program},
        cwd=folder,
        capture_output=True,
        text=True,
    )


def test_a_finished_install_succeeds_even_if_rattler_would_crash_at_exit(tmp_path):
    assert install(tmp_path, "verilator").returncode == 0
    assert subprocess.check_output([tmp_path / "bin" / "verilator", "a b"]) == b"a b\n"


def test_an_install_that_lacks_a_program_fails_and_names_it(tmp_path):
    result = install(tmp_path, "another")
    assert result.returncode != 0
    assert "has no program called verilator" in result.stderr
