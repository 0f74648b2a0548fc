"""The kinds of work that `pairingd bench` sends, each with the answers that it must get."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pairingd._api.arguments import Pair
from pairingd._api.call import Call, Item, Route

if TYPE_CHECKING:
    from pairingd._local.groups import Curve

# Each item, with its right answer.
Cases = Iterator[tuple[Item, bytes | bool]]


class Workload(NamedTuple):
    about: str
    curve: str
    make: Callable[["Curve"], tuple[Call, Cases]]
    alone: bool = False
    """One item a request and one request at a time, whatever the flags say."""


def _walk(step: Callable[[bytes, bytes], bytes], start: bytes, stride: bytes) -> Iterator[bytes]:
    """Distinct elements, each for one group operation where a random one would take hundreds."""
    return itertools.accumulate(itertools.repeat(stride), step, initial=start)


def _points(curve: "Curve") -> tuple[bytes, bytes]:
    g1, g2 = (
        group.multiply(group.generator, curve.random_scalar()) for group in (curve.g1, curve.g2)
    )
    return g1, g2


def _call(curve: "Curve", route: Route, **shared: bytes) -> Call:
    return Call(route, {"curve": curve.name, **shared})


def _distinct(curve: "Curve", compressed: bool = False) -> tuple[Call, Cases]:
    """The pairs (nP, nQ). With g = e(P, Q) their values are g^(n²), which differ by g^(2n + 1)."""
    p, q = _points(curve)
    g1s, g2s = _walk(curve.g1.add, p, p), _walk(curve.g2.add, q, q)
    if compressed:
        g1s, g2s = map(curve.g1.compress, g1s), map(curve.g2.compress, g2s)
    g, gt = curve.pair(p, q), curve.gt
    steps = _walk(gt.multiply, gt.power(g, 3), gt.power(g, 2))
    values = itertools.accumulate(steps, gt.multiply, initial=g)
    items = (Item((pair,)) for pair in map(Pair, g1s, g2s))
    return _call(curve, "pairings"), zip(items, values, strict=True)


def _shared_g2(curve: "Curve") -> tuple[Call, Cases]:
    p, q = _points(curve)
    g = curve.pair(p, q)
    items = (Item((Pair(g1),)) for g1 in _walk(curve.g1.add, p, p))
    cases = zip(items, _walk(curve.gt.multiply, g, g), strict=True)
    return _call(curve, "pairings", g2=q), cases


def _checks(curve: "Curve", false_every: int | None) -> tuple[Call, Cases]:
    """BLS signatures under one key: e(signature, generator) = e(message, public key)."""
    key, (hashed, _) = curve.random_scalar(), _points(curve)
    signed, public_key = curve.g1.multiply(hashed, key), curve.g2.multiply(curve.g2.generator, key)

    def case(index: int, message: bytes, signature: bytes) -> tuple[Item, bool]:
        forged = false_every is not None and index % false_every == false_every // 2
        if forged:
            signature = curve.g1.add(signature, curve.g1.generator)
        return Item((Pair(signature), Pair(message, public_key, negate=True))), not forged

    messages, signatures = _walk(curve.g1.add, hashed, hashed), _walk(curve.g1.add, signed, signed)
    cases = map(case, itertools.count(), messages, signatures)
    return _call(curve, "checks", g2=curve.g2.generator), cases


_BLS = "bls12-381"
WORKLOADS = {
    "pairs": Workload("BLS12-381, distinct pairs", _BLS, _distinct),
    "compressed": Workload(
        "The same, with compressed points", _BLS, partial(_distinct, compressed=True)
    ),
    "shared-g2": Workload("BLS12-381, one shared G2 point", _BLS, _shared_g2),
    "checks-true": Workload(
        "BLS12-381, two-pair checks that share their G2 points, all true",
        _BLS,
        partial(_checks, false_every=None),
    ),
    "checks-mixed": Workload("The same, 1% false", _BLS, partial(_checks, false_every=100)),
    "checks-false": Workload("The same, all false", _BLS, partial(_checks, false_every=1)),
    "bn254": Workload("BN254, distinct pairs", "bn254", _distinct),
    "ss1223": Workload("eta_t on ss1223, distinct pairs", "ss1223", _distinct),
    "single": Workload(
        "One BLS12-381 pair at a time, for its latency", _BLS, _distinct, alone=True
    ),
}
