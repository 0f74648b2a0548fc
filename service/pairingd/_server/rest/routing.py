"""What the route modules share."""

from typing import Any

from fastapi import Request

from pairingd._server.core import Core
from pairingd._server.errors import STATUSES
from pairingd._server.keys import Caller
from pairingd._server.rest.schema import ErrorResponse


def core_of(request: Request) -> Core:
    core: Core = request.app.state.core
    return core


def caller_of(request: Request) -> Caller:
    caller: Caller = request.state.exchange.caller
    return caller


def failures(*codes: str) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI responses of a route that can fail with these codes."""
    by_status: dict[int, list[str]] = {}
    for code in codes:
        by_status.setdefault(STATUSES[code].http, []).append(f"`{code}`")
    return {
        status: {"model": ErrorResponse, "description": ", ".join(names)}
        for status, names in by_status.items()
    }
