"""A G2 point that a whole job shares: its lines are computed once, and kept for all lanes.

Each line is divided by its constant term, which saves a quarter of the cost of multiplying by it.
The host has checked the point.
"""

from collections.abc import Sequence
from functools import partial

from toolchain.prime.curves import Curve
from toolchain.prime.g1_ladder import G1Ladder
from toolchain.prime.inversion import dividing
from toolchain.prime.isa import G1_OUTSIDE, pieces
from toolchain.prime.miller import rounds, stretches
from toolchain.prime.miller_products import square_up_to_factor, times_monic_line
from toolchain.prime.points import Affine, Line, Pair, TwistPoint
from toolchain.prime.program import Program, Variable, flatten
from toolchain.prime.tower import Fp2, Fp12
from toolchain.prime.trace import Value

_LINE_PLACES = 6


def prepare(program: Program, curve: Curve) -> None:
    """Takes the point from the payload, the same in each lane.

    One inversion serves all lines, by Montgomery's trick: on the way out each is multiplied by the
    constant terms before it, and on the way back divided by those and its own.
    """
    with program.scope():
        q, other = (program.variable(partial(Affine.take, curve)) for _ in range(2))
        running = program.variable(partial(TwistPoint.take, curve))
        line = program.variable(partial(Line.take, curve))
        factor = program.variable(partial(Fp2.take, curve))

        def step(moved: TwistPoint, new: Line) -> None:
            running.set(moved)
            line.set(Line(new.by_y * factor.get(), new.by_x * factor.get(), new.constant))
            factor.set(factor.get() * new.constant)

        program.receive(q, pieces(curve.p.bit_length()))
        with program.block() as trace:
            q.set(Affine.take(curve, (c.from_integer() for c in flatten(q.get()))))
            running.set(TwistPoint.of(q.get()))
            factor.set(Fp2(curve, trace.constant(1), trace.zero))
        steps = [addend for addends in rounds(curve) for addend in (None, *addends)]
        for index, addend in enumerate(steps):
            with program.block():
                if addend:
                    other.set(addend.of(q.get()))
            with program.block():
                step(*(running.get().add(other.get()) if addend else running.get().double()))
            program.seek(index * _LINE_PLACES)
            program.keep(line.registers)

        _invert(program, factor)
        for index in reversed(range(len(steps))):
            program.seek(index * _LINE_PLACES)
            with program.block():
                by_y, by_x, constant = (_times_kept(factor.get(), place) for place in (0, 2, 4))
                line.set(Line(by_y, by_x, constant))
                factor.set(constant)
            program.keep(line.registers[:4])


def _invert(program: Program, x: Variable[Fp2]) -> None:
    with program.scope():
        reciprocal, norm = program.variable(next), program.variable(next)
        with program.block() as trace:
            reciprocal.set(trace.constant(1))
            norm.set(x.get().norm())
        with dividing(program, reciprocal, norm):
            pass
        with program.block():
            x.set(x.get().conjugate() * reciprocal.get())


def _times_kept(x: Fp2, place: int) -> Fp2:
    """Kept values can only be multiplied by, so this has no sums of them, as Karatsuba's would."""
    k0, k1 = x.c0.trace.kept(place), x.c0.trace.kept(place + 1)
    return Fp2(x.curve, x.c0 * k0 + x.c1 * k1 * x.curve.beta, x.c0 * k1 + x.c1 * k0)


def miller_loop_on_kept_lines(
    program: Program,
    curve: Curve,
    pair: Variable[Pair],
    f: Variable[Fp12],
    status: Variable[Value],
    *,
    checks_g1: bool,
) -> None:
    """As `miller_loop`, but it reads only the pair's G1 point."""

    def times_line(value: Fp12, index: int) -> Fp12:
        x, y, _ = pair.get()
        kept: Sequence[Value] = [x.trace.kept(index * _LINE_PLACES + k) for k in range(4)]
        return times_monic_line(value, Fp2(curve, *kept[:2]) * y, Fp2(curve, *kept[2:]) * x)

    with program.scope():
        ladder = G1Ladder(program, curve, len(rounds(curve))) if checks_g1 else None
        with program.block():
            f.set(f.get().one())
            if ladder:
                ladder.begin(*pair.get()[:2])

        lines = 0
        for doublings, addends in stretches(program, curve, ladder):
            program.seek(lines * _LINE_PLACES)
            with program.block():
                for index in range(doublings):
                    program.trace.settle()
                    f.set(times_line(square_up_to_factor(f.get()), index))
                    if ladder:
                        ladder.quadruple()
                if addends:
                    f.set(times_line(f.get(), doublings))
            for index in range(1, len(addends)):
                program.seek((lines + doublings + index) * _LINE_PLACES)
                with program.block():
                    f.set(times_line(f.get(), 0))
            lines += doublings + len(addends)
            if ladder:
                ladder.add_digit()

        with program.block():
            if curve.t < 0:
                f.set(f.get().conjugate())
            if ladder:
                status.set(status.get() + ladder.outside(*pair.get()[:2]) * G1_OUTSIDE)
