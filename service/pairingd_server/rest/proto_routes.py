"""The FastAPI routes that the `.proto` defines. Rust reads and writes their bodies."""

import asyncio
from collections.abc import Iterator
from urllib.parse import parse_qsl

from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from pairingd import _native
from pairingd_server.requests import lifecycle
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.service import Service
from pairingd_server.rest.body import RestBody
from pairingd_server.rest.other_sites import refuse_other_names, refuse_other_sites

# Less than any reply's first segment.
_SHORT_BYTES = 16 << 10


class ProtoRoute(APIRoute):
    """It skips FastAPI's parsing and dependencies. `openapi.py` describes it."""

    def __init__(self, service: Service, route: _native.Route, method: str, path: str) -> None:
        super().__init__(
            path, lambda: None, methods=[method], name=route.name, include_in_schema=False
        )
        self.app = self._respond
        self._service = service
        self._route = route

    async def _respond(self, scope: Scope, receive: Receive, send: Send) -> None:
        service, state = self._service, scope["state"]
        context: RequestContext = state["context"]
        context.route, context.is_routine = self.name, False
        if not service.keys:
            refuse_other_sites(scope, service.settings)
            if self.name in service.handlers:
                refuse_other_names(context.headers, service.settings)

        parameters = scope["path_params"]
        if query := scope["query_string"].decode("latin-1"):
            parameters = dict(parse_qsl(query, keep_blank_values=True)) | parameters
        body = RestBody(self.name, context.headers, state["connection"], receive)
        lease = context.lease = Lease(service.budget)
        reply = await lifecycle.answer(service, context, self._route, body, lease, parameters)

        headers = [
            (b"content-type", b"application/json"),
            (b"content-length", b"%d" % reply.size),
            (b"cache-control", b"no-store"),
            (b"server-timing", context.server_timing().encode()),
        ]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        # Each `send` first waits for the peer to take what went before. So a long reply ends with
        # an empty one, and its lease lasts until it has all gone.
        more, is_long = True, reply.size > _SHORT_BYTES
        while more:
            segment, more = reply.read()
            await send({"type": "http.response.body", "body": segment, "more_body": is_long})
            if more:
                await asyncio.sleep(0)
        if is_long:
            await send({"type": "http.response.body"})


def proto_routes(service: Service) -> Iterator[ProtoRoute]:
    for route in _native.routes():
        if route.method and route.path and (route.computes or route.name in service.handlers):
            yield ProtoRoute(service, route, route.method, route.path)
