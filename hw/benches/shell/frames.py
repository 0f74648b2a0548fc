"""Frames as docs/internals/card-interface.md lays them out, built without the RTL or the driver."""

import struct
from dataclasses import dataclass, field

from toolchain.shell.registers import SPEC, pack

CONSTANT = {name: entry["value"] for name, entry in SPEC["constants"].items()}
REGISTER = {name: entry["offset"] for name, entry in SPEC["registers"].items()}
ERROR = {name: entry["value"] for name, entry in SPEC["enums"]["error"]["values"].items()}
WORD = 0xFFFFFFFF


def crc32c(words):
    remainder = WORD
    for word in words:
        remainder ^= word
        for _ in range(32):
            remainder = remainder >> 1 ^ (0x82F63B78 if remainder & 1 else 0)
    return remainder ^ WORD


def random_words(rng, count):
    return [rng.getrandbits(32) for _ in range(count)]


def to_bytes(words, order="<"):
    return struct.pack(f"{order}{len(words)}I", *words)


def to_words(data, order="<"):
    return list(struct.unpack(f"{order}{len(data) // 4}I", data))


@dataclass
class Frame:
    engine: int
    payload: list
    command: int
    recipe: list = field(default_factory=list)
    continues: int = 0
    loads: int = 0
    limit: int = 1000

    def words(self, session, number):
        body = [*self.recipe, *self.payload]
        flags = {"continues": self.continues, "loads": self.loads}
        words = [
            pack("tag", session=session, engine=self.engine, frame=number),
            pack("control", command=self.command, length=len(body), **flags),
            pack("bounds", limit=self.limit, recipe=len(self.recipe)),
            *body,
        ]
        return [*words, crc32c(words), *[0] * (-(len(words) + 1) % 16)]


def order(engine, reply_words, data=(), wait=0, pairs=0, stutters=0, damaged=0, **more):
    """A frame for the stand-in engine, all of which it reads."""
    payload = [damaged << 31 | stutters << 30 | pairs << 16 | reply_words, wait, *data]
    return Frame(engine, payload, len(payload), **more)


class StandIn:
    """What profile_engine.sv replies."""

    def __init__(self):
        self.program, self.kept = 0, None

    def answer(self, frame):
        if frame.loads:
            for address, word in enumerate(frame.payload, 16 * frame.command):
                self.program = self.program + (word ^ address) & WORD
            return []
        total = self.program if self.kept is None else self.kept
        for word in frame.payload[: frame.command]:
            total = (total << 1 | total >> 31) & WORD ^ word
        count = frame.payload[0] & 0xFFFF
        *words, end = [total + index * 0x9E3779B9 & WORD for index in range(count + 1)]
        self.kept = end if frame.continues else None
        return words


def recipe(copied, prefix, messages, little_endian):
    """Copies the first words of a reply, and hashes each message, a list of (start, length)."""
    carried = len(prefix) % 4
    size = len(prefix) + 4 * sum(length for _, length in messages[0])
    lead = to_words(bytes(4 - carried) + prefix, ">")
    padding = b"\x80" + bytes(-(size + 9) % 64) + (8 * size).to_bytes(8) + bytes(carried)
    literals = [pack("head", last=3 + copied + 8 * len(messages)), *lead, *to_words(padding, ">")]
    head = 5 + sum(2 + len(message) for message in messages)
    reply = head + len(literals)
    steps = [{"address": head, "words": 1}, {"address": 1, "words": 1}]
    steps.append({"address": reply, "words": copied})
    hashed = {"hashes": 1, "carried": carried}
    for message in messages:
        steps.append({"address": head + 1, "words": len(lead), **hashed})
        for start, length in message:
            way = {"address": reply + start + length - 1, "descends": 1}
            way = {"address": reply + start, "swaps": 1} if little_endian else way
            steps.append({**way, "words": length, **hashed})
        tail = {"address": head + 1 + len(lead), "words": len(padding) // 4}
        steps.append({**tail, "finishes": 1, **hashed})
    return [*(pack("step", **step, more=step is not steps[-1]) for step in steps), *literals]
