"""The group laws, in homogeneous coordinates."""

from collections.abc import Iterator
from typing import NamedTuple

from toolchain.prime.curves import Curve
from toolchain.prime.tower import Fp2, Fp12
from toolchain.prime.trace import Value


class Point(NamedTuple):
    """On the curve. The formulas are Renes, Costello and Batina's, which have no exceptions on a
    curve of odd order."""

    x: Value
    y: Value
    z: Value

    def double(self, b: int) -> "Point":
        x, y, z = self
        yy, bzz = y.square(), z.square() * (3 * b)
        difference = yy - bzz * 3
        return Point(
            x * y * difference * 2, difference * (yy + bzz) + yy * bzz * 8, yy * (y * z) * 8
        )

    def add(self, other: "Point", b: int) -> "Point":
        (x1, y1, z1), (x2, y2, z2) = self, other
        xx, yy, zz = x1 * x2, y1 * y2, z1 * z2
        xy = (x1 + y1) * (x2 + y2) - (xx + yy)
        yz = (y1 + z1) * (y2 + z2) - (yy + zz)
        bxz = ((x1 + z1) * (x2 + z2) - (xx + zz)) * (3 * b)
        plus, minus = yy + zz * (3 * b), yy - zz * (3 * b)
        return Point(xy * minus - yz * bxz, plus * minus + xx * 3 * bxz, yz * plus + xx * 3 * xy)


class Line(NamedTuple):
    """The function `by_y * y + by_x * x + constant` on the twist."""

    by_y: Fp2
    by_x: Fp2
    constant: Fp2

    @classmethod
    def take(cls, curve: Curve, values: Iterator[Value]) -> "Line":
        return cls(*(Fp2.take(curve, values) for _ in cls._fields))

    def at(self, x: Value, y: Value) -> Fp12:
        """Its value at a point of G1, up to a factor that the final exponentiation removes."""
        y_term, x_term, zero = self.by_y * y, self.by_x * x, self.constant * 0
        if self.constant.curve.twist == "D":
            return Fp12.from_powers(y_term, x_term, zero, self.constant, zero, zero)
        return Fp12.from_powers(self.constant, zero, x_term, y_term, zero, zero)


class Affine(NamedTuple):
    """On the twist."""

    x: Fp2
    y: Fp2

    @classmethod
    def take(cls, curve: Curve, values: Iterator[Value]) -> "Affine":
        return cls(*(Fp2.take(curve, values) for _ in cls._fields))

    def negated(self) -> "Affine":
        return Affine(self.x, -self.y)

    def psi(self) -> "Affine":
        """Untwist, raise to p, and twist again. On G2 this multiplies by p."""
        sign = 1 if self.x.curve.twist == "D" else -1
        return Affine(self.x.frobenius(1, 2 * sign), self.y.frobenius(1, 3 * sign))


Pair = tuple[Value, Value, Affine]  # the G1 point's x and y, and the G2 point


def take_pair(curve: Curve, values: Iterator[Value]) -> Pair:
    return next(values), next(values), Affine.take(curve, values)


class TwistPoint(NamedTuple):
    """The formulas are Costello, Lange and Naehrig's. Every case that they do not cover gives
    z = 0, and z then stays 0."""

    x: Fp2
    y: Fp2
    z: Fp2

    @classmethod
    def take(cls, curve: Curve, values: Iterator[Value]) -> "TwistPoint":
        return cls(*(Fp2.take(curve, values) for _ in cls._fields))

    @classmethod
    def of(cls, q: Affine) -> "TwistPoint":
        trace = q.x.c0.trace
        return cls(*q, Fp2(q.x.curve, trace.constant(1), trace.zero))

    def double(self) -> tuple["TwistPoint", Line]:
        x, y, z = self
        xx, yy, zz = x.square(), y.square(), z.square()
        xy2, yz2 = (x + y).square() - (xx + yy), (y + z).square() - (yy + zz)
        if x.curve.twist == "D" and x.curve.beta == -1:
            # The twist's b is b / xi. Scaling by xi takes additions, where dividing would multiply.
            xx, yy, xy2, yz2 = (term.times_xi() for term in (xx, yy, xy2, yz2))
            e = zz * (3 * x.curve.b)
        else:
            e = zz.times(x.curve.twist_b) * 3
        doubled = TwistPoint(
            xy2 * (yy - e * 3), (yy + e * 3).square() - e.square() * 12, yy * yz2 * 4
        )
        return doubled, Line(yz2, xx * -3, yy - e)

    def add(self, q: Affine) -> tuple["TwistPoint", Line]:
        x, y, z = self
        rise, run = y - q.y * z, x - q.x * z
        run2 = run.square()
        run3, g = run * run2, x * run2
        h = run3 + z * rise.square() - g * 2
        total = TwistPoint(run * h, rise * (g - h) - y * run3, z * run3)
        return total, Line(run, -rise, rise * q.x - run * q.y)
