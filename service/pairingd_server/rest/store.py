"""The operator's view of the store of indexes."""

from fastapi import APIRouter, Request

from pairingd_server.indexes.service import Indexes, StoreStatus
from pairingd_server.rest.routing import caller_of, failures

router = APIRouter(tags=["Operating"])


@router.get(
    "/v1/store",
    summary="Describe the store of indexes",
    responses=failures("unauthenticated", "forbidden"),
)
async def store(request: Request) -> StoreStatus:
    """It needs an admin key, since its totals are over all tenants."""
    caller_of(request).check_admin()
    indexes: Indexes = request.app.state.indexes
    return indexes.status()
