"""`PairStream`: any number of batches on one call, answered in order."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pairingd import _native
from pairingd_server.grpc.call import Call
from pairingd_server.requests.errors import RequestError, shutting_down
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.service import Service

# The messages that may be computed, or wait to be read, with the one that is being written.
_WINDOW = 3
# How often a stream that met a full queue, or its tenant's rate, tries again.
_RETRY_SECONDS = 0.05
# The message behind one this short need not wait for it to be accepted.
_SHORT_BYTES = 2 << 10

_T = TypeVar("_T")
_Answer = tuple[_native.Reply, Lease] | RequestError


class RetryLine:
    """Spaces out a tenant's refused batches, over all its streams.

    The pool parses a batch before it can refuse it, so retries could leave it no time to compute.
    """

    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}

    async def wait(self, tenant: str, attempt_seconds: float) -> None:
        now = time.monotonic()
        turn = max(now, self._free_at.get(tenant, now))
        self._free_at[tenant] = turn + min(max(_RETRY_SECONDS, 4 * attempt_seconds), 1)
        await asyncio.sleep(turn - now)


class Stream:
    """It reads a message only when its window has room, so HTTP/2's flow control holds the rest.

    Its tasks return their errors. A raised one would stay in its task, with the frames that it
    passed through and their messages.
    """

    def __init__(self, service: Service, call: Call, retries: RetryLine) -> None:
        self._service = service
        self._call = call
        self._retries = retries
        self._answers: asyncio.Queue[asyncio.Task[_Answer] | None] = asyncio.Queue()
        self._window = asyncio.Semaphore(_WINDOW)
        self._leases: set[Lease] = set()
        self._tasks: set[asyncio.Task[_Answer]] = set()

    async def run(self) -> None:
        call = self._call
        call.backlog = Lease(self._service.budget)
        accepting = asyncio.create_task(self._accept())
        accepting.add_done_callback(lambda _: self._answers.put_nowait(None))
        refusing = asyncio.create_task(self._service.refusing.wait())
        refusing.add_done_callback(lambda _: accepting.cancel())
        try:
            while task := await self._answers.get():
                await self._write(await task)
            if accepting.cancelled():
                raise shutting_down()
            if error := accepting.result():
                raise RequestError.of(error)
        finally:
            for left in (accepting, refusing, *self._tasks):
                left.cancel()
            for lease in self._leases:
                lease.release()

    async def _write(self, answer: _Answer) -> None:
        if isinstance(answer, RequestError):
            raise RequestError.of(answer)
        reply, lease = answer
        await self._call.write(reply)
        await self._call.drain()
        self._release(lease)
        self._window.release()

    async def _accept(self) -> RequestError | None:
        service, call = self._service, self._call
        turn = None
        try:
            while await self._window.acquire():
                prefix = await call.read_prefix(is_due=False)
                if prefix is None:
                    break
                began, size = time.monotonic(), prefix[1]
                service.identify(call.context, call.headers.get("authorization"))
                service.limits.check_bytes(size)
                lease = await self._patiently(self._reserve, size)
                message = await call.read_message(prefix, lease, is_paid=True)
                call.context.read_seconds += time.monotonic() - began
                # Otherwise later replies could fill the memory that an earlier batch waits for.
                if turn:
                    await turn.wait()
                accepted = asyncio.Event()
                turn = accepted if len(message) > _SHORT_BYTES else None
                task = asyncio.create_task(self._answer(message, lease, accepted))
                del message
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
                self._answers.put_nowait(task)
        except Exception as exception:
            return call.context.fail(exception)
        return None

    async def _reserve(self, size: int) -> Lease:
        lease = self._lease()
        try:
            lease.receive(size)
        except RequestError:
            self._release(lease)
            raise
        self._count()
        return lease

    async def _answer(self, message: bytes, upload: Lease, accepted: asyncio.Event) -> _Answer:
        """The message keeps its own lease, since it is sent again if the queue is full."""
        service, context = self._service, self._call.context

        async def attempt(size: int) -> _Answer:
            service.identify(context, self._call.headers.get("authorization"))
            service.check_batch(context, size)
            lease, began = self._lease(), time.monotonic()
            try:
                reply = await service.compute(context, "pairings", message, lease, accepted)
            except Exception as exception:
                self._release(lease)
                if _is_passing(exception):
                    await self._retries.wait(context.tenant, time.monotonic() - began)
                raise
            lease.set_in_transit(reply.size)
            return reply, lease

        try:
            return await self._patiently(attempt, len(message))
        except Exception as exception:
            return context.fail(exception)
        finally:
            message = b""
            self._release(upload)

    async def _patiently(self, attempt: Callable[[int], Awaitable[_T]], size: int) -> _T:
        while True:
            try:
                return await attempt(size)
            except Exception as exception:
                if not _is_passing(exception):
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    def _lease(self) -> Lease:
        lease = Lease(self._service.budget)
        self._leases.add(lease)
        return lease

    def _release(self, lease: Lease) -> None:
        lease.release()
        self._leases.discard(lease)
        self._count()

    def _count(self) -> None:
        self._call.held = sum(lease.in_transit for lease in self._leases)


def _is_passing(exception: Exception) -> bool:
    """In a stream, a full queue or a spent rate is back-pressure and not an error."""
    return RequestError.of(exception).code in ("overloaded", "rate_limited")
