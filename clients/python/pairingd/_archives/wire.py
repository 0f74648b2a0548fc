"""The archive routes' messages as JSON in base64, whichever protocol carries them."""

import base64
import json
from urllib.parse import urlencode

from pairingd._api import index_wire
from pairingd._tables import ROUTES
from pairingd._transport.endpoint import Endpoint
from pairingd._transport.protocol import Send
from pairingd.errors import BadReplyError


def write(endpoint: Endpoint, name: str | None, route: str, body: str) -> Send:
    if endpoint.is_grpc:
        from google.protobuf import json_format

        request = index_wire.message_class(route, "input_type")(**({"name": name} if name else {}))
        return Send(route, json_format.Parse(body, request).SerializeToString())
    method, path = ROUTES[route].method, ROUTES[route].path.format(name=name)
    if method == "GET":
        return Send(route, b"", f"GET {path}?{urlencode(json.loads(body))}")
    return Send(route, body.encode(), f"{method} {path}")


def read(endpoint: Endpoint, route: str, reply: bytes) -> bytes:
    if not endpoint.is_grpc:
        return reply
    try:
        fields = index_wire.read(endpoint, route, reply)
    except ValueError:
        raise BadReplyError("the reply is not in pairingd's format; is the URL right?") from None
    return json.dumps(fields, default=lambda data: base64.b64encode(data).decode()).encode()
