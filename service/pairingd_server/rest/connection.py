"""An HTTP/1.1 connection. httptools parses it, and its requests are answered in order."""

import asyncio
import select
from collections import deque

import httptools

from pairingd_server.requests.connection import Peer
from pairingd_server.requests.errors import shutting_down
from pairingd_server.requests.service import Service
from pairingd_server.requests.slow_peers import Inspection
from pairingd_server.rest.request import Head, Request
from pairingd_server.rest.router import Router

_MAX_HEAD_BYTES = 64 << 10
# Reading goes on behind a request, so that its caller's leaving is seen, until this many wait.
_MAX_PIPELINED = 64


class Connection(Peer):
    def __init__(self, router: Router, service: Service, peers: set[Peer]) -> None:
        super().__init__(service, peers)
        self._router = router
        self._parser: httptools.HttpRequestParser | None = self._new_parser()
        self._target = b""
        self._headers: dict[str, str] = {}
        self._head_bytes = 0
        self._head_without_upgrade = b""
        self._reading: Request | None = None
        self._queue: deque[Request] = deque()
        self._answering: asyncio.Task[None] | None = None
        self._drained: asyncio.Future[None] | None = None

    def _new_parser(self) -> httptools.HttpRequestParser:
        parser = httptools.HttpRequestParser(self)
        # Some clients end a body with a blank line, which is harmless after `Connection: close`.
        parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return parser

    def data_received(self, data: bytes) -> None:
        if self.closing or not self._parser:
            self.discard(len(data))
            return
        self._head_bytes += len(data)
        while data:
            try:
                self._parser.feed_data(data)
                data = b""
            except httptools.HttpParserUpgrade as upgrade:
                if not self._head_without_upgrade:
                    self._reject("This is not a proxy.")
                    return
                # An offer to upgrade may be ignored, but the parser has stopped before the body.
                data = self._head_without_upgrade + data[upgrade.args[0] :]
                self._head_without_upgrade, self._parser = b"", self._new_parser()
            except httptools.HttpParserError:
                self._reject("Invalid HTTP request received.")
                return
        if self._head_bytes > _MAX_HEAD_BYTES:
            self._reject(f"The request's head is over {_MAX_HEAD_BYTES} bytes.")
            return
        if len(self._queue) > _MAX_PIPELINED:
            self.transport.pause_reading()
        self._advance()

    def on_url(self, part: bytes) -> None:
        self._target += part

    def on_header(self, raw_name: bytes, raw_value: bytes) -> None:
        name, value = raw_name.decode("latin-1").lower(), raw_value.decode("latin-1").rstrip(" \t")
        headers = self._headers
        headers[name] = f"{headers[name]}, {value}" if name in headers else value

    def on_headers_complete(self) -> None:
        parser, headers = self._parser, self._headers
        assert parser
        method, version = parser.get_method().decode(), parser.get_http_version()
        self._headers, self._head_bytes, self.idle_seconds = {}, 0, 0.0
        if parser.should_upgrade():
            if headers.pop("upgrade", None) is not None:
                lines = [f"{method} {self._target.decode('latin-1')} HTTP/{version}"]
                lines += [f"{name}: {value}" for name, value in headers.items()]
                self._head_without_upgrade = "\r\n".join([*lines, "", ""]).encode("latin-1")
            return
        url = httptools.parse_url(self._target)
        path, query = (url.path or b"/").decode("latin-1"), (url.query or b"").decode("latin-1")
        head = Head(method, path, query, headers, version == "1.1" and parser.should_keep_alive())
        self._reading = Request(self, self._router, head)
        self._queue.append(self._reading)

    def on_body(self, data: bytes) -> None:
        self._head_bytes = 0
        if self._reading:
            self._reading.feed(data)

    def on_message_complete(self) -> None:
        if self._reading:
            self._reading.complete()
        self._reading, self._target = None, b""
        self._headers.clear()  # A chunked body's trailers.

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._drained and not self._drained.done():
            self._drained.set_result(None)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._parser = None  # It refers back to this.

    def is_busy(self) -> bool:
        return bool(self._queue)

    def bytes_held(self) -> int:
        leases = (request.context.lease for request in self._queue)
        return sum(lease.in_transit for lease in leases if lease)

    def abandon(self, stalled: bool) -> None:
        self._reading = None
        while self._queue:
            self._queue.popleft().abandon(stalled)

    def shut_down(self) -> None:
        for request in self._queue:
            request.fail(shutting_down())
        if self._queue:
            self._advance()
        elif not (self._reading or self.closing):
            self.transport.close()

    def inspect(self, inspection: Inspection) -> None:
        super().inspect(inspection)
        if len(self._queue) > _MAX_PIPELINED:
            if not self.transport.is_closing() and self._has_hung_up():
                self.transport.abort()
        elif (request := self._reading) and (not request.wants_continue):
            request.inspect(inspection, self._advance)

    def _has_hung_up(self) -> bool:
        poller = select.poll()
        poller.register(self.transport.get_extra_info("socket").fileno(), select.POLLRDHUP)
        return bool(poller.poll(0))

    def _advance(self) -> None:
        """Starts on the first request's reply, if that can begin."""
        if self._answering or not self._queue:
            return
        request = self._queue[0]
        if request.is_ready:
            self._answering = asyncio.create_task(self._answer(request))
        elif request.wants_continue:
            request.wants_continue = False
            self.write(b"HTTP/1.1 100 Continue\r\n\r\n")

    async def _answer(self, request: Request) -> None:
        await request.respond(self._wait_for_reader)
        self._answering, self.idle_seconds = None, 0.0
        if not self._queue:
            return
        self._queue.popleft()
        if not request.keep_alive:
            expect_input = bool(self._reading or self._queue)
            self.abandon(stalled=False)
            self.hang_up(expect_input)
            return
        if len(self._queue) == _MAX_PIPELINED and not self.transport.is_closing():
            self.transport.resume_reading()
        self._advance()

    async def _wait_for_reader(self) -> None:
        if self.paused:
            self._drained = asyncio.get_running_loop().create_future()
            await self._drained
            self._drained = None
        else:
            await asyncio.sleep(0)

    def _reject(self, reason: str) -> None:
        """For what is not HTTP. The requests before it go unanswered."""
        self.abandon(stalled=False)
        if not self._answering:
            self.write(
                b"HTTP/1.1 400 Bad Request\r\ncontent-type: text/plain; charset=utf-8\r\n"
                b"content-length: %d\r\nconnection: close\r\n\r\n%s"
                % (len(reason), reason.encode())
            )
        self.hang_up(expect_input=True)
