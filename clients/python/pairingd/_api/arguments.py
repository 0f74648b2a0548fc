"""The arguments of a pairing, as a caller writes them. None of them shows in a `repr`."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, SupportsBytes, TypeAlias

Side: TypeAlias = Literal["g1", "g2"]
Scalar: TypeAlias = bytes | int
# A decoded `Point` has `__bytes__`, and so have the points of some other libraries.
PointLike: TypeAlias = bytes | SupportsBytes


@dataclass(frozen=True, repr=False)
class Message:
    """In place of a point: the point that these bytes hash to, under the call's `dst`."""

    data: bytes


@dataclass(frozen=True, repr=False)
class Multiple:
    """In place of a point: that point times a scalar, which must be below the group's order."""

    point: PointLike | Message | None
    """`None` is the call's shared point."""
    scalar: Scalar


@dataclass(frozen=True, repr=False)
class Verbatim:
    """A point that is JSON already, for the service to read and judge. Only REST can carry it."""

    value: object


Argument: TypeAlias = PointLike | Message | Multiple | None


class Pair(NamedTuple):
    """The arguments of one pairing. A point that is `None` is the call's shared one."""

    g1: Argument = None
    g2: Argument = None
    negate: bool = False
    """In a product or check: divide by this pairing instead of multiplying."""

    def __repr__(self) -> str:
        g1, g2 = ("None" if point is None else "..." for point in (self.g1, self.g2))
        return f"Pair(g1={g1}, g2={g2}, negate={self.negate})"


PairLike: TypeAlias = Pair | tuple[Argument, Argument] | PointLike | Message | Multiple


def as_bytes(name: str, value: object) -> bytes:
    if isinstance(value, bytes):
        return value
    if isinstance(value, bytearray | memoryview) or hasattr(value, "__bytes__"):
        return bytes(value)
    hint = "; bytes.fromhex reads hexadecimal" if isinstance(value, str) else ""
    raise TypeError(f"{name} must be bytes, not {type(value).__name__}{hint}")


def as_point(name: str, value: object) -> bytes | Verbatim:
    return value if isinstance(value, Verbatim) else as_bytes(name, value)


def json_value(value: object) -> object:
    """The `default` of `json.dumps` for a request."""
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Verbatim):
        return value.value
    raise TypeError(f"JSON cannot hold {type(value).__name__}")


def read_argument(side: str, given: object) -> Argument:
    """The same argument, with its point or message as `bytes`."""
    if given is None or isinstance(given, bytes):
        return given
    if isinstance(given, Message):
        return Message(as_bytes("a message", given.data))
    if not isinstance(given, Multiple):
        return as_bytes(side, given)
    point, scalar = read_argument(side, given.point), given.scalar
    if isinstance(point, Multiple):
        raise TypeError("a Multiple holds a point or a Message, and not another Multiple")
    return Multiple(point, scalar if isinstance(scalar, int) else as_bytes("a scalar", scalar))


def read_pair(given: object, own_side: Side | None) -> Pair:
    """`own_side` is the side that a point alone is on, if the other is shared."""
    if isinstance(given, Pair) or (isinstance(given, tuple | list) and len(given) == 2):
        g1, g2, negate = Pair(*given)
        if isinstance(g1, Multiple) and isinstance(g2, Multiple):
            raise TypeError("a pair has one scalar, so only one of its points can be a Multiple")
        return Pair(read_argument("g1", g1), read_argument("g2", g2), bool(negate))
    if own_side is None or isinstance(given, tuple | list):
        raise TypeError("a pair is (g1, g2) or a Pair; it may be one point if the other is shared")
    point = as_bytes(own_side, given) if given is None else read_argument(own_side, given)
    return Pair(point, None) if own_side == "g1" else Pair(None, point)
