"""What the route modules share."""

from typing import Any

from fastapi import Request

from pairingd_server.auth.keys import Caller
from pairingd_server.requests.service import Service
from pairingd_server.rest.schema import ErrorResponse, codes_by_status


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def caller_of(request: Request) -> Caller:
    caller: Caller = request.state.context.caller
    return caller


def failures(*codes: str) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI responses of a route that can fail with these codes."""
    return {
        status: {"model": ErrorResponse, "description": names}
        for status, names in codes_by_status(*codes).items()
    }
