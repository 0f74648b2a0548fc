"""The hazards of an engine that has no interlocks of its own."""

from collections.abc import Sequence

from toolchain.prime.isa import LOCATIONS, WRITERS, Instruction, Op
from toolchain.prime.machine import BUS_USERS, Machine
from toolchain.prime.sequencer import HazardError, Step


class Interlock:
    """Is told of each instruction that issues, and knows when the next one may."""

    def __init__(self, machine: Machine, base: int = 0) -> None:
        self._machine, self._base = machine, base
        self._ready = [0] * LOCATIONS
        self._flag_ready = 0
        self._landings: set[int] = set()
        self._issued: dict[Op, int] = {}

    def hazard(self, slot: int, instruction: Instruction, *, follows: bool = False) -> str | None:
        """Why the instruction cannot issue in that slot. The second half of a product `follows`."""
        op, machine = instruction.op, self._machine
        if op in BUS_USERS and not follows:
            for earlier, at in self._issued.items():
                if slot < at + machine.spacing(earlier, op):
                    return f"{op} needs a bus that {earlier} holds"
        if any(self._ready[location] > slot for location in instruction.reads(self._base)):
            return f"{op} reads a register that is not yet written"
        if op == Op.ADD_IF and self._flag_ready > slot:
            return "the flag is not yet set"
        ready = slot + machine.latency(op)
        if op in WRITERS and (ready in self._landings or self._ready[instruction.d] > ready):
            return f"{op} collides with an earlier write"
        return None

    def admit(self, operation: Sequence[Step]) -> int:
        """Returns the slot in which its first result may be read."""
        for half, (slot, instruction, _) in enumerate(operation):
            if hazard := self.hazard(slot, instruction, follows=half > 0):
                raise HazardError(f"slot {slot}: {hazard}")
            op = instruction.op
            ready = slot + self._machine.latency(op)
            if op in BUS_USERS and not half:
                self._issued[op] = slot
            if op == Op.TEST:
                self._flag_ready = ready
            elif op == Op.SEEK:
                self._base = instruction.n
            elif op in WRITERS or op in (Op.KEEP, Op.INVERT):
                self._ready[instruction.target(self._base)] = ready
                if op in WRITERS:
                    self._landings.add(ready)
        return ready - half
