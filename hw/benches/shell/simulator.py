"""Builds and runs the cocotb bench. As a program, it also prints line and toggle coverage."""

import os
import re
import shlex
import sys
import tempfile
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import VerilatorControlFile, get_runner

from builder import verilator
from builder.cache import cached
from builder.gateware import profile_files
from builder.profiles import Profile, rtl_sources

HERE = Path(__file__).parent
ENGINES = 3
# Small enough that the rings wrap and the lease runs out in a short run.
SHELL = {
    "RequestRingBytes": 2048,
    "ReplyRingBytes": 4096,
    "RequestSlotWords": 1024,
    "ReplySlotWords": 1024,
    "Digests": True,
    "LeaseBits": 12,
}
_RULES = """`verilator_config
public_flat_rw -module "bench_top" -var "*"
coverage_off -file "*/benches/*"
"""


def build(coverage):
    profile = Profile("bench", "binary", ENGINES, (), {}, {"shell": SHELL}, dies=(2, 1))
    package = profile_files(profile)["profile_pkg.sv"]
    sources = [*rtl_sources("shell", "card"), HERE / "profile_engine.sv", HERE / "bench_top.sv"]
    flags = [
        "--no-public-flat-rw",
        "-Wno-fatal",
        "-Wno-lint",
        "-Wno-style",
        "--x-initial",
        "unique",
    ]
    flags += ["--coverage-line", "--coverage-toggle", "--coverage-max-width", "512"] * coverage

    def make(folder):
        (folder / "profile_pkg.sv").write_text(package)
        (folder / "rules.vlt").write_text(_RULES)
        # Verilator's makefile names the tools that built Verilator, which may not be here.
        compiler = shlex.join(verilator.find_compiler()).replace(" ", r"\ ")
        tools = f"CXX={compiler} LINK={compiler} AR=ar PYTHON3={sys.executable}"
        speed = "OPT_FAST=-O1 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"
        with patch.dict(os.environ, MAKEFLAGS=f"{tools} {speed}"):
            get_runner("verilator").build(
                sources=[
                    VerilatorControlFile(folder / "rules.vlt"),
                    folder / "profile_pkg.sv",
                    *sources,
                ],
                hdl_toplevel="bench_top",
                build_args=flags,
                build_dir=folder,
                timescale=("1ps", "1ps"),
            )

    texts = [package, _RULES, *flags, *(path.read_text() for path in sources)]
    return cached(
        "bench-shell", [verilator.fingerprint(), sys.prefix, version("cocotb"), *texts], make
    )


def simulate(folder, coverage=False, only=None):
    """Returns how many scenarios ran, and how many failed."""
    results = get_runner("verilator").test(
        test_module="benches.shell.scenarios",
        hdl_toplevel="bench_top",
        hdl_toplevel_lang="verilog",
        build_dir=build(coverage),
        test_dir=folder,
        test_filter=only,
        # Every register and RAM starts at a random value.
        plusargs=["+verilator+rand+reset+2", "+verilator+seed+7"],
        extra_env={"PYTHONWARNINGS": "ignore::DeprecationWarning"},
    )
    return get_results(results)


def report(data):
    """Each line of Verilator's file is one point, with its fields and then its count."""
    hits = Counter()
    for line in data.splitlines():
        if point := re.fullmatch(r"C '(.*)' (\d+)", line):
            fields = dict(part.split("\x02") for part in point[1].split("\x01") if part)
            kind = "toggle" if "toggle" in fields["page"] else "line"
            place = (fields["l"], fields.get("n"), fields.get("o"))
            hits[Path(fields["f"]).name, kind, place] += int(point[2])
    print(f"{'':26}{'lines':>16}{'toggles':>20}")
    for name in [*sorted({name for name, _, _ in hits}), "all"]:
        cells = []
        for kind in ("line", "toggle"):
            counts = [n for key, n in hits.items() if name in (key[0], "all") and key[1] == kind]
            hit = sum(map(bool, counts))
            cells.append(f"{hit}/{len(counts)} {hit / len(counts):4.0%}" if counts else "")
        print(f"{name:26}{cells[0]:>16}{cells[1]:>20}")
    for name, kind, (line, _, what) in sorted(key for key, count in hits.items() if not count):
        if kind == "line":
            print(f"never reached: {name}:{line} ({what})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _, failed = simulate(scratch, coverage=True)
        report(Path(scratch, "coverage.dat").read_text())
    sys.exit(failed > 0)
