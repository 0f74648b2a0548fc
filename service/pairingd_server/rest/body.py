"""A request's body, from the socket to the pool or a handler. Python never looks at its items."""

from functools import partial

from pairingd import _native
from pairingd_server.requests.compression import ENCODINGS, unpack
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.large_messages import convert
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.replies import BytesReply, Reply
from pairingd_server.requests.service import Service
from pairingd_server.rest.router import Endpoint

_OTHER_COMPRESSIONS = ("br", "zstd", "compress")
_GZIP_MAGIC = b"\x1f\x8b"


class Body:
    def __init__(
        self, service: Service, context: RequestContext, endpoint: Endpoint, headers: dict[str, str]
    ) -> None:
        self.received = 0
        self._service = service
        self._context = context
        self._endpoint = endpoint
        self._expected = int(headers.get("content-length", 0))
        self._encoding = headers.get("content-encoding", "").lower().removeprefix("x-")
        if self._encoding in _OTHER_COMPRESSIONS:
            message = f"a body compressed with {self._encoding} is not read; use gzip, or nothing"
            raise RequestError("bad_json", message)
        self._upload = None
        self._parts: list[bytes] = []
        if endpoint.handler:
            service.limits.check_bytes(self._expected)
        else:
            service.check_batch(context, self._expected)
            self._upload = _native.Upload(service.limits, endpoint.name)
        self._lease = context.lease = Lease(service.budget)

    def feed(self, data: bytes) -> None:
        is_packed = self._encoding in ENCODINGS
        if not self.received and not is_packed and data.startswith(_GZIP_MAGIC):
            raise RequestError(
                "bad_json", "the body is gzip; send `Content-Encoding: gzip` with it"
            )
        self.received += len(data)
        if self._upload and not is_packed:
            self._upload.feed(data)
        else:
            self._service.limits.check_bytes(self.received)
            self._parts.append(data)
        self._lease.receive(len(data), self._expected)

    async def answer(self, parameters: dict[str, str]) -> Reply:
        service, context, lease = self._service, self._context, self._lease
        route, name, handler = self._endpoint
        if self._encoding in ENCODINGS and self.received:
            sink = self._upload.feed if self._upload else self._parts.append
            await unpack(self._take(), self._encoding, service.limits, lease, sink, "bad_json")
        if self._upload:
            return await service.compute(context, name, self._upload, lease)
        assert handler
        size = lease.in_transit
        lease.set_in_transit(0)
        lease.resize(2 * size)  # The text, and the message made from it.
        message = await convert(
            size, partial(route.to_message, self._take(), service.limits, parameters)
        )
        message = await handler(context, message)
        text = await convert(len(message), partial(route.to_json, message, context.encoding))
        # The handler may have changed the store, so it is too late to refuse.
        lease.permit.resize(len(text))
        return BytesReply(text)

    def _take(self) -> bytes:
        joined = b"".join(self._parts)
        self._parts.clear()
        return joined
