"""Keeps some requests in flight for a while, and sums up how they fared.

The load is a closed loop: each sender starts a request when its last has come back. The request is
written once, which is fair because the service remembers nothing from one to the next.
"""

import itertools
import math
import threading
import time
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any

from tqdm import tqdm

from pairingd._api.call import Answer, Call
from pairingd._api.requester import wait_after
from pairingd._commands.bench_workloads import WORKLOADS
from pairingd._local.groups import Curve
from pairingd._transport.drivers import ThreadDriver
from pairingd._transport.protocol import Send
from pairingd.errors import PairingdError, TooLargeError, VerificationError

_PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "max": 100}
_TICK_SECONDS = 0.25
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"


def measure(
    driver: ThreadDriver, name: str, backend: str, seconds: float, progress: bool | None
) -> dict[str, Any]:
    work, endpoint = WORKLOADS[name], driver.requester.endpoint
    size, senders = (1, 1) if work.alone else (endpoint.batch_size, endpoint.concurrency)
    limits = driver.play(driver.requester.limits(), threading.Event())
    bar: dict[str, Any] = {"leave": False, "disable": None if progress is None else not progress}

    call, cases = work.make(Curve(work.curve))
    call = replace(call, fields={**call.fields, "backend": backend})
    first = next(cases)
    if size > (most := limits.max_pairs // len(first[0].pairs)):
        raise TooLargeError(f"the service's limits allow a --batch-size of at most {most}")
    cases = itertools.islice(itertools.chain([first], cases), size)
    items, expected = zip(*tqdm(cases, f"{name}, making points", size, **bar), strict=True)

    load = _Load(
        driver, call, Send(call.route, driver.requester.wire.write(call, items)), list(expected)
    )
    with tqdm(desc=name, total=seconds, bar_format=_BAR, **bar) as clock:
        elapsed = load.run(senders, seconds, clock)
    latencies = sorted(load.latencies)
    return {
        "work": name,
        "curve": work.curve,
        "route": call.route,
        "batch_size": size,
        "concurrency": senders,
        "requests": len(latencies),
        "seconds": elapsed,
        "items_per_second": len(latencies) * size / elapsed,
        "latency_ms": {label: percentile_ms(latencies, p) for label, p in _PERCENTILES.items()},
        "refused": dict(Counter(load.refusals)),
        "devices": sorted(load.devices),
    }


def percentile_ms(ascending: list[float], percent: int) -> float | None:
    """By nearest rank, so that it is a time which some request really took."""
    return 1000 * ascending[math.ceil(len(ascending) * percent / 100) - 1] if ascending else None


class _Load:
    def __init__(
        self, driver: ThreadDriver, call: Call, request: Send, expected: list[Any]
    ) -> None:
        self._driver = driver
        self._call = call
        self._request = request
        self._expected = expected
        self._stop = threading.Event()
        self._known_good: bytes | None = None
        self.latencies: list[float] = []
        self.refusals: list[str] = []
        self.devices: set[str] = set()

    def run(self, senders: int, seconds: float, clock: "tqdm[Any]") -> float:
        """Gives the time until the last reply. An untimed request first warms the service."""
        self._check(self._driver.transport.send(self._request))
        began = time.perf_counter()
        threads = ThreadPoolExecutor(senders)
        try:
            running = [threads.submit(self._keep_sending) for _ in range(senders)]
            while (left := began + seconds - time.perf_counter()) > 0:
                if wait(running, min(left, _TICK_SECONDS), FIRST_EXCEPTION).done:
                    break
                elapsed = time.perf_counter() - began
                rate = len(self.latencies) * len(self._expected) / elapsed
                clock.n = min(elapsed, seconds)
                clock.set_postfix_str(f"{rate:,.0f} items/s")
        finally:
            self._stop.set()
            threads.shutdown(wait=False)
        return max(sender.result() for sender in running) - began

    def _keep_sending(self) -> float:
        """Sends at least once, and gives the time at which it ended."""
        failures = 0
        while True:
            began = time.perf_counter()
            try:
                reply = self._driver.transport.send(self._request)
            except PairingdError as error:
                if (pause := wait_after(error, failures)) is None:
                    raise
                self.refusals.append(error.code)
                failures += 1
                self._stop.wait(pause)
                ended = time.perf_counter()
            else:
                ended, failures = time.perf_counter(), 0
                self.latencies.append(ended - began)
                self._check(reply)
            if self._stop.is_set():
                return ended

    def _check(self, reply: bytes) -> None:
        # Most replies repeat the last, and comparing leaves more of a shared host to the service.
        if reply == self._known_good:
            return
        outcomes = self._driver.requester.read(self._call, len(self._expected), reply)
        for index, (outcome, expected) in enumerate(zip(outcomes, self._expected, strict=True)):
            if not isinstance(outcome, Answer):
                raise VerificationError(f"the service refused item {index}: {outcome}")
            if outcome.value != expected:
                raise VerificationError(f"{outcome.devices[0]} gave a wrong answer to item {index}")
            self.devices.update(outcome.devices)
        self._known_good = reply
