"""Assembles the REST application and its OpenAPI document."""

import re
from contextlib import AsyncExitStack
from typing import Any, NoReturn

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from pairingd._version import VERSION
from pairingd_server.indexes.service import Indexes
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.service import Service
from pairingd_server.rest import describing, explorer, operating, store
from pairingd_server.rest.middleware import LifecycleMiddleware
from pairingd_server.rest.openapi import describe
from pairingd_server.rest.other_sites import SharingMiddleware
from pairingd_server.rest.proto_routes import ProtoRoute, proto_routes
from pairingd_server.rest.routing import identify

# What a page from a --cors-origin may call, beside the routes of the `.proto`.
_SHARED_PATHS = re.compile("/v1/(curves|limits)$")
# FastAPI's routes ask for a place to keep a form's files, though no route here takes a form.
_NO_UPLOADED_FILES = AsyncExitStack()


class Application(FastAPI):
    """Only an `operated` one has the operator's routes."""

    def __init__(self, operated: bool) -> None:
        super().__init__(
            title="pairingd",
            version=VERSION,
            summary="Pairings as a service, on FPGA cards and tuned CPU code.",
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            generate_unique_id_function=lambda route: route.name,
            # Its spans would export paths and exceptions, either of which could hold a point.
            telemetry={"tracing": False, "metrics": False, "logs": False},
        )
        keyed, keyless = [describing.router], [describing.probes, explorer.router]
        if operated:
            keyed += [operating.router, store.router]
            keyless += [operating.scrapes, operating.status_page]
        for router in keyed:
            self.include_router(router, dependencies=[Depends(identify)])
        for router in keyless:
            self.include_router(router)

    def build_middleware_stack(self) -> ASGIApp:
        """Without FastAPI's own five layers, which cost a small request a tenth of its time."""
        stack: ASGIApp = self._route
        for kind, arguments, options in reversed(self.user_middleware):
            stack = kind(stack, *arguments, **options)
        return stack

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["fastapi_middleware_astack"] = _NO_UPLOADED_FILES
        try:
            await self.router.app(scope, receive, send)
        except HTTPException as exception:
            await _no_route(Request(scope), exception)
        except RequestValidationError:
            raise RequestError("bad_request", "the path or the query is wrong") from None

    def openapi(self) -> dict[str, Any]:
        return self.openapi_schema or describe(super().openapi())


def create_app(service: Service, indexes: Indexes, operated: bool) -> FastAPI:
    """The application for one port."""
    app, routes = Application(operated), list(proto_routes(service))
    app.state.service, app.state.indexes = service, indexes
    app.router.routes[:0] = routes  # Routes are tried in order, and these are the busy ones.
    app.add_middleware(LifecycleMiddleware)
    if origins := service.settings.cors_origin:
        paths = [_SHARED_PATHS, *(route.path_regex for route in routes)]
        app.add_middleware(SharingMiddleware, origins, paths)
    return app


async def _no_route(request: Request, exception: HTTPException) -> NoReturn:
    if request.method == "OPTIONS" and "access-control-request-method" in request.headers:
        raise RequestError("forbidden", "no --cors-origin opens this route to that page")
    await identify(request)
    if exception.status_code != 405 or not exception.headers:
        raise RequestError("not_found", "no such route; /docs lists them")
    # Starlette names only the methods of the first route on the path.
    methods = [
        method
        for route in request.app.routes
        if isinstance(route, ProtoRoute) and route.path_regex.match(request.scope["path"])
        for method in route.methods or ()
    ] or [exception.headers["Allow"]]
    request.state.allow = ", ".join(methods)
    raise RequestError("method_not_allowed", f"use {' or '.join(methods)} here")
