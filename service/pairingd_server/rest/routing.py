"""What the route modules share."""

from typing import Any

from fastapi import Request

from pairingd_server.auth.keys import Caller
from pairingd_server.requests.service import Service
from pairingd_server.rest.openapi import ErrorResponse, codes_by_status
from pairingd_server.rest.other_sites import refuse_other_sites

_POLLED_PATHS = ("/v1/activity", "/v1/curves", "/v1/devices", "/v1/store")


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def identify(request: Request) -> None:
    """The dependency of every route that needs a key."""
    service, context = service_of(request), request.state.context
    context.is_poll = context.is_routine and request.scope["path"] in _POLLED_PATHS
    service.identify(context)
    if not service.keys:
        refuse_other_sites(request.scope, service.settings)


def caller_of(request: Request) -> Caller:
    caller: Caller = request.state.context.caller
    return caller


def failures(*codes: str) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI responses of a route that can fail with these codes."""
    return {
        status: {"model": ErrorResponse, "description": names}
        for status, names in codes_by_status(*codes).items()
    }
