"""The tutorial's mailbox commands, as they are printed. test_readme.py runs its Python."""

import re
import subprocess
import sys
from pathlib import Path

from support.service import PATIENCE, ROOT, Service, environment

PAGE = (ROOT / "docs/quickstart.md").read_text()


def test_the_mailbox_commands_print_what_is_shown(tmp_path):
    commands = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL))
    shown = re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    with Service() as service:
        variables = environment(PAIRINGD_URL=service.url)
        variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
        options = {"cwd": tmp_path, "env": variables, "text": True, "timeout": PATIENCE}
        assert shown in subprocess.check_output(["sh", "-ec", commands], **options)
