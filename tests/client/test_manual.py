"""The code in the client's pages of the manual, run as it is printed there."""

import json
import re
import subprocess
import sys

import pytest

from support.manual import blocks
from support.programs import program
from support.service import PATIENCE, ROOT, environment


def canonical(text):
    return json.dumps(json.loads(text), sort_keys=True, ensure_ascii=False)


def test_each_curl_call_gets_the_answer_shown(service):
    program("curl")
    preamble, *calls = blocks("api.md", "sh", "### Example calls")
    routes = {re.search(r"/v1/(\w+)", call)[1] for call in calls}
    assert routes == {"pairings", "products", "checks", "search"}
    for call, shown in zip(calls, blocks("api.md", "json", "### Example calls"), strict=True):
        variables = environment(PAIRINGD_URL=service.url)
        answer = subprocess.check_output(["sh", "-ec", preamble + call], env=variables, text=True)
        assert re.fullmatch(re.escape(canonical(shown)).replace("…", r"[\w+/]+"), canonical(answer))


@pytest.mark.parametrize("page", ["clients.md", "verifying.md", "sm9.md"])
def test_the_python_prints_what_its_comments_say(service, tmp_path, page):
    code = "\n".join(blocks(page, "python"))
    code = code.replace("127.0.0.1:8080", f"127.0.0.1:{service.port}")
    script = tmp_path / "manual.py"
    script.write_text(code.replace("127.0.0.1:50051", service.grpc_address))
    options = {"env": environment(), "text": True, "timeout": PATIENCE}
    printed = subprocess.check_output([sys.executable, script], **options)
    assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != []


def test_the_benchmark_of_the_cost_prints_the_rows_that_the_page_has():
    pytest.importorskip("blspy")
    command = [sys.executable, ROOT / "bench" / "client_cost.py", "--pairs=3", "--rounds=1"]
    table = subprocess.check_output(command, env=environment(), text=True, timeout=PATIENCE)
    labels = [row.split(" | ")[0] for row in table.splitlines() if row]
    page = (ROOT / "docs" / "performance.md").read_text()
    assert len(labels) == 20
    assert all(f"\n{label} | " in page for label in labels)
