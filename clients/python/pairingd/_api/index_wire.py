"""The index routes' messages as plain fields, whichever protocol carries them."""

import json
import math
import re
from collections.abc import Callable
from typing import Any, TypeAlias
from urllib.parse import urlencode

from pairingd._api.arguments import json_value
from pairingd._tables import ROUTES
from pairingd._transport.endpoint import Endpoint
from pairingd._transport.protocol import Send
from pairingd.errors import BadRequestError

Fields: TypeAlias = dict[str, Any]

# The routes that take `timeout_ms`.
_TIMED = ("index_add", "index_search")
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def check_name(name: str, kind: str) -> None:
    """Any other name could turn into another path."""
    if not _NAME.fullmatch(name):
        raise BadRequestError(f"an {kind}'s name is 1 to 64 characters from A-Z, a-z, 0-9, _ and -")


def write(endpoint: Endpoint, route: str, fields: Fields) -> Send:
    """A request. Fields that are `None` are left out."""
    if "name" in fields:
        check_name(fields["name"], "index")
    fields = {name: value for name, value in fields.items() if value is not None}
    if endpoint.is_grpc:
        return _write_protobuf(route, fields)
    method, path = ROUTES[route].method, ROUTES[route].path
    target = f"{method} {path.format(name=fields.pop('name', None))}"
    if method in ("GET", "DELETE"):
        return Send(route, b"", f"{target}?{urlencode(fields)}" if fields else target)
    if route in _TIMED and endpoint.timeout is not None:
        fields["timeout_ms"] = math.ceil(endpoint.timeout * 1000)
    return Send(
        route, json.dumps(fields, default=json_value, separators=(",", ":")).encode(), target
    )


def read(endpoint: Endpoint, route: str, reply: bytes) -> Fields:
    """A reply's fields. Its bytes are still hexadecimal text if it came by REST: see `to_bytes`."""
    if not endpoint.is_grpc:
        return dict(json.loads(reply))
    from google.protobuf.message import DecodeError

    try:
        return plain_fields(message_class(route, "output_type").FromString(reply))
    except DecodeError as error:
        raise ValueError("not the method's message") from error


def to_bytes(value: bytes | str) -> bytes:
    return value if isinstance(value, bytes) else bytes.fromhex(value)


def _write_protobuf(route: str, fields: Fields) -> Send:
    try:
        body = message_class(route, "input_type")(**fields).SerializeToString()
    except ValueError as error:
        raise BadRequestError(f"an option does not fit its field: {error}") from None
    return Send(route, body)


def message_class(route: str, side: str) -> Any:
    from pairingd._proto import pairingd_pb2

    row = ROUTES[route]
    method = pairingd_pb2.DESCRIPTOR.pool.FindMethodByName(f"{row.service}.{row.rpc}")
    return getattr(pairingd_pb2, getattr(method, side).name)


def plain_fields(message: Any) -> Fields:
    fields: Fields = {}
    for field in message.DESCRIPTOR.fields:
        if not field.has_presence or message.HasField(field.name):
            value = getattr(message, field.name)
            convert: Callable[[Any], Any] = (
                plain_fields if field.message_type else lambda same: same
            )
            fields[field.name] = list(map(convert, value)) if field.is_repeated else convert(value)
    return fields
