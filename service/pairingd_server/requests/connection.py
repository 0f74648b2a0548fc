"""What a connection does on either protocol: it ages, waits for its reader, and closes gently."""

import asyncio
import math
import random
import socket
import struct
from abc import abstractmethod
from typing import cast

from pairingd_server.requests.service import Service
from pairingd_server.requests.slow_peers import STRIDE_BYTES, Inspection, Pace

# Of Linux's `struct tcp_info`: tcpi_unacked, tcpi_bytes_acked and tcpi_notsent_bytes.
_TCP_INFO = struct.Struct("=24xI92xQ16xI")
# A reader's kernel reopens its window only once a good part of its buffer is free.
_TCP_LEAD_BYTES = 4 << 20
# A refused peer may finish sending this much, or twice the longest body, so as to hear why.
_DISCARD_BYTES = 1 << 30
# All connections read into this, which is zeroed after each read. The loop's own would keep points.
_INPUT = memoryview(bytearray(64 << 10))
_ZEROS = memoryview(bytes(len(_INPUT)))


class Connection(asyncio.BufferedProtocol):
    """It has no timers. The service calls `inspect` on every one a few times a second."""

    transport: asyncio.Transport

    def __init__(self, service: Service, connections: "Connections") -> None:
        self.service = service
        self.paused = False
        """Whether written bytes are waiting for the peer to read."""
        self.closing = False
        self.idle_seconds = 0.0
        self._connections = connections
        # Connections that were opened together should not all end together.
        age = service.settings.max_connection_age or math.inf
        self._seconds_left = age * random.uniform(0.9, 1.1)
        self._output_pace = Pace(_TCP_LEAD_BYTES)
        self._discarded = 0

    @abstractmethod
    def receive(self, data: memoryview) -> None:
        """`data` lasts only until this returns."""

    @abstractmethod
    def is_busy(self) -> bool:
        """Whether it has a request that is not yet answered."""

    @abstractmethod
    def idle_limit(self) -> float:
        """The seconds for which it may now go without one."""

    @abstractmethod
    def bytes_held(self) -> int:
        """The bytes in transit that closing it would free."""

    @abstractmethod
    def retire(self) -> None:
        """Sends the client back to its balancer for its next requests. Those under way go on."""

    @abstractmethod
    def abandon(self, stalled: bool) -> None:
        """Ends its requests, which can no longer be answered."""

    @abstractmethod
    def shut_down(self) -> None:
        """Fails its requests with `shutting_down`, and closes."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        # So that a write goes straight to the socket, and `paused` is set if any is left over.
        self.transport.set_write_buffer_limits(high=1, low=0)
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self.closing = True
        self.abandon(stalled=False)

    def get_buffer(self, sizehint: int) -> memoryview:
        return _INPUT

    def buffer_updated(self, nbytes: int) -> None:
        try:
            if self.closing:
                self.discard(nbytes)
            else:
                self.receive(_INPUT[:nbytes])
        finally:
            _INPUT[:nbytes] = _ZEROS[:nbytes]

    def pause_writing(self) -> None:
        self.paused = True

    def resume_writing(self) -> None:
        self.paused = False

    def is_closing(self) -> bool:
        return self.closing or self.transport.is_closing()

    def hang_up(self, expect_input: bool) -> None:
        """Closing a socket with unread input resets it, and the peer may lose the last reply."""
        if self.is_closing():
            return
        self.closing, self.idle_seconds = True, 0.0
        self.transport.resume_reading()
        if self.transport.can_write_eof():
            self.transport.write_eof()
        elif not expect_input:
            self.transport.close()

    def discard(self, size: int) -> None:
        """Notes input that nobody wants. The connection stays while that keeps coming."""
        strides, self._discarded = self._discarded // STRIDE_BYTES, self._discarded + size
        if self._discarded > max(_DISCARD_BYTES, 2 * self.service.settings.max_body_bytes):
            self.transport.abort()
        elif self._discarded // STRIDE_BYTES > strides:
            self.idle_seconds = 0.0

    def inspect(self, inspection: Inspection) -> None:
        self._seconds_left -= inspection.seconds
        if self._seconds_left < 0:
            self._seconds_left = math.inf
            self.retire()
        self.idle_seconds = 0.0 if self.is_busy() else self.idle_seconds + inspection.seconds
        if not self.paused and self.idle_seconds <= self.idle_limit():
            return
        try:
            info = self.transport.get_extra_info("socket").getsockopt(
                socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size
            )
        except (OSError, AttributeError):  # The socket has just been closed.
            self.transport.abort()
            return
        in_flight, acknowledged, unsent = _TCP_INFO.unpack(info)
        if self.paused or in_flight or unsent:
            inspection.check(self._output_pace, acknowledged, self.bytes_held(), self._cut_off)
        else:
            self.transport.close()

    def _cut_off(self) -> None:
        self.abandon(stalled=True)
        self.transport.abort()


class Connections:
    """Past `capacity`, a new one takes the place of the oldest that has no request."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.evicted = 0
        self.are_retired = False
        """Whether even one that was accepted a moment ago should send its client away."""
        self._open: dict[Connection, None] = {}

    def all(self) -> list[Connection]:
        return list(self._open)

    def add(self, connection: Connection) -> None:
        self._open[connection] = None
        if self.are_retired:
            connection.retire()
        if len(self._open) > self.capacity:
            oldest = next(each for each in self._open if not each.is_busy())
            self.discard(oldest)
            self.evicted += 1
            oldest.transport.abort()

    def discard(self, connection: Connection) -> None:
        self._open.pop(connection, None)
