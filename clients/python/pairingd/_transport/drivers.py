"""The two ways to play the scripts: on threads, and on an event loop.

Both read only a few requests ahead of the one whose outcomes are due, so a call's input may be of
any length. When a call fails or is abandoned, its other requests are not sent, or not sent again.
"""

import asyncio
import itertools
import threading
from collections import deque
from collections.abc import Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, as_completed

from pairingd._api.call import Call, Outcome, Slot
from pairingd._api.requester import Requester, SecondService
from pairingd._api.script import Both, Done, Script, T, advance
from pairingd._transport.endpoint import Endpoint
from pairingd._transport.protocol import AsyncTransport, Send, Transport
from pairingd.errors import PairingdError

# Requests read ahead for each one in flight, so that a slow one does not idle the others.
_READ_AHEAD = 2
# Writing or reading more items than this would hold up an event loop for over a millisecond.
_INLINE_ITEMS = 256


class ThreadDriver:
    def __init__(self, endpoint: Endpoint) -> None:
        self.requester = Requester(endpoint)
        self.transport = self.requester.wire.connect()

    def outcomes(
        self, call: Call, slots: Iterable[Slot], second: SecondService | None = None
    ) -> Iterator[Outcome]:
        requester, abandoned = self.requester, threading.Event()
        parts = requester.parts(self.play(requester.limits(), abandoned), slots)
        first = list(itertools.islice(parts, 2))
        if len(first) == 1:
            try:
                yield from self.play(requester.compute(call, first[0], second), abandoned)
            finally:
                abandoned.set()
            return
        threads = ThreadPoolExecutor(requester.endpoint.concurrency, thread_name_prefix="pairingd")
        pending: deque[Future[list[Outcome]]] = deque()
        try:
            for part in itertools.chain(first, parts):
                pending.append(
                    threads.submit(self.play, requester.compute(call, part, second), abandoned)
                )
                if len(pending) >= _READ_AHEAD * requester.endpoint.concurrency:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        finally:
            abandoned.set()
            threads.shutdown(wait=False, cancel_futures=True)

    def run(self, scripts: Sequence[Script[T]]) -> list[T]:
        """Plays scripts side by side. The first to fail ends the others."""
        abandoned = threading.Event()
        if len(scripts) == 1:
            return [self.play(scripts[0], abandoned)]
        threads = ThreadPoolExecutor(
            self.requester.endpoint.concurrency, thread_name_prefix="pairingd"
        )
        try:
            futures = [threads.submit(self.play, script, abandoned) for script in scripts]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        finally:
            abandoned.set()
            threads.shutdown(wait=False, cancel_futures=True)

    def play(self, script: Script[T], abandoned: threading.Event) -> T:
        return _play_here(script, self.transport, abandoned)


def _play_here(script: Script[T], transport: Transport, abandoned: threading.Event) -> T:
    event: object = None
    while not isinstance(step := advance(script, event), Done):
        if abandoned.wait(0 if isinstance(step, Send | Both) else step):
            raise CancelledError
        try:
            if isinstance(step, Both):
                event = _play_both(step, transport, abandoned)
            else:
                event = transport.send(step) if isinstance(step, Send) else None
        except PairingdError as error:
            event = error
    return step.value


def _play_both(both: Both, transport: Transport, abandoned: threading.Event) -> list[object]:
    thread = ThreadPoolExecutor(1, thread_name_prefix="pairingd")
    try:
        second = thread.submit(_play_here, both.second, both.transport, abandoned)
        return [_play_here(both.first, transport, abandoned), second.result()]
    finally:
        thread.shutdown(wait=False)


class LoopDriver:
    def __init__(self, endpoint: Endpoint) -> None:
        self.requester = Requester(endpoint)
        self.transport = self.requester.wire.connect_async()

    async def outcomes(
        self, call: Call, slots: Iterable[Slot], second: SecondService | None = None
    ) -> list[Outcome]:
        requester, outcomes = self.requester, []
        turns = asyncio.Semaphore(requester.endpoint.concurrency)

        async def compute(part: list[Slot]) -> list[Outcome]:
            heavy = bool(call.blind or call.verify) or len(part) > _INLINE_ITEMS
            async with turns:
                return await self._play(requester.compute(call, part, second), heavy)

        pending: deque[asyncio.Task[list[Outcome]]] = deque()
        try:
            for part in requester.parts(await self._play(requester.limits(), heavy=False), slots):
                pending.append(asyncio.create_task(compute(part)))
                if len(pending) >= _READ_AHEAD * requester.endpoint.concurrency:
                    outcomes += await pending.popleft()
            while pending:
                outcomes += await pending.popleft()
        finally:
            for task in pending:
                task.cancel()
            await asyncio.gather(*pending, return_exceptions=True)
        return outcomes

    async def run(self, scripts: Sequence[Script[T]], heavy: bool = False) -> list[T]:
        """Plays scripts side by side, off the loop if `heavy`. The first to fail ends the rest."""
        return await _all([self._play(script, heavy) for script in scripts])

    async def _play(self, script: Script[T], heavy: bool) -> T:
        return await _play_on_loop(script, self.transport, heavy)


async def _play_on_loop(script: Script[T], transport: AsyncTransport, heavy: bool) -> T:
    event: object = None
    while True:
        step = await asyncio.to_thread(advance, script, event) if heavy else advance(script, event)
        if isinstance(step, Done):
            return step.value
        try:
            if isinstance(step, Both):
                sides = (step.first, transport), (step.second, step.transport)
                event = await _all([_play_on_loop(each, over, heavy) for each, over in sides])
            elif isinstance(step, Send):
                event = await transport.send(step)
            else:
                event = None
                await asyncio.sleep(step)
        except PairingdError as error:
            event = error


async def _all(work: Sequence[Coroutine[object, object, T]]) -> list[T]:
    tasks = [asyncio.create_task(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
