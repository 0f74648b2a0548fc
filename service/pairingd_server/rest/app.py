"""Assembles the REST application and its OpenAPI document. Run as a module, it prints that."""

import json
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from pairingd._version import VERSION
from pairingd_server.indexes.service import Indexes
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.service import Service
from pairingd_server.rest import describing, explorer, operating, store
from pairingd_server.rest.schema import describe


class _Application(FastAPI):
    def __init__(self, operated: bool) -> None:
        super().__init__(
            title="pairingd",
            version=VERSION,
            summary="Pairings as a service, on FPGA cards and tuned CPU code.",
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            generate_unique_id_function=lambda route: route.name,
            exception_handlers={HTTPException: _no_route},
        )
        for router in (describing.router, describing.probes, explorer.router):
            self.include_router(router)
        if operated:
            self.include_router(operating.router)
            self.include_router(store.router)

    def openapi(self) -> dict[str, Any]:
        return self.openapi_schema or describe(super().openapi())


def create_app(service: Service, indexes: Indexes, operated: bool) -> FastAPI:
    """The application for one port. Only an `operated` one has the operator's routes."""
    app = _Application(operated)
    app.state.service, app.state.indexes = service, indexes
    return app


async def _no_route(request: Request, exception: HTTPException) -> Response:
    if exception.status_code == 405 and exception.headers:
        error = RequestError("method_not_allowed", f"use {exception.headers['Allow']} here")
    else:
        error = RequestError("not_found", "no such route; /docs lists them")
    request.state.context.fail(error)
    return JSONResponse(error.as_json(), error.statuses.http, exception.headers)


if __name__ == "__main__":
    print(json.dumps(_Application(operated=True).openapi(), indent=2, ensure_ascii=False))
