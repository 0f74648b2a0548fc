"""The routes that compute, for the OpenAPI document. `router.py` serves them."""

from fastapi import APIRouter
from pydantic import BaseModel

from pairingd._server.errors import STATUSES
from pairingd._server.rest import schema
from pairingd._server.rest.examples import examples
from pairingd._server.rest.routing import failures

# For each route: its summary, its request and its response.
ROUTES: dict[str, tuple[str, type[BaseModel], type[BaseModel]]] = {
    "pairings": ("Pair each pair of points", schema.PairingsRequest, schema.ValuesResponse),
    "products": (
        "Multiply the pairings of each list",
        schema.ProductsRequest,
        schema.ValuesResponse,
    ),
    "checks": ("Tell whether each product is 1", schema.ChecksRequest, schema.ChecksResponse),
    "search": (
        "Find the entries that match a trapdoor",
        schema.SearchRequest,
        schema.SearchResponse,
    ),
}

_NEVER: tuple[str, ...] = ("not_found", "method_not_allowed", "internal", "missing_point", "empty")
_NEVER += ("conflict", "quota_exceeded", "store_unavailable", "store_damaged")

router = APIRouter(prefix="/v1", tags=["Computing"])


async def _described() -> None:
    """A bad item fails alone, with an error in its place. The rest are answered."""


for _route, (_summary, _request, _response) in ROUTES.items():
    _body = {
        "schema": {"$ref": f"#/components/schemas/{_request.__name__}"},
        "examples": {name: {"value": value} for name, value in examples()[_route].items()},
    }
    router.add_api_route(
        f"/{_route}",
        _described,
        methods=["POST"],
        name=_route,
        summary=_summary,
        response_model=_response,
        responses=failures(*(code for code in STATUSES if code not in _NEVER)),
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": _body}}},
    )
