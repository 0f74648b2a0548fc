"""Computes a point's y from its x, where p is 3 modulo 4 and Fp2 is Fp[i]."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from toolchain.prime.curves import Curve
from toolchain.prime.isa import G1_OFF_CURVE, G2_OFF_CURVE
from toolchain.prime.points import Affine, Pair
from toolchain.prime.program import Program, Variable
from toolchain.prime.tower import Fp2
from toolchain.prime.trace import Value, any_nonzero

_WINDOW = 4


class Choice(NamedTuple):
    """What the payload says of one point, as the integers 0 and 1."""

    compressed: Value
    """If so, the payload's y is 0."""
    larger: Value


def can_decompress(curve: Curve) -> bool:
    return curve.beta == -1


def decompress(
    program: Program, curve: Curve, pair: Variable[Pair], status: Variable[Value], *, with_g2: bool
) -> None:
    """Takes a `Choice` for each point from the payload, fills in each y that it asks for, and
    leaves in `status` the bits of the points that have none."""
    with program.scope():
        g1, g2 = (program.variable(lambda v: Choice(next(v), next(v))) for _ in range(2))
        g1_square, g1_power, g2_base, g2_power = (program.variable(next) for _ in range(4))
        g2_square = program.variable(partial(Fp2.take, curve))
        for choice in (g1, g2) if with_g2 else (g1,):
            program.receive(choice, 1)
        with program.block() as trace:
            x, _, q = pair.get()
            g1_square.set(x.square() * x + trace.constant(curve.b))
            if with_g2:
                g2_square.set(q.x.square() * q.x + Fp2(curve, *map(trace.constant, curve.twist_b)))
                g2_base.set(g2_square.get().norm())

        # A chain of squarings leaves the multiplier idle, so two run side by side.
        with program.block():
            if with_g2:
                g1_power.set(_inverse_root(curve, g1_square.get()))
                g2_power.set(_inverse_root(curve, g2_base.get()))
            else:
                g2_base.set(g1_square.get())
        if with_g2:
            with program.block():
                norm_root = g2_power.get() * g2_base.get()
                g2_base.set(_real_part_squared(g2_square.get(), norm_root))
        with program.block():
            g2_power.set(_inverse_root(curve, g2_base.get()))

        with program.block():
            x, y, q = pair.get()
            root = (g1_power if with_g2 else g2_power).get() * g1_square.get()
            (y,) = _chosen([y], [root], g1.get())
            bits = _missing([root.square() - g1_square.get()], g1.get()) * G1_OFF_CURVE
            if with_g2:
                roots = _fp2_root(g2_square.get(), g2_base.get(), g2_power.get())
                q = Affine(q.x, Fp2(curve, *_chosen(list(q.y), list(roots), g2.get())))
                bits += _missing(list(roots.square() - g2_square.get()), g2.get()) * G2_OFF_CURVE
            pair.set((x, y, q))
            status.set(bits)


def _inverse_root(curve: Curve, x: Value) -> Value:
    """x^((p - 3) / 4), by Yao's method, in which only the squarings wait for one another."""
    exponent = (curve.p - 3) // 4
    by_digit: dict[int, Value] = {}
    while exponent:
        if exponent % 2:
            digit = exponent % (1 << _WINDOW)
            by_digit[digit] = by_digit[digit] * x if digit in by_digit else x
            exponent -= digit
        x, exponent = x.square(), exponent // 2
    *higher, every = accumulate((by_digit[d] for d in range((1 << _WINDOW) - 1, 0, -2)), mul)
    power: Value = reduce(mul, higher).square() * every
    return power


def _real_part_squared(square: Fp2, norm_root: Value) -> Value:
    """(c0 + norm_root) / 2: the square of the root's real part, or minus that of its imaginary
    part. Where that is 0, c1 is 0 too, and the norm's other root is taken."""
    trace, total = norm_root.trace, square.c0 + norm_root
    total = total.plus_if_negative(square.c0 * 2, total.to_integer() - trace.integer(1))
    return total * trace.constant((square.curve.p + 1) // 2)


def _fp2_root(square: Fp2, part_squared: Value, power: Value) -> Fp2:
    """`power` is the `_inverse_root` of `part_squared`."""
    trace = power.trace
    half = trace.constant((square.curve.p + 1) // 2)
    part, other = part_squared * power, square.c1 * half * power
    is_real = part * power * half + half
    return Fp2(square.curve, is_real * (part + other) - other, is_real * (other - part) + part)


def _chosen(given: Sequence[Value], root: Sequence[Value], choice: Choice) -> list[Value]:
    """The given y, or else the root or its negative. The last coefficient that is not 0 says which
    of those is the larger."""
    trace = choice.larger.trace
    one, half = trace.integer(1), trace.integer(trace.multiplier.p // 2)
    weighted = trace.zero  # negative if the root is the larger
    for place, coefficient in enumerate(root):
        integer = coefficient.to_integer()
        weighted = weighted.plus_if_negative(one * (1 << place), -integer)
        weighted = weighted.plus_if_negative(one * -(2 << place), half - integer)
    mismatch = trace.zero.plus_if_negative(one, weighted) - choice.larger
    flips = -mismatch.plus_if_negative(one * 2, mismatch)
    return [
        y.plus_if_negative(
            r.plus_if_negative(r * -2, flips) * trace.constant(1), -choice.compressed
        )
        for y, r in zip(given, root, strict=True)
    ]


def _missing(gaps: Sequence[Value], choice: Choice) -> Value:
    """The integer 1 if a root was asked for, and its square is off by these gaps."""
    trace = choice.compressed.trace
    wrong = any_nonzero(gap.to_integer() for gap in gaps)
    return trace.zero.plus_if_negative(wrong, -choice.compressed)
