"""Proves that no unreduced value overflows, by running an image on intervals.

For any payload and a product of any length: each register stays within its width, each operand of
the multiplier is covered by the bias, and the inverter and the reply get integers in [0, p).
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from toolchain.prime.isa import (
    COMPRESSED,
    FIRST,
    FOLD,
    G1_CHECKED,
    LOCATIONS,
    PREPARE,
    SHARED,
    VALUE,
    VERDICT,
    WORD_BITS,
    WRITERS,
    Instruction,
    Op,
)
from toolchain.prime.multiplier import Interval, Multiplier
from toolchain.prime.sequencer import Step, operations, steps

State = list[Interval]

_MAX_ROUNDS = 8


class BoundError(Exception):
    """Some payload might take a value out of range."""


def prove(multiplier: Multiplier, image: Sequence[int]) -> int:
    """Returns the largest magnitude that any register can reach."""
    prover = _Prover(multiplier, image)
    cleared: State = [(0, 0)] * LOCATIONS
    prover.run_product(cleared, FIRST, 0)
    if multiplier.machine.systolic:
        # The job's later products begin from what an earlier one left, so that is an invariant too.
        prover.invariant(
            prover.run_product(cleared, FIRST | PREPARE, SHARED),
            lambda state: prover.run_product(state, FIRST, SHARED),
        )
    return prover.peak


def _hull(*intervals: Interval) -> Interval:
    lows, highs = zip(*intervals, strict=True)
    return min(lows), max(highs)


def _widened(*states: State) -> State:
    return [each[0] if len(set(each)) == 1 else _hull(*each) for each in zip(*states, strict=True)]


class _Prover:
    def __init__(self, multiplier: Multiplier, image: Sequence[int]) -> None:
        self.multiplier, self.machine, self.image = multiplier, multiplier.machine, image
        self.peak = 0
        self._options = [0]
        if self.machine.systolic:
            self._options += [G1_CHECKED, COMPRESSED, G1_CHECKED | COMPRESSED]
        self._routine = cache(self._read_routine)
        self._effects: dict[tuple[int, tuple[Interval, ...]], list[Interval]] = {}

    def run_product(self, before: State, beginning: int, kind: int) -> State:
        """Covers products of every length, whose frames all have the command bits `kind`."""
        between_frames = self.invariant(
            self.run(before, beginning | kind), lambda state: self.run(state, kind)
        )
        endings = (
            self.run(state, first | kind | fold | VALUE | VERDICT)
            for state, first in ((before, beginning), (between_frames, 0))
            for fold in (0, FOLD)
        )
        return _widened(*endings)

    @staticmethod
    def invariant(state: State, step: Callable[[State], State]) -> State:
        """Widens a state until a further step stays inside it."""
        for _ in range(_MAX_ROUNDS):
            widened = _widened(state, step(state))
            if widened == state:
                return state
            state = widened
        raise BoundError("values grow with each further pair")

    def run(self, before: State, command: int) -> State:
        """One frame, with or without each of the command bits that any frame may have."""
        states = [list(before) for _ in self._options]
        for state, option in zip(states, self._options, strict=True):
            self._execute(state, steps(self.machine, self.image, command | option, calls=False))
        return _widened(*states)

    def _read_routine(self, address: int) -> tuple[list[Step], list[Instruction], list[int]]:
        """Its steps, those that may read what came before it, and the registers that it writes."""
        run = list(steps(self.machine, self.image, 0, start=address))
        if any(op not in WRITERS | {Op.TEST} or op == Op.LOAD for _, (op, *_), _ in run):
            raise BoundError(f"the routine at {address} does more than arithmetic")
        written: set[int] = set()
        readers = []
        for _, instruction, _ in run:
            a, b = (0 if x in written else x for x in (instruction.a, instruction.b))
            readers.append(Instruction(Op.MUL, a=a, b=b))
            if instruction.op in WRITERS:
                written.add(instruction.d)
        return run, list(dict.fromkeys(readers)), sorted(written)

    def _call(self, state: State, address: int, base: int | None) -> None:
        """A routine that is called on the same intervals again is not run again."""
        run, readers, written = self._routine(address)
        inputs = tuple(state[at] for reader in readers for at in self._reads(reader, base))
        if (address, inputs) not in self._effects:
            self._execute(state, run, base)
            self._effects[address, inputs] = [state[register] for register in written]
        for register, interval in zip(written, self._effects[address, inputs], strict=True):
            state[register] = interval

    @staticmethod
    def _reads(instruction: Instruction, base: int | None) -> tuple[int, ...]:
        if base is None and instruction.uses_place:
            raise BoundError("a place is used before the frame's first `seek`")
        return instruction.reads(base or 0)

    def _execute(self, state: State, run: Iterable[Step], base: int | None = None) -> None:
        buffer, tested, p = (0, 0), None, self.multiplier.p
        for operation in operations(self.machine, run):
            _, instruction, literal = operation[0]
            op, _, a, b, shift, n, _ = instruction
            (a_low, a_high), (b_low, b_high) = state[a], state[b]
            results = []
            if op == Op.ADD:
                results = [(a_low + (b_low << shift), a_high + (b_high << shift))]
            elif op == Op.SUB:
                results = [(a_low - (b_high << shift), a_high - (b_low << shift))]
            elif op == Op.MUL:
                results = self._products(state, operation, base)
            elif op == Op.ADD_IF:
                results = [self._add_if(state, instruction, tested)]
            elif op == Op.LOAD:
                results = [buffer]
            elif op == Op.TEST:
                tested = a
            elif op == Op.CALL:
                self._call(state, n, base)
                tested = None
            elif op == Op.SEEK:
                base = n
            elif op == Op.KEEP:
                results = [state[self._reads(instruction, base)[0]]]
            elif op == Op.INVERT:
                if a_low < 0 or a_high >= p:
                    raise BoundError("the inverter's operand may not be reduced")
                limit = (self.machine.division_steps // 2 + 2) * p
                results = [(-limit, limit)]
            elif op != Op.SEND:
                buffer = self._buffer(buffer, instruction, state[a], literal)
            elif buffer[0] < 0 or buffer[1] >= min(p, 1 << WORD_BITS * n):
                raise BoundError("a reply may not be reduced")

            for step, (low, high) in zip(operation, results, strict=False):
                d = step.instruction.target(base or 0)
                self.peak = max(self.peak, high, -low)
                if self.peak >> (self.machine.width - 1):
                    raise BoundError(f"{step.instruction} may overflow")
                state[d] = low, high
                tested = None if d == tested else tested

    def _products(self, state: State, operation: Sequence[Step], base: int | None) -> State:
        """Rounded outwards by a little of p, so that the search for an invariant ends."""
        bias, largest = self.multiplier.bias, []
        for _, instruction, _ in operation:
            (a_low, a_high), (b_low, b_high) = (state[at] for at in self._reads(instruction, base))
            if min(a_low, b_low) < -bias:
                raise BoundError(f"an operand of {instruction} may be below the bias")
            largest.append((a_high + bias, b_high + bias))
        fine = (1 << (self.multiplier.p.bit_length() - 5)) - 1
        return [(low & ~fine, high | fine) for low, high in self.multiplier.ranges(largest)]

    @staticmethod
    def _add_if(state: State, instruction: Instruction, tested: int | None) -> Interval:
        (low, high), (b_low, b_high) = state[instruction.a], state[instruction.b]
        if instruction.a == tested and low < 0 <= high:
            return _hull((low + b_low, b_high - 1), (0, high))
        return _hull((low + b_low, high + b_high), (low, high))

    @staticmethod
    def _buffer(old: Interval, instruction: Instruction, a: Interval, literal: int) -> Interval:
        """A literal fills row 0 alone, and programs load it from there into every lane."""
        if instruction.op == Op.RECEIVE:
            return 0, (1 << WORD_BITS * instruction.n) - 1
        if instruction.op == Op.LITERAL:
            return literal, literal
        return a if instruction.op == Op.STORE else old
