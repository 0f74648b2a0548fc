"""Hides a secret point K from the service: it is sent as rK, and e(rK, Q)^(1/r) is e(K, Q).

With r uniform and fresh, rK is a uniform point, whatever K is. An answer must be in GT before it is
raised to 1/r, or a part of small order would let the service learn r by watching what follows.
"""

from collections.abc import Sequence
from dataclasses import replace

from pairingd._api.call import Answer, Call, Item, Outcome, Slot
from pairingd._api.own_points import decode_own, decode_shared, with_own
from pairingd._api.script import Script, Stage, forward
from pairingd._local.groups import Curve, Group, curve_of
from pairingd.errors import ItemError, VerificationError


def blinded(send: Stage, call: Call, items: Sequence[Item]) -> Script[list[Outcome]]:
    curve, side = curve_of(call), str(call.blind)
    group: Group = getattr(curve, side)
    shared = _mask(curve)
    if side in call.fields:
        # Infinity stays infinity, so the service can judge it.
        point = decode_shared(call, group, side, finite=False) * shared[0]
        call = replace(call, fields={**call.fields, side: bytes(point)})

    # All the pairs of a product need one scalar. Only those that use the shared point share its.
    masks = [
        shared if any(getattr(pair, side) is None for pair in item.pairs) else _mask(curve)
        for item in items
    ]
    own = decode_own(call, group, side, items, finite=False)
    terms = [
        (point, scalar)
        for points, (scalar, _) in zip(own, masks, strict=True)
        if not isinstance(points, ItemError)
        for point in points
    ]
    hidden = iter(group.multiply_all([point for point, _ in terms], [k for _, k in terms]))
    # A secret point that is bad cannot be blinded, so its item is not sent.
    slots: list[Slot] = [
        points if isinstance(points, ItemError) else with_own(item, side, hidden)
        for item, points in zip(items, own, strict=True)
    ]
    outcomes = yield from forward(send, call, slots)
    return _reveal(curve, outcomes, [inverse for _, inverse in masks])


def _mask(curve: Curve) -> tuple[bytes, bytes]:
    scalar = curve.random_scalar()
    return scalar, curve.invert_scalar(scalar)


def _reveal(curve: Curve, outcomes: list[Outcome], inverses: list[bytes]) -> list[Outcome]:
    terms = [(o.value, k) for o, k in zip(outcomes, inverses, strict=True) if isinstance(o, Answer)]
    try:
        # `power_all` tests for membership in full before it touches the scalars.
        values = iter(curve.gt.power_all([value for value, _ in terms], [k for _, k in terms]))
    except ItemError as error:
        raise VerificationError(f"the service's answer is wrong: {error.message}") from None
    return [Answer(next(values), o.devices) if isinstance(o, Answer) else o for o in outcomes]
