"""Tells a slow peer from one that has stalled."""

from collections.abc import Callable

from pairingd_server.requests.memory import Budget

# A peer must move this much in each --peer-timeout, or in each second while memory is short.
STRIDE_BYTES = 64 << 10
# A wait that began just before a check is charged for the whole interval, so this is a little more.
_FIRST_CREDIT = 1.25 * STRIDE_BYTES


class Pace:
    """A peer's credit, in bytes, at each of the two rates.

    Buffers between the service and a reader hide its progress, and then show it all at once. So a
    peer may get ahead by `lead` bytes, and live on that.
    """

    __slots__ = ("_moved", "hurried", "lead", "patient")

    def __init__(self, lead: int = 0) -> None:
        self.lead = lead
        self.patient = self.hurried = _FIRST_CREDIT
        self._moved = 0

    def update(self, moved: int, strides: float, seconds: float) -> None:
        """`moved` is the total so far. `strides` were owed at the patient rate since last time."""
        earned, self._moved = moved - self._moved, moved
        most = _FIRST_CREDIT + self.lead
        self.patient = min(self.patient + earned - strides * STRIDE_BYTES, most)
        self.hurried = max(min(self.hurried + earned - seconds * STRIDE_BYTES, most), -1)


class Inspection:
    """One round of checks on the peers that the service is waiting for."""

    def __init__(self, seconds: float, peer_timeout: float) -> None:
        self.seconds = seconds
        self._strides = seconds / peer_timeout
        self._lagging: list[tuple[int, Callable[[], None]]] = []

    def check(self, pace: Pace, moved: int, held: int, cut_off: Callable[[], None]) -> None:
        pace.update(moved, self._strides, self.seconds)
        if pace.patient < 0:
            cut_off()
        elif pace.hurried < 0 and held:
            self._lagging.append((held, cut_off))

    def make_room(self, budget: Budget) -> None:
        """Cuts off lagging peers, those that hold most first, until memory is no longer short."""
        shortfall = budget.shortfall()
        for held, cut_off in sorted(self._lagging, key=lambda each: -each[0]):
            if shortfall > 0:
                shortfall -= held
                cut_off()
