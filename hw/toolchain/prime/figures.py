"""Measures engines under Verilator: `python -m toolchain.prime.figures [PROFILE...]`."""

import argparse
import json
from itertools import cycle, islice
from math import ceil

from toolchain import REPOSITORY
from toolchain.engine_bench import EngineBench
from toolchain.prime.curves import CURVES
from toolchain.prime.decompression import can_decompress
from toolchain.prime.frames import Slot, compression_payload, payload, prepare_payload, value_bytes
from toolchain.prime.isa import COMPRESSED, FIRST, G1_CHECKED, PREPARE, SHARED, VALUE, Op
from toolchain.prime.machine import Machine
from toolchain.prime.pairing import pairing_image
from toolchain.prime.sequencer import operations, steps
from toolchain.profiles import Profile, all_profiles, load_profile
from toolchain.render import markdown_table

_CLOCK_HZ = 300_000_000
_HEADER = ["Profile", "Curve", "Cycles a pairing", "On a prepared point", "G1 already checked"]
_HEADER += [
    "A stored entry",
    "Both compressed",
    "A further pair",
    "Multiplications",
    "Multiplier busy",
]
_HEADER += ["Pairings a second at 300 MHz", "Image words"]


def measure(profile: Profile, name: str) -> list[str]:
    """One row of the table, from frames that fill every lane."""
    machine, curve = Machine.of(profile), CURVES[name]
    image, lanes = pairing_image(machine, curve), machine.lanes
    vectors = json.loads((REPOSITORY / "tests/vectors" / f"{name}.json").read_text())
    cases = list(islice(cycle(vectors["cases"][4:]), lanes))
    slots = [Slot.parse(case["g1"], case["g2"]) for case in cases]
    words = payload(curve, slots)

    def cycles(
        command: int, frame: list[int], checked_lanes: int = lanes, *, continues: bool = False
    ) -> int:
        reply = engine.run(FIRST | VALUE | command, frame, continues=continues)
        for lane, case in enumerate(cases[:checked_lanes]):
            if value_bytes(curve, reply.words, lanes, lane).hex() != case["optimal_ate"]:
                raise SystemExit(f"{profile.name} gave a wrong pairing on {name}")
        return ceil(reply.cycles / lanes)

    prepared = checked = stored = compressed = None
    with EngineBench(profile) as engine:
        engine.until("busy_o", 0)
        engine.load(image)
        plain = cycles(0, words)
        if machine.systolic:
            point, shared = (
                prepare_payload(curve, slots[0], lanes),
                payload(curve, slots, shared=True),
            )
            engine.run(FIRST | PREPARE | SHARED, point + shared, continues=True)
            prepared = cycles(SHARED, shared, checked_lanes=1, continues=True)
            stored = cycles(SHARED | G1_CHECKED, shared, checked_lanes=1, continues=True)
            engine.run(FIRST | SHARED, shared)
            checked = None if curve.is_bn else cycles(G1_CHECKED, words)
        if machine.systolic and can_decompress(curve):
            short = [slot.compressed(curve, g1=True, g2=True) for slot in slots]
            compressed = cycles(COMPRESSED, payload(curve, short) + compression_payload(short))
        engine.run(FIRST, words, continues=True)
        further = ceil(engine.run(0, words, continues=True).cycles / lanes)

    frame = operations(machine, steps(machine, image, FIRST | VALUE))
    products = sum(step.instruction.op == Op.MUL for step, *_ in frame)
    busy = products * machine.turn / machine.sweep / plain
    counts = (plain, prepared, checked, stored, compressed, further, products)
    cells = [f"{count:,}" if count else "" for count in counts]
    rate = f"{_CLOCK_HZ / plain:,.0f}"
    return [f"`{profile.name}`", name, *cells, f"{busy:.0%}", rate, f"{len(image):,}"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure prime engines under Verilator.")
    parser.add_argument("profiles", nargs="*", metavar="PROFILE", help="all of them, if none")
    profiles = [load_profile(name) for name in parser.parse_args().profiles]
    rows = [measure(p, curve) for p in profiles or all_profiles("prime") for curve in p.curves]
    print(markdown_table(_HEADER, rows), end="")


if __name__ == "__main__":
    main()
