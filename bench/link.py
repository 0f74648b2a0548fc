"""Models the BLS12-381 values and stored entries a second that a link carries: `make bench-link`.

The driver and the shell's RTL are the real ones. The 32 engines are stand-ins, and the link is a
table of costs, whose sources are in docs/performance.md. No card is involved.
"""

import argparse
import json
import subprocess
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from builder import verilator
from builder.cache import cached
from builder.gateware import profile_files
from builder.profiles import HW, Profile, rtl_sources

ENGINES, DIES = 32, (8, 8, 8, 8)
ENGINES_RATES = {"values": ENGINES * 300e6 / 14_500, "search": ENGINES * 300e6 / 11_500}
# The card's thread: its work for each value, and its sleep between polls with the timer's slack.
HOST_NS, POLL_NS = 1000, 70_000


@dataclass(frozen=True)
class Costs:
    """In nanoseconds. A line is 64 bytes, and a ring's latency of 0 means that there is none."""

    register_read: float
    register_write: float
    block_write: float
    written_line: float
    block_read: float
    read_line: float
    ring_latency: float = 0
    ring_line: float = 0
    ring_read_line: float = 0

    def doubled(self, *names: str) -> "Costs":
        return replace(self, **{name: 2 * getattr(self, name) for name in names})


BOARDS = {
    "aws_f2": Costs(1300, 100, 1300, 64, 0, 8 * 1300, 1000, 32, 20),
    "alveo_u250": Costs(2000, 700, 30_000, 32, 30_000, 32),
}
# What each row of the report doubles.
DOUBLINGS = {
    "registers": ["register_read", "register_write"],
    "transfers": ["block_write", "block_read"],
    "ring": ["ring_latency"],
    "each line": ["written_line", "read_line", "ring_line", "ring_read_line"],
}


def build_model() -> Path:
    profile = Profile("model", "prime", ENGINES, (), {}, {}, DIES)
    package, harness = profile_files(profile)["profile_pkg.sv"], HW.parent / "bench/link_model.cpp"
    sources = [*rtl_sources("shell", "card"), HW / "benches/shell/profile_engine.sv"]

    def make(folder: Path) -> None:
        (folder / "profile_pkg.sv").write_text(package)
        verilator.verilate("card", [folder / "profile_pkg.sv", *sources], folder / "model")
        verilator.link(folder / "model", [harness], folder / "link", "-O1")

    texts = [path.read_text() for path in (*sources, harness, *sorted(HW.glob("emulator/*.h")))]
    return cached("link-model", [verilator.fingerprint(), package, *texts], make) / "link"


def simulate(model: Path, costs: Costs, lanes: int, poll_ns: int, work: str) -> int:
    manifest = HW.parent / "native/card/Cargo.toml"
    driver = ["cargo", "run", "--quiet", "--release", f"--manifest-path={manifest}"]
    arguments = [work, lanes, HOST_NS, poll_ns, model, *astuple(costs)]
    command = [*driver, "--example=link_driver", "--", *map(str, arguments)]
    return int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="end with the rates as one line")
    parser.add_argument("--lanes", type=int, choices=[8, 16], default=16, help="pairs in a frame")
    parser.add_argument("--quick", action="store_true", help="do not double anything")
    options = parser.parse_args()
    model = build_model()
    rates_text = "{values:,.0f} values or {search:,.0f} entries".format(**ENGINES_RATES)
    print(f"A model, not a measurement. The stand-in engines can do {rates_text} a second.")

    def row(
        board: str, case: str, costs: Costs, poll_ns: int = POLL_NS, work: str = "values"
    ) -> int:
        rate = simulate(model, costs, options.lanes, poll_ns, work)
        print(f"{board:12}{case:32}{rate:9,} a second", flush=True)
        return rate

    rates = {board: row(board, "as modelled", costs) for board, costs in BOARDS.items()}
    search = {
        board: row(board, "stored search", each, work="search") for board, each in BOARDS.items()
    }
    doubled: dict[str, dict[str, int]] = {board: {} for board in BOARDS}
    for board, costs in ({} if options.quick else BOARDS).items():
        everything = costs.doubled(*vars(costs))
        cases = {name: (costs.doubled(*names), POLL_NS) for name, names in DOUBLINGS.items()}
        cases |= {"polls": (costs, 2 * POLL_NS), "everything": (everything, 2 * POLL_NS)}
        for name, case in cases.items():
            if case != (costs, POLL_NS):
                doubled[board][name] = row(board, f"{name} twice as slow", *case)
    if options.json:
        print(json.dumps({**rates, "search": search, "doubled": doubled, "modelled": True}))


if __name__ == "__main__":
    main()
