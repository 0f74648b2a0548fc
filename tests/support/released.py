"""Emulators of the gateware as it was released, with version 1 of the card's interface."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

import pytest

from support.service import ROOT

RELEASE = "d349398"


def released_emulator(profile):
    """Built by that release's own builder. Skips the test if git cannot give the release."""
    paths = ["hw/rtl", "hw/emulator", "hw/profiles", "service/pairingd/_emulator"]
    command = ["git", "-C", ROOT, "archive", RELEASE, *paths]
    archive = shutil.which("git") and subprocess.run(command, capture_output=True).stdout
    if not archive:
        pytest.skip(f"it needs git, and a clone whose history has commit {RELEASE}")
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        built = subprocess.run(
            [sys.executable, "-m", "_emulator", profile],
            env={**os.environ, "PYTHONPATH": f"{folder}/service/pairingd"},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
    return Path(built.stdout.strip())
