"""What REST and gRPC have in common: a request's fields, and what each must provide."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from pairingd._client.call import Answer, Call, Item, Outcome, Pair
from pairingd._client.codes import error_of
from pairingd._client.endpoint import Endpoint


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


def wire_for(endpoint: Endpoint) -> Wire:
    """Loads only the protocol in use, since each takes a tenth of a second."""
    if endpoint.is_grpc:
        from pairingd._client.rpc import Grpc

        return Grpc(endpoint)
    from pairingd._client.rest import Rest

    return Rest(endpoint)


def request_fields(call: Call, items: Sequence[Item]) -> dict[str, Any]:
    """A request under the names that JSON and protobuf share."""
    if call.route == "pairings":
        return {**call.fields, "pairs": [_pair_fields(item.pairs[0]) for item in items]}
    if call.route == "search":
        entries = [{**_pair_fields(item.pairs[0]), "tag": item.tag} for item in items]
        return {**call.fields, "entries": entries}
    lists = [{"pairs": list(map(_pair_fields, item.pairs))} for item in items]
    return {**call.fields, call.route: lists}


def _pair_fields(pair: Pair) -> dict[str, Any]:
    fields: dict[str, Any] = {"negate": True} if pair.negate else {}
    if pair.g1 is not None:
        fields["g1"] = pair.g1
    if pair.g2 is not None:
        fields["g2"] = pair.g2
    return fields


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
