"""The card's frames and its socket, as docs/internals/card-interface.md lays them out."""

import hashlib
import struct
from typing import NamedTuple

import google_crc32c

from toolchain.shell.registers import SPEC, pack, unpack

CONSTANT: dict[str, int] = {name: entry["value"] for name, entry in SPEC["constants"].items()}
REGISTER: dict[str, int] = {name: entry["offset"] for name, entry in SPEC["registers"].items()}
OPERATION: dict[str, int] = {
    name: entry["value"] for name, entry in SPEC["enums"]["socket"]["values"].items()
}
LINE = CONSTANT["line_bytes"]
POSITIONS = 1 << SPEC["registers"]["progress"]["fields"]["taken"]["bits"]
"""Counts of lines wrap at this."""

WORD = struct.Struct("<I")
TWO_WORDS = struct.Struct("<2I")
THREE_WORDS = struct.Struct("<3I")


class Request(NamedTuple):
    """A request frame without its tag, so that equal work compares equal."""

    control: int
    bounds: int
    body: bytes

    def field(self, name: str) -> int:
        return unpack("control", self.control)[name]

    @property
    def recipe(self) -> bytes:
        return self.body[: 4 * unpack("bounds", self.bounds)["recipe"]]

    def without_recipe(self) -> "Request":
        words = len(self.recipe) // 4
        control = self.control - pack("control", length=words)
        return Request(control, self.bounds - pack("bounds", recipe=words), self.body[4 * words :])

    def sealed(self, tag: int) -> bytes:
        return _seal(THREE_WORDS.pack(tag, self.control, self.bounds) + self.body)


def sealed_reply(tag: int, payload: bytes, pairs: int) -> bytes:
    """It claims to have taken no cycles."""
    return _seal(TWO_WORDS.pack(len(payload) // 4 + 3, tag) + payload + TWO_WORDS.pack(0, pairs))


def follow(recipe: bytes, payload: bytes) -> bytes:
    """What a card's digester makes of an engine's reply."""
    slot = [word for (word,) in WORD.iter_unpack(bytes(8) + recipe + payload)]
    out, message = bytearray(), bytearray()
    for step in (unpack("step", word) for word in slot[2:]):
        first, stride = step["address"], -1 if step["descends"] else 1
        words = [slot[first + stride * index] for index in range(step["words"])]
        order = ">" if step["hashes"] and not step["swaps"] else "<"
        (message if step["hashes"] else out).extend(struct.pack(f"{order}{len(words)}I", *words))
        if step["finishes"]:
            padded = message[4 - step["carried"] : len(message) - step["carried"]]
            digest = hashlib.sha256(padded[: int.from_bytes(padded[-8:]) // 8]).digest()
            out += struct.pack("<8I", *struct.unpack(">8I", digest))
            message.clear()
        if not step["more"]:
            break
    return bytes(out[8:])


def take_request(stream: bytearray) -> tuple[int, Request] | None:
    """Removes the first request and gives it with its tag, if all of it is there."""
    if not stream:
        return None
    tag, control, bounds = THREE_WORDS.unpack_from(stream)
    frame = _take(stream, 3 + unpack("control", control)["length"])
    return (tag, Request(control, bounds, frame[12:])) if frame else None


def take_reply(stream: bytearray) -> bytes | None:
    """Removes the first reply and gives its payload, if all of it is there."""
    frame = (
        _take(stream, unpack("head", WORD.unpack_from(stream)[0])["last"] + 1) if stream else b""
    )
    return frame[8:-8] if frame else None


def _seal(words: bytes) -> bytes:
    return words + WORD.pack(google_crc32c.value(words)) + bytes(-(len(words) + 4) % LINE)


def _take(stream: bytearray, words: int) -> bytes:
    frame = bytes(stream[: 4 * words])
    whole = 4 * words + 4 + -(4 * words + 4) % LINE
    if len(stream) < whole:
        return b""
    if stream[:whole] != _seal(frame):
        raise ValueError("a frame has the wrong checksum")
    del stream[:whole]
    return frame
