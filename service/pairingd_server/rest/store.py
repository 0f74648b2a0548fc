"""The operator's view of the store, and of what departed tenants have left in it."""

import re
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel

from pairingd_server.auth.audit import audit
from pairingd_server.indexes.service import Indexes, StoreStatus
from pairingd_server.requests.errors import RequestError
from pairingd_server.rest.routing import caller_of, failures
from pairingd_server.store.access import StoreAccess

router = APIRouter(tags=["Operating"])

_NAME = re.compile(r"[\w.@-]{1,64}")
_KINDS: dict[str, Literal["index", "archive"]] = {"indexes": "index", "archives": "archive"}
_FAILURES = failures("unauthenticated", "forbidden", "not_found", "store_unavailable")


class Holding(BaseModel):
    kind: Literal["indexes", "archives"]
    name: str
    bytes: int


class Holdings(BaseModel):
    holdings: list[Holding]


@router.get(
    "/v1/store", summary="Describe the store", responses=failures("unauthenticated", "forbidden")
)
async def store(request: Request) -> StoreStatus:
    """It needs an admin key, since it covers all tenants."""
    return _indexes(request).status()


@router.get(
    "/v1/store/tenants/{tenant}", summary="List what a departed tenant left", responses=_FAILURES
)
async def departed_holdings(request: Request, tenant: str) -> Holdings:
    """It needs an admin key. A tenant has departed when it has no key left that works."""
    found = await _store_of_departed(request, tenant).holdings(tenant)
    return Holdings(holdings=[Holding(**each._asdict()) for each in found])


@router.delete(
    "/v1/store/tenants/{tenant}/{kind}/{name}",
    summary="Delete an index or an archive of a departed tenant",
    responses=_FAILURES,
)
async def delete_departed(request: Request, tenant: str, kind: str, name: str) -> dict[str, str]:
    """It needs an admin key. `kind` is `indexes` or `archives`."""
    deleters = _store_of_departed(request, tenant).deleters
    if kind not in deleters or not _NAME.fullmatch(name):
        raise RequestError("not_found", f"the path must end in {' or '.join(deleters)}, and a name")
    audit(request.state.context, "delete", _KINDS[kind], name, owner=tenant)
    await deleters[kind](tenant, name)
    return {}


def _indexes(request: Request) -> Indexes:
    caller_of(request).check_admin()
    indexes: Indexes = request.app.state.indexes
    return indexes


def _store_of_departed(request: Request, tenant: str) -> StoreAccess:
    indexes = _indexes(request)
    if not _NAME.fullmatch(tenant):
        raise RequestError("not_found", "no tenant can have that name")
    if not indexes.has_departed(tenant):
        raise RequestError(
            "forbidden", "only a tenant may see what it stores, until its last key is revoked"
        )
    return indexes.store
