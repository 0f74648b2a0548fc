"""The Miller loop, which also tests both points for membership of their subgroups."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from toolchain.prime.curves import Curve, signed_digits
from toolchain.prime.g1_ladder import G1Ladder
from toolchain.prime.isa import G1_OUTSIDE, G2_OUTSIDE
from toolchain.prime.miller_products import square_up_to_factor, times_line
from toolchain.prime.points import Affine, Line, Pair, TwistPoint
from toolchain.prime.program import Program, Variable, flatten
from toolchain.prime.tower import Fp12
from toolchain.prime.trace import Value, any_nonzero


class Addend(NamedTuple):
    """The G2 point or its negative, under psi so many times."""

    sign: int
    psi: int = 0

    def of(self, q: Affine) -> Affine:
        for _ in range(self.psi):
            q = q.psi()
        return q if self.sign > 0 else q.negated()


def rounds(curve: Curve) -> list[list[Addend]]:
    """What is added after each doubling: by binary or non-adjacent form, whichever adds less.

    With a negative parameter every point is negated, and the loop's value is conjugated at its end.
    """
    count = abs(6 * curve.t + 2 if curve.is_bn else curve.t)
    forms = (signed_digits(count, window) for window in (1, 2))
    digits = min(forms, key=lambda digits: 2 * len(digits) - digits.count(0))
    addends = [[Addend(digit)] if digit else [] for digit in digits[1:]]
    if curve.is_bn:
        addends[-1] += [Addend(curve.sign, psi=1), Addend(-curve.sign, psi=2)]
    return addends


def stretches(
    program: Program, curve: Curve, ladder: G1Ladder | None
) -> Iterator[tuple[int, list[Addend]]]:
    """The rounds in blocks: how many doublings each has, and what is added after the last.

    The multiplier drains at the end of a block, so where there is room two plain rounds share one.
    """
    left = rounds(curve)[::-1]
    while left:
        addends = left.pop()
        plain = not (addends or left[-1:] != [[]] or (ladder and ladder.adds_in_next_round))
        yield (2, left.pop()) if plain and program.machine.systolic else (1, addends)


def miller_loop(
    program: Program,
    curve: Curve,
    pair: Variable[Pair],
    f: Variable[Fp12],
    status: Variable[Value],
    *,
    checks_g1: bool,
) -> None:
    """Leaves the Miller value in `f`, and a bit for each failed subgroup check in `status`."""
    systolic = program.machine.systolic  # the papers' designs keep the papers' formulas

    def advance(value: Fp12, moved: TwistPoint, line: Line) -> None:
        running.set(moved)
        factor = line.at(*pair.get()[:2])
        f.set(times_line(value, factor) if systolic else value * factor)

    with program.scope():
        ladder = G1Ladder(program, curve, len(rounds(curve))) if checks_g1 else None
        running = program.variable(partial(TwistPoint.take, curve))
        other = program.variable(partial(Affine.take, curve))
        with program.block():
            x, y, q = pair.get()
            running.set(TwistPoint.of(q))
            f.set(f.get().one())
            if ladder:
                ladder.begin(x, y)

        for doublings, addends in stretches(program, curve, ladder):
            # On a BN curve a third of the rounds add, so the addition joins its doubling's block.
            joined = addends[:1] if systolic and curve.is_bn else []
            for addend in joined:
                with program.block():
                    other.set(addend.of(pair.get()[2]))
            with program.block():
                for _ in range(doublings):
                    program.trace.settle()
                    doubled = running.get().double()
                    advance(
                        square_up_to_factor(f.get()) if systolic else f.get().square(), *doubled
                    )
                    if ladder:
                        ladder.quadruple()
                if joined:
                    advance(f.get(), *running.get().add(other.get()))
            for addend in addends[len(joined) :]:
                with program.block():
                    other.set(addend.of(pair.get()[2]))
                with program.block():
                    advance(f.get(), *running.get().add(other.get()))
            if ladder:
                ladder.add_digit()

        with program.block():
            x, y, q = pair.get()
            if curve.t < 0:
                f.set(f.get().conjugate())
            # Up to t's sign, the loop has computed (6t + 2 + psi - psi^2) Q, or t Q. That is
            # -psi^3 Q, or psi Q, for the points of G2 and for no others.
            last = Addend(-curve.sign, psi=3) if curve.is_bn else Addend(curve.sign, psi=1)
            outside = _differs(running.get(), last.of(q))
            earlier = status.get() if systolic else x.trace.zero
            status.set(earlier + outside * G2_OUTSIDE)
            if ladder:
                status.set(status.get() + ladder.outside(x, y) * G1_OUTSIDE)


def _differs(point: TwistPoint, expected: Affine) -> Value:
    """The integer 0 if they are one point. A z of 0 is never right, whatever x and y are."""
    trace = point.z.c0.trace
    gaps = flatten((point.x - expected.x * point.z, point.y - expected.y * point.z))
    z_is_zero = trace.integer(1) - any_nonzero(c.to_integer() for c in point.z)
    return any_nonzero([z_is_zero, *(gap.to_integer() for gap in gaps)])
