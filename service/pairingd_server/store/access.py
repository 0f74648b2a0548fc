"""The event loop's way to the store: turns, deadlines, and a watch on its health."""

import asyncio
import logging
import math
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING, Literal, TypeVar

from pairingd_server.requests.errors import RequestError
from pairingd_server.store.attempt import Attempt
from pairingd_server.store.errors import DiskFullError, StoreError, UnavailableError
from pairingd_server.store.location import Location, SqliteFile
from pairingd_server.store.sizes import Holding, Size
from pairingd_server.store.threads import Threads
from pairingd_server.telemetry.logs import log

if TYPE_CHECKING:
    from pairingd_server.store.database import Database
    from pairingd_server.store.transaction import Transaction

# A database that has frozen with its connections open is given up on after this long.
PATIENCE_SECONDS = 30.0
_MEASURE_SECONDS = 5.0
_SETTLE_SECONDS = 0.25
# The event loop waits this long for the GIL whenever a store thread has it. Python's own is 5 ms.
_SWITCH_SECONDS = 0.0005
# Going through more than this would hold up the event loop for longer than a thread takes to wake.
_INLINE_BYTES = 16 << 10
# Whose turn the service's own steps take. No tenant has this name.
NO_TENANT = ""

_T = TypeVar("_T")


class StoreAccess:
    """A step is a function of a `Transaction`. It may be run again, so it changes nothing else.

    SQLAlchemy is loaded only once there is a database to open.
    """

    def __init__(self, location: Location, quota_of: Callable[[str], int]) -> None:
        self.location = location
        self.quota_of = quota_of
        self.state: Literal["ready", "unused", "unavailable"] = "unused"
        self.error: str | None = None
        self.size = Size()
        self.tenants: dict[str, dict[str, int]] = {}
        """Each tenant's bytes, by the kind that holds them."""
        self.errors = 0
        """Requests that the store failed."""
        self.chores: list[Callable[[], Awaitable[None]]] = []
        """Run every few seconds, to finish what a replica that was killed left undone."""
        self.deleters: dict[str, Callable[[str, str], Awaitable[None]]] = {}
        """For each kind in `schema.HOLDERS`, what deletes one, given its tenant and name."""
        self._database: Database | None = None
        self._opening = Lock()
        # Readers and writers have threads of their own, so that writers hold up no search.
        self._readers = Threads("store reader", 4, per_tenant=2)
        # SQLite has one writer at a time, and its own wait for that polls, which starves some.
        writers = 1 if isinstance(location, SqliteFile) else 4
        self._writers = Threads("store writer", writers, per_tenant=1)
        self._converters = Threads("store converter", 4, per_tenant=2)
        self._changed = asyncio.Event()

    def is_made(self) -> bool:
        """False while SQLite's file is yet to be made, and so nothing is stored."""
        try:
            return self._is_made()
        except StoreError as error:
            raise self.failure(error) from None

    async def read(self, tenant: str, step: Callable[["Transaction"], _T]) -> _T:
        """Runs a step on one snapshot of the store."""
        try:
            return await self._read(tenant, step)
        except StoreError as error:
            raise self.failure(error) from None

    async def write(
        self,
        tenant: str,
        step: Callable[["Transaction"], _T],
        *,
        frees: bool = False,
        deadline: float = math.inf,
    ) -> _T:
        """Runs a step as one transaction. One that `frees` space works on a full disk.

        If this fails or is cancelled, the step may still commit, but never after a write of its
        tenant that begins later. `deadline` is the caller's, on the monotonic clock.
        """
        try:
            return await self._write(tenant, step, frees, deadline)
        except StoreError as error:
            raise self.failure(error) from None

    async def free(
        self,
        tenant: str,
        step: Callable[["Transaction", int], _T],
        most: int,
        deadline: float = math.inf,
    ) -> _T:
        """A write that removes up to `most` things, and fewer if the disk is too full."""
        while True:
            try:
                return await self._write(tenant, lambda tx: step(tx, most), True, deadline)  # noqa: B023
            except StoreError as error:
                if most <= 1 or not isinstance(error, DiskFullError):
                    raise self.failure(error) from None
            most = max(1, most // 8)

    async def convert(self, tenant: str, size: int, step: Callable[[], _T]) -> _T:
        """Runs a function that reads or writes `size` bytes, and needs no database."""
        if size <= _INLINE_BYTES:
            return step()
        return await asyncio.shield(await self._converters.start(tenant, step))

    async def holdings(self, tenant: str) -> list[Holding]:
        def step(transaction: "Transaction") -> list[Holding]:
            from pairingd_server.store.usage import holdings

            return holdings(transaction)

        return await self.read(tenant, step) if self.is_made() else []

    def failure(self, error: StoreError) -> RequestError:
        """Counts an error if it is the store's fault, and gives what the caller is told."""
        if error.code in ("store_unavailable", "store_damaged"):
            self.errors += 1
        if isinstance(error, UnavailableError):
            self._note(error)
        return RequestError(error.code, error.message)

    async def watch(self) -> None:
        """Keeps `state` and `size` current, so that neither a scrape nor a probe waits for them."""

        def measure(transaction: "Transaction") -> tuple[Size, dict[str, dict[str, int]]]:
            from pairingd_server.store.usage import measure

            return measure(transaction)

        while True:
            self._changed.clear()
            try:
                if self._is_made():
                    self.size, self.tenants = await self._read(NO_TENANT, measure)
                    self._note(None)
                else:
                    self.state, self.error = "unused", None
            except StoreError as error:
                self._note(error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _MEASURE_SECONDS)
            await asyncio.sleep(_SETTLE_SECONDS)

    async def do_chores(self) -> None:
        while True:
            await asyncio.sleep(_MEASURE_SECONDS)
            for chore in (self._tidy, *self.chores):
                if self.state == "ready":
                    with suppress(RequestError, StoreError):
                        await chore()

    def close(self) -> None:
        for threads in self._readers, self._writers, self._converters:
            threads.close()
        if self._database:
            self._database.close()

    def _is_made(self) -> bool:
        if self.location is None:
            raise UnavailableError("this service has none; its operator can name one with --store")
        if self._database or not isinstance(self.location, SqliteFile):
            return True
        return self.location.is_made()

    async def _tidy(self) -> None:
        await self._run(self._writers, NO_TENANT, lambda database, _: database.tidy())

    async def _read(self, tenant: str, step: Callable[["Transaction"], _T]) -> _T:
        return await self._run(
            self._readers, tenant, lambda database, attempt: database.read(tenant, step, attempt)
        )

    async def _write(
        self, tenant: str, step: Callable[["Transaction"], _T], frees: bool, deadline: float
    ) -> _T:
        quota = self.quota_of(tenant)

        def write(database: "Database", attempt: Attempt) -> _T:
            return database.write(tenant, step, attempt, quota=quota, frees=frees)

        try:
            return await self._run(self._writers, tenant, write, deadline)
        finally:
            self._changed.set()

    async def _run(
        self,
        threads: Threads,
        tenant: str,
        work: Callable[["Database", Attempt], _T],
        deadline: float = math.inf,
    ) -> _T:
        self._is_made()
        loop = asyncio.get_running_loop()
        # Cancelling a task cancels the future that it awaits there and then. So the thread knows
        # before any answer is sent.
        awaited: asyncio.Future[None] = loop.create_future()
        attempt = Attempt(awaited.done, deadline)

        def end(outcome: asyncio.Future[_T]) -> None:
            timer.cancel()
            outcome.exception()  # Or asyncio would report one that nobody waited for.
            if not awaited.done():
                awaited.set_result(None)

        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                outcome = await threads.start(tenant, lambda: work(self._open(), attempt))
                timer = loop.call_later(PATIENCE_SECONDS, attempt.interrupt)
                outcome.add_done_callback(end)
                await awaited
        except TimeoutError:
            cause = f"its database did not answer within {PATIENCE_SECONDS:g} seconds"
            raise UnavailableError(cause) from None
        finally:
            awaited.cancel()
        return outcome.result()

    def _open(self) -> "Database":
        with self._opening:
            if self._database is None:
                from pairingd_server.store.database import Database

                assert self.location, "a service with no store has refused by now"
                sys.setswitchinterval(_SWITCH_SECONDS)
                self._database = Database(self.location)
            return self._database

    def _note(self, error: StoreError | None) -> None:
        """Logs each change, and not each failure."""
        before = self.state, self.error
        self.state, self.error = ("unavailable", error.message) if error else ("ready", None)
        if before != (self.state, self.error) and self.location:
            level = logging.WARNING if error else logging.INFO
            log(level, "store", state=self.state, reason=self.error, detail=error and error.detail)
