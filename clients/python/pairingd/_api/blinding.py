"""Hides a secret point K from the service: it is sent as rK, and e(rK, Q)^(1/r) is e(K, Q).

With r uniform and fresh, rK is a uniform point, whatever K is. An answer must be in GT before it is
raised to 1/r, or a part of small order would let the service learn r by watching what follows.
"""

from collections.abc import Sequence
from dataclasses import replace

from pairingd._api.arguments import Pair
from pairingd._api.call import Answer, Call, Item, Outcome, Slot
from pairingd._api.script import Script, Stage, forward
from pairingd._local.groups import Curve, Group, curve_of
from pairingd.errors import ItemError, VerificationError


def blinded(send: Stage, call: Call, items: Sequence[Item]) -> Script[list[Outcome]]:
    curve, side = curve_of(call), str(call.blind)
    group: Group = getattr(curve, side)
    shared = _mask(curve)
    if side in call.fields:
        try:
            point = group.multiply(call.fields[side], shared[0])
        except ItemError as error:
            raise type(error)(f"the shared {error.message}") from None
        call = replace(call, fields={**call.fields, side: point})

    # All the pairs of a product need one scalar. Only those that use the shared point share its.
    masks = [
        shared if any(getattr(pair, side) is None for pair in item.pairs) else _mask(curve)
        for item in items
    ]
    slots = [
        _hide(call, group, item, scalar) for item, (scalar, _) in zip(items, masks, strict=True)
    ]
    outcomes = yield from forward(send, call, slots)
    return [
        _reveal(curve, outcome, inverse)
        for outcome, (_, inverse) in zip(outcomes, masks, strict=True)
    ]


def _mask(curve: Curve) -> tuple[bytes, bytes]:
    scalar = curve.random_scalar()
    return scalar, curve.invert_scalar(scalar)


def _hide(call: Call, group: Group, item: Item, scalar: bytes) -> Slot:
    """A secret point that is bad cannot be blinded, so its item is not sent."""
    pairs: list[Pair] = []
    for index, pair in enumerate(item.pairs):
        point = getattr(pair, str(call.blind))
        try:
            hidden = None if point is None else group.multiply(point, scalar)
        except ItemError as error:
            place = f"pairs[{index}]." if call.route == "products" else ""
            return type(error)(place + error.message)
        pairs.append(pair._replace(g1=hidden) if call.blind == "g1" else pair._replace(g2=hidden))
    return Item(tuple(pairs))


def _reveal(curve: Curve, outcome: Outcome, inverse: bytes) -> Outcome:
    if not isinstance(outcome, Answer):
        return outcome
    try:
        # `power` tests for membership in full before it touches the scalar.
        return outcome._replace(value=curve.gt.power(outcome.value, inverse))
    except ItemError as error:
        raise VerificationError(f"the service's answer is wrong: {error.message}") from None
