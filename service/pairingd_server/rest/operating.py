"""The operator's routes, which `--admin-port` moves to a port of their own."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from prometheus_client.exposition import choose_encoder
from starlette.responses import JSONResponse, PlainTextResponse

from pairingd import _native
from pairingd_server.auth.keys import ANYONE
from pairingd_server.requests.context import RequestContext
from pairingd_server.rest.describing import Card, describe_card
from pairingd_server.rest.routing import caller_of, failures, identify, service_of
from pairingd_server.telemetry.activity import Tenant
from pairingd_server.telemetry.logs import log

router = APIRouter(tags=["Operating"])
scrapes = APIRouter(tags=["Operating"])
status_page = APIRouter(include_in_schema=False)

_ORDER_FAILURES = failures("unauthenticated", "forbidden", "not_found", "bad_request")
_PAGE_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'"

CardId = Annotated[str, Path(examples=["card0"])]


def _order(request: Request, device: str, act: Callable[[_native.Pool, int], None]) -> Card:
    service = service_of(request)
    context: RequestContext = request.state.context
    context.route = act.__name__
    caller_of(request).check_admin()
    index = service.card_index(device)
    act(service.pool, index)
    log(logging.INFO, context.route, request_id=context.id, device=device)
    return describe_card(service.pool.status()["cards"][index])


@router.post("/v1/devices/{id}/drain", summary="Take a card out", responses=_ORDER_FAILURES)
async def drain(request: Request, id: CardId) -> Card:
    """The card finishes what it holds, and the service then lets go of it."""
    return _order(request, id, _native.Pool.drain)


@router.post("/v1/devices/{id}/resume", summary="Put a card back", responses=_ORDER_FAILURES)
async def resume(request: Request, id: CardId) -> Card:
    """The card is `starting` until it has passed its known answers again."""
    return _order(request, id, _native.Pool.resume)


@scrapes.get(
    "/metrics",
    summary="Give Prometheus its metrics",
    response_class=PlainTextResponse,
    responses=failures("unauthenticated", "forbidden"),
)
async def metrics(request: Request) -> Response:
    """It needs an admin key, unless it has been moved to the admin port."""
    if service_of(request).settings.admin_port is None:
        await identify(request)
        caller_of(request).check_admin()
    encode, media_type = choose_encoder(request.headers.get("accept", ""))
    return Response(encode(service_of(request).metrics.registry), media_type=media_type)


@router.get("/v1/activity", include_in_schema=False)
async def activity(request: Request) -> Response:
    """What the status page draws. Only an admin key sees tenants, or why a file did not load."""
    service, is_admin = service_of(request), caller_of(request).admin
    recent = service.metrics.activity
    known = service.keys.tenants() if service.keys else {}
    tenants = [
        {
            "name": name,
            "rate": known.get(name, ANYONE).rate,
            "weight": known.get(name, ANYONE).weight,
            "pairs_per_second": recent.recent_rate(name),
            **asdict(recent.tenants.get(name, Tenant())),
        }
        for name in sorted({*known, *recent.tenants})
    ]
    problems = {name: why if is_admin else "" for name, why in service.problems().items() if why}
    return JSONResponse(
        {
            "samples": list(recent.samples),
            "problems": problems,
            "tenants": tenants if is_admin else None,
        },
        headers={"cache-control": "no-store"},
    )


def _serve_file(path: str, name: str, media_type: str) -> None:
    content = files("pairingd_server.rest").joinpath("status", name).read_bytes()
    headers = {"content-security-policy": _PAGE_POLICY, "cache-control": "no-cache"}

    @status_page.get(path)
    async def status_file() -> Response:
        return Response(content, media_type=media_type, headers=headers)


_serve_file("/", "index.html", "text/html")
_serve_file("/status.js", "status.js", "text/javascript")
_serve_file("/plot.js", "plot.js", "text/javascript")
_serve_file("/status.css", "status.css", "text/css")
