"""Completes the OpenAPI document with the routes that the `.proto` defines.

Their operations and schemas come from `native/wire`, out of the tables that its readers follow.
"""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict

from pairingd import _native
from pairingd_server.requests.errors import STATUSES
from pairingd_server.rest.examples import examples

_STORE_CODES = (
    "not_found",
    "conflict",
    "stale_cursor",
    "wrong_key",
    "quota_exceeded",
    "store_unavailable",
    "store_damaged",
)
_UNDOCUMENTED_CODES = ("method_not_allowed", "internal", "missing_point", "empty")
_BODIES = "The body may be compressed, with `Content-Encoding: gzip`."
_ITEMS = "A bad item fails alone, with an error in its place. The rest are answered."


class Error(BaseModel):
    model_config = ConfigDict(extra="forbid")

    code: str
    message: str


class ErrorResponse(BaseModel):
    model_config = ConfigDict(extra="forbid")

    error: Error


def codes_by_status(*codes: str) -> dict[int, str]:
    """The description of each response of a route that can fail with these codes."""
    names: dict[int, list[str]] = {}
    for code in codes:
        names.setdefault(STATUSES[code].http, []).append(f"`{code}`")
    return {status: ", ".join(listed) for status, listed in names.items()}


def describe(document: dict[str, Any]) -> dict[str, Any]:
    """Adds to FastAPI's document what it cannot see: those routes, and the key."""
    described, all_examples = json.loads(_native.openapi()), examples()
    paths: dict[str, dict[str, Any]] = {}
    for route in _native.routes():
        if route.path and route.method:
            operation = described["operations"][route.name]
            _complete(operation, route, all_examples.get(route.name, {}))
            paths.setdefault(route.path, {})[route.method.lower()] = operation
    document["paths"] = paths | document["paths"]
    components = document["components"]
    components["schemas"] = described["schemas"] | components["schemas"]
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            if path.startswith(("/v1/", "/metrics")):
                operation["security"] = [{"key": []}, {}]
    return document


def _complete(operation: dict[str, Any], route: _native.Route, bodies: dict[str, Any]) -> None:
    operation["tags"] = ["Computing" if route.computes else route.service.rpartition(".")[2]]
    if route.computes:
        operation["description"] = _ITEMS
    if body := operation.get("requestBody"):
        body["description"] = _BODIES
        named = {name: {"value": value} for name, value in bodies.items()}
        body["content"]["application/json"]["examples"] = named
    never = _UNDOCUMENTED_CODES + (_STORE_CODES if route.computes else ())
    error = {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorResponse"}}}
    for status, codes in codes_by_status(*(code for code in STATUSES if code not in never)).items():
        operation["responses"][str(status)] = {"description": codes, "content": error}
