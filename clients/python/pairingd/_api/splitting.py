"""Hides a secret point K from two services: one gets a random R, and the other K - R.

Each share alone is a uniform point, whatever K is, and e(R, Q) e(K - R, Q) is e(K, Q). No secret
touches an answer, so the answers need no test for membership in GT, as blinded ones do.
"""

from collections.abc import Sequence
from dataclasses import replace

from pairingd._api.call import Answer, Call, Item, Outcome
from pairingd._api.script import Both, Script, Stage
from pairingd._local.groups import Curve, Group, curve_of, multiply_answers
from pairingd.errors import InfinityError, ItemError, VerificationError


def split(
    mine: Stage, theirs: Stage, transport: object, call: Call, items: Sequence[Item]
) -> Script[list[Outcome]]:
    """`theirs` sends over `transport`, which is the second client's."""
    curve, side = curve_of(call), str(call.blind)
    calls, finite = [call, call], call.rejects_infinity(items)
    if side in call.fields:
        try:
            shares = _shares(curve, side, call.fields[side], finite)
        except ItemError as error:
            raise type(error)(f"the shared {error.message}") from None
        calls = [replace(call, fields={**call.fields, side: share}) for share in shares]

    slots = [_split_item(curve, call, item, finite) for item in items]
    good = [slot for slot in slots if not isinstance(slot, ItemError)]
    outcomes: list[Outcome] = []
    if good:
        first, second = zip(*good, strict=True)
        halves = yield Both(mine(calls[0], first), theirs(calls[1], second), transport)
        outcomes = _join(curve, *halves)
    joined = iter(outcomes)
    return [slot if isinstance(slot, ItemError) else next(joined) for slot in slots]


def _shares(curve: Curve, side: str, point: bytes, finite: bool) -> tuple[bytes, bytes]:
    group: Group = getattr(curve, side)
    secret = group.decode(point)
    # The services see only finite shares, so they cannot apply this option.
    if finite and bytes(secret) == group.infinity:
        raise InfinityError(f"{side} is the point at infinity, which this request rejects")
    share = group.decode(group.generator) * curve.random_scalar()
    return bytes(share), bytes(secret - share)


def _split_item(
    curve: Curve, call: Call, item: Item, finite: bool
) -> tuple[Item, Item] | ItemError:
    """A secret point that is bad cannot be split, so its item is not sent."""
    side = str(call.blind)
    if all(getattr(pair, side) is None for pair in item.pairs):
        return item, item
    first, second = list(item.pairs), list(item.pairs)
    for index, pair in enumerate(item.pairs):
        if (point := getattr(pair, side)) is None:
            continue
        try:
            shares = _shares(curve, side, point, finite)
        except ItemError as error:
            place = f"pairs[{index}]." if call.route == "products" else ""
            return type(error)(place + error.message)
        first[index], second[index] = (
            pair._replace(g1=share) if side == "g1" else pair._replace(g2=share) for share in shares
        )
    return Item(tuple(first)), Item(tuple(second))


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
