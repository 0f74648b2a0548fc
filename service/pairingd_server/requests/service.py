"""What both protocols share: keys, limits, memory, the pool and the drain."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import TypeAlias

from platformdirs import user_data_path

from pairingd import _native
from pairingd_server.auth.keys import ANYONE, Caller, Keyring
from pairingd_server.process.settings import Settings
from pairingd_server.process.tls import Certificate
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError, shutting_down
from pairingd_server.requests.jobs import Jobs, Submit
from pairingd_server.requests.memory import Budget, Lease
from pairingd_server.requests.open_requests import OpenRequests
from pairingd_server.requests.rates import Rates
from pairingd_server.telemetry.logs import log_members
from pairingd_server.telemetry.metrics import Metrics

# Answers a route that is more than one batch. Both messages are Protocol Buffers.
Handler: TypeAlias = Callable[[RequestContext, bytes], Awaitable[bytes]]


class Service:
    """Made, and used, inside the running event loop."""

    def __init__(self, settings: Settings, cards: Sequence[str]) -> None:
        self.settings = settings
        self.keys = Keyring(settings.api_keys) if settings.api_keys else None
        self.certificate = None
        if settings.tls_cert and settings.tls_key:
            self.certificate = Certificate(settings.tls_cert, settings.tls_key)
        self.limits = _native.Limits(settings.max_pairs, settings.max_body_bytes)
        self.budget = Budget(settings.queue_bytes, settings.transfer_bytes)
        self.pool = _native.Pool(
            threads=settings.threads,
            cards=list(cards),
            cards_first=settings.policy == "cards-first",
            queue_seconds=settings.queue_seconds,
            queue_bytes=settings.queue_bytes,
            audit_rate=settings.audit_rate,
            probe_interval=timedelta(seconds=settings.probe_interval),
            fault_folder=user_data_path("pairingd") / "cards",
        )
        self.metrics = Metrics(self.pool, self.budget, self.problems)
        self.rates = Rates()
        self.jobs = Jobs(self.pool, self.metrics, self.rates)
        self.handlers: dict[str, Handler] = {}
        """By the route's name. Filled in before the ports open."""
        self.open_requests = OpenRequests()
        self.ready = True
        self.refusing = asyncio.Event()
        self._serving: set[RequestContext] = set()
        self._drained = asyncio.Event()

    def problems(self) -> dict[str, str | None]:
        """For each file that is reloaded, why its last change did not take effect."""
        files = {"keys": self.keys, "certificate": self.certificate}
        return {name: file.problem if file else None for name, file in files.items()}

    def identify(self, context: RequestContext) -> Caller:
        authorization = context.headers.get("authorization")
        context.caller = caller = self.keys.identify(authorization) if self.keys else ANYONE
        caller.check_scope(context.route)
        return caller

    def admit(self, context: RequestContext, is_stream: bool = False) -> None:
        """Accepts a request, unless it has been already. The drain waits until it is recorded."""
        if context not in self._serving:
            if self.refusing.is_set():
                raise shutting_down()
            self.open_requests.add(context, is_stream)
            self._serving.add(context)

    async def run(self, context: RequestContext, submit: Submit) -> _native.Reply:
        """Runs one of a handler's jobs, under a permit of its own."""
        lease = Lease(self.budget)
        try:
            return await self.jobs.run(context, lease, submit, starts_request=not context.jobs)
        finally:
            lease.release()

    def record(self, context: RequestContext) -> None:
        """Counts and logs a request that has ended."""
        self.open_requests.discard(context)
        self._serving.discard(context)
        if not self._serving and self.refusing.is_set():
            self._drained.set()
        seconds = time.monotonic() - context.began
        quiet = context.is_routine and context.code == "ok"
        tenant = context.caller.tenant if context.caller else None
        if not (quiet or (context.is_poll and context.code in ("unauthenticated", "forbidden"))):
            self.metrics.count_request(
                context.protocol, context.route, tenant, context.code, seconds
            )
        log_members(logging.DEBUG if quiet else logging.INFO, context.log_members(seconds))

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
        if self._serving:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._drained.wait(), self.settings.drain_timeout)

    def close(self) -> None:
        """Fails whatever is left, and stops the workers."""
        self.ready = False
        self.refusing.set()
        self.jobs.close()
