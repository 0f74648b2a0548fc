"""The FastAPI application: the login's routes, the operator's, and those of each scheme."""

from collections.abc import Iterable

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, Counter, generate_latest
from pydantic import BaseModel

from pairingd._version import VERSION
from pairingd_authority.gate import Gate, address_of
from pairingd_authority.rate_limit import WINDOW_SECONDS
from pairingd_authority.refusals import STATUSES, RefusalError

_LONGEST_BODY_BYTES = 32 << 10


class LoginReply(BaseModel):
    authorization_endpoint: str
    client_id: str


class TokenRequest(BaseModel):
    code: str
    verifier: str
    redirect_uri: str


class TokenReply(BaseModel):
    id_token: str


def create_app(gate: Gate, schemes: Iterable[APIRouter]) -> FastAPI:
    app = FastAPI(
        title="pairingd authority",
        version=VERSION,
        docs_url=None,
        redoc_url=None,
        max_body_size=_LONGEST_BODY_BYTES,
    )
    # There are no cookies, so a page can do nothing here that its author could not do without it.
    app.add_middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["POST"], allow_headers=["authorization"]
    )
    for router in _login_routes(gate), _operating_routes(gate), *schemes:
        app.include_router(router)
    _handle_refusals(app, gate)
    return app


def _login_routes(gate: Gate) -> APIRouter:
    router, provider = APIRouter(), gate.provider

    @router.get("/v1/login")
    async def login() -> LoginReply:
        """Where a person logs in."""
        endpoint = (await provider.metadata()).authorization_endpoint
        if endpoint is None:
            raise RefusalError("forbidden", "this server's provider has no page to log in at")
        return LoginReply(authorization_endpoint=endpoint, client_id=provider.client_id)

    @router.post("/v1/token")
    async def token(body: TokenRequest, request: Request) -> TokenReply:
        """Redeems a login's code, which may take a client secret that users do not have."""
        gate.refusals.check(address_of(request))
        return TokenReply(
            id_token=await provider.redeem(body.code, body.verifier, body.redirect_uri)
        )

    return router


def _operating_routes(gate: Gate) -> APIRouter:
    router = APIRouter()

    @router.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "alive"}

    @router.get("/readyz")
    async def readiness() -> dict[str, str]:
        """Ready once it has the provider's signing keys."""
        await gate.provider.metadata()
        return {"status": "ready"}

    @router.get("/metrics")
    async def metrics() -> Response:
        return Response(generate_latest(gate.metrics), media_type=CONTENT_TYPE_LATEST)

    return router


def _handle_refusals(app: FastAPI, gate: Gate) -> None:
    refused = Counter(
        "pairingd_authority_refusals", "Requests refused.", ["code"], registry=gate.metrics
    )
    for code in STATUSES:
        refused.labels(code)

    @app.exception_handler(RefusalError)
    async def refuse(request: Request, refusal: RefusalError) -> Response:
        if refusal.code not in ("rate_limited", "unavailable"):
            try:
                # Past the limit, refusals are only counted, so that they cannot fill the disk.
                gate.refusals.charge(address := address_of(request))
                who = {"subject": getattr(request.state, "subject", None), "address": address}
                await gate.audit.record("refused", code=refusal.code, reason=refusal.message, **who)
            except RefusalError as graver:
                refusal = graver
        refused.labels(refusal.code).inc()
        status = STATUSES[refusal.code]
        headers = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": str(WINDOW_SECONDS)}}
        body = {"error": {"code": refusal.code, "message": refusal.message}}
        return JSONResponse(body, status, headers.get(status))

    @app.exception_handler(RequestValidationError)
    async def refuse_body(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        message = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        return await refuse(request, RefusalError("bad_request", message))
