"""The points that items bring on one side, checked all at once, and put back in another form."""

from collections.abc import Iterator, Sequence

from pairingd._api.call import Call, Item
from pairingd._local.groups import Group, Point, decode_each
from pairingd.errors import InfinityError, ItemError


def decode_own(
    call: Call, group: Group, side: str, items: Sequence[Item], finite: bool
) -> list[list[Point] | ItemError]:
    """For each item, its points, or the error of its first bad one."""
    given = [[getattr(pair, side) for pair in item.pairs] for item in items]
    decoded = iter(decode_each(group, [p for points in given for p in points if p is not None]))
    infinity = group.decode(group.infinity) if finite else None

    def judge(points: list[bytes | None]) -> list[Point] | ItemError:
        own = [(index, next(decoded)) for index, point in enumerate(points) if point is not None]
        for index, point in own:
            if point == infinity:
                point = _at_infinity(side)
            if isinstance(point, ItemError):
                place = f"pairs[{index}]." if call.route == "products" else ""
                return type(point)(place + point.message)
        return [point for _, point in own if isinstance(point, Point)]

    return list(map(judge, given))


def decode_shared(call: Call, group: Group, side: str, finite: bool) -> Point:
    try:
        point = group.decode(call.fields[side])
        if finite and bytes(point) == group.infinity:
            raise _at_infinity(side)
    except ItemError as error:
        raise type(error)(f"the shared {error.message}") from None
    return point


def with_own(item: Item, side: str, points: Iterator[bytes]) -> Item:
    """The item, with the next of `points` in place of each of its own."""
    if all(getattr(pair, side) is None for pair in item.pairs):
        return item
    pairs = []
    for pair in item.pairs:
        point = None if getattr(pair, side) is None else next(points)
        pairs.append(pair._replace(g1=point) if side == "g1" else pair._replace(g2=point))
    return Item(tuple(pairs))


def _at_infinity(side: str) -> ItemError:
    return InfinityError(f"{side} is the point at infinity, which this request rejects")
