"""Products and squares in Fp12 that take fewer multiplications than Karatsuba's, where Fp2 has a
square root i of -1. Each gives a multiple of its result, since dividing would cost what it saves.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from toolchain.prime.curves import Constant, Curve
from toolchain.prime.tower import Fp2, Fp6, Fp12
from toolchain.prime.trace import Value


@dataclass(frozen=True)
class Fp4:
    """c0 + c1 s, where s is w^3 and so s^2 is xi."""

    c0: Fp2
    c1: Fp2

    @classmethod
    def take(cls, curve: Curve, values: Iterator[Value]) -> "Fp4":
        return cls(Fp2.take(curve, values), Fp2.take(curve, values))

    @classmethod
    def of(cls, curve: Curve, x: Value) -> "Fp4":
        return cls.take(curve, iter([x, *[x.trace.zero] * 3]))

    def __iter__(self) -> Iterator[Fp2]:
        return iter((self.c0, self.c1))

    def __add__(self, other: "Fp4") -> "Fp4":
        return Fp4(self.c0 + other.c0, self.c1 + other.c1)

    def __sub__(self, other: "Fp4") -> "Fp4":
        return Fp4(self.c0 - other.c0, self.c1 - other.c1)

    def __mul__(self, other: "Fp4 | Fp2 | Value | int") -> "Fp4":
        if not isinstance(other, Fp4):
            return Fp4(self.c0 * other, self.c1 * other)
        low, high = self.c0 * other.c0, self.c1 * other.c1
        cross = (self.c0 + self.c1) * (other.c0 + other.c1) - (low + high)
        return Fp4(low + high.times_xi(), cross)

    def norm(self) -> Fp2:
        return self.c0.square() - self.c1.square().times_xi()

    def times(self, constant: Constant) -> "Fp4":
        return Fp4(self.c0.times(constant), self.c1.times(constant))

    def times_s(self) -> "Fp4":
        return Fp4(self.c1.times_xi(), self.c0)

    def conjugate(self) -> "Fp4":
        return Fp4(self.c0, -self.c1)

    def four_times_square(self) -> "Fp4":
        """Five multiplications in place of six, for a curve that `has_five_product_square`."""
        curve, (x0, x1), (x2, x3) = self.c0.curve, self.c0, self.c1
        u, v = x0 + x1 * 2, x0 * 2 - x1
        m1, m2, m3 = (x2 - x3) * (x2 + x3), (x1 - x3) * (x0 - x2), (x1 + x3) * (x0 + x2)
        m4, m5 = (u - x2) * (v + x3), (u + x2) * (v - x3)
        total, difference = m3 + m2, m3 - m2
        imaginary = (total + m1) * 4
        return Fp4(
            Fp2(curve, m4 + m5 + total + (m1 - total) * 4, imaginary),
            Fp2(curve, (m5 - m4 + difference) * 2, difference * 4),
        )


Coefficient = TypeVar("Coefficient", Fp2, Fp4)


def has_i(curve: Curve) -> bool:
    return curve.beta == -1


def has_five_product_square(curve: Curve) -> bool:
    return has_i(curve) and curve.xi == (1, 1)


def four_times_fp6_product(a: Fp6, b: Fp6) -> Fp6:
    """15 multiplications in place of 18."""
    products = [x * y for x, y in zip(_evaluated(*a), _evaluated(*b), strict=True)]
    return Fp6(*_four_times_interpolated(products, Fp2.times_xi))


def four_times_product(a: Fp12, b: Fp12) -> Fp12:
    """45 multiplications in place of 54."""
    cross = four_times_fp6_product(a.c0 + a.c1, b.c0 + b.c1)
    low, high = four_times_fp6_product(a.c0, b.c0), four_times_fp6_product(a.c1, b.c1)
    return Fp12(low + high.times_v(), cross - (low + high))


def sixteen_times_square(f: Fp12) -> Fp12:
    """25 multiplications in place of 36, for a curve that `has_five_product_square`."""
    squares = [x.four_times_square() for x in _evaluated(*over_fp4(f))]
    return from_fp4(*_four_times_interpolated(squares, Fp4.times_s))


def cyclotomic_square_of_three_quarters(h: Fp12) -> Fp12:
    """Granger and Scott's squaring in 15 multiplications, from 3/4 of a value to 3/4 of its square.

    Theirs takes each part g in Fp4 to 3g^2 and twice a conjugate. With h = 3g/4, 3g^2 becomes 4h^2.
    """
    a, b, c = over_fp4(h)
    b, c = compressed_square(b, c)
    return from_fp4(a.four_times_square() - a.conjugate() * 2, b, c)


def compressed_square(b: Fp4, c: Fp4) -> tuple[Fp4, ...]:
    """The two parts of that squaring which need only each other."""
    bb, cc = b.four_times_square(), c.four_times_square()
    return cc.times_s() + b.conjugate() * 2, bb - c.conjugate() * 2


def over_fp4(f: Fp12) -> tuple[Fp4, ...]:
    """The coefficients of 1, w and w^2."""
    powers = f.powers()
    return tuple(Fp4(powers[degree], powers[degree + 3]) for degree in range(3))


def from_fp4(*parts: Fp4) -> Fp12:
    return Fp12.from_powers(*(part.c0 for part in parts), *(part.c1 for part in parts))


def _evaluated(c0: Coefficient, c1: Coefficient, c2: Coefficient) -> list[Coefficient]:
    """A polynomial's values at 0, 1, -1, i and infinity."""
    even = c0 + c2
    return [c0, even + c1, even - c1, c0 - c2 + c1.times((0, 1)), c2]


def _four_times_interpolated(
    values: list[Coefficient], times_cube: Callable[[Coefficient], Coefficient]
) -> list[Coefficient]:
    """The polynomial of degree 4 that has these values, with its variable's cube replaced."""
    c0, plus, minus, at_i, c4 = values
    ends = c0 + c4
    twice_c2 = plus + minus - ends * 2
    odd_sum, odd_difference = plus - minus, ((at_i - ends) * 2 + twice_c2).times((0, -1))
    return [
        c0 * 4 + times_cube(odd_sum - odd_difference),
        odd_sum + odd_difference + times_cube(c4) * 4,
        twice_c2 * 2,
    ]
