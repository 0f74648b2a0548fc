"""The commands and programs of the README's first screen and of encryption.md, as printed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support.javascript import PACKAGE, needs_wasm
from support.manual import blocks
from support.programs import program
from support.service import PATIENCE, ROOT, environment


def run(folder, *command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"env": environment(PATH=path), "text": True, "timeout": PATIENCE}
    return subprocess.check_output(command, cwd=folder, **options)


def test_four_commands_take_the_readme_to_a_name_and_back(tmp_path):
    shutil.copy(ROOT / "README.md", tmp_path)
    commands = blocks("../README.md", "sh")[0]
    assert len(commands.splitlines()) == 4
    assert run(tmp_path, "sh", "-ec", commands) == (ROOT / "README.md").read_text()


def test_the_page_on_encryption_prints_what_it_says(tmp_path):
    program("age")
    commands, [python], [javascript] = (
        blocks("encryption.md", it) for it in ("sh", "python", "js")
    )
    assert run(tmp_path, "sh", "-ec", "".join(commands)) == "Lunch at noon?\nYes.\n"
    printed = run(tmp_path, sys.executable, "-c", python)
    assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", python) != []

    needs_wasm()
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/pairingd").symlink_to(PACKAGE)
    assert run(tmp_path, program("node"), "--input-type=module", "-e", javascript) == "hello\n"
