"""One HTTP request, from its head to the last byte of its reply."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import parse_qsl

from pairingd_server.requests.connection import Peer
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError, slow_peer
from pairingd_server.requests.replies import BytesReply, Reply
from pairingd_server.requests.slow_peers import Inspection, Pace
from pairingd_server.rest import gate
from pairingd_server.rest.body import Body
from pairingd_server.rest.router import Router

_OPEN_PATHS = frozenset(
    [
        *("/healthz", "/readyz", "/metrics", "/", "/status.js", "/plot.js", "/status.css"),
        *("/docs", "/docs/swagger-ui-bundle.js", "/docs/swagger-ui.css", "/openapi.json"),
    ]
)
# What a page from a --cors-origin may call, beside the computing and index routes.
_SHARED_PATHS = frozenset(["/v1/curves", "/v1/limits"])
_JSON = "content-type: application/json\r\ncache-control: no-store\r\n"
_STATUS_LINES = {status.value: f"HTTP/1.1 {status.value} {status.phrase}" for status in HTTPStatus}


class Head(NamedTuple):
    method: str
    path: str
    query: str
    headers: dict[str, str]
    keep_alive: bool


class Request:
    """Its head is judged, and its body taken, as they arrive. Only its reply waits its turn."""

    is_complete = False
    """Whether all of its body has arrived."""
    is_preflight = False
    error: RequestError | None = None
    _body: Body | None = None
    _pace: Pace | None = None
    _task: asyncio.Task[None] | None = None
    _is_writing = False
    _is_gone = False
    _is_finished = False
    _headers = ""

    def __init__(self, peer: Peer, router: Router, head: Head) -> None:
        self._peer = peer
        self._router = router
        self._head = head
        self.keep_alive = head.keep_alive
        self.wants_continue = head.headers.get("expect", "").lower() == "100-continue"
        self.context = RequestContext("rest", "other", head.headers.get("x-request-id"))
        try:
            self._open()
        except Exception as exception:
            self.fail(exception)

    @property
    def is_ready(self) -> bool:
        return self.is_complete or self._body is None

    def _open(self) -> None:
        service, context = self._peer.service, self.context
        settings, (method, path, query, headers, _) = service.settings, self._head
        methods, self._parameters = self._router.find(path)
        endpoint = methods.get("GET" if method == "HEAD" else method)
        if endpoint:
            context.route = endpoint.name
        origin, is_shared = headers.get("origin"), False
        if settings.cors_origin:
            self._headers = "vary: origin\r\n"
            is_named = origin in settings.cors_origin or "*" in settings.cors_origin
            if origin and is_named and (methods or path in _SHARED_PATHS):
                self._headers += gate.sharing_headers(origin)
                is_shared = True
        if method == "OPTIONS" and origin and "access-control-request-method" in headers:
            if not is_shared:
                raise RequestError("forbidden", "no --cors-origin opens this route to that page")
            self.is_preflight = True
            return
        if path in _OPEN_PATHS:
            return
        service.identify(context, headers.get("authorization"))
        if not service.keys:
            if not is_shared:
                gate.refuse_other_sites(headers, settings.allow_host)
            if endpoint and endpoint.handler:
                gate.refuse_other_names(headers, settings.allow_host)
        if endpoint:
            service.admit(context)
            if query:
                self._parameters = dict(parse_qsl(query, keep_blank_values=True)) | self._parameters
            self._body = Body(service, context, endpoint, headers)
        elif methods:
            self._headers += f"allow: {', '.join(methods)}\r\n"
            raise RequestError("method_not_allowed", f"use {' or '.join(methods)} here")

    def feed(self, data: bytes) -> None:
        if self._body is None:
            self._peer.discard(len(data))
            return
        try:
            self._body.feed(data)
        except Exception as exception:
            self.fail(exception)

    def complete(self) -> None:
        self.is_complete = True
        self.context.read_seconds = time.monotonic() - self.context.began

    def fail(self, exception: Exception) -> None:
        """Lets go of the body at once, and makes this error the reply."""
        if self.error is None and not self._is_writing:
            self.error = self.context.fail(exception)
            self._body = None
            if self.context.lease:
                self.context.lease.release()
            if self._task:
                self._task.cancel()

    def abandon(self, stalled: bool) -> None:
        if self.context.code == "ok":
            self.context.code = "slow_peer" if stalled else "cancelled"
        self._is_gone = True
        if self._task:
            self._task.cancel()
        else:
            self._finish()

    def inspect(self, inspection: Inspection, then: Callable[[], None]) -> None:
        """Checks on its upload, and calls `then` if that fails it."""

        def cut_off() -> None:
            self.keep_alive = False
            self.fail(slow_peer())
            then()

        if self._body and self.context.lease:
            self._pace = self._pace or Pace()
            held = self.context.lease.in_transit
            inspection.check(self._pace, self._body.received, held, cut_off)

    async def respond(self, drained: Callable[[], Awaitable[None]]) -> None:
        if self._is_gone:
            return
        self._task = asyncio.current_task()
        try:
            try:
                status, headers, reply = await self._answer()
            except Exception as exception:
                status, headers, reply = _refusal(self.context.fail(exception))
            except asyncio.CancelledError:
                if self._is_gone or not self.error:
                    raise
                status, headers, reply = _refusal(self.error)
            self._is_writing, self._body = True, None
            if self.context.lease:
                self.context.lease.set_in_transit(reply.size)
            segment, more = reply.read()
            if self._head.method == "HEAD":
                segment, more = b"", False
            peer = self._peer
            peer.write(self._reply_head(status, headers, reply.size) + segment)
            while more:
                await drained()
                segment, more = reply.read()
                peer.write(segment)
            if peer.paused:
                await drained()
        except asyncio.CancelledError:
            self.keep_alive = False
        finally:
            self._finish()

    async def _answer(self) -> tuple[int, str, Reply]:
        if self.error:
            return _refusal(self.error)
        if self._body:
            self._peer.service.identify(self.context, self._head.headers.get("authorization"))
            reply = await self._body.answer(self._parameters)
            return 200, f"{_JSON}server-timing: {self.context.server_timing()}\r\n", reply
        if self.is_preflight:
            return 200, gate.PREFLIGHT_HEADERS, BytesReply(b"")
        method, path, query, headers, _ = self._head
        method = "GET" if method == "HEAD" else method
        response = await self._router.ask_app(self.context, method, path, query, headers)
        return response.status, response.headers, BytesReply(response.body)

    def _reply_head(self, status: int, headers: str, size: int) -> bytes:
        peer = self._peer
        # A draining replica sends a kept-alive client back to its balancer. A client that was not
        # told to continue may or may not send its body, so what comes next could not be read.
        if not peer.service.ready or peer.expired or (self.wants_continue and not self.is_complete):
            self.keep_alive = False
        closing = "" if self.keep_alive else "connection: close\r\n"
        return (
            f"{_STATUS_LINES[status]}\r\ndate: {_date(int(time.time()))}\r\n{headers}"
            f"content-length: {size}\r\nx-request-id: {self.context.id}\r\n"
            f"x-content-type-options: nosniff\r\n{self._headers}{closing}\r\n"
        ).encode("latin-1")

    def _finish(self) -> None:
        self._task = self._body = None
        if not self._is_finished:
            self._is_finished = True
            is_read = self._head.method in ("GET", "HEAD") and self.context.route == "other"
            self._peer.service.finish(self.context, routine=is_read or self.is_preflight)


def _refusal(error: RequestError) -> tuple[int, str, Reply]:
    headers = _JSON
    if error.retry_after:
        headers += f"retry-after: {error.retry_after}\r\n"
    if error.code == "unauthenticated":
        headers += "www-authenticate: Bearer\r\n"
    body = json.dumps(error.as_json(), separators=(",", ":")).encode()
    return error.statuses.http, headers, BytesReply(body)


@lru_cache(maxsize=1)
def _date(second: int) -> str:
    return formatdate(second, usegmt=True)
