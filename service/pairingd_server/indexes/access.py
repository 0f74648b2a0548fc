"""The event loop's way to the store: threads, deadlines, and a watch on its health."""

import asyncio
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING, Literal, TypeVar

import anyio.to_thread

from pairingd_server.requests.errors import RequestError
from pairingd_server.store.location import Location, SqliteFile
from pairingd_server.store.records import Size, StoreError, no_such_index, unavailable
from pairingd_server.telemetry.logs import log

if TYPE_CHECKING:
    from pairingd_server.store.store import Store

# Readers and writers have threads of their own, so that a queue of writers holds up no search.
_READERS = 4
_WRITERS = 4
# A database that has frozen with its connections open is given up on after this long.
_PATIENCE_SECONDS = 30.0
_MEASURE_SECONDS = 5.0
_SETTLE_SECONDS = 0.25
# The event loop waits this long for the GIL whenever a store thread has it. Python's own is 5 ms.
_SWITCH_SECONDS = 0.0005

_T = TypeVar("_T")


class StoreAccess:
    """It loads SQLAlchemy only once there is a database to open."""

    def __init__(self, location: Location, max_tenant_entries: int) -> None:
        self.location = location
        self.state: Literal["ready", "unused", "unavailable"] = "unused"
        self.error: str | None = None
        self.size = Size()
        self.errors = 0
        """Requests that the store failed."""
        self._max_tenant_entries = max_tenant_entries
        self._store: Store | None = None
        self._opening = Lock()
        self._readers = anyio.CapacityLimiter(_READERS)
        self._writers = anyio.CapacityLimiter(_WRITERS)
        self._changed = asyncio.Event()

    def is_made(self) -> bool:
        """False while SQLite's file is yet to be made, and so there are no indexes."""
        try:
            return self._is_made()
        except StoreError as error:
            raise self._failure(error) from None

    async def read(self, name: str | None, step: Callable[["Store"], _T]) -> _T:
        """Runs a step that reads. With a `name`, it needs that index to exist."""
        return await self._run(name, step, self._readers, _PATIENCE_SECONDS)

    async def write(
        self, name: str | None, step: Callable[["Store"], _T], seconds: float = _PATIENCE_SECONDS
    ) -> _T:
        """Runs a step that writes. Once begun, it runs to its end even if this is cancelled."""
        try:
            return await self._run(name, step, self._writers, seconds)
        finally:
            self._changed.set()

    async def watch(self) -> None:
        """Keeps `state` and `size` current, so that neither a scrape nor a probe waits for them."""
        while True:
            self._changed.clear()
            try:
                if self._is_made():
                    measure = self._call(
                        lambda store: store.size(), self._readers, _PATIENCE_SECONDS
                    )
                    self.size = await measure
                    self._note(None)
                else:
                    self.state, self.error = "unused", None
            except StoreError as error:
                self._note(error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _MEASURE_SECONDS)
            await asyncio.sleep(_SETTLE_SECONDS)

    def close(self) -> None:
        if self._store:
            self._store.close()

    def _is_made(self) -> bool:
        if self.location is None:
            raise unavailable("this service has none; its operator can name one with --store")
        if self._store or not isinstance(self.location, SqliteFile):
            return True
        return self.location.is_made()

    async def _run(
        self,
        name: str | None,
        step: Callable[["Store"], _T],
        threads: anyio.CapacityLimiter,
        seconds: float,
    ) -> _T:
        try:
            if not self._is_made() and name is not None:
                raise no_such_index(name)
            return await self._call(step, threads, seconds)
        except StoreError as error:
            raise self._failure(error) from None

    async def _call(
        self, step: Callable[["Store"], _T], threads: anyio.CapacityLimiter, seconds: float
    ) -> _T:
        # Unlike an executor's, these threads are not waited for at exit, should one be stuck.
        try:
            async with asyncio.timeout(seconds):
                return await anyio.to_thread.run_sync(
                    lambda: step(self._open()), abandon_on_cancel=True, limiter=threads
                )
        except TimeoutError:
            raise unavailable(f"its database did not answer within {seconds:g} seconds") from None

    def _open(self) -> "Store":
        with self._opening:
            if self._store is None:
                from pairingd_server.store.database import Database
                from pairingd_server.store.store import Store

                assert self.location, "a service with no store has refused by now"
                sys.setswitchinterval(_SWITCH_SECONDS)
                self._store = Store(Database(self.location), self._max_tenant_entries)
            return self._store

    def _failure(self, error: StoreError) -> RequestError:
        if error.code != "store_unavailable":
            return RequestError(error.code, error.message)
        self.errors += 1
        self._note(error)
        return RequestError(error.code, error.message)

    def _note(self, error: StoreError | None) -> None:
        """Logs each change, and not each failure."""
        before = self.state, self.error
        self.state, self.error = ("unavailable", error.message) if error else ("ready", None)
        if before != (self.state, self.error) and self.location:
            level = logging.WARNING if error else logging.INFO
            log(level, "store", state=self.state, reason=self.error, detail=error and error.detail)
