"""Runs a frame with each of many flips, and says what came of each.

Every flip-flop is as likely as any other, and so is every cycle. Memories are left out, since they
hold most of the bits and most of those are never read. Each flip runs in a copy of the simulation.
A whole frame for each would take hours, so:

- A run ends once damage is reported, or once all state is as it was in a frame with no flip.
- Dormant flips share a run, which is halved for as long as anything goes wrong in it.
"""

import os
import random
from collections import deque
from collections.abc import Sequence
from enum import IntEnum

from toolchain.engine_bench import EngineBench
from toolchain.flips.state import State, clocked_signals
from toolchain.flips.workload import Flip, Workload
from toolchain.profiles import rtl_sources

_SETTLING = 64  # cycles, within which few flips have left the pipelines
_STRIDE = 128  # cycles between the points at which a run can be compared with one that has no flip


class Outcome(IntEnum):
    HARMLESS = 10
    CAUGHT = 11
    MALFORMED = 12  # the reply is late or of the wrong length, which the driver refuses
    CHANGED = 13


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
    def __init__(self, workload: Workload) -> None:
        self._workload, profile = workload, workload.profile
        sources = rtl_sources(profile.engine)
        signals = clocked_signals(sources)
        self.dut = EngineBench(profile, writable=signals)
        self._state = State(self.dut, profile.engine_module, sources, profile.parameters, signals)
        shapes = self._state.shapes.items()
        self._storage = [self.dut.storage(path, words) for path, (words, _) in shapes]
        self.dut.until("busy_o", 0)
        self.dut.load(workload.image)
        self._right = self.dut.run(workload.command, workload.payload)
        frame, self._digests = self._begin(), dict[int, int]()
        for stop in range(0, self._right.cycles, _STRIDE):
            frame.run_to(stop)
            self._digests[stop] = self._digest(frame)
        self._finish(frame)

    def draw(self, generator: random.Random) -> Flip:
        where = self._state.draw(generator, leaving_out=self._workload.memories)
        return Flip(generator.randrange(self._right.cycles), *where)

    def outcomes(self, flips: Sequence[Flip]) -> dict[Flip, Outcome]:
        dormant = sorted(filter(self._workload.is_dormant, flips))
        groups = [[flip] for flip in set(flips) - set(dormant)] + [dormant] * bool(dormant)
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

    def _begin(self) -> Frame:
        return Frame(self.dut, self._workload.command, self._workload.payload)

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
        stop, wait = (after + _SETTLING) // _STRIDE * _STRIDE, _STRIDE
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
