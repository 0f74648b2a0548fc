"""A request's body, from uvicorn to Rust. Python never looks at its items."""

import asyncio

from starlette.types import Receive

from pairingd import _native
from pairingd_server.requests.compression import ENCODINGS, unpack
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.slow_peers import Pace
from pairingd_server.rest.connection import RestConnection

_OTHER_COMPRESSIONS = ("br", "zstd", "compress")
_GZIP_MAGIC = b"\x1f\x8b"


class RestBody:
    def __init__(
        self, route: str, headers: dict[str, str], connection: RestConnection, receive: Receive
    ) -> None:
        self._route = route
        self._size = int(headers.get("content-length", 0))
        self._encoding = headers.get("content-encoding", "").lower().removeprefix("x-")
        self._connection = connection
        self._receive = receive

    async def announced_size(self) -> int:
        if self._encoding in _OTHER_COMPRESSIONS:
            message = f"a body compressed with {self._encoding} is not read; use gzip, or nothing"
            raise RequestError("bad_json", message)
        return self._size

    async def read(self, lease: Lease) -> _native.Upload:
        connection, limits = self._connection, self._connection.service.limits
        upload, packed, more = _native.Upload(limits, self._route), bytearray(), True
        connection.upload_pace, connection.uploaded = Pace(), 0
        try:
            while more:
                event = await self._receive()
                if event["type"] == "http.disconnect":
                    raise asyncio.CancelledError
                data, more = event["body"], event["more_body"]
                if self._encoding in ENCODINGS:
                    limits.check_bytes(len(packed) + len(data))
                    packed += data
                elif not connection.uploaded and data.startswith(_GZIP_MAGIC):
                    message = "the body is gzip; send `Content-Encoding: gzip` with it"
                    raise RequestError("bad_json", message)
                else:
                    upload.feed(data)
                connection.uploaded += len(data)
                lease.receive(len(data), self._size)
                del event, data  # A stalled upload must hold nothing that its lease does not.
        finally:
            connection.upload_pace = None
        if packed:
            await unpack(packed, self._encoding, limits, lease, upload.feed, "bad_json")
        return upload
