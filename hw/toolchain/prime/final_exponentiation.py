"""The final exponentiation, to the power that each curve's libraries use."""

from toolchain.prime import compressed_power
from toolchain.prime.accumulator import Accumulator, Element
from toolchain.prime.inversion import inverting_each
from toolchain.prime.program import flatten
from toolchain.prime.tower import Fp2, Fp6, Fp12, invert


def final_exponentiation(g: Accumulator) -> None:
    """Leaves the plain integers of the result in the accumulator."""
    _easy_part(g)
    with g.program.scope():
        if not g.curve.is_bn:
            _bls12_hard_part(g)
        elif g.curve.textbook:
            _bn_hard_part(g)
        else:
            _bn_hard_part_multiple(g)
    unscale = g.curve.element(1 / g.scale)
    g.apply(lambda f: Fp12.take(g.curve, (c.to_integer(unscale) for c in flatten(f))))


def _easy_part(g: Accumulator) -> None:
    """The power (p^6 - 1)(p^2 + 1). It divides last, so that the rest runs beside the inversion."""
    program, curve = g.program, g.curve
    if not program.machine.systolic:
        with program.block():
            numerator, denominator = g.running.get().norm().inverse_as_fraction()
            undivided = _undivided(g.running.get(), numerator)
            g.running.set(undivided.scaled(invert(curve, denominator.square())))
        return
    with program.scope():
        adjugate = program.variable(
            lambda values: Fp6(*(Fp2.take(curve, values) for _ in range(3)))
        )
        divisor = program.variable(next)
        with program.block():
            numerator, denominator = g.running.get().norm().inverse_as_fraction()
            adjugate.set(numerator)
            divisor.set(denominator.square() * curve.element(1 / g.scale))
        with inverting_each(program, divisor):
            g.apply(lambda f: _undivided(f, adjugate.get()))
        g.apply(lambda f: f.scaled(divisor.get()))


def _undivided(f: Fp12, numerator: Fp6) -> Fp12:
    """The easy part times the square of the denominator that goes with this numerator of 1/norm."""
    squared = f.conjugate().square()
    unitary = Fp12(squared.c0 * numerator, squared.c1 * numerator)
    return unitary.frobenius(2) * unitary


def _bls12_hard_part(g: Accumulator) -> None:
    """The power (t - 1)^2 (t + p)(t^2 + p^2 - 1) + 3, of Hayashida, Hayasaka and Teruya."""

    def power_t(saved: Element | None = None) -> Accumulator:
        return compressed_power.power_t(g) if compressed_power.suits(g) else g.power_t(saved)

    f, a = g.save(), g.variable()
    power_t(f).times(f, invert=True).save(a)
    power_t(a).times(a, invert=True).save(a)
    power_t(a).times(a, frobenius=1).save(a)
    power_t(a)
    power_t().times(a, frobenius=2).times(a, invert=True).save(a)
    g.load(f).square().times(f).times(a)


def _bn_hard_part_multiple(g: Accumulator) -> None:
    """2t(6t^2 + 3t + 1) times the hard part: Fuentes-Castaneda, Knapp and Rodriguez-Henriquez."""
    f, b, a, c = g.save(), g.variable(), g.variable(), g.variable()
    g.power_t(f).square().save(b)  # 2t
    g.square().times(b).save(a)  # 6t
    g.power_t(a).save(c)  # 6t^2
    g.square().power_t().times(c).times(a).save(a)  # 12t^3 + 6t^2 + 6t
    g.times(b, invert=True).save(b)  # 12t^3 + 6t^2 + 4t
    g.times(f, invert=True).apply(lambda x: x.frobenius(3))
    g.times(a, frobenius=2).times(b, frobenius=1).times(a).times(c).times(f)


def _bn_hard_part(g: Accumulator) -> None:
    """The power (p^4 - p^2 + 1)/r itself, by the addition chain of Scott and others."""
    f = g.save()
    ft, ft2, ft3 = (g.power_t().save() for _ in range(3))
    low, high = g.variable(), g.variable()
    g.times(ft3, frobenius=1).square().times(ft).times(ft2, frobenius=1).times(ft2)
    g.apply(Fp12.conjugate).save(low)
    g.times(ft, invert=True, frobenius=1).times(ft2, invert=True).square().save(high)
    g.load(low).times(ft2, frobenius=2).times(high).square().save(high)
    g.times(f, invert=True).square().times(high)
    g.times(f, frobenius=1).times(f, frobenius=2).times(f, frobenius=3)
