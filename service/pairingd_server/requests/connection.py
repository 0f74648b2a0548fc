"""What a connection does on either protocol: it ages, waits for its reader, and closes gently."""

import asyncio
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


class Peer(asyncio.Protocol):
    """It has no timers. The service calls `inspect` on every one a few times a second."""

    transport: asyncio.Transport

    def __init__(self, service: Service, peers: set["Peer"]) -> None:
        self.service = service
        self.paused = False
        """Whether written bytes are waiting for the peer to read."""
        self.closing = False
        self.expired = False
        """Whether it is past its age, and should send its client back to the balancer."""
        self.idle_seconds = 0.0
        self._peers = peers
        # Connections that were opened together should not all end together.
        self._seconds_left = service.settings.max_connection_age * random.uniform(0.9, 1.1)
        self._output_pace = Pace(_TCP_LEAD_BYTES)
        self._discarded = 0

    @abstractmethod
    def is_busy(self) -> bool:
        """Whether it has a request that is not yet answered."""

    @abstractmethod
    def bytes_held(self) -> int:
        """The bytes in transit that closing it would free."""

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
        self._peers.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._peers.discard(self)
        self.closing = True
        self.abandon(stalled=False)

    def pause_writing(self) -> None:
        self.paused = True

    def resume_writing(self) -> None:
        self.paused = False

    def write(self, data: bytes) -> None:
        if not self.closing and not self.transport.is_closing():
            self.transport.write(data)

    def hang_up(self, expect_input: bool) -> None:
        """Closing a socket with unread input resets it, and the peer may lose the last reply."""
        if self.closing or self.transport.is_closing():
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
        if self.service.settings.max_connection_age:
            self._seconds_left -= inspection.seconds
            self.expired = self._seconds_left < 0
        self.idle_seconds = 0.0 if self.is_busy() else self.idle_seconds + inspection.seconds
        if not self.paused and self.idle_seconds <= self.service.settings.peer_timeout:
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
