"""A fixed number of threads, at which tenants take turns."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from pairingd import _native

_T = TypeVar("_T")


class Threads:
    """A step keeps its thread until it ends, even if nobody waits for it any more. So a stalled
    database takes no more threads than these. Unlike an executor's, they never hold up the exit.
    """

    def __init__(self, name: str, count: int, per_tenant: int) -> None:
        self._unstarted = [Thread(target=self._work, name=name, daemon=True) for _ in range(count)]
        self._count = count
        self._per_tenant = per_tenant
        self._free = asyncio.Semaphore(count)
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._steps: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    async def start(self, tenant: str, step: Callable[[], _T]) -> asyncio.Future[_T]:
        """Waits for a turn. The future ends with the step, so shield it rather than cancel it."""
        # Only a tenant's share waits in the common queue, so another tenant is never far back.
        share = self._shares.setdefault(tenant, asyncio.Semaphore(self._per_tenant))
        await share.acquire()
        try:
            await self._free.acquire()
        except asyncio.CancelledError:
            share.release()
            raise
        outcome: asyncio.Future[_T] = asyncio.get_running_loop().create_future()

        def release(_: object) -> None:
            self._free.release()
            share.release()

        outcome.add_done_callback(release)
        if self._unstarted:
            self._unstarted.pop().start()
        self._steps.put(partial(_run, step, outcome))
        return outcome

    def close(self) -> None:
        for _ in range(self._count):
            self._steps.put(None)

    def _work(self) -> None:
        while step := self._steps.get():
            step()
            del step  # It holds a request's points.
            _native.wipe_thread()


def _run(step: Callable[[], Any], outcome: asyncio.Future[Any]) -> None:
    try:
        settle = partial(outcome.set_result, step())
    except BaseException as error:  # A panic in Rust is no `Exception`.
        settle = partial(outcome.set_exception, error)
    with suppress(RuntimeError):  # The loop has closed.
        outcome.get_loop().call_soon_threadsafe(settle)
