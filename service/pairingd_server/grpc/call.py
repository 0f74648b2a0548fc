"""One gRPC call: its messages both ways, and its status.

This follows gRPC's "gRPC over HTTP2" (doc/PROTOCOL-HTTP2.md in its repository).
"""

import asyncio
import re
import struct
import time
from collections import deque
from collections.abc import Callable
from string import punctuation
from urllib.parse import quote

from pairingd import _native
from pairingd_server.requests.compression import ENCODINGS, unpack
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError, slow_peer
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.replies import Reply
from pairingd_server.requests.service import Service
from pairingd_server.requests.slow_peers import Inspection, Pace

_PREFIX = struct.Struct(">BI")
_HEADERS = [("content-type", "application/grpc"), ("grpc-accept-encoding", "identity,deflate,gzip")]
_UNESCAPED = " " + punctuation.replace("%", "")
_TIMEOUT = re.compile(r"([0-9]{1,9})([HMSmun])")
_SECONDS_IN = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
# A client's own timer cancels a call a moment before the service's would.
_EARLY_SECONDS = 0.05
_SHORT_BYTES = 16 << 10
# Other calls get a turn after this much of a reply.
_RUN_BYTES = 1 << 20
# What a proxy may take of a message before it shows any progress.
_PROXY_LEAD_BYTES = 1 << 20
# Whole messages that a client may have taken, and not yet read: the largest window of gRPC's Go.
_CLIENT_LEAD_BYTES = 16 << 20


class Call:
    """`flush` makes the connection act on what has been asked of `http2`."""

    task: asyncio.Task[None] | None = None
    error: RequestError | None = None
    """Why its task was cancelled, unless that is because the peer has gone."""
    is_gone = False
    backlog: Lease | None = None
    """Holds what a stream has received ahead of the message that it is reading."""
    held = 0
    """The bytes in transit that wait for this peer."""
    _arrival: asyncio.Future[None] | None = None
    _drain: asyncio.Future[None] | None = None
    _upload_pace: Pace | None = None
    _is_ended = False
    _has_headers = False
    _buffered = 0
    _received = 0
    _queued = 0
    """The bytes of the messages that have been begun."""
    _handed = 0
    """Those of them that the connection has been given."""

    def __init__(
        self,
        service: Service,
        http2: _native.Http2,
        flush: Callable[[], None],
        stream: int,
        headers: dict[str, str],
    ) -> None:
        self.headers = headers
        self.context = RequestContext("grpc", "other", headers.get("x-request-id"))
        self.deadline = None
        if timeout := _TIMEOUT.fullmatch(headers.get("grpc-timeout", "")):
            self.deadline = self.context.began + int(timeout[1]) * _SECONDS_IN[timeout[2]]
            self.context.deadline = self.deadline
        self._service = service
        self._http2 = http2
        self._flush = flush
        self._stream = stream
        self._parts: deque[memoryview] = deque()
        self._reply_pace = Pace(_PROXY_LEAD_BYTES)

    def on_data(self, data: bytes) -> None:
        if self._is_ended:
            return
        self._parts.append(memoryview(data))
        self._buffered += len(data)
        self._received += len(data)
        if self.backlog and not self.backlog.permit.resize(self._buffered):
            self.interrupt(self._service.budget.refuse(self._buffered))
        _wake(self._arrival)

    def on_ended(self) -> None:
        self._is_ended = True
        _wake(self._arrival)

    def on_drained(self) -> None:
        _wake(self._drain)

    def abandon(self, stalled: bool) -> None:
        if self.context.code == "ok":
            is_late = self.deadline and self.deadline - time.monotonic() < _EARLY_SECONDS
            gone = "deadline_exceeded" if is_late else "cancelled"
            self.context.code = "slow_peer" if stalled else gone
        self.is_gone = True
        if self.task:
            self.task.cancel()

    def interrupt(self, error: RequestError) -> None:
        """Ends the call with this error, whatever it is doing."""
        self.error = self.error or error
        if self.task:
            self.task.cancel()

    def inspect(self, inspection: Inspection, connection_is_paused: bool) -> None:
        """While the whole connection waits for its peer, that is the connection's to judge."""
        if connection_is_paused:
            return
        if self._upload_pace and self._arrival:
            inspection.check(self._upload_pace, self._received, self.held, self._cut_off)
        if self._drain:
            sent = self._http2.sent(self._stream)
            inspection.check(self._reply_pace, sent, self.held, self._cut_off)

    def _cut_off(self) -> None:
        self.interrupt(slow_peer())

    async def read_prefix(self, is_due: bool) -> tuple[bool, int] | None:
        """Whether the next message is compressed, and its size. `None` after the last.

        A message that `is_due` must come at once. Otherwise the peer may take as long as it likes.
        """
        self._upload_pace = Pace() if is_due else None
        while not self._buffered:
            if self._is_ended:
                return None
            await self._wait_for_data()
        parts: list[memoryview] = []
        await self._read(_PREFIX.size, parts.append)
        return _PREFIX.unpack(b"".join(parts))

    async def read_message(self, prefix: tuple[bool, int], lease: Lease, is_paid: bool) -> bytes:
        """Unless it `is_paid` already, `lease` grows as the bytes arrive."""
        is_compressed, size = prefix
        parts: list[bytes | memoryview] = []

        def take(part: memoryview) -> None:
            parts.append(part)
            if not is_paid:
                lease.receive(len(part), size)
                self.held = lease.in_transit

        await self._read(size, take)
        if is_compressed:
            encoding = self.headers.get("grpc-encoding", "")
            if encoding not in ENCODINGS:
                raise RequestError("bad_request", "compress messages with gzip, deflate or nothing")
            packed = b"".join(parts)
            parts.clear()
            await unpack(packed, encoding, self._service.limits, lease, parts.append, "bad_request")
        return b"".join(parts)

    def ignore_input(self) -> None:
        """For a method that has read its one message."""
        self._is_ended = True
        self._parts.clear()

    async def _read(self, size: int, take: Callable[[memoryview], None]) -> None:
        while size:
            if not self._parts:
                if self._is_ended:
                    raise RequestError("bad_request", "the call ended in the middle of a message")
                self._upload_pace = self._upload_pace or Pace()
                await self._wait_for_data()
                continue
            part = self._parts.popleft()
            if len(part) > size:
                self._parts.appendleft(part[size:])
                part = part[:size]
            size -= len(part)
            self._buffered -= len(part)
            self._http2.release(self._stream, len(part))
            if self.backlog:
                self.backlog.permit.resize(self._buffered)
            take(part)

    async def _wait_for_data(self) -> None:
        self._arrival = asyncio.get_running_loop().create_future()
        try:
            self._flush()
            await self._arrival
        finally:
            self._arrival = None

    async def write(self, reply: Reply) -> None:
        """Its end is left queued, so that a status can go out with it."""
        if not self._has_headers:
            self._has_headers = True
            self._http2.send_headers(self._stream, _HEADERS, False)
        self._reply_pace.lead = _PROXY_LEAD_BYTES + min(self._queued, _CLIENT_LEAD_BYTES)
        self._queued += _PREFIX.size + reply.size
        prefix = _PREFIX.pack(False, reply.size)
        # A frame for the prefix alone is cheaper than copying a long reply.
        if isinstance(reply, _native.Reply) and reply.size > _SHORT_BYTES:
            self._send(prefix)
            self._handed += reply.size
            self._http2.send_reply(self._stream, reply)
            return
        segment, more = reply.read()
        for part in (prefix, segment) if more else (prefix + segment,):
            self._send(part)
        run = len(segment)
        while more:
            if run >= _RUN_BYTES:
                await self.drain()
                await asyncio.sleep(0)
                run = 0
            segment, more = reply.read()
            self._send(segment)
            run += len(segment)

    def _send(self, segment: bytes) -> None:
        self._handed += len(segment)
        self._http2.send_data(self._stream, segment)

    async def drain(self) -> None:
        """Waits until the peer has taken all that was written."""
        self._flush()
        while self._http2.sent(self._stream) < self._handed:
            self._drain = asyncio.get_running_loop().create_future()
            try:
                await self._drain
            finally:
                self._drain = None

    def send_status(self, error: RequestError | None) -> None:
        """A status cannot pass an unfinished message, so then the stream is reset instead."""
        if error and self._http2.sent(self._stream) < self._queued:
            self._http2.reset(self._stream)
            return
        context = self.context
        trailers = [("grpc-status", str(error.statuses.grpc.value[0]) if error else "0")]
        trailers.append(("x-request-id", context.id))
        if context.jobs and not error:
            trailers.append(("server-timing", context.server_timing()))
        if error:
            trailers.append(("grpc-message", quote(error.message, _UNESCAPED, errors="replace")))
            trailers.append(("pairingd-error-code", error.code))
            if error.retry_after:
                trailers.append(("retry-after", str(error.retry_after)))
                trailers.append(("grpc-retry-pushback-ms", str(1000 * error.retry_after)))
        fields = trailers if self._has_headers else _HEADERS + trailers
        self._http2.send_headers(self._stream, fields, True)

    def close(self) -> None:
        self.task = None
        self._parts.clear()
        if self.backlog:
            self.backlog.release()
        self._http2.forget(self._stream)


def _wake(waiter: asyncio.Future[None] | None) -> None:
    if waiter and not waiter.done():
        waiter.set_result(None)
