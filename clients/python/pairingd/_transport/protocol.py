"""What REST and gRPC have in common: a request's fields, and what each must provide."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from pairingd import _tables
from pairingd._api.arguments import Message, Multiple, Pair, Scalar
from pairingd._api.call import Answer, Call, Item, Outcome
from pairingd._api.codes import error_of

# A call for tags is a call for values with a `hash`. `Limits` has its twin outside the `.proto`.
ROUTES = _tables.ROUTES | {
    "tags": _tables.ROUTES["pairings"]._replace(answer="tag"),
    "product_tags": _tables.ROUTES["products"]._replace(answer="tag"),
    "limits": _tables.ROUTES["limits"]._replace(method="GET", path="/v1/limits"),
}


class Send(NamedTuple):
    route: str
    body: bytes
    target: str | None = None
    """`METHOD /path` for REST, or `/service/method` for gRPC, where the route does not tell."""

    def __repr__(self) -> str:
        return f"Send({self.route}, {len(self.body)} bytes)"


class Limits(NamedTuple):
    max_pairs: int
    max_body_bytes: int


class Transport(Protocol):
    def send(self, request: Send) -> bytes:
        """The body of a successful reply. Any failure is a `PairingdError`."""

    def close(self) -> None: ...


class AsyncTransport(Protocol):
    async def send(self, request: Send) -> bytes: ...

    async def close(self) -> None: ...


class Wire(Protocol):
    """One of the two protocols. Its readers raise one of `MALFORMED` at what they cannot read."""

    def write(self, call: Call, items: Sequence[Item]) -> bytes: ...

    def read(self, call: Call, count: int, reply: bytes) -> list[Outcome]: ...

    def read_limits(self, reply: bytes) -> Limits: ...

    def connect(self) -> Transport: ...

    def connect_async(self) -> AsyncTransport: ...


MALFORMED = (ValueError, TypeError, LookupError, RecursionError)


def request_fields(
    call: Call, items: Sequence[Item], write_scalar: Callable[[bytes], object]
) -> dict[str, Any]:
    """A request under the names that JSON and protobuf share."""
    name = ROUTES[call.route].items

    def pair_fields(pair: Pair) -> dict[str, Any]:
        fields: dict[str, Any] = {"negate": True} if pair.negate else {}
        for side, point in ("g1", pair.g1), ("g2", pair.g2):
            if isinstance(point, Multiple):
                fields["scalar"], point = write_scalar(_big_endian(point.scalar)), point.point
            if isinstance(point, Message):
                fields[f"{side}_message"] = point.data
            elif point is not None:
                fields[side] = point
        return fields

    listed: list[Any]
    if name in ("pairs", "points"):
        listed = [pair_fields(item.pairs[0]) if item.pairs else item.fields for item in items]
    elif name == "entries":
        listed = [{**pair_fields(item.pairs[0]), "tag": item.tag} for item in items]
    elif name in ("products", "checks"):
        listed = [{"pairs": list(map(pair_fields, item.pairs))} for item in items]
    else:
        listed = [item.fields for item in items]
    return {**call.fields, name: listed}


def _big_endian(scalar: Scalar) -> bytes:
    return scalar.to_bytes(scalar.bit_length() // 8 + 1) if isinstance(scalar, int) else scalar


def search_outcomes(
    count: int,
    matches: Iterable[int],
    errors: Iterable[tuple[int, str, str]],
    devices: Iterable[str],
) -> list[Outcome]:
    """Spreads a search's reply over its entries. An error is its index, code and message."""
    hit = Answer(True, tuple(devices))
    outcomes: dict[int, Outcome] = dict.fromkeys(range(count), Answer(False, hit.devices))
    outcomes.update(dict.fromkeys(matches, hit))
    outcomes.update({index: error_of(code, message) for index, code, message in errors})
    return list(outcomes.values())
