"""`PairStream`: any number of batches on one call, answered in order."""

import asyncio
import time

from pairingd._native import Route
from pairingd_server.grpc.call import Call, Prefix
from pairingd_server.requests import lifecycle
from pairingd_server.requests.errors import RequestError, shutting_down
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.replies import Reply
from pairingd_server.requests.service import Service

# The messages that may be computed, or wait to be read, with the one that is being written.
_WINDOW = 3
# How often a stream that met a full queue, or its tenant's rate, tries again.
_RETRY_SECONDS = 0.05
# The message behind one this short need not wait for it to be accepted.
_SHORT_BYTES = 2 << 10

_Answer = tuple[Reply, Lease] | RequestError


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


class _Message:
    """The body of one batch. It is kept, under a lease of its own, in case the queue is full."""

    content: bytes | None = None
    submitted_at: float | None = None

    def __init__(self, call: Call, prefix: Prefix, turn: asyncio.Event | None) -> None:
        self.upload = call.lease()
        self.is_read = asyncio.Event()
        self.accepted = asyncio.Event()
        self._call = call
        self._is_packed, self.size = prefix
        self._turn = turn

    async def announced_size(self) -> int:
        return self.size

    async def read(self, lease: Lease) -> bytes:
        if self.content is None:
            # All of it is paid for first, since a refusal in mid-message could not be taken back.
            try:
                self.upload.receive(self.size)
            except RequestError:
                self.upload.set_in_transit(0)
                raise
            self.content = await self._call.read_bytes(self.size)
        if self._is_packed:
            self.content = await self._call.unpack(self.content, self.upload)
            self._is_packed, self.size = False, len(self.content)
        self.is_read.set()
        # Otherwise later replies could fill the memory that an earlier batch waits for.
        if self._turn:
            await self._turn.wait()
        self.submitted_at = time.monotonic()
        return self.content


class Stream:
    """It reads a message only when its window has room, so HTTP/2's flow control holds the rest.

    Its tasks return their errors. A raised one would stay in its task, with the frames that it
    passed through and their messages.
    """

    def __init__(self, service: Service, route: Route, call: Call, retries: RetryLine) -> None:
        self._service = service
        self._route = route
        self._call = call
        self._retries = retries
        self._answers: asyncio.Queue[asyncio.Task[_Answer] | None] = asyncio.Queue()
        self._window = asyncio.Semaphore(_WINDOW)
        self._tasks: set[asyncio.Task[_Answer]] = set()

    async def run(self) -> None:
        service, call = self._service, self._call
        service.identify(call.context)
        service.admit(call.context, is_stream=True)
        call.backlog = call.lease()
        accepting = asyncio.create_task(self._accept())
        accepting.add_done_callback(lambda _: self._answers.put_nowait(None))
        refusing = asyncio.create_task(service.refusing.wait())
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

    async def _write(self, answer: _Answer) -> None:
        if isinstance(answer, RequestError):
            raise RequestError.of(answer)
        reply, lease = answer
        await self._call.write(reply)
        await self._call.drain()
        self._call.release(lease)
        self._window.release()

    async def _accept(self) -> RequestError | None:
        call, turn = self._call, None
        try:
            while await self._window.acquire() and (prefix := await call.read_prefix(is_due=False)):
                message = _Message(call, prefix, turn)
                task = asyncio.create_task(self._answer(message))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
                self._answers.put_nowait(task)
                await message.is_read.wait()
                turn = message.accepted if message.size > _SHORT_BYTES else None
        except Exception as exception:
            return call.context.fail(exception)
        return None

    async def _answer(self, message: _Message) -> _Answer:
        """In a stream, a full queue or a spent rate is back-pressure and not an error."""
        service, call, context = self._service, self._call, self._call.context
        try:
            while True:
                lease, message.submitted_at = call.lease(), None
                try:
                    reply = await lifecycle.answer(
                        service, context, self._route, message, lease, accepted=message.accepted
                    )
                    return reply, lease
                except Exception as exception:
                    call.release(lease)
                    if RequestError.of(exception).code not in ("overloaded", "rate_limited"):
                        return context.fail(exception)
                if message.submitted_at is not None:
                    seconds = time.monotonic() - message.submitted_at
                    await self._retries.wait(context.tenant, seconds)
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            message.content = None
            call.release(message.upload)
