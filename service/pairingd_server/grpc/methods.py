"""The methods of the service's own `.proto`. Messages pass through as bytes, which Rust reads."""

from collections.abc import Awaitable, Callable
from functools import partial

from pairingd._native import Route, routes
from pairingd._proto.pairingd_pb2 import LimitsResponse
from pairingd_server.grpc.call import Call, OnlyMessage
from pairingd_server.grpc.standard import StandardServices
from pairingd_server.grpc.stream import RetryLine, Stream
from pairingd_server.requests import lifecycle
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.service import Service


class Methods:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._retries = RetryLine()
        service.handlers["limits"] = self._limits
        served = [route for route in routes() if route.computes or route.name in service.handlers]
        self.standard = StandardServices(service, sorted({route.service for route in served}))
        self._methods: dict[str, Callable[[Call], Awaitable[None]]] = self.standard.methods()
        for route in served:
            method = self._stream if route.streaming else self._unary
            self._methods[f"/{route.service}/{route.rpc}"] = partial(method, route)

    async def respond(self, call: Call, path: str) -> None:
        call.context.is_routine = True
        call.check_headers()
        if not (method := self._methods.get(path)):
            raise RequestError("method_not_allowed", "no such method; reflection lists them")
        await method(call)
        await call.end()

    async def _unary(self, route: Route, call: Call) -> None:
        context, body = call.context, OnlyMessage(call)
        if route.name != "limits":  # It is counted like its twin, which only describes.
            context.route, context.is_routine = route.name, False
        context.lease = call.lease()
        await call.write(await lifecycle.answer(self._service, context, route, body, context.lease))

    async def _stream(self, route: Route, call: Call) -> None:
        call.context.route, call.context.is_routine = route.name, False
        await Stream(self._service, route, call, self._retries).run()

    async def _limits(self, _context: RequestContext, _message: bytes) -> bytes:
        settings = self._service.settings
        limits = LimitsResponse(
            max_pairs=settings.max_pairs, max_body_bytes=settings.max_body_bytes
        )
        return bytes(limits.SerializeToString())
