"""A power in the cyclotomic subgroup, by Karabina's compressed squarings.

An element is a + b w + c w^2 over Fp4, and the b and c of its square need no a. Since
a b = s c^2 + conj(b), the element times b needs no division. So the powers 2^k that the exponent
has are multiplied together with those factors in them, while the factors' product is inverted.
A b is 0 only where the element is 1.
"""

from functools import partial
from itertools import pairwise

from toolchain.prime.accumulator import Accumulator, Element
from toolchain.prime.inversion import inverting_each
from toolchain.prime.program import Variable
from toolchain.prime.toom import Fp4, compressed_square, from_fp4, over_fp4
from toolchain.prime.tower import Fp12

# Squarings to a routine, each of which doubles b and c until they are reduced at its end. The first
# begins from a product, which is larger.
_FIRST_RUN, _RUN = 9, 11


def suits(g: Accumulator) -> bool:
    """Each bit of the parameter costs a product, and twelve registers until then."""
    return g.by_five_products and 2 <= abs(g.curve.t).bit_count() <= 6


def power_t(g: Accumulator) -> Accumulator:
    """Raises the running value to the curve's parameter."""
    program, curve = g.program, g.curve
    bits = [bit for bit in range(abs(curve.t).bit_length()) if abs(curve.t) >> bit & 1]
    with program.scope():
        powers = [*(g.variable() for _ in bits[2:]), g.operand, g.running]
        factor = program.variable(partial(Fp4.take, curve))
        divisor, if_one = program.variable(next), program.variable(next)
        _square_and_keep(g, dict(zip(bits, powers, strict=True)), factor)
        with program.block():
            norm = factor.get().norm()
            factor.set(factor.get().conjugate() * norm.conjugate())
            # Each power is six times too large, and each product four times.
            excess = 6 * 24 ** (len(bits) - 1) / g.scale
            divisor.set(norm.norm() * curve.element(excess))
        with inverting_each(program, divisor, if_zero=(if_one, curve.element(g.scale))):
            g.times_operand()
            for power in powers[:-2]:
                g.times(power)

        def divided(f: Fp12) -> Fp12:
            reciprocal = factor.get() * divisor.get()
            a, b, c = (part * reciprocal for part in over_fp4(f))
            f = from_fp4(a + Fp4.of(curve, if_one.get()), b, c)
            return f.conjugate() if curve.t < 0 else f

        return g.apply(divided)


def _square_and_keep(g: Accumulator, powers: dict[int, Element], factor: Variable[Fp4]) -> None:
    """Leaves 6 b times the power 2^k in `powers[k]`, and the product of those b in `factor`."""
    last = max(powers)
    for start, end in pairwise([0, *range(_FIRST_RUN, last, _RUN), last + 1]):
        with g.program.block() as trace:
            for bit in range(start, end):
                trace.settle()
                a, b, c = over_fp4(g.running.get())
                following = compressed_square(b, c)
                if bit + 1 == end:
                    following = tuple(part * trace.constant(1) for part in following)
                g.running.set(from_fp4(a, *following))
                if bit in powers:
                    powers[bit].set(_times_six_b(b, c))
                    factor.set(b if bit == min(powers) else factor.get() * b)


def _times_six_b(b: Fp4, c: Fp4) -> Fp12:
    """From the b and c of 3/4 of an element. The next squaring has two of these three squares."""
    bb, cc, total = (x.four_times_square() for x in (b, c, b + c))
    return from_fp4((cc.times_s() + b.conjugate() * 3) * 2, bb * 2, total - bb - cc)
