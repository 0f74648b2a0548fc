"""So many requests a minute, for each caller."""

import time
from collections import Counter
from collections.abc import Hashable

from pairingd_authority.refusals import RefusalError

WINDOW_SECONDS = 60


class RateLimit:
    """All counts start again each minute, which also bounds their memory."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._counts: Counter[Hashable] = Counter()
        self._began = time.monotonic()

    def check(self, caller: Hashable) -> None:
        if time.monotonic() - self._began >= WINDOW_SECONDS:
            self._counts, self._began = Counter(), time.monotonic()
        if self._counts[caller] >= self._most:
            raise RefusalError("rate_limited", f"over {self._most} requests came in a minute")

    def charge(self, caller: Hashable) -> None:
        self.check(caller)
        self._counts[caller] += 1
