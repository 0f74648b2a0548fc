"""Flips single bits of an engine's state during a frame of pairings, and counts what came of them.

`python -m toolchain.prime.flipped_bits [PROFILE] [CURVE] [--flips N] [--seed S] [--memories]`

Every flip-flop is as likely as any other, and so is every cycle. Memories hold most of the bits and
nearly all have parity, so they are drawn only on request. Each flip is run in a copy of the
simulation. A whole frame for each would take hours, so:

- A run ends once damage is reported, or once all state is as it was in a frame with no flip.
- A flip in a memory is put off until just before the program next uses that word.
- Flips in words that the program will not read again share a run, which is halved for as long as
  anything goes wrong in it.
"""

import argparse
import hashlib
import json
import os
import random
import re
import tempfile
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import cycle, islice
from math import prod
from pathlib import Path
from typing import NamedTuple

from builder import verilator
from toolchain import REPOSITORY
from toolchain.engine_bench import EngineBench
from toolchain.prime.curves import CURVES
from toolchain.prime.frames import Slot, payload
from toolchain.prime.isa import FIRST, VALUE, WRITERS
from toolchain.prime.machine import Machine
from toolchain.prime.pairing import pairing_image
from toolchain.prime.sequencer import steps
from toolchain.profiles import Profile, load_profile, rtl_sources
from toolchain.render import markdown_table

_COMMAND = FIRST | VALUE
_MEMORIES = {
    "registers": "Register files",
    "memory": "Program memory",
    "kept": "Kept values",
    "rows": "The buffer",
}
_INDEX = r"\[(?:[^\[\];]|\[[^\[\];]*\])*\]"
_ASSIGNED = re.compile(rf"(\{{[^{{}};]*\}}|\w+)(?:\.\w+|{_INDEX})*\s*<=")
_MEMBER = re.compile(r"/\*(\d+):0\*/((?:, \d+>)*) prime_engine__DOT__(\w+);")
_MARGIN = 64  # cycles, for the lanes and limbs that run behind the first
_STRIDE = 512  # cycles between comparisons with the frame that has no flip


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
        if self.path.rpartition(".")[2] in _MEMORIES:
            return _MEMORIES[self.path.rpartition(".")[2]]
        is_multiplier = re.search(r"\.u_(product|reducer|check)\.", self.path)
        return "The multiplier's flip-flops" if is_multiplier else "All other state"


class _Frame:
    """One frame, which can be stopped in any cycle."""

    def __init__(self, dut: EngineBench, words: Sequence[int]) -> None:
        self.dut, self.waiting, self.reply = dut, deque(words), list[int]()
        dut.set(start_i=1, command_i=_COMMAND)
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
    def __init__(self, profile: Profile, name: str) -> None:
        self.machine, curve = Machine.of(profile), CURVES[name]
        self.image = pairing_image(self.machine, curve)
        cases = json.loads((REPOSITORY / f"tests/vectors/{name}.json").read_text())["cases"][4:]
        slots = (Slot.parse(case["g1"], case["g2"]) for case in cycle(cases))
        self.payload = payload(curve, list(islice(slots, self.machine.lanes)))
        signals = sorted(_clocked_signals())
        self.state = dict(_instances(profile, signals))
        if missing := _MEMORIES.keys() - {path.rpartition(".")[2] for path in self.state}:
            raise RuntimeError(f"the engine's state was found without {', '.join(missing)}")
        self.dut = EngineBench(profile, writable=signals)
        self.dut.until("busy_o", 0)
        self.dut.load(self.image)
        self.right = self.dut.run(_COMMAND, self.payload)
        self._storage = [self.dut.storage(path, words) for path, (words, _) in self.state.items()]
        frame, self._digests = _Frame(self.dut, self.payload), dict[int, bytes]()
        for stop in range(0, self.right.cycles, _STRIDE):
            frame.run_to(stop)
            self._digests[stop] = self._digest(frame)
        self._finish(frame)

        self._fetches: dict[int, list[int]] = {}
        self._accesses: dict[int, list[tuple[int, bool]]] = defaultdict(list)
        for slot, instruction, _ in steps(self.machine, self.image, _COMMAND, self._fetches):
            for register in instruction.reads():
                self._accesses[register].append((slot * self.machine.banks, True))
            if instruction.op in WRITERS:
                landing = slot + self.machine.latency(instruction.op)
                self._accesses[instruction.d].append((landing * self.machine.banks, False))
        for accesses in self._accesses.values():
            accesses.sort()

    def draw(self, generator: random.Random, *, memories: bool) -> Flip:
        sizes = [
            words * bits * (memories or path.rpartition(".")[2] not in _MEMORIES)
            for path, (words, bits) in self.state.items()
        ]
        while True:
            ((path, (words, bits)),) = generator.choices(list(self.state.items()), sizes)
            when = generator.randrange(self.right.cycles)
            flip = Flip(when, path, generator.randrange(words), generator.randrange(bits))
            # One name can be a register in one branch of a generate block, and a wire in another.
            before = self.dut.peek(path, flip.word)
            self.dut.flip(*flip[1:])
            if self.dut.peek(path, flip.word) != before:
                self.dut.flip(*flip[1:])
                return flip

    def outcomes(self, flips: Sequence[Flip]) -> dict[Flip, Outcome]:
        due = {flip: self._postponed(flip) for flip in flips}
        dead = sorted(flip for flip, later in due.items() if later is None)
        groups = [[later] for later in due.values() if later] + [dead] * bool(dead)
        known: dict[Flip, Outcome] = {}
        while groups:
            frame, tried, groups = _Frame(self.dut, self.payload), sorted(groups), []
            for group in tried:
                frame.run_to(group[0].cycle)
                outcome = self._in_a_copy(frame, group)
                if outcome == Outcome.HARMLESS or len(group) == 1:
                    known |= dict.fromkeys(group, outcome)
                else:
                    groups += [group[: len(group) // 2], group[len(group) // 2 :]]
            self._finish(frame)
        return {flip: known[later or flip] for flip, later in due.items()}

    def _finish(self, frame: _Frame) -> None:
        frame.run_to(self.right.cycles)
        if frame.reply != self.right.words or self.dut["busy_o"]:
            raise RuntimeError("the frame went wrong with no flip")

    def _digest(self, frame: _Frame) -> bytes:
        """Of all that the rest of the frame, and its reply, depend on."""
        progress = repr((len(frame.waiting), frame.reply)).encode()
        return hashlib.sha256(b"".join([progress, *self._storage])).digest()

    def _recovers(self, frame: _Frame, after: int) -> bool:
        """Runs the frame until its state is that of one with no flip, if it ever is."""
        for stop, digest in self._digests.items():
            if stop > after and not self.dut["damaged_o"]:
                frame.run_to(stop)
                if self._digest(frame) == digest:
                    return True
        frame.run_to(self.right.cycles)
        return False

    def _in_a_copy(self, frame: _Frame, flips: Sequence[Flip]) -> Outcome:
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
            elif self.dut["busy_o"] or len(frame.reply) != len(self.right.words):
                code = Outcome.MALFORMED
            else:
                code = Outcome.HARMLESS if frame.reply == self.right.words else Outcome.CHANGED
        except OverflowError:  # more words than any reply has
            code = Outcome.MALFORMED
        finally:
            os._exit(code)

    def _postponed(self, flip: Flip) -> Flip | None:
        """The same flip, as late as it has the same effect, or None if its word looks dead."""
        name, since = flip.path.rpartition(".")[2], flip.cycle - _MARGIN
        if name == "memory":
            part = int(re.findall(r"g_part\[(\d+)\]", flip.path)[0])
            slots = self._fetches.get(part * self.state[flip.path][0] + flip.word, [])
            accesses = [(slot * self.machine.banks, True) for slot in slots]
        elif name == "registers" and (register := flip.word // self.machine.banks):
            accesses = self._accesses[register]
        else:  # register 0 is read in every idle cycle, and this frame reads no kept value
            return None if name == "kept" else flip
        later = accesses[bisect_left(accesses, (since,)) :]
        soon = bisect_left(later, (flip.cycle + _MARGIN,))
        if not any(is_read for _, is_read in later[: soon + 1]):
            return None
        return flip._replace(cycle=max(flip.cycle, later[0][0] - _MARGIN))


def _clocked_signals() -> Iterator[str]:
    """Each name on the left of a `<=`, as `module.signal`."""
    for source in rtl_sources("prime"):
        targets = _ASSIGNED.findall(source.read_text())
        names = {name for target in targets for name in re.findall(r"[a-z]\w*", target)}
        yield from (f"{source.stem}.{name}" for name in names)


def _instances(profile: Profile, signals: Sequence[str]) -> Iterator[tuple[str, tuple[int, int]]]:
    """The path of each instance of these signals, with its words and the bits of each."""
    with tempfile.TemporaryDirectory() as name:
        folder, pairs = Path(name), (signal.split(".") for signal in signals)
        rules = "".join(f'public_flat_rw -module "{m}" -var "{v}"\n' for m, v in pairs)
        (folder / "rules.vlt").write_text(f"`verilator_config\n{rules}")
        sources = [folder / "rules.vlt", *rtl_sources("prime")]
        verilator.verilate("prime_engine", sources, folder, verilator.overrides(profile.parameters))
        header = (folder / "Model___024root.h").read_text()
        symbols = "".join(path.read_text() for path in folder.glob("Model*Syms*.cpp"))
    public = set(re.findall(r"prime_engine__DOT__(\w+)", symbols))
    for high, sizes, member in _MEMBER.findall(header):
        if member in public:
            path = member.replace("__DOT__", ".").replace("__BRA__", "[").replace("__KET__", "]")
            yield path, (prod(map(int, re.findall(r"\d+", sizes))), int(high) + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description="Flip bits in an engine, and count the outcomes.")
    parser.add_argument("profile", nargs="?", default="ate")
    parser.add_argument("curve", nargs="?", default="bls12-381")
    parser.add_argument("--flips", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--memories", action="store_true", help="draw from their bits too")
    arguments = parser.parse_args()
    profile = load_profile(arguments.profile)
    if not Machine.of(profile).systolic or arguments.curve not in profile.curves:
        parser.error("name a profile with the systolic multiplier, and one of its curves")
    campaign, generator = Campaign(profile, arguments.curve), random.Random(arguments.seed)
    flips = [campaign.draw(generator, memories=arguments.memories) for _ in range(arguments.flips)]
    outcomes, counts = campaign.outcomes(flips), defaultdict[str, Counter[Outcome]](Counter)
    for flip in flips:
        counts[flip.place][outcomes[flip]] += 1
    rows = [*sorted(counts.items()), ("All", sum(counts.values(), Counter[Outcome]()))]
    header = ["Where", "Flips", "Harmless", "Caught", "Late or cut short", "Changed an answer"]
    cells = ([place, count.total(), *(count[x] for x in Outcome)] for place, count in rows)
    print(markdown_table(header, cells), end="")


if __name__ == "__main__":
    main()
