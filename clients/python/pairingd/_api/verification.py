"""Catches a service that lies about pairings with a shared point S.

The answers v_i to the points P_i are right if all are in GT and, for secret random c_i, the product
of the v_i^c_i is e(sum of the c_i P_i, S). GT has prime order, so wrong answers pass for at most
one choice in 2^128. Outside GT they could pass far more often: a negated one, every other time.
"""

import secrets
from collections.abc import Sequence
from functools import partial

from pairingd._api.call import Answer, Call, Item, Outcome, Slot
from pairingd._api.script import Script, Stage, forward
from pairingd._local.groups import Curve, curve_of
from pairingd.errors import (
    BadRequestError,
    InfinityError,
    ItemError,
    MissingPointError,
    VerificationError,
)

_COEFFICIENT_BYTES = 16


def verified(send: Stage, call: Call, items: Sequence[Item]) -> Script[list[Outcome]]:
    """Judges the inputs here and sends only the good ones, so that any refusal is a lie too."""
    curve = curve_of(call)
    own, shared = _sides(call)
    try:
        _check_point(call, curve, shared, call.fields[shared])
    except ItemError as error:
        raise type(error)(f"the shared {error.message}") from None
    slots: list[Slot] = []
    for item in items:
        if getattr(item.pairs[0], shared) is not None:
            raise BadRequestError(f"verify needs every pair to use the shared {shared}")
        try:
            _check_point(call, curve, own, getattr(item.pairs[0], own))
            slots.append(item)
        except ItemError as error:
            slots.append(error)
    return (yield from forward(partial(_send_and_test, send, curve), call, slots))


def _sides(call: Call) -> tuple[str, str]:
    return ("g1", "g2") if call.own_side == "g1" else ("g2", "g1")


def _check_point(call: Call, curve: Curve, side: str, point: bytes | None) -> None:
    if point is None:
        raise MissingPointError(f"{side} is missing, and the request has no shared {side}")
    group = getattr(curve, side)
    if group.uncompress(point) == group.infinity and call.rejects_infinity(()):
        raise InfinityError(f"{side} is the point at infinity, which this request rejects")


def _send_and_test(
    send: Stage, curve: Curve, call: Call, items: Sequence[Item]
) -> Script[list[Outcome]]:
    try:
        outcomes = yield from send(call, items)
    except ItemError as error:
        raise VerificationError(
            f"the service refused a valid shared point as {error.code}"
        ) from None
    values = []
    for outcome in outcomes:
        if not isinstance(outcome, Answer):
            raise VerificationError(f"the service refused a valid pair as {outcome.code}")
        values.append(outcome.value)

    own, shared = _sides(call)
    coefficients = [secrets.randbits(8 * _COEFFICIENT_BYTES) for _ in items]
    try:
        # `combine` tests each value for membership in full.
        claimed = curve.gt.combine(zip(values, coefficients, strict=True))
    except ItemError as error:
        raise VerificationError(f"the service's answer is wrong: {error.message}") from None
    points = (getattr(item.pairs[0], own) for item in items)
    total = getattr(curve, own).combine(zip(points, coefficients, strict=True))
    expected = curve.pair(**{own: total, shared: call.fields[shared]})
    if not secrets.compare_digest(claimed, expected):
        raise VerificationError("the service's answers are in GT, but are not these pairings")
    return outcomes
