"""Carries a batch between an HTTP connection and the core. Python never looks at its items."""

import asyncio

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from pairingd import _native
from pairingd._server.core import Core
from pairingd._server.errors import RequestError
from pairingd._server.exchange import Exchange
from pairingd._server.rest.connection import ABORT


class _CallerGoneError(Exception):
    pass


class BatchResponse(Response):
    """Reads the body, too, so that one scope covers a batch from its first byte to its last."""

    def __init__(self, core: Core) -> None:
        super().__init__()
        self._core = core

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange: Exchange = scope["state"]["exchange"]
        with self._core.serving():
            try:
                request = await self._read(exchange, Headers(scope=scope), receive)
                reply = await self._compute(exchange, request, receive)
            except _CallerGoneError:
                exchange.code = "cancelled"
                return
            try:
                await self._write(reply, send)
            except RequestError:
                scope["state"][ABORT]()
                await receive()  # Until uvicorn knows that the reply is unfinished on purpose.
                raise

    async def _read(self, exchange: Exchange, headers: Headers, receive: Receive) -> _native.Upload:
        core = self._core
        if declared := headers.get("content-length"):
            core.limits.check_bytes(int(declared))
            core.pool.check_room(exchange.tenant, int(declared))
        upload = _native.Upload(core.limits)
        with core.transfers.hold() as transfer:
            async with transfer.awaiting_peer():
                more = True
                while more:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        raise _CallerGoneError
                    upload.feed(message["body"])
                    transfer.receive(len(message["body"]))
                    more = message["more_body"]
        return upload

    async def _compute(
        self, exchange: Exchange, request: _native.Upload, receive: Receive
    ) -> _native.Reply:
        # The batch runs in this task, since each hop through the loop adds to a pair's latency.
        patience, disconnect = asyncio.timeout(None), asyncio.ensure_future(receive())

        def give_up(_: object) -> None:
            if listening:
                patience.reschedule(0)

        listening = True
        disconnect.add_done_callback(give_up)
        try:
            async with patience:
                return await self._core.compute(exchange, exchange.route, request)
        except TimeoutError:
            raise _CallerGoneError from None
        finally:
            listening = False
            disconnect.cancel()

    async def _write(self, reply: _native.Reply, send: Send) -> None:
        segment, more = reply.read()
        headers = [(b"content-type", b"application/json"), (b"cache-control", b"no-store")]
        if not more:
            headers.append((b"content-length", b"%d" % len(segment)))
        with self._core.transfers.hold(reply.size) as transfer:
            async with transfer.awaiting_peer():
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                while more:
                    await send({"type": "http.response.body", "body": segment, "more_body": True})
                    transfer.advance(len(segment))
                    await asyncio.sleep(0)  # `send` yields only when the peer is behind.
                    segment, more = reply.read()
                await send({"type": "http.response.body", "body": segment})
