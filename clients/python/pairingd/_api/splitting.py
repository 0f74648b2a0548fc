"""Hides a secret point K from two services: one gets a random R, and the other K - R.

Each share alone is a uniform point, whatever K is, and e(R, Q) e(K - R, Q) is e(K, Q). No secret
touches an answer, so the answers need no test for membership in GT, as blinded ones do.
"""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pairingd._api.call import Answer, Call, Item, Outcome
from pairingd._api.own_points import decode_own, decode_shared, with_own
from pairingd._api.script import Both, Script, Stage
from pairingd._local.groups import Curve, Group, Point, curve_of, multiply_answers
from pairingd.errors import ItemError, VerificationError


def split(
    mine: Stage, theirs: Stage, transport: object, call: Call, items: Sequence[Item]
) -> Script[list[Outcome]]:
    """`theirs` sends over `transport`, which is the second client's."""
    curve, side = curve_of(call), str(call.blind)
    group: Group = getattr(curve, side)
    # The services see only finite shares, so they cannot reject infinity themselves.
    calls, finite = [call, call], call.rejects_infinity
    if side in call.fields:
        shares = _shares(curve, group, [decode_shared(call, group, side, finite)])
        calls = [replace(call, fields={**call.fields, side: next(share)}) for share in shares]

    # A secret point that is bad cannot be split, so its item is not sent.
    own = decode_own(call, group, side, items, finite)
    good = [item for item, points in zip(items, own, strict=True) if isinstance(points, list)]
    outcomes: list[Outcome] = []
    if good:
        shares = _shares(curve, group, [p for each in own if isinstance(each, list) for p in each])
        first, second = ([with_own(item, side, share) for item in good] for share in shares)
        halves = yield Both(mine(calls[0], first), theirs(calls[1], second), transport)
        outcomes = _join(curve, *halves)
    joined = iter(outcomes)
    return [points if isinstance(points, ItemError) else next(joined) for points in own]


def _shares(
    curve: Curve, group: Group, secrets: Sequence[Point]
) -> tuple[Iterator[bytes], Iterator[bytes]]:
    masks = group.multiples(group.generator, [curve.random_scalar() for _ in secrets])
    return iter(masks), map(bytes, map(operator.sub, secrets, group.decode_all(masks)))


def _join(curve: Curve, first: list[Outcome], second: list[Outcome]) -> list[Outcome]:
    """An item that either service refused gets that error."""
    halves = list(zip(first, second, strict=True))
    both = [(a.value, b.value) for a, b in halves if type(a) is Answer and type(b) is Answer]
    try:
        products = iter(multiply_answers(curve, both))
    except ItemError as error:
        raise VerificationError(f"a service's answer is wrong: {error.message}") from None
    outcomes: list[Outcome] = []
    for a, b in halves:
        if type(a) is Answer and type(b) is Answer:
            outcomes.append(Answer(next(products), a.devices))
        else:
            outcomes.append(b if type(a) is Answer else a)
    return outcomes
