"""Compressed bodies and messages."""

import asyncio
import gzip
import io
import zlib
from collections.abc import Callable, Iterator

from pairingd import _native
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.memory import Lease

ENCODINGS = ("gzip", "deflate")

_STEP_BYTES = 1 << 20


async def unpack(
    packed: bytes | bytearray,
    encoding: str,
    limits: _native.Limits,
    lease: Lease,
    sink: Callable[[bytes], None],
    code: str,
) -> None:
    """Unpacks a step at a time, off the event loop and within the limits. Bad data gets `code`."""
    steps = _gzip(packed) if encoding == "gzip" else _deflate(packed)
    size = 0
    try:
        while step := await asyncio.to_thread(next, steps, b""):
            size += len(step)
            limits.check_bytes(size)
            lease.set_in_transit(size - len(step))
            lease.receive(len(step))
            lease.resize(size + len(packed))
            sink(step)
    except (OSError, EOFError, zlib.error):
        raise RequestError(code, f"the body is not {encoding}, or is cut short") from None


def _gzip(packed: bytes | bytearray) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
        while step := file.read(_STEP_BYTES):
            yield step


def _deflate(packed: bytes | bytearray) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    while not inflater.eof and (step := inflater.decompress(packed, _STEP_BYTES)):
        packed = inflater.unconsumed_tail
        yield step
    if not inflater.eof:
        raise EOFError
