"""Lays instructions out in time and in memory."""

from collections.abc import Sequence

from toolchain.prime.allocate import Routine
from toolchain.prime.isa import JUMP_SLOTS, LANE_OPS, MAX_PAUSE, Instruction, Op
from toolchain.prime.machine import BUS_USERS, Machine


class Listing:
    """Words in the making. It waits wherever one use of the shared buses would run into another."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.words: list[int] = []
        self._slot = 0  # never ahead of the engine, so that waits are never too short
        self._issued: dict[Op, int] = {}
        self._pausable: Instruction | None = None

    def emit(self, instruction: Instruction, data: Sequence[int] = ()) -> None:
        op = instruction.op
        if op in BUS_USERS:
            self.wait_until(self._free_for(op))
            self._issued[op] = self._slot
        self.append(instruction)
        self.words += data

    def append(self, instruction: Instruction) -> None:
        """For an instruction that is already known to be on time."""
        self.words.append(instruction.encode())
        self._slot += 1
        self._pausable = instruction if instruction.op in LANE_OPS else None

    def wait_until(self, slot: int) -> None:
        idle = slot - self._slot
        if idle <= 0:
            return
        if self._pausable and idle <= MAX_PAUSE:
            self.words[-1] = self._pausable._replace(pause=idle).encode()
        else:
            self.words.append(Instruction(Op.WAIT, n=idle - 1).encode())
        self._slot, self._pausable = slot, None

    def wait(self, slots: int) -> None:
        self.wait_until(self._slot + slots)

    def _free_for(self, op: Op) -> int:
        ends = (at + self.machine.spacing(earlier, op) for earlier, at in self._issued.items())
        return max(ends, default=0)


def routine_words(machine: Machine, routine: Routine) -> list[int]:
    """The last results land during its `return` and the next routine's `call`."""
    listing = Listing(machine)
    for slot, instruction in routine.issues:
        listing.wait_until(slot)
        listing.append(instruction)
    listing.wait_until(routine.slots - 2 * JUMP_SLOTS)
    listing.emit(Instruction(Op.RETURN))
    return listing.words
