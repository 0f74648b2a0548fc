"""A model of the engine, exact to the bit and to the cycle.

The RTL has no interlocks, so the model refuses any program that would need one.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from toolchain.prime.interlock import Interlock
from toolchain.prime.isa import INVERSE, LOCATIONS, WRITERS, Instruction, Op, join, split
from toolchain.prime.multiplier import Multiplier
from toolchain.prime.sequencer import Step, operations, steps
from toolchain.prime.systolic import inverse_up_to_sign


class Write(NamedTuple):
    slot: int
    """The first in which an instruction may read it."""
    register: int
    values: list[int]
    """One for each lane."""


class Model:
    def __init__(self, multiplier: Multiplier, image: Sequence[int]) -> None:
        self.multiplier, self.machine, self.image = multiplier, multiplier.machine, image
        self.reply: list[int] = []
        self._clear()

    def run(self, command: int, payload: Iterable[int], *, continues: bool = False) -> list[int]:
        for _ in self.writes(command, payload, continues=continues):
            pass
        return self.reply

    def writes(self, command: int, payload: Iterable[int], *, continues: bool) -> Iterator[Write]:
        """Runs one frame, and yields each write to a register as its instruction issues."""
        self.reply = []
        words, interlock = iter(payload), Interlock(self.machine, self._base)
        for operation in operations(self.machine, steps(self.machine, self.image, command)):
            ready = interlock.admit(operation)
            for half, values in enumerate(self.execute(operation, words)):
                yield Write(ready + half, operation[half].instruction.d, values)
        if not continues:
            self._clear()

    def execute(self, operation: Sequence[Step], payload: Iterator[int]) -> list[list[int]]:
        """Does one operation, whatever its timing, and returns what it writes to registers."""
        if operation[0].instruction.op not in WRITERS:
            self._transfer(operation[0], payload)
            return []
        results = self.results([step.instruction for step in operation])
        for step, values in zip(operation, results, strict=True):
            self.values[step.instruction.d] = values
        return results

    def _clear(self) -> None:
        zeros = [0] * self.machine.lanes
        self.values = [zeros] * LOCATIONS
        self.buffer, self._flags, self._base = zeros, zeros, 0

    def results(self, instructions: Sequence[Instruction]) -> list[list[int]]:
        if instructions[0].op != Op.MUL:
            return [self._result(instructions[0])]
        bias = self.multiplier.bias
        factors = [[self.values[at] for at in i.reads(self._base)] for i in instructions]
        by_lane = (
            self.multiplier.results([(a[lane] + bias, b[lane] + bias) for a, b in factors])
            for lane in range(self.machine.lanes)
        )
        return [list(half) for half in zip(*by_lane, strict=True)]

    def _result(self, instruction: Instruction) -> list[int]:
        op, _, a, b, shift, *_ = instruction
        lanes = self.machine.lanes
        if op == Op.LOAD:
            return [self.buffer[(a + (lane & b)) % lanes] for lane in range(lanes)]
        operands = zip(self.values[a], self.values[b], self._flags, strict=True)
        if op == Op.ADD_IF:
            return [x + y * flag for x, y, flag in operands]
        factor = (1 if op == Op.ADD else -1) << shift
        return [x + y * factor for x, y, _ in operands]

    def _transfer(self, step: Step, payload: Iterator[int]) -> None:
        op, n, lanes = step.instruction.op, step.instruction.n, self.machine.lanes
        a = self.values[step.instruction.a]
        if op == Op.TEST:
            self._flags = [x < 0 for x in a]
        elif op == Op.STORE:
            self.buffer = a
        elif op == Op.LITERAL:
            self.buffer = [step.literal, *self.buffer[1:]]
        elif op == Op.RECEIVE:
            self.buffer = [join(list(islice(payload, n))) for _ in self.buffer]
        elif op == Op.SEND:
            rows = (row % (1 << self.machine.width) for row in self.buffer)
            self.reply += [word for row in rows for word in split(row, n)]
        elif op == Op.SEEK:
            self._base = n
        elif op == Op.KEEP:
            self.values[step.instruction.target(self._base)] = [a[0]] * lanes
        elif op == Op.INVERT:
            inverse = inverse_up_to_sign(a[0], self.multiplier.p, self.machine.division_steps)
            self.values[INVERSE] = [inverse] * lanes
