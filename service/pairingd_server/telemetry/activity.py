"""The last few minutes, a second at a time, for the status page."""

import time
from collections import Counter, deque
from dataclasses import dataclass
from typing import Any

SECONDS = 300


@dataclass(slots=True)
class Tenant:
    """Totals since the service started."""

    pairs: int = 0
    requests: int = 0
    refusals: int = 0


class Activity:
    def __init__(self) -> None:
        self.samples: deque[dict[str, Any]] = deque(maxlen=SECONDS)
        self.tenants: dict[str, Tenant] = {}
        self._tenant_pairs: deque[tuple[float, dict[str, int]]] = deque(maxlen=60)
        self._begin()

    def count_pairs(self, tenant: str, device: str, pairs: int) -> None:
        self._pairs[device] += pairs
        self._pairs_by_tenant[tenant] += pairs
        self._tenant(tenant).pairs += pairs

    def count_request(self, tenant: str | None, refusal: str | None, seconds: float | None) -> None:
        """`seconds` is given for those that were answered, and count towards the latency."""
        self._requests += 1
        if refusal:
            self._refusals[refusal] += 1
        if seconds is not None:
            self._latencies.append(seconds)
        if tenant:
            totals = self._tenant(tenant)
            totals.requests += 1
            totals.refusals += bool(refusal)

    def sample(self, waiting_pairs: int) -> bool:
        """Closes the second, and returns whether any request ended in it."""
        latencies, seconds = sorted(self._latencies), time.monotonic() - self._began
        self.samples.append(
            {
                "seconds": seconds,
                "pairs": self._pairs,
                "requests": self._requests,
                "refusals": self._refusals,
                "median": latencies[len(latencies) // 2] if latencies else None,
                "p99": latencies[len(latencies) * 99 // 100] if latencies else None,
                "waiting_pairs": waiting_pairs,
            }
        )
        self._tenant_pairs.append((seconds, self._pairs_by_tenant))
        active = bool(self._requests)
        self._begin()
        return active

    def recent_rate(self, tenant: str) -> float:
        """Pairs a second, over the last minute."""
        seconds = sum(seconds for seconds, _ in self._tenant_pairs)
        return sum(pairs.get(tenant, 0) for _, pairs in self._tenant_pairs) / (seconds or 1)

    def _begin(self) -> None:
        self._began = time.monotonic()
        self._requests = 0
        self._pairs: Counter[str] = Counter()
        self._pairs_by_tenant: Counter[str] = Counter()
        self._refusals: Counter[str] = Counter()
        self._latencies: list[float] = []

    def _tenant(self, name: str) -> Tenant:
        return self.tenants.get(name) or self.tenants.setdefault(name, Tenant())
