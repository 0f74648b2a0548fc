"""Catches a service that lies about pairings with a shared point S.

The answers v_i to the points P_i are right if all are in GT and, for secret random c_i, the product
of the v_i^c_i is e(sum of the c_i P_i, S). GT has prime order, so wrong answers pass for at most
one choice in 2^128. Outside GT they could pass far more often: a negated one, every other time.
"""

import secrets
from collections.abc import Sequence
from functools import partial

from pairingd._api.call import Answer, Call, Item, Outcome, Slot
from pairingd._api.own_points import decode_own, decode_shared
from pairingd._api.script import Script, Stage, forward
from pairingd._local.groups import Curve, Point, combine_both, curve_of
from pairingd.errors import BadRequestError, ItemError, MissingPointError, VerificationError

_COEFFICIENT_BYTES = 16


def verified(send: Stage, call: Call, items: Sequence[Item]) -> Script[list[Outcome]]:
    """Judges the inputs here and sends only the good ones, so that any refusal is a lie too."""
    curve = curve_of(call)
    own, shared = _sides(call)
    finite = call.rejects_infinity
    decode_shared(call, getattr(curve, shared), shared, finite)
    if any(getattr(item.pairs[0], shared) is not None for item in items):
        raise BadRequestError(f"verify needs every pair to use the shared {shared}")
    slots: list[Slot] = []
    points: list[Point] = []
    decoded = decode_own(call, getattr(curve, own), own, items, finite)
    for item, its in zip(items, decoded, strict=True):
        if isinstance(its, ItemError):
            slots.append(its)
        elif its:
            slots.append(item)
            points += its
        else:
            slots.append(
                MissingPointError(f"{own} is missing, and the request has no shared {own}")
            )
    return (yield from forward(partial(_send_and_test, send, curve, points), call, slots))


def _sides(call: Call) -> tuple[str, str]:
    return ("g1", "g2") if call.own_side == "g1" else ("g2", "g1")


def _send_and_test(
    send: Stage, curve: Curve, points: list[Point], call: Call, items: Sequence[Item]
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
    coefficients = [secrets.token_bytes(_COEFFICIENT_BYTES) for _ in items]
    try:
        total, claimed = combine_both(getattr(curve, own), points, values, coefficients)
    except ItemError as error:
        raise VerificationError(f"the service's answer is wrong: {error.message}") from None
    expected = curve.pair(**{own: total, shared: call.fields[shared]}, infinity="allow")
    if not secrets.compare_digest(claimed, expected):
        raise VerificationError("the service's answers are in GT, but are not these pairings")
    return outcomes
