"""Flips single bits of an engine's state during a frame of pairings, and counts what came of them.

`python -m toolchain.prime.flipped_bits [PROFILE] [CURVE] [--flips N] [--seed S] [--search]`

Every flip-flop is as likely as any other, and so is every cycle. Memories are left out, since they
hold most of the bits and most of those are never read. Each flip runs in a copy of the simulation.
A whole frame for each would take hours, so:

- A run ends once damage is reported, or once all state is as it was in a frame with no flip.
- Flips in the inverter's values while it is idle share a run, which is halved for as long as
  anything goes wrong in it.
"""

import argparse
import json
import os
import random
import re
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from enum import IntEnum
from itertools import cycle, islice
from typing import NamedTuple

from toolchain import REPOSITORY
from toolchain.engine_bench import EngineBench
from toolchain.flip_flops import State, clocked_signals, name_of
from toolchain.prime.curves import CURVES
from toolchain.prime.frames import Slot, payload, prepare_payload
from toolchain.prime.isa import FIRST, G1_CHECKED, INVERSE, PREPARE, SHARED, VALUE, Op
from toolchain.prime.machine import Machine
from toolchain.prime.pairing import pairing_image
from toolchain.prime.sequencer import steps
from toolchain.profiles import Profile, load_profile, rtl_sources
from toolchain.render import markdown_table

_MEMORIES = {"registers", "memory", "kept", "rows"}
# A flip's place is the first of these that its path matches.
_PLACES = {
    "The residues": r"residue|u_check|u_buffer_check",
    "The product": r"u_datapath\.u_product",
    "The reducer": r"u_reducer",
    "The adders, and their reads": r"u_lanes",
    "The inverter": r"u_inverter",
    "The sequencer and the dispatcher": r"u_control|u_dispatch|u_image|u_turns",
    "The buffer and the operands' paths": r"",
}
_MARGIN = 64  # cycles, for the lanes and limbs that run behind the first
_STRIDE = 128  # cycles between the points at which a run can be compared with one that has no flip


class Outcome(IntEnum):
    HARMLESS = 10
    CAUGHT = 11
    MALFORMED = 12  # the reply is late or of the wrong length, which the driver refuses
    CHANGED = 13


class Flip(NamedTuple):
    cycle: int
    path: str
    word: int
    bit: int

    @property
    def place(self) -> str:
        return next(place for place, pattern in _PLACES.items() if re.search(pattern, self.path))


class Frame:
    """One frame, which can be stopped in any cycle."""

    def __init__(self, dut: EngineBench, command: int, words: Sequence[int]) -> None:
        self.dut, self.waiting, self.reply = dut, deque(words), list[int]()
        dut.set(start_i=1, command_i=command)
        dut.tick()
        dut.set(start_i=0, in_valid_i=1)
        self._start = dut.cycles

    def run_to(self, end: int) -> None:
        """Stops early if the engine reports damage."""
        dut = self.dut
        while self.waiting and dut.cycles - self._start < end and not dut["damaged_o"]:
            if dut["in_ready_o"]:
                dut["in_data_i"] = self.waiting.popleft()
            dut.tick()
        left = self._start + end - dut.cycles
        self.reply += dut.watch("out_valid_o", "out_data_o", until_high="damaged_o", cycles=left)


class Campaign:
    def __init__(self, profile: Profile, name: str, *, search: bool = False) -> None:
        """A frame of checked pairings, or for a `search` one that prepares and takes entries."""
        machine, curve = Machine.of(profile), CURVES[name]
        cases = json.loads((REPOSITORY / f"tests/vectors/{name}.json").read_text())["cases"][4:]
        slots = [Slot.parse(x["g1"], x["g2"]) for x in islice(cycle(cases), machine.lanes)]
        self._command = FIRST | VALUE | search * (PREPARE | SHARED | G1_CHECKED)
        self._payload = search * prepare_payload(curve, slots[0], machine.lanes)
        self._payload += payload(curve, slots, shared=search)

        image, sources = pairing_image(machine, curve), rtl_sources("prime")
        signals = clocked_signals(sources)
        self.dut = EngineBench(profile, writable=signals)
        self._state = State(self.dut, profile.engine_module, sources, profile.parameters, signals)
        shapes = self._state.shapes.items()
        self._storage = [self.dut.storage(path, words) for path, (words, _) in shapes]
        self.dut.until("busy_o", 0)
        self.dut.load(image)
        self._right = self.dut.run(self._command, self._payload)
        frame, self._digests = self._begin(), dict[int, int]()
        for stop in range(0, self._right.cycles, _STRIDE):
            frame.run_to(stop)
            self._digests[stop] = self._digest(frame)
        self._finish(frame)

        self._inverting: list[range] = []  # from each `invert` to the last use of its result
        for slot, instruction, _ in steps(machine, image, self._command):
            now = slot * machine.banks
            if instruction.op == Op.INVERT:
                self._inverting.append(range(now - _MARGIN, now))
            elif instruction.op == Op.MUL and instruction.b == INVERSE:
                self._inverting[-1] = range(self._inverting[-1].start, now + _MARGIN)

    def draw(self, generator: random.Random) -> Flip:
        where = self._state.draw(generator, leaving_out=_MEMORIES)
        return Flip(generator.randrange(self._right.cycles), *where)

    def outcomes(self, flips: Sequence[Flip]) -> dict[Flip, Outcome]:
        idle = sorted(filter(self._is_in_idle_inverter, flips))
        groups = [[flip] for flip in set(flips) - set(idle)] + [idle] * bool(idle)
        known: dict[Flip, Outcome] = {}
        while groups:
            frame, tried, groups = self._begin(), sorted(groups), []
            for group in tried:
                frame.run_to(group[0].cycle)
                outcome = self._in_a_copy(frame, group)
                if outcome == Outcome.HARMLESS or len(group) == 1:
                    known |= dict.fromkeys(group, outcome)
                else:
                    groups += [group[: len(group) // 2], group[len(group) // 2 :]]
            self._finish(frame)
        return known

    def _is_in_idle_inverter(self, flip: Flip) -> bool:
        is_value = re.search(r"u_inverter\.g_limb", flip.path) and name_of(flip.path).endswith("_q")
        return bool(is_value) and not any(flip.cycle in span for span in self._inverting)

    def _begin(self) -> Frame:
        return Frame(self.dut, self._command, self._payload)

    def _finish(self, frame: Frame) -> None:
        frame.run_to(self._right.cycles)
        if frame.reply != self._right.words or self.dut["busy_o"] or self.dut["damaged_o"]:
            raise RuntimeError("the frame went wrong with no flip")

    def _digest(self, frame: Frame) -> int:
        """Of all that the rest of the frame, and its reply, depend on."""
        progress = repr((len(frame.waiting), frame.reply)).encode()
        return hash(b"".join([progress, *self._storage]))

    def _recovers(self, frame: Frame, after: int) -> bool:
        """Runs the frame until its state is that of one with no flip, looking ever less often."""
        stop, wait = (after + _MARGIN) // _STRIDE * _STRIDE, _STRIDE
        while (stop := stop + wait) in self._digests:
            frame.run_to(stop)
            if self.dut["damaged_o"]:
                return False
            if self._digest(frame) == self._digests[stop]:
                return True
            wait = min(2 * wait, 32 * _STRIDE)
        frame.run_to(self._right.cycles)
        return False

    def _in_a_copy(self, frame: Frame, flips: Sequence[Flip]) -> Outcome:
        if child := os.fork():
            return Outcome(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        code = 1
        try:
            for flip in flips:
                frame.run_to(flip.cycle)
                self.dut.flip(*flip[1:])
            if self._recovers(frame, flips[-1].cycle):
                code = Outcome.HARMLESS
            elif self.dut["damaged_o"] and self.dut["busy_o"]:
                code = Outcome.CAUGHT
            elif self.dut["busy_o"] or len(frame.reply) != len(self._right.words):
                code = Outcome.MALFORMED
            else:
                code = Outcome.HARMLESS if frame.reply == self._right.words else Outcome.CHANGED
        except OverflowError:  # more words than any reply has
            code = Outcome.MALFORMED
        finally:
            os._exit(code)


def main() -> int:
    parser = argparse.ArgumentParser(description="Flip bits in an engine, and count the outcomes.")
    parser.add_argument("profile", nargs="?", default="ate")
    parser.add_argument("curve", nargs="?", help="the profile's first, by default")
    parser.add_argument("--flips", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--search", action="store_true", help="pair with a prepared point")
    arguments = parser.parse_args()
    profile = load_profile(arguments.profile)
    curve, generator = arguments.curve or profile.curves[0], random.Random(arguments.seed)
    if profile.parameters.get("Multiplier") != "systolic" or curve not in profile.curves:
        parser.error("name a profile with the systolic multiplier, and one of its curves")
    campaign = Campaign(profile, curve, search=arguments.search)
    flips = [campaign.draw(generator) for _ in range(arguments.flips)]
    outcomes, counts = campaign.outcomes(flips), defaultdict[str, Counter[Outcome]](Counter)
    for flip in flips:
        counts[flip.place][outcomes[flip]] += 1
    rows = [*sorted(counts.items()), ("All", sum(counts.values(), Counter[Outcome]()))]
    header = ["Where", "Flips", "Harmless", "Caught", "Late or cut short", "Changed an answer"]
    cells = (
        [place, *(f"{n:,}" for n in (x.total(), *(x[o] for o in Outcome)))] for place, x in rows
    )
    print(markdown_table(header, cells), end="")
    missed = [flip for flip in flips if outcomes[flip] == Outcome.CHANGED]
    print(*missed, sep="\n", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
