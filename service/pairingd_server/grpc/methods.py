"""The methods of the service's own `.proto`. Messages pass through as bytes, which Rust reads."""

import time
from collections.abc import Awaitable, Callable
from functools import partial

from pairingd._native import Route, routes
from pairingd._proto.pairingd_pb2 import LimitsResponse
from pairingd_server.grpc.call import Call
from pairingd_server.grpc.standard import Standard
from pairingd_server.grpc.stream import RetryLine, Stream
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.large_messages import convert
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.replies import BytesReply, Reply
from pairingd_server.requests.service import Handler, Service


class Methods:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._retries = RetryLine()
        self._methods: dict[str, Callable[[Call], Awaitable[None]]] = {}
        services = set()
        for route in routes():
            name, handler = route.name, service.handlers.get(route.name)
            if name == "limits":
                name, handler = "other", self._limits
            if route.computes or handler:
                services.add(route.service)
                method = self._stream if route.streaming else partial(self._unary, route, handler)
                self._methods[f"/{route.service}/{route.rpc}"] = partial(self._guard, name, method)
        self.standard = Standard(service, sorted(services))
        self._methods.update(self.standard.methods())

    async def serve(self, call: Call, path: str) -> None:
        # A page can send no such type without a preflight, so this keeps browsers out.
        if not call.headers.get("content-type", "").startswith("application/grpc"):
            raise RequestError("bad_request", "this port takes gRPC alone")
        if not (method := self._methods.get(path)):
            raise RequestError("method_not_allowed", "no such method; reflection lists them")
        await method(call)

    async def _guard(
        self, route: str, method: Callable[[Call], Awaitable[None]], call: Call
    ) -> None:
        call.context.route = route
        self._service.identify(call.context, call.headers.get("authorization"))
        self._service.admit(call.context)
        await method(call)

    async def _unary(self, route: Route, handler: Handler | None, call: Call) -> None:
        service, context = self._service, call.context
        prefix = await call.read_prefix(is_due=True)
        if prefix is None:
            raise RequestError("bad_request", "the call carried no message")
        if handler:
            service.limits.check_bytes(prefix[1])
        else:
            service.check_batch(context, prefix[1])
        lease = context.lease = Lease(service.budget)
        message = await call.read_message(prefix, lease, is_paid=False)
        call.ignore_input()
        service.identify(context, call.headers.get("authorization"))
        context.read_seconds = time.monotonic() - context.began
        reply: Reply
        if handler:
            lease.set_in_transit(0)
            await convert(len(message), partial(route.check, message, service.limits))
            reply = BytesReply(await handler(context, message))
            del message
            # The handler may have changed the store, so it is too late to refuse.
            lease.permit.resize(reply.size)
        else:
            computing = service.compute(context, context.route, message, lease)
            del message  # The pool frees it once it is parsed.
            reply = await computing
        lease.set_in_transit(reply.size)
        call.held = reply.size
        await call.write(reply)

    async def _stream(self, call: Call) -> None:
        await Stream(self._service, call, self._retries).run()

    async def _limits(self, _context: RequestContext, _message: bytes) -> bytes:
        settings = self._service.settings
        limits = LimitsResponse(
            max_pairs=settings.max_pairs, max_body_bytes=settings.max_body_bytes
        )
        return bytes(limits.SerializeToString())
