"""A REST connection. It stands between the socket and uvicorn's protocol, to watch both ways."""

import asyncio
import select
from typing import cast

from uvicorn import Config
from uvicorn.server import ServerState

from pairingd_server.requests.connection import Connection, Connections
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import shutting_down, slow_peer
from pairingd_server.requests.service import Service
from pairingd_server.requests.slow_peers import Inspection, Pace
from pairingd_server.rest.protocol import HttpProtocol, NotHttpError

# A balancer keeps an idle connection for 60 s, and loses a request if the service closes it first.
_IDLE_SECONDS = 75
# A balancer may also open one ahead of need. This many peer timeouts are 75 s by default.
_UNUSED_TIMEOUTS = 2.5


class RestConnection(Connection):
    """uvicorn takes it for its transport, and the application finds it in each request's state."""

    context: RequestContext | None = None
    """The request that is being answered."""
    is_replying = False
    upload_pace: Pace | None = None
    """While that request waits for its body, of which `uploaded` bytes have come."""
    uploaded = 0

    def __init__(
        self,
        service: Service,
        connections: Connections,
        config: Config,
        server_state: ServerState,
        **_: object,
    ) -> None:
        super().__init__(service, connections)
        self._http = HttpProtocol(config, server_state, {"connection": self})
        self._head: bytes | None = None
        self._head_waits = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._http.connection_made(cast(asyncio.Transport, transport))
        self._http.transport = cast(asyncio.Transport, self)
        super().connection_made(transport)
        if not self.service.ready:
            self.retire()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._http.connection_lost(None)
        # These refer back to this, and a cycle would keep a body until the next collection.
        self._http.app_state.clear()
        self._http.transport = self.transport
        self._http.cycle = self._http.answering = self._http.scope = None  # type: ignore[assignment]

    def receive(self, data: memoryview) -> None:
        http = self._http
        if not http.reading:
            self.idle_seconds = 0.0
        elif http.reading == "body" and http.cycle.response_complete:
            self.discard(len(data))
        try:
            http.data_received(data)
        except NotHttpError as error:
            self.abandon(stalled=False)
            if not self.is_replying:
                http.send_400_response(str(error))
            self.close()

    def begin_reply(self) -> None:
        """uvicorn writes a reply's head by itself, which would wake the client for nothing."""
        cycle = self._http.answering
        assert cycle, "only a request is replied to"
        self.is_replying, self.idle_seconds = True, 0.0
        self._head_waits = cycle.scope["method"] != "HEAD"
        # A client that was not told to continue may or may not send its body.
        if cycle.waiting_for_100_continue and cycle.more_body:
            cycle.keep_alive = False

    def write(self, data: bytes) -> None:
        if self._head_waits:
            self._head, self._head_waits = data, False
        elif data or self._head:
            parts, self._head = (self._head, data) if self._head else (data,), None
            if not self.is_closing():
                self.transport.writelines(parts)

    def close(self) -> None:
        self.hang_up(expect_input=bool(self._http.reading or self._http.pipeline))
        self._http.pipeline.clear()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._http.pause_writing()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._http.resume_writing()

    def is_busy(self) -> bool:
        cycle = self._http.answering
        return bool(cycle and not (cycle.response_complete or cycle.disconnected))

    def idle_limit(self) -> float:
        timeout = self.service.settings.peer_timeout
        if self.closing or self._http.reading:
            return timeout
        return _IDLE_SECONDS if self._http.answering else _UNUSED_TIMEOUTS * timeout

    def bytes_held(self) -> int:
        return self.context.lease.in_transit if self.context and self.context.lease else 0

    def retire(self) -> None:
        self._http.retire(within=0)

    def abandon(self, stalled: bool) -> None:
        self._http.pipeline.clear()
        if self._http.answering:
            self._http.answering.disconnected = True
        if self.context:
            self.context.abandon(stalled)

    def shut_down(self) -> None:
        if self.is_busy() and self._http.answering:
            self._http.answering.keep_alive = False
            if self.context and not self.is_replying:
                self.context.interrupt(shutting_down())
        elif not (self._http.reading == "body" or self.closing):
            self.transport.close()

    def inspect(self, inspection: Inspection) -> None:
        super().inspect(inspection)
        if self.upload_pace:
            inspection.check(self.upload_pace, self.uploaded, self.bytes_held(), self._cut_upload)
        elif self._http.flow.read_paused and not self.is_closing() and self._has_hung_up():
            self.transport.abort()

    def _cut_upload(self) -> None:
        if self.context and self._http.answering:
            self._http.answering.keep_alive = False
            self.context.interrupt(slow_peer())

    def _has_hung_up(self) -> bool:
        """While nothing is read, the loop does not see the peer leave."""
        poller = select.poll()
        poller.register(self.transport.get_extra_info("socket").fileno(), select.POLLRDHUP)
        return bool(poller.poll(0))
