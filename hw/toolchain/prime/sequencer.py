"""Follows an image's control flow, which depends on the command alone, and times it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from toolchain.prime.isa import JUMP_SLOTS, LANE_OPS, Instruction, Op, join
from toolchain.prime.machine import Machine

_decode = cache(Instruction.decode)


class HazardError(Exception):
    """An instruction came when the engine was not ready for it."""


class Step(NamedTuple):
    slot: int
    """Counted from the frame's first instruction, with a payload that never keeps it waiting."""
    instruction: Instruction
    literal: int = 0


def steps(
    machine: Machine,
    image: Sequence[int],
    command: int,
    *,
    start: int = 0,
    calls: bool = True,
) -> Iterator[Step]:
    """Every instruction that runs, but for waits and jumps, up to an `end`.

    From a `start` inside a routine it stops at the `return`. Without `calls` it yields each `call`
    in place of its routine, and the slots mean nothing.
    """
    slot, address, link = 0, start, None
    while True:
        instruction = _decode(image[address])
        op, n = instruction.op, instruction.n
        address += 1
        if op in LANE_OPS or op == Op.SEEK or (op == Op.CALL and not calls):
            yield Step(slot, instruction)
            slot += 1 + instruction.pause
        elif op == Op.WAIT:
            slot += 1 + n
        elif op == Op.CALL:
            slot, address, link = slot + JUMP_SLOTS, n, address
        elif op == Op.RETURN:
            if link is None:
                return
            slot, address = slot + JUMP_SLOTS, link
        elif op == Op.JUMP_UNLESS:
            stays = command & instruction.d
            slot, address = (slot + 1, address) if stays else (slot + JUMP_SLOTS, n)
        elif op == Op.LITERAL:
            yield Step(slot, instruction, join(list(image[address : address + n])))
            slot, address = slot + 1 + n, address + n
        else:
            yield Step(slot, instruction)
            if op == Op.END:
                return
            slot += 1 + machine.sweep * (1 if op == Op.COUNT else n)


def operations(machine: Machine, run: Iterable[Step]) -> Iterator[list[Step]]:
    """The steps, with the halves of a product in Fp2 taken together."""
    remaining, in_fp2 = iter(run), machine.in_fp2
    for step in remaining:
        if in_fp2 and step.instruction.op == Op.MUL:
            second = next(remaining)
            if (second.slot, second.instruction.op) != (step.slot + 1, Op.MUL):
                raise HazardError(f"slot {step.slot}: half of a product comes alone")
            yield [step, second]
        else:
            yield [step]


def busy_cycles(
    machine: Machine, image: Sequence[int], command: int, *, has_kept: bool = False
) -> int:
    """The cycles of a frame that ends its job. `has_kept` tells of the job's earlier frames."""
    for step in steps(machine, image, command):
        has_kept = has_kept or step.instruction.op == Op.KEEP
    return machine.frame_cycles(step.slot, has_kept=has_kept)
