"""Bytes, points and documents, from each form in which REST takes them."""

import base64
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from pairingd._api.arguments import Verbatim
from pairingd._api.index_records import Document, Entry
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.input_file import Repeating, Unreadable, shallow, unknown_fields
from pairingd._transport.endpoint import Endpoint

# A shorter list of numbers is a point's coordinates.
_FEWEST_LISTED_BYTES = 4


def read_bytes(what: str, value: object, encoding: str) -> bytes:
    """Raises `ValueError`, as the others do, with a message that does not repeat the value."""
    if isinstance(value, list) and len(value) >= _FEWEST_LISTED_BYTES:
        with suppress(TypeError, ValueError):
            return bytes(value)
    if not isinstance(value, str):
        raise ValueError(f"{what} must be {encoding} text, or a list of bytes")
    try:
        return _DECODERS[encoding](value)
    except ValueError:
        hint = ""
    with suppress(ValueError):
        if encoding == "hex" and value.strip("0123456789abcdefABCDEFx \t") and _base64(value):
            hint = "; it reads as base64, so give --encoding base64"
    raise ValueError(f"{what} is not {encoding.replace('hex', 'hexadecimal')} text{hint}")


def read_point(what: str, value: object, encoding: str) -> Any:
    """Bytes, or coordinates for the service to read."""
    if isinstance(value, dict) or (isinstance(value, list) and len(value) < _FEWEST_LISTED_BYTES):
        return Verbatim(shallow(value))
    return read_bytes(what, value, encoding)


def require_carried(endpoint: Endpoint, points: Iterable[object]) -> None:
    if endpoint.is_grpc and any(isinstance(point, Verbatim) for point in points):
        raise CannotFinishError("gRPC carries no coordinates; give the REST URL")


def read_document(value: object, encoding: str, ignored: Collection[str]) -> Document:
    if isinstance(value, Unreadable):
        raise ValueError(value.message)
    fields = _fields("the document", value, ("id", "entries"), ignored)
    if not isinstance(id := fields.get("id"), str):
        raise ValueError('the document needs an "id", which is text')
    if type(entries := fields.get("entries")) is not list:
        raise ValueError('the document needs "entries", which is a list')
    return Document(
        id, [_entry(f"entries[{n}]", each, encoding, ignored) for n, each in enumerate(entries)]
    )


def _entry(what: str, value: object, encoding: str, ignored: Collection[str]) -> Entry:
    read: dict[str, Any] = {}
    for name, part in _fields(what, value, ("g1", "g2", "tag", "tags"), ignored).items():
        if part is None or name in ignored:
            continue
        if name != "tags":
            reader = read_bytes if name == "tag" else read_point
            read[name] = reader(f"{what}.{name}", part, encoding)
        elif type(part) is list:
            read[name] = [read_bytes(f"{what}.tags[{n}]", t, encoding) for n, t in enumerate(part)]
        else:
            raise ValueError(f"{what}.tags must be a list")
    return Entry(**read)


def _fields(
    what: str, value: object, known: Collection[str], ignored: Collection[str]
) -> dict[str, Any]:
    if isinstance(value, Repeating):
        raise ValueError(f"{what} has a field twice")
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be an object")
    if fault := unknown_fields(value, known, ignored):
        raise ValueError(f"{what} {fault}")
    return value


def _hex(text: str) -> bytes:
    return bytes.fromhex(text.strip().lower().removeprefix("0x"))


def _base64(text: str) -> bytes:
    """Either alphabet, with its padding or without."""
    digits = text.strip().rstrip("=").replace("-", "+").replace("_", "/")
    return base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)


_DECODERS = {"hex": _hex, "base64": _base64}


def read_encoding(given: object) -> str:
    if (encoding := str(given or "hex").strip().lower()) not in _DECODERS:
        raise ValueError("encoding must be hex or base64")
    return encoding
