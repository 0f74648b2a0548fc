"""What the image holds, and what an edit makes Docker build again."""

import re
import shutil

from rig.commands import docker, image, run
from support.service import ROOT


def test_the_image_has_no_compiler():
    tools = ["cc", "gcc", "g++", "cc1", "cc1plus", "ld", "rustc", "cargo", "verilator", "maturin"]
    # The service shows that the search works.
    names = [word for name in [*tools, "pairingd"] for word in ("-o", "-name", name)][1:]
    found = docker(
        *("run", "--rm", "--network=none", "--user=0", "--entrypoint=find", image("pairingd")),
        *("/", "-xdev", "!", "-type", "d", "-executable", "(", *names, ")"),
    )
    assert found == "/app/bin/pairingd"


def test_the_image_will_not_serve_without_a_choice_about_keys():
    done = run("docker", "run", "--rm", "--network=none", image("pairingd"), check=False)
    assert done.returncode and "--api-keys" in done.stderr


def test_an_edit_to_the_sources_leaves_the_dependencies_built(tmp_path):
    for name in run("git", "ls-files", "-co", "--exclude-standard").stdout.splitlines():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name, follow_symlinks=False)
    # Its path makes each edit one that no earlier run has cached.
    for name, mark in (
        ("native/pool/src/lib.rs", "//"),
        ("service/pairingd_server/__init__.py", "#"),
    ):
        with (tmp_path / name).open("a") as source:
            print(mark, tmp_path, file=source)

    def stages_that_ran(target):
        log = run(
            *("docker", "buildx", "build", "--progress=plain", "--output=type=cacheonly"),
            *("--build-arg=PYTHON_IMAGE", "--build-arg=RUST_IMAGE", f"--target={target}"),
            *(f"--file={tmp_path}/deploy/Dockerfile", tmp_path),
        ).stderr
        steps = re.findall(r"^(#\d+) \[(\w+) +\d+/\d+\] RUN", log, re.MULTILINE)
        assert target in [stage for _, stage in steps], log
        return {stage for number, stage in steps if f"{number} CACHED" not in log}

    assert stages_that_ran("crates") == {"manifests"}
    assert stages_that_ran("emulators") == stages_that_ran("packages") == set()
