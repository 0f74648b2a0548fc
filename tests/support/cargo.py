"""Executables of the native crates that a test drives."""

import json
import subprocess

from support.programs import program
from support.service import ROOT


def build(target):
    """The path of an example or a test, named by a flag such as `--example=secrets`."""
    # The same packages as `make test` selects, so that cargo reuses that build.
    packages = ["--workspace", "--exclude=pairingd-binding"]
    command = [program("cargo"), "build", "--release", *packages, target, "--message-format=json"]
    output = subprocess.check_output(command, cwd=ROOT / "native")
    [executable] = filter(
        None, (json.loads(line).get("executable") for line in output.splitlines())
    )
    return executable
