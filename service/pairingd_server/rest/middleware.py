"""Gives each REST request its context, and turns whatever it raises into the API's error."""

import json
from functools import partial

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pairingd_server.requests import lifecycle
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.rest.connection import RestConnection


class LifecycleMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {
            name.decode("latin-1"): text.decode("latin-1") for name, text in scope["headers"]
        }
        connection: RestConnection = scope["state"]["connection"]
        context = scope["state"]["context"] = connection.context = RequestContext("rest", headers)
        if connection.closing:
            context.abandon(stalled=False)
        if scope["method"] in ("GET", "HEAD"):
            # FastAPI has no HEAD of its own. uvicorn keeps the real method, and drops the body.
            scope, context.is_routine = {**scope, "method": "GET"}, True

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"].append((b"x-request-id", context.id.encode()))
                connection.begin_reply()
            await send(message)

        async def refuse(error: RequestError) -> None:
            if connection.is_replying:
                connection.abandon(stalled=False)
                connection.transport.abort()
            else:
                await _refusal(error, scope["state"].get("allow"))(scope, receive, send_with_id)

        respond = partial(self._app, scope, receive, send_with_id)
        try:
            await lifecycle.serve(connection.service, context, respond, refuse)
        finally:
            connection.context, connection.is_replying = None, False


def _refusal(error: RequestError, allow: str | None) -> Response:
    headers = {"cache-control": "no-store"}
    if error.retry_after:
        headers["retry-after"] = str(error.retry_after)
    if error.code == "unauthenticated":
        headers["www-authenticate"] = "Bearer"
    if allow:
        headers["allow"] = allow
    body = json.dumps(error.as_json(), separators=(",", ":"))
    return Response(body, error.statuses.http, headers, "application/json")
