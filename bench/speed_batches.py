"""The request bodies of the speed benchmark. The points are the same in every run."""

import hashlib
import json
import random
from dataclasses import dataclass
from functools import cache

from pairingd import Curve, Group

BLS = "bls12-381"


@dataclass(frozen=True)
class Batch:
    route: str
    body: bytes
    verdicts: list[bool] | None = None
    """The right answers, where they are known."""


def distinct(curve: str, items: int) -> Batch:
    """Pairs with no point in common."""
    pairs = [{"g1": g1.hex(), "g2": g2.hex()} for g1, g2 in _pairs(curve, items)]
    return Batch("pairings", _body(curve, pairs=pairs))


def compressed(items: int) -> Batch:
    """The same, in the form that IBE applications send."""
    curve = Curve(BLS)
    pairs = [
        {"g1": curve.g1.compress(g1).hex(), "g2": curve.g2.compress(g2).hex()}
        for g1, g2 in _pairs(BLS, items)
    ]
    return Batch("pairings", _body(BLS, pairs=pairs))


def shared(items: int) -> Batch:
    """Many G1 points against one G2 point, as in decrypting an inbox."""
    pairs = _pairs(BLS, items)
    entries = [{"g1": g1.hex()} for g1, _ in pairs]
    return Batch("pairings", _body(BLS, g2=pairs[0][1].hex(), pairs=entries))


def mailbox(trapdoor: str, route: str, items: int) -> Batch:
    """A search in which one entry in 1,000 matches, or the same pairings."""
    other = "g2" if trapdoor == "g1" else "g1"
    points = [dict(zip(("g1", "g2"), pair, strict=True)) for pair in _pairs(BLS, items)]
    point = {trapdoor: points[0][trapdoor].hex()}
    entries = [{other: pair[other].hex()} for pair in points]
    if route == "pairings":
        return Batch(route, _body(BLS, pairs=entries, **point))
    verdicts = [index % 1000 == 0 for index in range(items)]
    for entry, pair, matches in zip(entries, points, verdicts, strict=True):
        both = pair | {trapdoor: points[0][trapdoor]}
        value = Curve(BLS).pair(both["g1"], both["g2"]) if matches else b""
        entry["tag"] = hashlib.sha256(value).hexdigest()
    return Batch(route, _body(BLS, entries=entries, **point), verdicts)


def checks(share_false: float, items: int) -> Batch:
    """BLS signatures in G1 under one key. The false ones lie at random places."""
    curve, chance = Curve(BLS), random.Random(0)
    secret = chance.getrandbits(64)
    key = curve.g2.multiply(curve.g2.generator, secret).hex()
    opposite = curve.g2.negate(curve.g2.generator).hex()
    false = set(chance.sample(range(items), round(share_false * items)))
    bodies = []
    for index, (message, _) in enumerate(_pairs(BLS, items)):
        signature = curve.g1.multiply(message, 2 if index in false else secret)
        pairs = [{"g1": signature.hex(), "g2": opposite}, {"g1": message.hex(), "g2": key}]
        bodies.append({"pairs": pairs})
    verdicts = [index not in false for index in range(items)]
    return Batch("checks", _body(BLS, checks=bodies), verdicts)


@cache
def _pairs(name: str, items: int) -> list[tuple[bytes, bytes]]:
    curve, chance = Curve(name), random.Random(name)

    def point(group: Group) -> bytes:
        return group.multiply(group.generator, chance.getrandbits(64))

    return [(point(curve.g1), point(curve.g2)) for _ in range(items)]


def _body(curve: str, **fields: object) -> bytes:
    return json.dumps({"curve": curve, **fields}).encode()
