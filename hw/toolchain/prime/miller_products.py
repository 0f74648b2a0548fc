"""The Miller loop's products in Fp12, each up to a factor that the final exponentiation removes.

That makes Toom and Cook's method cheap: its interpolation would divide by 2 or 4, and need not.
"""

from toolchain.prime import toom
from toolchain.prime.program import flatten
from toolchain.prime.tower import Fp2, Fp6, Fp12
from toolchain.prime.trace import Value


def square_up_to_factor(f: Fp12) -> Fp12:
    """25 or 30 multiplications in place of 36, where Fp2 has a square root of -1."""
    curve = f.c0.c0.curve
    if toom.has_five_product_square(curve):
        return _without_common_factor(toom.sixteen_times_square(f))
    if not toom.has_i(curve):
        return f.square()
    cross = toom.four_times_fp6_product(f.c0, f.c1)
    mixed = toom.four_times_fp6_product(f.c0 + f.c1, f.c0 + f.c1.times_v())
    return _without_common_factor(Fp12(mixed - (cross + cross.times_v()), cross.scaled(2)))


def times_line(f: Fp12, line: Fp12) -> Fp12:
    """33 multiplications in place of 39."""
    low, high = _twice_product(f.c0, line.c0), _twice_product(f.c1, line.c1)
    cross = _twice_product(f.c0 + f.c1, line.c0 + line.c1)
    return _without_common_factor(Fp12(low + high.times_v(), cross - (low + high)))


def times_monic_line(f: Fp12, y_term: Fp2, x_term: Fp2) -> Fp12:
    """24 multiplications, for a line whose constant term is 1.

    On a D-type twist the line is (y_term + x_term w) + w^3, and otherwise
    1 + (x_term + y_term w) w^2.
    """
    is_d_type, powers = y_term.curve.twist == "D", f.powers()
    linear = (y_term, x_term) if is_d_type else (x_term, y_term)
    low, high = _twice_by_linear(powers[:3], *linear), _twice_by_linear(powers[3:], *linear)
    product = [low[0] + high[3].times_xi(), low[1], low[2], low[3] + high[0], high[1], high[2]]
    twice = [coefficient * 2 for coefficient in powers]
    terms = (product, _times_w(twice, 3)) if is_d_type else (twice, _times_w(product, 2))
    return _without_common_factor(Fp12.from_powers(*(a + b for a, b in zip(*terms, strict=True))))


def _times_w(powers: list[Fp2], degree: int) -> list[Fp2]:
    return [coefficient.times_xi() for coefficient in powers[-degree:]] + powers[:-degree]


def _twice_product(a: Fp6, b: Fp6) -> Fp6:
    """For a `b` that has no c2."""
    if not (b.c0 and b.c1):
        return (a * b).scaled(2)
    c0, c1, c2, c3 = _twice_by_linear(list(a), b.c0, b.c1)
    return Fp6(c0 + c3.times_xi(), c1, c2)


def _twice_by_linear(a: list[Fp2], b0: Fp2, b1: Fp2) -> list[Fp2]:
    """A polynomial of degree 2 times one of degree 1, from its values at 0, 1, -1 and infinity."""
    even = a[0] + a[2]
    plus, minus = (even + a[1]) * (b0 + b1), (even - a[1]) * (b0 - b1)
    c0, c3 = a[0] * b0 * 2, a[2] * b1 * 2
    return [c0, plus - minus - c3, plus + minus - c0, c3]


def _without_common_factor(f: Fp12) -> Fp12:
    values = list(flatten(f))
    common = min(abs(value.scale) for value in values if value)
    smaller = (Value(x.trace, x.node, x.scale // common) if x else x for x in values)
    return Fp12.take(f.c0.c0.curve, smaller)
