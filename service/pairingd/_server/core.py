"""What both protocols share: keys, limits, the pool, deadlines and the drain."""

import asyncio
import itertools
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from pairingd import _native
from pairingd._server.errors import RequestError, shutting_down
from pairingd._server.exchange import Exchange
from pairingd._server.keys import ANYONE, Caller, Keyring
from pairingd._server.logs import log
from pairingd._server.metrics import Metrics
from pairingd._server.settings import Settings
from pairingd._server.transfers import Budget


class Core:
    """Made, and used, inside the running event loop."""

    def __init__(self, settings: Settings, cards: Sequence[str]) -> None:
        self.settings = settings
        self._keys = Keyring(settings.api_keys) if settings.api_keys else None
        self.limits = _native.Limits(settings.max_pairs, settings.max_body_bytes)
        self.transfers = Budget(settings.transfer_bytes, settings.peer_timeout)
        self._memory = _native.Memory(settings.queue_bytes + settings.transfer_bytes)
        self.pool = _native.Pool(
            threads=settings.threads,
            cards=list(cards),
            cards_first=settings.policy == "cards-first",
            queue_seconds=settings.queue_seconds,
            queue_bytes=settings.queue_bytes,
            audit_rate=settings.audit_rate,
            probe_interval=timedelta(seconds=settings.probe_interval),
        )
        self.metrics = Metrics(
            self.pool, lambda: self.transfers.held, tenants=settings.admin_port is not None
        )
        self.ready = True
        self.refusing = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._job_ids = itertools.count()
        self._jobs: dict[int, tuple[Exchange, asyncio.Future[_native.Reply]]] = {}
        self._callers = 0
        self._idle = asyncio.Event()
        self._idle.set()
        self._closed = False
        self._loop.add_reader(self.pool.fileno(), self._take_events)

    def identify(self, authorization: str | None) -> Caller:
        return self._keys.identify(authorization) if self._keys else ANYONE

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Spans a request from before its body until after its reply. The drain waits for it."""
        if self.refusing.is_set():
            raise shutting_down()
        self._callers += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._callers -= 1
            if not self._callers:
                self._idle.set()

    async def compute(
        self, exchange: Exchange, route: str, body: _native.Upload | bytes
    ) -> _native.Reply:
        """Runs a batch. Cancelling this drops whatever of it has not begun."""
        if self._closed:
            raise shutting_down()
        job, permit = next(self._job_ids), self._memory.permit()
        elapsed = time.monotonic() - exchange.began
        self.pool.submit(job, exchange.tenant, route, body, self.limits, permit, elapsed=elapsed)
        future: asyncio.Future[_native.Reply] = self._loop.create_future()
        self._jobs[job] = (exchange, future)
        try:
            reply = await future
        finally:
            permit.release()
            if self._jobs.pop(job, None):
                self.pool.cancel(job)
        self.metrics.count_wait(reply.queue_seconds)
        return reply

    def card_index(self, device: str) -> int:
        cards = [card["id"] for card in self.pool.status()["cards"]]
        if device == "cpu":
            raise RequestError("bad_request", "the CPU is the fallback, and stays in service")
        if device not in cards:
            raise RequestError(
                "not_found", f"no such card; there are: {', '.join(cards) or 'none'}"
            )
        return cards.index(device)

    async def drain(self) -> None:
        """Refuses new requests, and waits a while for the accepted ones."""
        self.refusing.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), self.settings.drain_timeout)

    def close(self) -> None:
        """Fails whatever is left, and stops the workers."""
        self._closed = True
        self.refusing.set()
        self.pool.close()
        self._loop.remove_reader(self.pool.fileno())
        for _, future in self._jobs.values():
            if not future.done():
                future.set_exception(shutting_down())

    def _take_events(self) -> None:
        accepted, jobs, usage, cards = self.pool.events()
        for job, curve, pairs in accepted:
            if waiting := self._jobs.get(job):
                waiting[0].curve, waiting[0].pairs = curve, pairs
        for used in usage:
            self.metrics.count_usage(*used)
        for device, state, fault in cards:
            level = logging.WARNING if state in ("quarantined", "offline") else logging.INFO
            log(level, "card", device=device, state=state, fault=fault)
        for job, outcome in jobs:
            _, future = self._jobs.pop(job, (None, None))
            if future is None or future.done():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)
