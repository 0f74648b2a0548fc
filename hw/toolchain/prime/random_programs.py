"""Random programs that have no hazard, and a count of what they cover.

An instruction mostly issues as early as the interlock allows, and prefers operands that were just
written. Among these come pairs that are aimed at one rule of timing, with little or no slack.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from toolchain.prime.interlock import Interlock
from toolchain.prime.isa import (
    FIRST,
    INVERSE,
    JUMP_SLOTS,
    KEPT,
    KEPT_PLACES,
    LANE_OPS,
    MAX_PAUSE,
    MAX_SHIFT,
    NEAR_REGISTERS,
    PAIRS_SHIFT,
    TABLE_ADDRESS,
    WORD_BITS,
    WRITERS,
    Instruction,
    Op,
    pieces,
    split,
)
from toolchain.prime.machine import BUS_USERS, Machine
from toolchain.prime.model import Model
from toolchain.prime.multiplier import Multiplier
from toolchain.prime.sequencer import Step, steps

SLACKS = range(4)
"""The distances that count as covered: so many slots more than a rule asks for."""

Cover: TypeAlias = tuple[str, Op, Op, int]  # "data" or "bus", the two instructions, and the slack

_MOST_BETWEEN_PAIRS = 6
_SYSTOLIC_OPS = {Op.SEEK, Op.KEEP, Op.INVERT}
_WEIGHTS = {Op.ADD: 8, Op.SUB: 8, Op.MUL: 8, Op.ADD_IF: 6, Op.TEST: 4, Op.LOAD: 6, Op.STORE: 4}
_WEIGHTS |= {Op.RECEIVE: 2, Op.SEND: 2, Op.LITERAL: 2, Op.SEEK: 1, Op.KEEP: 4, Op.INVERT: 2}
_WEIGHTS |= {Op.JUMP_UNLESS: 1, Op.CALL: 1}


@dataclass(frozen=True)
class RandomProgram:
    image: list[int]
    command: int
    payload: list[int]
    ops: set[Op]
    """Those that it runs."""


def random_program(multiplier: Multiplier, seed: int) -> RandomProgram:
    """For a multiplier that works in Fp. Its values stay within the bounds that the RTL needs."""
    writer = _Writer(multiplier, random.Random(seed))
    writer.issue(Instruction(Op.COUNT))
    covers = sorted(required_coverage(multiplier.machine))
    writer.random.shuffle(covers)
    for cover in covers:
        writer.add_pair(*cover)
        for _ in range(writer.random.randrange(_MOST_BETWEEN_PAIRS + 1)):
            writer.add_instruction()
    return writer.finish()


def required_coverage(machine: Machine) -> set[Cover]:
    """Each result read by each kind of reader, and each bus handed on, at each of `SLACKS`."""
    ops = set(Op) - (set() if machine.systolic else _SYSTOLIC_OPS)
    readers = LANE_OPS & ops - {Op.LOAD}
    data = {(writer, reader) for writer in WRITERS for reader in readers} | {(Op.TEST, Op.ADD_IF)}
    data |= {(source, Op.MUL) for source in (Op.KEEP, Op.INVERT) if source in ops}
    buses = {(a, b) for a in (Op.MUL, Op.LOAD, Op.STORE) for b in BUS_USERS & ops - {Op.END}}
    kinds = (("data", data), ("bus", buses))
    every = {(kind, *pair, slack) for kind, pairs in kinds for pair in pairs for slack in SLACKS}
    return {cover for cover in every if not _is_barred(machine, *cover)}


def _is_barred(machine: Machine, kind: str, first: Op, second: Op, slack: int) -> bool:
    """Whether a result is ready before its reader can have the bus."""
    shares_bus = kind == "data" and first in BUS_USERS and second in BUS_USERS
    return shares_bus and machine.latency(first) + slack < machine.spacing(first, second)


def coverage(machine: Machine, program: RandomProgram) -> Iterator[Cover]:
    written: dict[int | None, tuple[Op, int]] = {}  # the flag is under None
    issued: dict[Op, int] = {}
    base = 0
    for slot, instruction, _ in steps(machine, program.image, program.command):
        op = instruction.op
        for location in (*instruction.reads(base), *[None] * (op == Op.ADD_IF)):
            if location in written:
                yield "data", written[location][0], op, slot - written[location][1]
        if op in BUS_USERS:
            yield from (
                ("bus", x, op, slot - at - machine.spacing(x, op)) for x, at in issued.items()
            )
            issued[op] = slot
        if op == Op.SEEK:
            base = instruction.n
        elif op in LANE_OPS - {Op.STORE}:
            written[None if op == Op.TEST else instruction.target(base)] = (
                op,
                slot + machine.latency(op),
            )


class _Writer:
    """Runs the model as it writes, so that it can drop an instruction whose value would not fit."""

    def __init__(self, multiplier: Multiplier, generator: random.Random) -> None:
        self.machine, self.multiplier, self.random = multiplier.machine, multiplier, generator
        self.model, self.interlock = Model(multiplier, []), Interlock(self.machine)
        table = split(multiplier.bias, pieces(self.machine.width)) + multiplier.table()
        self.routine = TABLE_ADDRESS + len(table)
        start = Instruction(Op.JUMP_UNLESS, n=self.routine + 1)
        self.image = [start.encode(), *table, Instruction(Op.RETURN).encode()]
        self.slot = JUMP_SLOTS
        self.payload: list[int] = []
        self.ops: set[Op] = set()
        self.recent, self.place, self.last = [0, 0, 0], 0, Op.WAIT
        self.registers = generator.sample(range(1, NEAR_REGISTERS), 12)
        systolic = self.machine.systolic
        self.weights = {op: n for op, n in _WEIGHTS.items() if systolic or op not in _SYSTOLIC_OPS}

    def add_instruction(self) -> None:
        (op,) = self.random.choices(list(self.weights), list(self.weights.values()))
        if op == Op.CALL:
            self._append(Instruction(op, n=self.routine), 2 * JUMP_SLOTS)
            self.ops.add(Op.RETURN)
        elif op == Op.JUMP_UNLESS:
            bits = self.random.randrange(1 << PAIRS_SHIFT)
            jump = Instruction(op, d=bits, n=len(self.image) + 2)
            self._append(jump, 2 if bits & FIRST else JUMP_SLOTS)
            self.image.append(Instruction(Op.WAIT if bits & FIRST else Op.END).encode())
        elif self._fits(instruction := self._choose(op)):
            self.issue(instruction)

    def add_pair(self, kind: str, first_op: Op, second_op: Op, slack: int) -> None:
        first, second = self._choose(first_op), self._choose(second_op)
        if second_op == Op.INVERT:  # its operand must be reduced, as 0 and most products are
            second = second._replace(a=0)
            first = first._replace(a=0, b=0) if first_op in WRITERS - {Op.MUL} else first
        if kind == "data" and first_op in WRITERS:
            either = second_op in WRITERS and self.random.randrange(2)
            second = second._replace(b=first.d) if either else second._replace(a=first.d)
        elif kind == "data" and first_op != Op.TEST:
            second = second._replace(b=INVERSE if first_op == Op.INVERT else KEPT + first.b)
            first = first._replace(a=0) if first_op == Op.INVERT else first
        if self._fits(first):
            self.issue(first)
            if self._fits(second):
                self.issue(second, slack)

    def issue(self, instruction: Instruction, slack: int | None = None) -> None:
        op, n, slot = instruction.op, instruction.n, self.slot
        if op == Op.SEND and any(row >> (WORD_BITS * n) for row in self.model.buffer):
            n = pieces(self.machine.width)  # The engine takes a row that is cut short for damage.
            instruction = instruction._replace(n=n)
        while self.interlock.hazard(slot, instruction):
            slot += 1
        slot += self.random.choice([0, *SLACKS]) if slack is None else slack
        while self.interlock.hazard(slot, instruction):
            slot += 1
        self._wait(slot - self.slot)
        words = [self._word() for _ in range(n * self.machine.lanes if op == Op.RECEIVE else 0)]
        literal = [self._word() for _ in range(n if op == Op.LITERAL else 0)]
        step = Step(slot, instruction, sum(w << (WORD_BITS * i) for i, w in enumerate(literal)))
        self.interlock.admit([step])
        self.model.execute([step], iter(words))
        streamed = {Op.RECEIVE: n, Op.SEND: n, Op.COUNT: 1}.get(op, 0) * self.machine.sweep
        self._append(instruction, 1 + streamed + len(literal))
        self.image += literal
        self.payload += words
        if op in WRITERS:
            self.recent = [*self.recent[1:], instruction.d]
        elif op == Op.KEEP:
            self.place = instruction.b

    def finish(self) -> RandomProgram:
        self.issue(Instruction(Op.WAIT))
        self._wait(JUMP_SLOTS + self.machine.sweep)
        self.issue(Instruction(Op.END))
        pairs = self.random.randint(0, self.machine.lanes)
        return RandomProgram(self.image, FIRST | pairs << PAIRS_SHIFT, self.payload, self.ops)

    def _choose(self, op: Op) -> Instruction:
        choice, below = self.random.choice, self.random.randrange
        d, (a, b) = choice(self.registers), (self._operand() for _ in range(2))
        if op in (Op.RECEIVE, Op.SEND, Op.LITERAL):
            most = self.multiplier.p.bit_length() // WORD_BITS
            return Instruction(op, n=choice([1, 1, most, 1 + below(most)]))
        if op == Op.SEEK:
            return Instruction(op, n=choice([0, KEPT_PLACES - 3, below(KEPT_PLACES)]))
        if op == Op.LOAD:
            return Instruction(op, d, below(self.machine.lanes), below(self.machine.lanes))
        if op == Op.KEEP:
            return Instruction(op, a=a, b=choice([below(4), below(NEAR_REGISTERS)]))
        if op == Op.MUL and self.machine.systolic and below(3) == 0:
            b = INVERSE if below(3) == 0 else KEPT + self.place
        if op in (Op.ADD, Op.SUB):
            return Instruction(op, d, a, b, below(MAX_SHIFT + 1))
        return Instruction(op, d, a, b) if op in WRITERS else Instruction(op, a=a)

    def _operand(self) -> int:
        return self.random.choice(
            [*self.recent, self.recent[-1], self.random.choice(self.registers)]
        )

    def _word(self) -> int:
        return self.random.choice([0, 2**WORD_BITS - 1, *[self.random.getrandbits(WORD_BITS)] * 2])

    def _fits(self, instruction: Instruction) -> bool:
        """Every value stays within the bias, and the inverter's operand is reduced."""
        values: Sequence[int] = []
        if instruction.op == Op.INVERT:
            return 0 <= self.model.values[instruction.a][0] < self.multiplier.p
        if instruction.op in WRITERS:
            (values,) = self.model.results([instruction])
        return all(abs(value) < self.multiplier.bias for value in values)

    def _append(self, instruction: Instruction, slots: int) -> None:
        self.image.append(instruction.encode())
        self.ops.add(instruction.op)
        self.slot, self.last = self.slot + slots, instruction.op

    def _wait(self, slots: int) -> None:
        if 0 < slots <= MAX_PAUSE and self.last in LANE_OPS:
            self.image[-1] = Instruction.decode(self.image[-1])._replace(pause=slots).encode()
            self.slot, self.last = self.slot + slots, Op.WAIT
        elif slots:
            self._append(Instruction(Op.WAIT, n=slots - 1), slots)
