"""The pool, as the event loop sees it: jobs go in, and events come back."""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pairingd import _native
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError, shutting_down
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.rates import Rates
from pairingd_server.telemetry.logs import log
from pairingd_server.telemetry.metrics import Metrics

# Hands work to the pool, given its job's id, its permit, the tenant's weight and the seconds spent.
Submit: TypeAlias = Callable[[int, _native.Permit, float, float], None]


class _Job(NamedTuple):
    context: RequestContext
    outcome: asyncio.Future[_native.Reply | Exception]
    starts_request: bool
    accepted: asyncio.Event | None


class Jobs:
    def __init__(self, pool: _native.Pool, metrics: Metrics, rates: Rates) -> None:
        self._pool = pool
        self._metrics = metrics
        self._rates = rates
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count()
        self._pending: dict[int, _Job] = {}
        self._closed = False
        self._loop.add_reader(pool.fileno(), self.take_events)

    async def run(
        self,
        context: RequestContext,
        lease: Lease,
        submit: Submit,
        starts_request: bool = True,
        accepted: asyncio.Event | None = None,
    ) -> _native.Reply:
        """Cancelling this drops what has not begun. The rate can refuse only a first job."""
        assert context.caller
        if self._closed:
            raise shutting_down()
        if starts_request:
            self._rates.check(context.caller)
        job, outcome = next(self._ids), self._loop.create_future()
        submit(job, lease.permit, context.caller.weight, time.monotonic() - context.began)
        del submit  # It holds the body, which the pool frees once it is parsed.
        context.jobs += 1
        self._pending[job] = _Job(context, outcome, starts_request, accepted)
        try:
            reply: _native.Reply | Exception = await outcome
        finally:
            if self._pending.pop(job, None):
                self._pool.cancel(job)
        if isinstance(reply, Exception):
            raise RequestError.of(reply)
        context.read_seconds += reply.parse_seconds
        context.queue_seconds += reply.queue_seconds
        context.compute_seconds += reply.compute_seconds
        self._loop.call_soon(self._metrics.queue_time.observe, reply.queue_seconds)
        return reply

    def close(self) -> None:
        """Stops the workers, and fails whatever is left."""
        if self._closed:
            return
        self._closed = True
        for job in self._pending:
            self._pool.cancel(job)
        self._pool.close()
        self.take_events()
        self._loop.remove_reader(self._pool.fileno())
        for job in list(self._pending):
            self._end(job, shutting_down())

    def take_events(self) -> None:
        accepted, ended, usage, cards = self._pool.events()
        for device, state, fault in cards:
            if state == "ready" and fault:
                log(logging.WARNING, "card_link_slow", device=device, cause=fault)
                fault = None
            level = logging.WARNING if state in ("quarantined", "offline") else logging.INFO
            log(level, "card", device=device, state=state, fault=fault)
        for job, curve, pairs in accepted:
            self._accept(job, curve, pairs, ended)
        for job, outcome in ended:
            self._end(job, outcome)
        for used in usage:  # After the replies, so that no caller waits for the counting.
            self._loop.call_soon(self._metrics.count_usage, *used)

    def _accept(
        self, job: int, curve: str, pairs: int, ended: list[tuple[int, _native.Reply | Exception]]
    ) -> None:
        if not (pending := self._pending.get(job)):
            return
        context = pending.context
        assert context.caller
        if context.caller.rate and pending.starts_request and all(job != id for id, _ in ended):
            try:
                # Batches that came together all passed the first check, before any was counted.
                self._rates.check(context.caller)
            except RequestError as error:
                self._pool.cancel(job)
                self._end(job, RequestError.of(error))
                return
        self._rates.charge(context.caller, pairs)
        context.curve = curve
        context.pairs += pairs
        if pending.accepted:
            pending.accepted.set()

    def _end(self, job: int, outcome: _native.Reply | Exception) -> None:
        pending = self._pending.pop(job, None)
        if pending and not pending.outcome.done():
            pending.outcome.set_result(outcome)
