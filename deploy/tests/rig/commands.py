"""Running the tools."""

import json
import os
import subprocess
import time

from support.programs import program
from support.service import ROOT

DEPLOY = ROOT / "deploy"
# Generous, since the emulators share the machine with everything else.
PATIENCE = 300


def run(*command, check=True, variables=None, cwd=ROOT, **options):
    """Runs a command to its end."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | (variables or {}),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )
    assert not (check and done.returncode), f"{command}\n{done.stdout}{done.stderr}"
    return done


def docker(*arguments, **options):
    return run("docker", *arguments, **options).stdout.strip()


def inspect(name):
    return json.loads(docker("inspect", name))[0]


def published(container, port):
    """The loopback address of a container's port."""
    (binding,) = inspect(container)["NetworkSettings"]["Ports"][f"{port}/tcp"]
    return f"{binding['HostIp']}:{binding['HostPort']}"


def image(name):
    """One of the images that standins/environment.sh names."""
    return os.environ[f"{name.upper()}_IMAGE"]


def promtool(folder, *arguments):
    return run(program("promtool"), *arguments, cwd=folder).stdout.strip()


def wait_for(condition, what):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {PATIENCE} s for {what}"
        time.sleep(0.25)
    return value
