"""Throughput through REST on one worker, as a ratio to a peer in the same run.

Each kernel that the processor has gets a service of its own. In each round of a row, the peer and
those services take turns, and their answers must agree. The headline is the median of the rounds'
ratios. The table is printed in Markdown.
"""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

from pairingd import _native
from running import running
from scheme_rows import SCHEME_ROWS
from speed_report import COLUMNS, Result, plot
from speed_rows import PAIRING_ROWS, Rig, Row
from speed_sides import Peers

ROWS = PAIRING_ROWS | SCHEME_ROWS


def measure(row: Row, rigs: dict[str, Rig], items: int, rounds: int) -> list[Result]:
    contests = {kernel: row.contest(rig, items) for kernel, rig in rigs.items()}
    results = [Result(row, kernel, [], []) for kernel in contests]
    for contest in contests.values():
        contest.ours()  # The pool sizes its chunks by the speed that it has seen.
    for _ in range(rounds):
        for result, contest in zip(results, contests.values(), strict=True):
            theirs, ours = contest.theirs(), contest.ours()
            known = theirs.results, contest.verdicts
            if any(right not in (None, ours.results) for right in known):
                sys.exit("the service's answers differ from the peer's, or from the known verdicts")
            result.ours.append(ours.seconds / items)
            result.theirs.append(theirs.seconds / items)
    return results


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, "an unnamed processor")


def print_line(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    have = [name for name, supported in _native.kernels() if supported and name != "ifma-model"]
    parser.add_argument("--kernels", nargs="+", choices=have, default=have, help="default: all")
    parser.add_argument("--rounds", type=positive, help="default: 15, or 9 for a slow row")
    parser.add_argument("--items", type=positive, help="default: 1000, or 50000 for a search")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also write a plot, as SVG")
    arguments = parser.parse_args()

    peers, results = Peers(), []
    print(f"On {processor()}:\n")
    print_line(COLUMNS)
    print_line(["---"] * len(COLUMNS))
    with ExitStack() as stack:
        rigs = {}
        for kernel in arguments.kernels:
            flags = [(f"--kernel={kernel}", f"--threads={threads}") for threads in (1, 2)]
            one, two = (stack.enter_context(running(*each)) for each in flags)
            rigs[kernel] = Rig(one, two, peers)
        for row in (ROWS[name] for name in arguments.rows):
            items, rounds = arguments.items or row.items, arguments.rounds or row.rounds
            own = rigs if row.on_every_kernel else dict([next(iter(rigs.items()))])
            for result in measure(row, own, items, rounds):
                results.append(result)
                print_line(result.cells())
    if arguments.plot:
        arguments.plot.write_text(plot(results))


if __name__ == "__main__":
    main()
