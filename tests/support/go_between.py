"""A server on loopback that stands before a real service, to record, refuse or falsify calls."""

import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
from google.protobuf.json_format import MessageToDict, ParseDict

from pairingd._proto import pairingd_pb2
from pairingd_server.requests.errors import STATUSES

_SERVICE = pairingd_pb2.DESCRIPTOR.services_by_name["Pairings"]
_ROUTES = {"Pair": "pairings", "Product": "products", "Check": "checks", "Search": "search"}


@dataclass
class Refusal(Exception):
    """The service's error if it has a code; else a proxy's bare status, or with none a hang-up."""

    code: str | None = None
    retry_after: object = None
    status: int | None = None
    pushback_ms: int | None = None


class GoBetween:
    """`answer(request, honest)` gives each reply, as JSON or raw bytes; `honest()` is the real one.

    Requests of both protocols appear in their JSON form, and are kept in `requests`.
    """

    def __init__(self, service, answer=lambda request, honest: honest(), **limits):
        self._service, self._answer = service, answer
        self.limits = {"max_pairs": 65536, "max_body_bytes": 1 << 26, **limits}
        self.requests = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, self))
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        handlers = {
            name: grpc.unary_unary_rpc_method_handler(partial(self._call, name))
            for name in [*_ROUTES, "Limits"]
        }
        handler = grpc.method_handlers_generic_handler(_SERVICE.full_name, handlers)
        self._grpc = grpc.server(
            ThreadPoolExecutor(8), [handler], options=[("grpc.so_reuseport", 0)]
        )
        self.grpc_address = f"127.0.0.1:{self._grpc.add_insecure_port('127.0.0.1:0')}"
        self._grpc.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._grpc.stop(None).wait()
        self._http.shutdown()
        self._http.server_close()

    def reply(self, route, request):
        if route == "limits":
            return self.limits
        self.requests.append(request)
        return self._answer(request, lambda: self._service.answer(route, **request))

    def _call(self, name, message, context):
        method = _SERVICE.methods_by_name[name]
        given = getattr(pairingd_pb2, method.input_type.name).FromString(message)
        request = MessageToDict(given, preserving_proto_field_name=True)
        try:
            reply = self.reply(_ROUTES.get(name, "limits"), _recode(request, _to_hex))
        except Refusal as refusal:
            trailers = {"pairingd-error-code": refusal.code, "retry-after": refusal.retry_after}
            trailers["grpc-retry-pushback-ms"] = refusal.pushback_ms
            context.set_trailing_metadata([(k, str(v)) for k, v in trailers.items() if v])
            known = STATUSES.get(refusal.code)
            context.abort(known.grpc if known else grpc.StatusCode.UNAVAILABLE, "refused")
        if isinstance(reply, bytes):
            return reply
        answer = getattr(pairingd_pb2, method.output_type.name)()
        return ParseDict(_recode(reply, _to_base64), answer).SerializeToString()


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, between, *arguments):
        self._between = between
        super().__init__(*arguments)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        status, retry_after = 200, None
        try:
            reply = self._between.reply(self.path.rpartition("/")[2], json.loads(body or b"{}"))
        except Refusal as refusal:
            if not (refusal.code or refusal.status):
                return
            status, retry_after = refusal.status or STATUSES[refusal.code].http, refusal.retry_after
            error = {"error": {"code": refusal.code, "message": "refused"}}
            reply = error if refusal.code else b"<html>a proxy's page</html>"
        reply = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-length", len(reply))
        if retry_after:
            self.send_header("retry-after", retry_after)
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST

    def log_message(self, *_):
        pass


def _to_hex(text):
    return base64.b64decode(text).hex()


def _to_base64(text):
    return base64.b64encode(bytes.fromhex(text)).decode()


def _recode(value, convert):
    if isinstance(value, list):
        return [_recode(element, convert) for element in value]
    if not isinstance(value, dict):
        return value
    binary = ("g1", "g2", "gt", "tag", "prefix")
    return {k: convert(v) if k in binary else _recode(v, convert) for k, v in value.items()}
