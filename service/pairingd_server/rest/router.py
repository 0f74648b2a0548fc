"""Finds a request's route: one of those that gRPC has too, or else FastAPI's."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from starlette.types import ASGIApp, Message

from pairingd._native import Route, routes
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.service import Handler, Service


class Endpoint(NamedTuple):
    route: Route
    name: str
    handler: Handler | None
    """`None` for a batch, whose body goes straight to the pool."""


class Response(NamedTuple):
    status: int
    headers: str
    body: bytes


class Router:
    def __init__(self, service: Service, app: ASGIApp) -> None:
        self._app = app
        self._exact: dict[str, dict[str, Endpoint]] = {}
        self._patterns: dict[re.Pattern[str], dict[str, Endpoint]] = {}
        for route in routes():
            handler = service.handlers.get(route.name)
            if not (route.method and route.path and (route.computes or handler)):
                continue
            if "{" in route.path:
                pattern = re.compile(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", route.path))
                methods = self._patterns.setdefault(pattern, {})
            else:
                methods = self._exact.setdefault(route.path, {})
            methods[route.method] = Endpoint(route, route.name, handler)

    def find(self, path: str) -> tuple[dict[str, Endpoint], dict[str, str]]:
        """The path's endpoints by method, and its parameters."""
        if methods := self._exact.get(unquote(path)):
            return methods, {}
        for pattern, methods in self._patterns.items():
            if found := pattern.fullmatch(path):
                return methods, {name: unquote(text) for name, text in found.groupdict().items()}
        return {}, {}

    async def ask_app(
        self, context: RequestContext, method: str, path: str, query: str, headers: dict[str, str]
    ) -> Response:
        """FastAPI's routes take no body, and their replies are short."""
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request"}

        async def send(message: Message) -> None:
            sent.append(message)

        scope = {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "http_version": "1.1",
            "method": method,
            "path": unquote(path),
            "query_string": query.encode("latin-1"),
            "headers": [(k.encode("latin-1"), v.encode("latin-1")) for k, v in headers.items()],
            "state": {"context": context},
        }
        await self._app(scope, receive, send)
        start, *parts = sent
        lines = (b"%s: %s\r\n" % pair for pair in start["headers"] if pair[0] != b"content-length")
        body = b"".join(part.get("body", b"") for part in parts)
        return Response(start["status"], b"".join(lines).decode("latin-1"), body)
