"""The README's batches and the tutorial's program, against the service that `make run` starts."""

import json
import re
import subprocess
import sys

import pytest

from support.data import generators
from support.service import PATIENCE, ROOT, Service, environment

README = (ROOT / "README.md").read_text()


@pytest.fixture(scope="module")
def service():
    with Service("--emulate", "--policy=cards-first") as running:
        yield running.wait_for_cards()


def test_the_batches_get_right_answers_from_gateware_and_from_the_cpu(service):
    batch = json.loads(re.search(r"/v1/pairings -d '(.*?)'", README, re.DOTALL)[1])
    shown = json.loads(re.search(r"```json\n(.*?)```", README, re.DOTALL)[1])
    binary = json.loads((ROOT / re.search(r"-d @(\S+)`", README)[1]).read_text())
    gt = generators("bls12-381")[1]
    assert gt.startswith(shown["results"][0]["gt"].rstrip("…"))
    shown["results"][0]["gt"] = gt

    assert service.answer("pairings", **batch) == shown
    assert service.results("pairings", **batch, backend="cpu")[0] == {"gt": gt, "device": "cpu"}
    eta = generators("ss1223")[1]
    assert service.results("pairings", **binary) == [{"gt": eta, "device": "card0"}]


def test_the_tutorials_program_prints_what_its_comments_say(service):
    page = (ROOT / "docs/quickstart.md").read_text()
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    command = [sys.executable, "-c", code.replace("http://127.0.0.1:8080", service.url)]
    printed = subprocess.check_output(command, env=environment(), text=True, timeout=PATIENCE)
    assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != []
