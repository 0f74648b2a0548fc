"""Arithmetic in Fp2, Fp6 and Fp12, on traced values. Products are Karatsuba's at every level."""

from collections.abc import Iterator
from dataclasses import dataclass

from toolchain.prime.curves import Constant, Curve
from toolchain.prime.trace import SMALL, Value


@dataclass(frozen=True)
class Fp2:
    curve: Curve
    c0: Value
    c1: Value

    @classmethod
    def take(cls, curve: Curve, values: Iterator[Value]) -> "Fp2":
        return cls(curve, next(values), next(values))

    def __iter__(self) -> Iterator[Value]:
        return iter((self.c0, self.c1))

    def __bool__(self) -> bool:
        return any(self)

    def __neg__(self) -> "Fp2":
        return self * -1

    def __add__(self, other: "Fp2") -> "Fp2":
        return Fp2(self.curve, self.c0 + other.c0, self.c1 + other.c1)

    def __sub__(self, other: "Fp2") -> "Fp2":
        return Fp2(self.curve, self.c0 - other.c0, self.c1 - other.c1)

    def __mul__(self, other: "Fp2 | Value | int") -> "Fp2":
        trace = self.c0.trace
        if trace.in_fp2 and not isinstance(other, int):
            halves = (other.c0, other.c1) if isinstance(other, Fp2) else (other, trace.zero)
            return Fp2(self.curve, *trace.fp2_product((self.c0, self.c1), halves))
        if not isinstance(other, Fp2):
            return Fp2(self.curve, self.c0 * other, self.c1 * other)
        low, high = self.c0 * other.c0, self.c1 * other.c1
        cross = (self.c0 + self.c1) * (other.c0 + other.c1) - (low + high)
        return Fp2(self.curve, low + high * self.curve.beta, cross)

    def times(self, constant: Constant) -> "Fp2":
        trace, (k0, k1) = self.c0.trace, constant
        large = [abs(trace.centred(k)) >= SMALL for k in constant]
        if all(large) or (any(large) and trace.in_fp2):
            return self * Fp2(self.curve, trace.constant(k0), trace.constant(k1))
        real = self.c0 * k0 + self.c1 * k1 * self.curve.beta
        return Fp2(self.curve, real, self.c0 * k1 + self.c1 * k0)

    def times_xi(self) -> "Fp2":
        return self.times(self.curve.xi)

    def square(self) -> "Fp2":
        if self.c0.trace.in_fp2:
            return self * self
        beta, cross = self.curve.beta, self.c0 * self.c1
        real = (self.c0 + self.c1) * (self.c0 + self.c1 * beta) - cross * (1 + beta)
        return Fp2(self.curve, real, cross * 2)

    def conjugate(self) -> "Fp2":
        return Fp2(self.curve, self.c0, -self.c1)

    def norm(self) -> Value:
        return self.c0.square() - self.c1.square() * self.curve.beta

    def frobenius(self, power: int, degree: int) -> "Fp2":
        """The coefficient of w^degree in (self * w^degree)^(p^power)."""
        return (self.conjugate() if power % 2 else self).times(self.curve.frobenius(power, degree))


@dataclass(frozen=True)
class Fp6:
    c0: Fp2
    c1: Fp2
    c2: Fp2

    def __iter__(self) -> Iterator[Fp2]:
        return iter((self.c0, self.c1, self.c2))

    def __neg__(self) -> "Fp6":
        return Fp6(-self.c0, -self.c1, -self.c2)

    def __add__(self, other: "Fp6") -> "Fp6":
        return Fp6(self.c0 + other.c0, self.c1 + other.c1, self.c2 + other.c2)

    def __sub__(self, other: "Fp6") -> "Fp6":
        return self + -other

    def __mul__(self, other: "Fp6") -> "Fp6":
        (a0, a1, a2), (b0, b1, b2) = self, other
        if not (b1 or b2):
            return self.scaled(b0)
        if not (b0 or b2):
            return self.scaled(b1).times_v()
        v0, v1, v2 = a0 * b0, a1 * b1, a2 * b2
        # A line has no b2, and then two of the cross terms are single products.
        cross12 = (a1 + a2) * (b1 + b2) - (v1 + v2) if b2 else a2 * b1
        cross02 = (a0 + a2) * (b0 + b2) - (v0 + v2) if b2 else a2 * b0
        cross01 = (a0 + a1) * (b0 + b1) - (v0 + v1)
        return Fp6(v0 + cross12.times_xi(), cross01 + v2.times_xi(), cross02 + v1)

    def scaled(self, factor: Fp2 | Value | int) -> "Fp6":
        return Fp6(self.c0 * factor, self.c1 * factor, self.c2 * factor)

    def times_v(self) -> "Fp6":
        return Fp6(self.c2.times_xi(), self.c0, self.c1)

    def inverse_as_fraction(self) -> tuple["Fp6", Value]:
        """The inverse, as a numerator and a denominator in Fp."""
        a0, a1, a2 = self
        adjugate = Fp6(
            a0.square() - (a1 * a2).times_xi(),
            a2.square().times_xi() - a0 * a1,
            a1.square() - a0 * a2,
        )
        norm = a0 * adjugate.c0 + (a2 * adjugate.c1 + a1 * adjugate.c2).times_xi()
        return adjugate.scaled(norm.conjugate()), norm.norm()


@dataclass(frozen=True)
class Fp12:
    c0: Fp6
    c1: Fp6

    @classmethod
    def take(cls, curve: Curve, values: Iterator[Value]) -> "Fp12":
        return cls(*(Fp6(*(Fp2.take(curve, values) for _ in range(3))) for _ in range(2)))

    @classmethod
    def from_powers(cls, *by_degree: Fp2) -> "Fp12":
        """From the coefficients of 1, w, ... w^5."""
        return cls(Fp6(*by_degree[0::2]), Fp6(*by_degree[1::2]))

    def powers(self) -> list[Fp2]:
        return [c for pair in zip(self.c0, self.c1, strict=True) for c in pair]

    def __iter__(self) -> Iterator[Fp6]:
        return iter((self.c0, self.c1))

    def __add__(self, other: "Fp12") -> "Fp12":
        return Fp12(self.c0 + other.c0, self.c1 + other.c1)

    def __sub__(self, other: "Fp12") -> "Fp12":
        return Fp12(self.c0 - other.c0, self.c1 - other.c1)

    def __mul__(self, other: "Fp12") -> "Fp12":
        cross = (self.c0 + self.c1) * (other.c0 + other.c1)
        low, high = self.c0 * other.c0, self.c1 * other.c1
        return Fp12(low + high.times_v(), cross - (low + high))

    def one(self) -> "Fp12":
        trace = self.c0.c0.c0.trace
        return Fp12.take(self.c0.c0.curve, iter([trace.constant(1)] + [trace.zero] * 11))

    def scaled(self, factor: Value | int) -> "Fp12":
        return Fp12(self.c0.scaled(factor), self.c1.scaled(factor))

    def square(self) -> "Fp12":
        cross = self.c0 * self.c1
        mixed = (self.c0 + self.c1) * (self.c0 + self.c1.times_v())
        return Fp12(mixed - (cross + cross.times_v()), cross.scaled(2))

    def conjugate(self) -> "Fp12":
        """The power p^6, which inverts an element of the cyclotomic subgroup."""
        return Fp12(self.c0, -self.c1)

    def norm(self) -> Fp6:
        """Itself times its conjugate."""
        return self.c0 * self.c0 - (self.c1 * self.c1).times_v()

    def frobenius(self, power: int) -> "Fp12":
        return Fp12.from_powers(*(c.frobenius(power, i) for i, c in enumerate(self.powers())))

    def cyclotomic_square(self) -> "Fp12":
        """Granger and Scott's squaring, which sees Fp12 as three elements of Fp4."""
        g0, g1, g2, g3, g4, g5 = self.powers()
        (b0, b1), (c0, c1), (a0, a1) = _fp4_square(g1, g4), _fp4_square(g2, g5), _fp4_square(g0, g3)
        return Fp12.from_powers(
            a0 * 3 - g0 * 2,
            c1.times_xi() * 3 + g1 * 2,
            b0 * 3 - g2 * 2,
            a1 * 3 + g3 * 2,
            c0 * 3 - g4 * 2,
            b1 * 3 + g5 * 2,
        )


def _fp4_square(a: Fp2, b: Fp2) -> tuple[Fp2, Fp2]:
    if a.c0.trace.in_fp2:  # where a square costs as much as a product
        ab = a * b
        return (a + b) * (a + b.times_xi()) - (ab + ab.times_xi()), ab * 2
    aa, bb = a.square(), b.square()
    return aa + bb.times_xi(), (a + b).square() - (aa + bb)


def invert(curve: Curve, x: Value) -> Value:
    """x^(p - 2), from the low bit up, so that only the squarings wait for one another."""
    exponent, result, x = curve.p - 2, x, x.square()
    for bit in range(1, exponent.bit_length()):
        if exponent >> bit & 1:
            x, result = Fp2(curve, x, result) * x  # one operation, for a multiplier in Fp2
        else:
            x = x.square()
    return result
