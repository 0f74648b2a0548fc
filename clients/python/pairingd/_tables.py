"""The routes and the error codes. `make generate` writes this from openapi/pairingd.proto."""
# ruff: noqa: E501

from collections.abc import Mapping
from typing import Any, NamedTuple


class Route(NamedTuple):
    service: str
    rpc: str
    method: str
    path: str
    items: str
    """The request's field that lists its items."""
    answer: str
    """Each result's field that holds its answer."""
    fixed: int
    lists: list[str]
    per: int

    def weight(self, item: Mapping[str, Any]) -> int:
        """The pairs that an item counts as."""
        if not self.lists:
            return self.fixed
        return self.fixed + max(1, *(len(item.get(name, ())) for name in self.lists)) // self.per


class ErrorCode(NamedTuple):
    http: int
    grpc: str
    is_items: bool
    """Whether one item can fail with it."""


# fmt: off
ROUTES = {
    "pairings": Route("pairingd.v1.Pairings", "Pair", "POST", "/v1/pairings", "pairs", "gt", 1, [], 1),
    "products": Route("pairingd.v1.Pairings", "Product", "POST", "/v1/products", "products", "gt", 0, ["pairs"], 1),
    "checks": Route("pairingd.v1.Pairings", "Check", "POST", "/v1/checks", "checks", "ok", 0, ["pairs"], 1),
    "search": Route("pairingd.v1.Pairings", "Search", "POST", "/v1/search", "entries", "", 1, [], 1),
    "stream": Route("pairingd.v1.Pairings", "PairStream", "", "", "pairs", "gt", 1, [], 1),
    "limits": Route("pairingd.v1.Pairings", "Limits", "", "", "", "", 1, [], 1),
    "points": Route("pairingd.v1.Pairings", "Points", "POST", "/v1/points", "points", "point", 1, [], 1),
    "verify_bls": Route("pairingd.v1.Pairings", "VerifyBls", "POST", "/v1/verify/bls", "signatures", "ok", 1, ["public_keys", "messages"], 1),
    "verify_groth16": Route("pairingd.v1.Pairings", "VerifyGroth16", "POST", "/v1/verify/groth16", "proofs", "ok", 4, ["public"], 8),
    "verify_kzg": Route("pairingd.v1.Pairings", "VerifyKzg", "POST", "/v1/verify/kzg", "openings", "ok", 2, [], 1),
    "verify_sm9": Route("pairingd.v1.Pairings", "VerifySm9", "POST", "/v1/verify/sm9", "signatures", "ok", 2, [], 1),
    "index_create": Route("pairingd.v1.Indexes", "CreateIndex", "PUT", "/v1/indexes/{name}", "", "", 1, [], 1),
    "index_list": Route("pairingd.v1.Indexes", "ListIndexes", "GET", "/v1/indexes", "", "", 1, [], 1),
    "index_get": Route("pairingd.v1.Indexes", "GetIndex", "GET", "/v1/indexes/{name}", "", "", 1, [], 1),
    "index_delete": Route("pairingd.v1.Indexes", "DeleteIndex", "DELETE", "/v1/indexes/{name}", "", "", 1, [], 1),
    "index_add": Route("pairingd.v1.Indexes", "AddDocuments", "POST", "/v1/indexes/{name}/add", "documents", "", 0, ["entries"], 1),
    "index_remove": Route("pairingd.v1.Indexes", "RemoveDocuments", "POST", "/v1/indexes/{name}/remove", "ids", "", 1, [], 1),
    "index_search": Route("pairingd.v1.Indexes", "SearchIndex", "POST", "/v1/indexes/{name}/search", "trapdoors", "", 1, [], 1),
    "index_documents": Route("pairingd.v1.Indexes", "ListDocuments", "GET", "/v1/indexes/{name}/documents", "", "", 1, [], 1),
    "archive_create": Route("pairingd.v1.Archives", "CreateArchive", "PUT", "/v1/archives/{name}", "", "", 1, [], 1),
    "archive_list": Route("pairingd.v1.Archives", "ListArchives", "GET", "/v1/archives", "", "", 1, [], 1),
    "archive_get": Route("pairingd.v1.Archives", "GetArchive", "GET", "/v1/archives/{name}", "", "", 1, [], 1),
    "archive_delete": Route("pairingd.v1.Archives", "DeleteArchive", "POST", "/v1/archives/{name}/delete", "", "", 1, [], 1),
    "archive_compare": Route("pairingd.v1.Archives", "CompareArchive", "POST", "/v1/archives/{name}/compare", "", "", 1, [], 1),
    "archive_add": Route("pairingd.v1.Archives", "AddToArchive", "POST", "/v1/archives/{name}/add", "", "", 1, [], 1),
    "archive_remove": Route("pairingd.v1.Archives", "RemoveFromArchive", "POST", "/v1/archives/{name}/remove", "", "", 1, [], 1),
    "archive_search": Route("pairingd.v1.Archives", "SearchArchive", "POST", "/v1/archives/{name}/search", "", "", 1, [], 1),
    "archive_segments": Route("pairingd.v1.Archives", "ListSegments", "POST", "/v1/archives/{name}/segments", "", "", 1, [], 1),
    "archive_rewrite": Route("pairingd.v1.Archives", "RewriteArchive", "POST", "/v1/archives/{name}/rewrite", "", "", 1, [], 1),
    "archive_export": Route("pairingd.v1.Archives", "ExportArchive", "POST", "/v1/archives/{name}/export", "", "", 1, [], 1),
}

ERROR_CODES = {
    "bad_encoding": ErrorCode(422, "INVALID_ARGUMENT", True),
    "not_on_curve": ErrorCode(422, "INVALID_ARGUMENT", True),
    "not_in_subgroup": ErrorCode(422, "INVALID_ARGUMENT", True),
    "infinity": ErrorCode(422, "INVALID_ARGUMENT", True),
    "missing_point": ErrorCode(422, "INVALID_ARGUMENT", True),
    "empty": ErrorCode(422, "INVALID_ARGUMENT", True),
    "bad_scalar": ErrorCode(422, "INVALID_ARGUMENT", True),
    "bad_json": ErrorCode(400, "INVALID_ARGUMENT", False),
    "bad_request": ErrorCode(422, "INVALID_ARGUMENT", False),
    "unauthenticated": ErrorCode(401, "UNAUTHENTICATED", False),
    "forbidden": ErrorCode(403, "PERMISSION_DENIED", False),
    "not_found": ErrorCode(404, "NOT_FOUND", False),
    "method_not_allowed": ErrorCode(405, "UNIMPLEMENTED", False),
    "slow_peer": ErrorCode(408, "UNAVAILABLE", False),
    "too_large": ErrorCode(413, "INVALID_ARGUMENT", False),
    "overloaded": ErrorCode(429, "RESOURCE_EXHAUSTED", False),
    "rate_limited": ErrorCode(429, "RESOURCE_EXHAUSTED", False),
    "internal": ErrorCode(500, "INTERNAL", False),
    "no_device": ErrorCode(503, "UNAVAILABLE", False),
    "shutting_down": ErrorCode(503, "UNAVAILABLE", False),
    "deadline_exceeded": ErrorCode(504, "DEADLINE_EXCEEDED", False),
    "conflict": ErrorCode(409, "ALREADY_EXISTS", False),
    "stale_cursor": ErrorCode(409, "FAILED_PRECONDITION", False),
    "quota_exceeded": ErrorCode(403, "FAILED_PRECONDITION", False),
    "store_unavailable": ErrorCode(503, "UNAVAILABLE", False),
    "store_damaged": ErrorCode(500, "DATA_LOSS", False),
    "wrong_key": ErrorCode(403, "PERMISSION_DENIED", False),
}
