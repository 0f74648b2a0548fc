"""The manual's examples of search, and the benchmark of indexes."""

import re
import subprocess
import sys

import pytest

from support.service import PATIENCE, ROOT, Service, environment


def python(*arguments, **options):
    options = {"env": environment(), "text": True, "timeout": PATIENCE, **options}
    return subprocess.run([sys.executable, *arguments], capture_output=True, **options)


@pytest.fixture(scope="module")
def service():
    with Service("--threads=2") as running:
        yield running


@pytest.mark.slow
def test_the_benchmark_prints_the_rows_that_the_manual_has():
    flags = "--store=sqlite", "--entries=64", "--rounds=1", "--largest=2000"
    done = python(ROOT / "bench" / "search.py", *flags)
    assert done.returncode == 0, done.stderr

    def labels(text):
        return {re.sub(r"\d[\d,]*\d", "N", row.split(" | ")[0]) for row in text.splitlines()}

    assert len(labels(done.stdout)) > 15
    assert labels(done.stdout) <= labels((ROOT / "docs" / "performance.md").read_text())


@pytest.mark.parametrize("place", [0, 1], ids=["archives", "indexes"])
def test_the_manuals_example_prints_what_its_comments_say(service, place, tmp_path):
    page = (ROOT / "docs" / "search.md").read_text()
    code = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[place]
    done = python("-c", code.replace("http://127.0.0.1:8080", service.url), cwd=tmp_path)
    assert done.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != [], done.stderr
