"""One gRPC call: its messages both ways, and its status.

This follows doc/PROTOCOL-HTTP2.md, compression.md and statuscodes.md in gRPC's repository.
"""

import asyncio
import re
import struct
from collections.abc import Callable
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote

from grpc import StatusCode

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
# A page can send no such type without a preflight, so this also keeps browsers out.
_CONTENT_TYPE = re.compile(r"application/grpc(\+proto)? *(;.*)?", re.IGNORECASE)
_UNESCAPED = " " + punctuation.replace("%", "")
_TIMEOUT = re.compile(r"([0-9]{1,9})([HMSmun])")
_SECONDS_IN = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
_SHORT_BYTES = 16 << 10
# Other calls get a turn after this much of a reply.
_RUN_BYTES = 1 << 20
# What a proxy may take of a message before it shows any progress.
_PROXY_LEAD_BYTES = 1 << 20
# Whole messages that a client may have taken, and not yet read: the largest window of gRPC's Go.
_CLIENT_LEAD_BYTES = 16 << 20


class Prefix(NamedTuple):
    is_compressed: bool
    size: int


class Call:
    """`flush` makes the connection act on what has been asked of `http2`."""

    backlog: Lease | None = None
    """Holds what a stream has received ahead of the message that it is reading."""
    _arrival: asyncio.Future[None] | None = None
    _drain: asyncio.Future[None] | None = None
    _upload_pace: Pace | None = None
    _is_ended = False
    _has_headers = False
    _http_status = 200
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
        self.context = context = RequestContext("grpc", headers)
        if timeout := _TIMEOUT.fullmatch(headers.get("grpc-timeout", "")):
            context.deadline = context.began + int(timeout[1]) * _SECONDS_IN[timeout[2]]
        self._service = service
        self._http2 = http2
        self._flush = flush
        self._stream = stream
        self._input = bytearray()
        self._leases: set[Lease] = set()
        self._reply_pace = Pace(_PROXY_LEAD_BYTES)

    def check_headers(self) -> None:
        """A client that is not gRPC's must not take a refusal for a success, as 200 would be."""
        headers = self.context.headers
        if not _CONTENT_TYPE.fullmatch(headers.get("content-type", "")):
            self._http_status = 415
            raise RequestError("bad_request", "this port takes gRPC alone, with Protocol Buffers")
        if headers[":method"] != "POST":
            self._http_status = 405
            raise _broken("a gRPC call is a POST")
        if "grpc-timeout" in headers and not _TIMEOUT.fullmatch(headers["grpc-timeout"]):
            raise _broken("grpc-timeout is not a number and a unit")

    def lease(self) -> Lease:
        """It ends with the call, if it has not been released by then."""
        lease = Lease(self._service.budget)
        self._leases.add(lease)
        return lease

    def release(self, lease: Lease) -> None:
        lease.release()
        self._leases.discard(lease)

    def bytes_held(self) -> int:
        """The bytes in transit that wait for this peer."""
        return sum(lease.in_transit for lease in self._leases)

    def on_data(self, data: bytes) -> None:
        self._input += data
        self._received += len(data)
        if self.backlog and not self.backlog.permit.resize(len(self._input)):
            self.context.interrupt(self._service.budget.refuse(len(self._input)))
        _wake(self._arrival)

    def on_ended(self) -> None:
        self._is_ended = True
        _wake(self._arrival)

    def on_drained(self) -> None:
        _wake(self._drain)

    def inspect(self, inspection: Inspection) -> None:
        if self._upload_pace and self._arrival:
            inspection.check(self._upload_pace, self._received, self.bytes_held(), self._cut_off)
        if self._drain:
            sent = self._http2.sent(self._stream)
            inspection.check(self._reply_pace, sent, self.bytes_held(), self._cut_off)

    def _cut_off(self) -> None:
        self.context.interrupt(slow_peer())

    async def read_prefix(self, is_due: bool) -> Prefix | None:
        """The next message's, or `None` after the last.

        A message that `is_due` must come at once. Otherwise the peer may take as long as it likes.
        """
        self._upload_pace = Pace() if is_due else None
        while not self._input:
            if self._is_ended:
                return None
            await self._wait_for_data()
        flag, size = _PREFIX.unpack(await self.read_bytes(_PREFIX.size))
        encoding = self.context.headers.get("grpc-encoding", "identity")
        if flag > 1 or (flag and encoding == "identity"):
            raise _broken("a message's compressed flag does not fit its grpc-encoding")
        if flag and encoding not in ENCODINGS:
            raise _unsupported("compress messages with gzip, deflate or nothing")
        return Prefix(bool(flag), size)

    async def read_bytes(self, size: int, lease: Lease | None = None) -> bytes:
        """A `lease` grows as they arrive."""
        taken = bytearray()
        while len(taken) < size:
            if count := min(size - len(taken), len(self._input)):
                taken += self._input[:count]
                del self._input[:count]
                self._http2.release(self._stream, count)
                if self.backlog:
                    self.backlog.permit.resize(len(self._input))
                if lease:
                    lease.receive(count, size)
            elif self._is_ended:
                raise RequestError("bad_request", "the call ended in the middle of a message")
            else:
                self._upload_pace = self._upload_pace or Pace()
                await self._wait_for_data()
        return bytes(taken)

    async def read_message(self, prefix: Prefix, lease: Lease) -> bytes:
        message = await self.read_bytes(prefix.size, lease)
        return await self.unpack(message, lease) if prefix.is_compressed else message

    async def unpack(self, packed: bytes, lease: Lease) -> bytes:
        encoding, parts = self.context.headers["grpc-encoding"], list[bytes]()
        await unpack(packed, encoding, self._service.limits, lease, parts.append, "bad_request")
        return b"".join(parts)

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

    async def end(self, error: RequestError | None = None) -> None:
        """A status cannot pass an unfinished message, so then the stream is reset instead."""
        if error and self._http2.sent(self._stream) < self._queued:
            self._http2.reset(self._stream, is_late=error.code == "deadline_exceeded")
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
        if not self._has_headers:
            trailers += [(":status", str(self._http_status)), *_HEADERS]
        self._http2.send_headers(self._stream, trailers, True)
        if not error:
            await self.drain()

    def close(self) -> None:
        self._input.clear()
        for lease in self._leases:
            lease.release()
        self._http2.forget(self._stream)


class OnlyMessage:
    """The body of a call that takes one message."""

    _prefix: Prefix

    def __init__(self, call: Call) -> None:
        self._call = call

    async def announced_size(self) -> int:
        if not (prefix := await self._call.read_prefix(is_due=True)):
            raise _unsupported("this method takes one message, and the call carried none")
        self._prefix = prefix
        return prefix.size

    async def read(self, lease: Lease) -> bytes:
        message = await self._call.read_message(self._prefix, lease)
        if await self._call.read_prefix(is_due=True):
            raise _unsupported("this method takes one message, and the call carried more")
        return message


def _broken(message: str) -> RequestError:
    return RequestError("bad_request", message, grpc_status=StatusCode.INTERNAL)


def _unsupported(message: str) -> RequestError:
    return RequestError("bad_request", message, grpc_status=StatusCode.UNIMPLEMENTED)


def _wake(waiter: asyncio.Future[None] | None) -> None:
    if waiter and not waiter.done():
        waiter.set_result(None)
