"""uvicorn's HTTP protocol, with the three things that it cannot be configured to do.

It reads the body of a request that offers an upgrade, as Java's client sends. It limits a request's
head. And it reads no further while pipelined requests wait.
"""

import asyncio
from typing import Any, Literal

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

_MAX_HEAD_BYTES = 64 << 10


class NotHttpError(Exception):
    """Its text is for the peer."""


class _PipelineFlow(FlowControl):
    def __init__(self, transport: asyncio.Transport, protocol: HttpToolsProtocol) -> None:
        super().__init__(transport)
        self._pipeline = protocol.pipeline

    def resume_reading(self) -> None:
        if not self._pipeline:
            super().resume_reading()


class HttpProtocol(HttpToolsProtocol):
    reading: Literal["head", "body"] | None = None
    answering: RequestResponseCycle | None = None
    """uvicorn's `cycle` is the last that it has parsed, which may be a later one."""
    _head_bytes = 0
    _head_without_upgrade = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _PipelineFlow(transport, self)

    def data_received(self, data: bytes | memoryview) -> None:
        self._head_bytes += len(data)
        while data:
            try:
                self.parser.feed_data(data)
                break
            except httptools.HttpParserUpgrade as upgrade:
                if not self._head_without_upgrade:
                    raise NotHttpError("This is not a proxy.") from None
                # The offer may be ignored, but the parser has stopped before the body.
                data = self._head_without_upgrade + data[upgrade.args[0] :]
                self._head_without_upgrade = b""
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            except httptools.HttpParserError:
                raise NotHttpError("Invalid HTTP request received.") from None
        if self._head_bytes > _MAX_HEAD_BYTES:
            raise NotHttpError(f"The request's head is over {_MAX_HEAD_BYTES} bytes.")

    def on_message_begin(self) -> None:
        self.reading = "head"
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            self.reading, self._head_bytes = "body", 0
            super().on_headers_complete()
            self.headers = []  # Trailers must not pass for headers.
        elif any(name == b"upgrade" for name, _ in self.headers):
            version = self.parser.get_http_version().encode()
            lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
            lines += [b": ".join(header) for header in self.headers if header[0] != b"upgrade"]
            self._head_without_upgrade = b"\r\n".join([*lines, b"", b""])

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self.reading == "body":
            super().on_message_complete()
        self.reading = None

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self.answering = cycle
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        """uvicorn's own also sets a timer, where the connection already finds idle peers."""
        if self.answering:
            self.answering.body.clear()  # What a refused request had sent.
        if not self.transport.is_closing():
            self.flow.resume_reading()
            if self.pipeline:
                self._start_asgi_task(*self.pipeline.pop())
