"""An HTTP/2 connection, which `native/http2` frames, and the calls that share it."""

import asyncio
import math
import time
from functools import partial

from pairingd import _native
from pairingd_server.grpc.call import Call
from pairingd_server.grpc.methods import Methods
from pairingd_server.requests import lifecycle
from pairingd_server.requests.connection import Connection, Connections
from pairingd_server.requests.errors import RequestError, shutting_down
from pairingd_server.requests.service import Service
from pairingd_server.requests.slow_peers import Inspection

# HTTP/2's greeting, and the header of the frame that must follow it.
_GREETING_BYTES = 24 + 9


class GrpcConnection(Connection):
    def __init__(self, methods: Methods, service: Service, connections: Connections) -> None:
        super().__init__(service, connections)
        self._methods = methods
        self._http2 = _native.Http2()
        self._calls: dict[int, Call] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._received = 0
        self._is_reading = True
        self._is_retired = False
        self._is_shutting_down = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._flush()

    def receive(self, data: memoryview) -> None:
        self._received += len(data)
        self._http2.receive(bytes(data))
        self._flush()

    def resume_writing(self) -> None:
        super().resume_writing()
        # The transport may be in the middle of a write.
        asyncio.get_running_loop().call_soon(self._flush)

    def is_busy(self) -> bool:
        return bool(self._calls)

    def idle_limit(self) -> float:
        """A channel may stay open without calls, until its age sends it away."""
        is_open = self._received >= _GREETING_BYTES and not (self._is_retired or self.closing)
        return math.inf if is_open else self.service.settings.peer_timeout

    def bytes_held(self) -> int:
        return sum(call.bytes_held() for call in self._calls.values())

    def retire(self) -> None:
        if not self._is_retired:
            self._is_retired, self.idle_seconds = True, 0.0
            self._http2.go_away()
        self._flush()

    def abandon(self, stalled: bool) -> None:
        for call in self._calls.values():
            call.context.abandon(stalled)

    def shut_down(self) -> None:
        self._is_shutting_down = True
        for call in self._calls.values():
            call.context.interrupt(shutting_down())
        self.retire()

    def inspect(self, inspection: Inspection) -> None:
        super().inspect(inspection)
        # While the whole connection waits for its peer, that is judged above.
        for call in () if self.paused else self._calls.values():
            call.inspect(inspection)

    def _flush(self) -> None:
        """Moves bytes and events until none are left, or the peer must read first."""
        http2 = self._http2
        while not self.is_closing():
            events = http2.poll()
            for stream, kind, detail in events:
                if kind == "opened":
                    self._open(stream, *detail)
                elif not (call := self._calls.get(stream)):
                    continue
                elif kind == "data":
                    call.on_data(detail)
                elif kind == "ended":
                    call.on_ended()
                elif kind == "drained":
                    call.on_drained()
                else:
                    call.context.abandon(stalled=False)
            if self.paused or not (output := http2.take_output()):
                break
            self.transport.write(output)
        if self.is_closing():
            return
        if not self.paused and (http2.is_closed() or (self._is_shutting_down and not self._calls)):
            self.abandon(stalled=False)
            self.hang_up(expect_input=not self._is_shutting_down)
        elif self._is_reading == http2.has_input():
            self._is_reading = not self._is_reading
            (self.transport.resume_reading if self._is_reading else self.transport.pause_reading)()

    def _open(self, stream: int, path: str, headers: list[tuple[str, str]]) -> None:
        call = self._calls[stream] = Call(
            self.service, self._http2, self._flush, stream, dict(headers)
        )
        task = asyncio.create_task(self._serve(stream, call, path))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, stream: int, call: Call, path: str) -> None:
        context, timer = call.context, None
        if context.deadline < math.inf:
            late = RequestError("deadline_exceeded", "the call's deadline has passed")
            left = context.deadline - time.monotonic()
            timer = asyncio.get_running_loop().call_later(left, context.interrupt, late)
        try:
            respond = partial(self._methods.respond, call, path)
            await lifecycle.serve(self.service, context, respond, call.end)
        finally:
            if timer:
                timer.cancel()
            call.close()
            del self._calls[stream]
            self._flush()
