"""The one budget for requests' memory, and the part of it that peers may keep waiting."""

import time

from pairingd import _native
from pairingd_server.requests.errors import RequestError

# A refused transfer counts as wanting its room for this long, which covers its retry.
_WANTED_SECONDS = 3.0


class Budget:
    """Every request's permit comes from `memory`, which is a hard limit.

    Bodies being uploaded and replies being read are also *in transit*. They may overdraw their
    part, but then large uploads are refused, and peers that lag are cut off.
    """

    def __init__(self, queue_bytes: int, transfer_bytes: int) -> None:
        self.memory = _native.Memory(queue_bytes + transfer_bytes)
        self.capacity = transfer_bytes
        self.in_transit = 0
        self.transfers = 0
        self._wanted = 0
        self._wanted_until = 0.0

    def shortfall(self) -> int:
        """The bytes in transit that must go to make room for those that want it."""
        if time.monotonic() > self._wanted_until:
            self._wanted = 0
        return self.in_transit + self._wanted - self.capacity

    def refuse(self, size: int) -> RequestError:
        self._wanted = max(self._wanted, size)
        self._wanted_until = time.monotonic() + _WANTED_SECONDS
        return RequestError("overloaded", "too many large transfers are under way", 1)


class Lease:
    """One request's permit, from its first byte to its last. The pool resizes it in between."""

    __slots__ = ("_budget", "in_transit", "permit")

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.permit = budget.memory.permit()
        self.in_transit = 0

    def resize(self, size: int) -> None:
        if not self.permit.resize(size):
            raise RequestError("overloaded", "the memory for requests is in use", 1)

    def receive(self, size: int, expected: int = 0) -> None:
        """Counts uploaded bytes, out of the `expected` that were announced."""
        budget = self._budget
        total = self.in_transit + size
        self.set_in_transit(total)
        if budget.in_transit > budget.capacity and total * budget.transfers > budget.capacity:
            raise budget.refuse(max(total, expected))
        self.resize(total)

    def set_in_transit(self, size: int) -> None:
        budget = self._budget
        budget.transfers += bool(size) - bool(self.in_transit)
        budget.in_transit += size - self.in_transit
        self.in_transit = size

    def release(self) -> None:
        self.set_in_transit(0)
        self.permit.release()
