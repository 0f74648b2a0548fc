"""The group operations around a pairing. They run here, in the native module, and send nothing."""

import functools
import itertools
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, TypeAlias

from pairingd import _native
from pairingd._api.arguments import PairLike, PointLike, Scalar, Side, as_bytes, read_pair
from pairingd._api.call import Call
from pairingd._api.codes import error_of
from pairingd.errors import BadRequestError, BadScalarError, ItemError

# With so many bytes more than the order has, a random number's residue is uniform to 2^-128.
_SPARE_BYTES = 16

Infinity: TypeAlias = Literal["allow", "reject"] | None


class _Hashed(bytes):
    """A message's point or a multiple of it, which a pairing can thus tell from any other."""

    __slots__ = ()


class Curve:
    """A curve's three groups, on bytes in the formats given here, which are the service's.

    Every argument is checked in full. A scalar is an `int`, or big-endian `bytes` as long as the
    order's. Keep a secret one as `bytes`: Python's arithmetic on an `int` is not constant-time.
    """

    name: str
    order: int
    """Of each of the three groups."""
    g1: "Group"
    g2: "Group"
    gt: "TargetGroup"

    def __init__(
        self,
        name: str,
        *,
        pairing: str | None = None,
        point_format: str | None = None,
        gt_format: str | None = None,
    ) -> None:
        with _refusals():
            self._native = native = _native.Arithmetic(name, pairing, point_format, gt_format)
        self.name = native.curve
        self._scalar_bytes = len(native.order)
        self.order = int.from_bytes(native.order)
        self.g1, self.g2, self.gt = Group(self, "g1"), Group(self, "g2"), TargetGroup(self)

    def __repr__(self) -> str:
        return f"<Curve {self.name}>"

    def pair(self, g1: PointLike, g2: PointLike, *, infinity: Infinity = None) -> bytes:
        """One pairing, computed here.

        Infinity pairs to 1, which everyone knows. So it is refused beside a point from `hash` or a
        multiple of one, as the service refuses it beside a `Message`. `infinity` overrides that.
        """
        points = as_bytes("g1", g1), as_bytes("g2", g2)
        with _refusals():
            return self._native.pair_all([points], None, None, _rejects(infinity, points))[0]

    def pair_all(
        self,
        pairs: Iterable[PairLike],
        *,
        g1: PointLike | None = None,
        g2: PointLike | None = None,
        infinity: Infinity = None,
    ) -> list[bytes]:
        """Many pairings, much faster than one at a time. Points are shared as for a `Client`."""
        call = Call.of("pairings", self.name, {"g1": g1, "g2": g2})
        side, shared = call.own_side, (_optional("g1", g1), _optional("g2", g2))
        read = [read_pair(pair, side) for pair in pairs]
        if any(pair.negate for pair in read):
            raise BadRequestError("negate is for the pairs of a product or a check")
        points = [(_optional("g1", pair.g1), _optional("g2", pair.g2)) for pair in read]
        rejects = _rejects(infinity, itertools.chain(shared, *points))
        with _refusals(indexed=True):
            return self._native.pair_all(points, *shared, rejects)

    def random_scalar(self) -> bytes:
        """A secret scalar, uniform from 1 to the order less 1."""
        return self._native.nonzero_scalar(secrets.token_bytes(self._scalar_bytes + _SPARE_BYTES))

    def invert_scalar(self, scalar: Scalar) -> bytes:
        """The inverse modulo the order."""
        with _refusals("the scalar "):
            return self._native.invert_scalar(self._scalar(scalar))

    def reduce_scalar(self, digest: bytes) -> bytes:
        """A hash as a scalar, in constant time. It is uniform if it has 16 bytes to spare."""
        if len(digest := as_bytes("a digest", digest)) < self._scalar_bytes:
            raise BadScalarError(f"the digest has fewer bytes than a scalar's {self._scalar_bytes}")
        return self._native.reduce_scalar(digest)

    def _scalar(self, scalar: Scalar) -> bytes:
        if isinstance(scalar, int):
            return (scalar % self.order).to_bytes(self._scalar_bytes)
        # An empty file, or a key's hexadecimal text, must not pass for some other key.
        if len(scalar := as_bytes("a scalar that is no int", scalar)) != self._scalar_bytes:
            raise BadScalarError(
                f"the scalar has {len(scalar)} bytes, but one on {self.name} has"
                f" {self._scalar_bytes}; bytes.fromhex reads text, and reduce_scalar a hash"
            )
        return scalar


class Group:
    """G1 or G2 of a `Curve`. Points may come in any form, or decoded; they go out uncompressed.

    A method that takes many points or scalars runs on the vector kernels. It raises the error of
    the first bad point, with its `index`.
    """

    generator: bytes
    infinity: bytes

    def __init__(self, curve: Curve, side: Side) -> None:
        self._curve = curve
        self._side = side
        self._native = curve._native.points(side)
        self._generator = self._native.generator()
        self.generator = self._encode(self._generator)
        self.infinity = self.sum([])

    def decode(self, point: PointLike) -> "Point":
        """Checks a point once, so that no later operation need do so again."""
        return Point(self, self._element(point))

    def decode_all(self, points: Iterable[PointLike]) -> list["Point"]:
        """Checks many points."""
        return [Point(self, element) for element in self._elements(points)]

    def hash(self, message: bytes, dst: bytes | str) -> bytes:
        """RFC 9380's `XMD:SHA-256_SSWU_RO_` hash under the domain tag `dst`. BLS12-381 only."""
        return self.hash_all([message], dst)[0]

    def hash_all(self, messages: Iterable[bytes], dst: bytes | str) -> list[bytes]:
        """The hash of each message."""
        tag = dst.encode() if isinstance(dst, str) else as_bytes("dst", dst)
        with _refusals():
            points = self._native.hash_all([as_bytes("a message", each) for each in messages], tag)
        return list(map(_Hashed, points))

    def add(self, a: PointLike, b: PointLike) -> bytes:
        """The sum of two points."""
        return bytes(self.decode(a) + self.decode(b))

    def sum(self, points: Iterable[PointLike]) -> bytes:
        """The sum of any number of points."""
        return self._encode(self._native.sum(self._elements(points)))

    def negate(self, point: PointLike) -> bytes:
        """The opposite of a point."""
        return bytes(-self.decode(point))

    def multiply(self, point: PointLike, scalar: Scalar) -> bytes:
        """A multiple of a point."""
        return _derived(point, bytes(self.decode(point) * scalar))

    def multiply_all(self, points: Iterable[PointLike], scalars: Iterable[Scalar]) -> list[bytes]:
        """Each point times its own scalar."""
        given = list(points)
        return list(map(_derived, given, self._native.multiply_all(self._terms(given, scalars))))

    def multiples(self, point: PointLike, scalars: Iterable[Scalar]) -> list[bytes]:
        """One point times each scalar. The generator and a `Point` keep the table that it makes."""
        element, numbers = self._element(point), list(map(self._curve._scalar, scalars))
        return [_derived(point, each) for each in self._native.multiples(element, numbers)]

    def combine(self, terms: Iterable[tuple[PointLike, Scalar]]) -> bytes:
        """The sum of each point times its scalar, faster than one at a time."""
        listed = list(terms)
        points, scalars = [point for point, _ in listed], [scalar for _, scalar in listed]
        return self._encode(self._native.combine(self._terms(points, scalars, indexed=False)))

    def compress(self, point: PointLike) -> bytes:
        """The short form, in a format that has one."""
        return _derived(point, self._encode(self._element(point), compressed=True))

    def uncompress(self, point: PointLike) -> bytes:
        """The one form in which equal points have equal bytes. It also serves to check a point."""
        return self._encode(self._element(point))

    def _encode(self, element: _native.Element, compressed: bool = False) -> bytes:
        with _refusals(f"{self._side} "):
            return self._native.encode(element, compressed)

    def _element(self, point: PointLike) -> _native.Element:
        return self._elements([point], indexed=False)[0]

    def _elements(self, points: Iterable[PointLike], indexed: bool = True) -> list[_native.Element]:
        def given(point: PointLike) -> _native.Element | bytes:
            if isinstance(point, Point):
                return point._element
            return self._generator if point is self.generator else as_bytes(self._side, point)

        with _refusals(f"{self._side} ", indexed):
            return self._native.decode_all(list(map(given, points)))

    def _terms(
        self, points: Iterable[PointLike], scalars: Iterable[Scalar], indexed: bool = True
    ) -> list[tuple[_native.Element, bytes]]:
        elements = self._elements(points, indexed)
        numbers = list(map(self._curve._scalar, scalars))
        if len(elements) != len(numbers):
            raise BadRequestError(f"there are {len(elements)} points, but {len(numbers)} scalars")
        return list(zip(elements, numbers, strict=True))


class Point:
    """A point that `Group.decode` has checked. It serves wherever a point's bytes do.

    `a + b`, `a - b`, `-a` and `a * scalar` give a `Point` again, and `bytes(a)` is uncompressed.
    """

    __slots__ = ("_element", "_group")

    def __init__(self, group: Group, element: _native.Element) -> None:
        self._group = group
        self._element = element

    def __bytes__(self) -> bytes:
        return self._group._encode(self._element)

    def __repr__(self) -> str:
        return f"<Point of {self._group._side} on {self._group._curve.name}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point):
            return NotImplemented
        return self._element.equals(other._element)

    def __hash__(self) -> int:
        return hash(self._element.standard_bytes())

    def __neg__(self) -> "Point":
        return Point(self._group, self._element.neg())

    def __add__(self, other: "Point") -> "Point":
        if not isinstance(other, Point):
            return NotImplemented
        return Point(
            self._group, self._group._native.sum(self._group._elements([self, other], False))
        )

    def __sub__(self, other: "Point") -> "Point":
        return self + -other if isinstance(other, Point) else NotImplemented

    def __mul__(self, scalar: Scalar) -> "Point":
        term = self._element, self._group._curve._scalar(scalar)
        return Point(self._group, self._group._native.combine([term]))

    __rmul__ = __mul__


class TargetGroup:
    """GT of a `Curve`, where pairings land."""

    one: bytes

    def __init__(self, curve: Curve) -> None:
        self._curve = curve
        self._native = curve._native
        self.one = self.combine([])

    def __contains__(self, value: bytes) -> bool:
        """The full test: the bytes are canonical, and the element's order divides the curve's."""
        return self._native.in_gt(as_bytes("a value", value))

    def contains_all(self, values: Iterable[bytes]) -> list[bool]:
        """The same test of each value, faster than one at a time."""
        return self._native.all_in_gt([as_bytes("a value", value) for value in values])

    def multiply(self, a: bytes, b: bytes) -> bytes:
        """The product of two values."""
        with _refusals("a value "):
            return self._native.gt_multiply(as_bytes("a value", a), as_bytes("a value", b))

    def power(self, value: bytes, scalar: Scalar) -> bytes:
        """A power of a value. The power -1 is its inverse."""
        return self.combine([(value, scalar)])

    def power_all(self, values: Iterable[bytes], scalars: Iterable[Scalar]) -> list[bytes]:
        """Each value to the power of its own scalar. A bad value's error has its `index`."""
        bases = [as_bytes("a value", value) for value in values]
        numbers = list(map(self._curve._scalar, scalars))
        if len(bases) != len(numbers):
            raise BadRequestError(f"there are {len(bases)} values, but {len(numbers)} scalars")
        with _refusals("a value ", indexed=True):
            return self._native.gt_power_all(list(zip(bases, numbers, strict=True)))

    def powers(self, value: bytes, scalars: Iterable[Scalar]) -> list[bytes]:
        """One value to the power of each scalar."""
        numbers = list(map(self._curve._scalar, scalars))
        with _refusals("a value "):
            return self._native.gt_powers(as_bytes("a value", value), numbers)

    def combine(self, terms: Iterable[tuple[bytes, Scalar]]) -> bytes:
        """The product of each value to the power of its scalar, faster than one at a time."""
        with _refusals("a value "):
            return self._native.gt_combine(
                [(as_bytes("a value", value), self._curve._scalar(k)) for value, k in terms]
            )


# A curve's generators keep their tables of multiples.
_kept_curve = functools.lru_cache(maxsize=16)(Curve)


def curve_of(call: Call) -> Curve:
    """The groups, in the formats that a call has asked of the service."""
    formats = {name: call.fields.get(name) for name in ("pairing", "point_format", "gt_format")}
    return _kept_curve(call.fields["curve"], **formats)


def decode_each(group: Group, points: Sequence[PointLike]) -> list[Point | ItemError]:
    """Like `decode_all`, with a bad point's error in its place."""
    try:
        return list(group.decode_all(points))
    except ItemError as error:
        if len(points) == 1:
            return [error]
    # Parts of this size still fill the vector lanes.
    size = 16 if len(points) > 16 else 1
    parts = (points[at : at + size] for at in range(0, len(points), size))
    return [each for part in parts for each in decode_each(group, part)]


def combine_both(
    group: Group, points: Sequence[Point], values: Sequence[bytes], weights: Sequence[bytes]
) -> tuple[bytes, bytes]:
    """`combine` in `group` and in GT, with weights that may be short, which halves the work."""
    with _refusals("a value "):
        product = group._curve._native.gt_combine(list(zip(values, weights, strict=True)))
    terms = [(point._element, weight) for point, weight in zip(points, weights, strict=True)]
    return group._encode(group._native.combine(terms)), product


def multiply_answers(curve: Curve, halves: Sequence[tuple[bytes, bytes]]) -> list[bytes]:
    """The product of each two answers. Each must be canonical and not zero, but need no more."""
    with _refusals("a value "):
        return curve._native.multiply_answers(list(halves))


def _derived(source: object, point: bytes) -> bytes:
    return _Hashed(point) if isinstance(source, _Hashed) else point


def _rejects(infinity: Infinity, points: Iterable[bytes | None]) -> bool:
    if infinity not in ("allow", "reject", None):
        raise BadRequestError('infinity is "allow" or "reject"')
    return _Hashed in map(type, points) if infinity is None else infinity == "reject"


def _optional(side: Side, point: object) -> bytes | None:
    return None if point is None else as_bytes(side, point)


@contextmanager
def _refusals(subject: str = "", indexed: bool = False) -> Iterator[None]:
    try:
        yield
    except _native.Refused as refusal:
        code, cause, index = refusal.args
        error = error_of(code, subject + cause)
        error.index = index if indexed else None
        raise error from None
