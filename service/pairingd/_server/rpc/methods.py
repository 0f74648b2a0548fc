"""The methods of `pairingd.v1.Pairings`. Messages pass through as bytes, which Rust reads.

Each is registered as a two-way stream, which looks the same on the wire. gRPC then reads no message
before the key is checked, and the service decides how long a peer may take to send or to read.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeAlias, cast

import grpc

from pairingd._native import Refused
from pairingd._proto.pairingd_pb2 import LimitsResponse
from pairingd._server.core import Core
from pairingd._server.errors import RequestError, shutting_down
from pairingd._server.exchange import Exchange
from pairingd._server.rpc.peers import disconnect
from pairingd._server.transfers import Budget

SERVICE = "pairingd.v1.Pairings"

# gRPC hides how much of a message it holds, so calls that wait for one are budgeted by number.
_WAITING_CALLS = 8
_WAITING_STREAMS = 16
# The requests of one stream that may be computed, or wait to be read, behind the one being written.
_WINDOW = 2
# How often a stream that met a full queue tries again.
_RETRY_SECONDS = 0.05

Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"
Method: TypeAlias = Callable[[Exchange, Context], Awaitable[None]]


class Methods:
    def __init__(self, core: Core, port: int) -> None:
        self._core = core
        self._port = port
        self._waiting_calls = Budget(_WAITING_CALLS, core.settings.peer_timeout)
        self._waiting_streams = Budget(_WAITING_STREAMS, patience=None)

    def handler(self) -> grpc.GenericRpcHandler:
        methods: dict[str, tuple[str, Method]] = {
            "Pair": ("pairings", self._unary),
            "Product": ("products", self._unary),
            "Check": ("checks", self._unary),
            "Search": ("search", self._unary),
            "PairStream": ("stream", self._stream),
            "Limits": ("other", self._limits),
        }
        handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            name: grpc.stream_stream_rpc_method_handler(partial(self._call, route, method))
            for name, (route, method) in methods.items()
        }
        return grpc.method_handlers_generic_handler(SERVICE, handlers)

    async def _call(self, route: str, method: Method, _messages: object, context: Context) -> None:
        metadata = {k: v for k, v in context.invocation_metadata() or () if isinstance(v, str)}
        exchange = Exchange("grpc", route, metadata.get("x-request-id"))
        trailers = [("x-request-id", exchange.id)]
        try:
            exchange.caller = self._core.identify(metadata.get("authorization"))
            exchange.caller.check_scope(route)
            with self._core.serving():
                await method(exchange, context)
        except asyncio.CancelledError:
            if exchange.code == "ok":
                exchange.code = "deadline_exceeded" if _is_late(context) else "cancelled"
            raise
        except (grpc.aio.InternalError, grpc.aio.UsageError):
            exchange.code = "cancelled"
        except Exception as exception:
            error = exchange.fail(exception)
            trailers.append(("pairingd-error-code", error.code))
            if error.retry_after:
                trailers.append(("retry-after", str(error.retry_after)))
            context.set_code(error.statuses.grpc)
            context.set_details(error.message)
        finally:
            exchange.close(self._core.metrics, routine=route == "other")
        context.set_trailing_metadata(tuple(trailers))

    async def _limits(self, exchange: Exchange, context: Context) -> None:
        settings = self._core.settings
        await self._read(context, self._waiting_calls)
        limits = LimitsResponse(
            max_pairs=settings.max_pairs, max_body_bytes=settings.max_body_bytes
        )
        await self._write(exchange, context, limits.SerializeToString())

    async def _unary(self, exchange: Exchange, context: Context) -> None:
        message = await self._read(context, self._waiting_calls)
        if message is None:
            raise RequestError("bad_request", "the call carried no message")
        await self._write(exchange, context, await self._answer(exchange, exchange.route, message))

    async def _stream(self, exchange: Exchange, context: Context) -> None:
        """Reads a message only when the window has room, so gRPC's flow control holds the rest."""
        answers: asyncio.Queue[asyncio.Future[bytes] | None] = asyncio.Queue()
        window = asyncio.Semaphore(_WINDOW + 1)

        async def accept() -> None:
            while await window.acquire():
                message = await self._read(context, self._waiting_streams)
                if message is None:
                    return
                answers.put_nowait(asyncio.ensure_future(self._answer_patiently(exchange, message)))

        accepting = asyncio.ensure_future(accept())
        accepting.add_done_callback(lambda _: answers.put_nowait(None))
        refusing = asyncio.ensure_future(self._core.refusing.wait())
        refusing.add_done_callback(lambda _: accepting.cancel())
        try:
            while answer := await answers.get():
                await self._write(exchange, context, await answer)
                window.release()
            if accepting.cancelled():
                raise shutting_down()
            accepting.result()
        finally:
            queued = [answers.get_nowait() for _ in range(answers.qsize())]
            left: list[asyncio.Future[Any]] = [accepting, refusing, *filter(None, queued)]
            for task in left:
                task.cancel()
            await asyncio.gather(*left, return_exceptions=True)

    async def _answer(self, exchange: Exchange, route: str, message: bytes) -> bytes:
        core = self._core
        core.limits.check_bytes(len(message))
        core.pool.check_room(exchange.tenant, len(message))
        with core.transfers.hold() as transfer:
            transfer.receive(len(message))
        return (await core.compute(exchange, route, message)).take()

    async def _answer_patiently(self, exchange: Exchange, message: bytes) -> bytes:
        """In a stream, a full queue is back-pressure and not an error."""
        while True:
            try:
                return await self._answer(exchange, "pairings", message)
            except (Refused, RequestError) as error:
                if RequestError.of(error).code != "overloaded":
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    async def _read(self, context: Context, waiting: Budget) -> bytes | None:
        with waiting.hold(1) as transfer:
            async with transfer.awaiting_peer():
                message = cast(object, await context.read())
        return message if isinstance(message, bytes) else None

    async def _write(self, exchange: Exchange, context: Context, message: bytes) -> None:
        peer = context.peer()
        try:
            # The bytes are held twice: here, and in gRPC's buffers.
            with self._core.transfers.hold(2 * len(message)) as transfer:
                async with transfer.awaiting_peer():
                    await context.write(message)
        except RequestError as error:
            exchange.fail(error)  # Now, since losing the connection cancels this call.
            disconnect(peer, self._port)
            raise


def _is_late(context: Context) -> bool:
    """A client's own timer cancels a call a moment before the server's would."""
    left = context.time_remaining()
    return left is not None and left < 0.05
