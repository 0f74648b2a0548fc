"""Each tenant's pairs a second."""

import math
import time

from pairingd_server.auth.keys import Caller
from pairingd_server.requests.errors import RequestError


class Rates:
    """A tenant saves up a second's worth at most, and may send any batch while not in debt."""

    def __init__(self) -> None:
        self._balances: dict[str, tuple[float, float]] = {}

    def check(self, caller: Caller) -> None:
        if caller.rate and (balance := self.charge(caller, 0)) < 0:
            message = f"this tenant may send {caller.rate:.10g} pairs a second, and has sent more"
            wait = math.ceil(min(-balance / caller.rate, 1 << 30))
            raise RequestError("rate_limited", message, wait)

    def charge(self, caller: Caller, pairs: int) -> float:
        """Returns the pairs that are left."""
        if not caller.rate:
            return math.inf
        now = time.monotonic()
        balance, then = self._balances.get(caller.tenant, (caller.rate, now))
        balance = min(balance + (now - then) * caller.rate, caller.rate) - pairs
        self._balances[caller.tenant] = balance, now
        return balance
