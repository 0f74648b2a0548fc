"""The final exponentiation, to the power that each curve's libraries use."""

from collections.abc import Callable
from functools import partial

from toolchain.prime.curves import Curve, signed_digits
from toolchain.prime.inversion import inverting_each
from toolchain.prime.program import Program, Variable
from toolchain.prime.tower import Fp2, Fp6, Fp12, invert

Element = Variable[Fp12]

_LONGEST_RUN = 8  # squarings to a routine: within one, each starts before the last has ended


class Accumulator:
    """Arithmetic in Fp12 on one running value, so that the program holds one multiplication."""

    def __init__(self, program: Program, curve: Curve) -> None:
        self.program, self.curve = program, curve
        self.running, self._operand = self.variable(), self.variable()
        self._unreduced = 0

    def variable(self) -> Element:
        return self.program.variable(partial(Fp12.take, self.curve))

    def load(self, source: Element) -> "Accumulator":
        with self.program.block():
            self.running.set(source.get())
        return self

    def save(self, destination: Element | None = None) -> Element:
        destination = destination or self.variable()
        with self.program.block():
            destination.set(self.running.get())
        return destination

    def times(self, factor: Element, *, invert: bool = False, frobenius: int = 0) -> "Accumulator":
        """Inverting is conjugating, so it is only for the cyclotomic subgroup."""
        with self.program.block():
            value = factor.get().frobenius(frobenius)
            self._operand.set(value.conjugate() if invert else value)
        with self.program.block():
            self.running.set(self.running.get() * self._operand.get())
        self._unreduced = 0
        return self

    def apply(self, formula: Callable[[Fp12], Fp12]) -> "Accumulator":
        with self.program.block():
            self.running.set(formula(self.running.get()))
        return self

    def square(self, times: int = 1) -> "Accumulator":
        """Each cyclotomic squaring adds in twice its input, so values grow by a bit until they
        are multiplied. A long run reduces them before they outgrow the registers."""
        xi_bits = (sum(self.curve.xi) * -self.curve.beta).bit_length()
        limit = self.program.multiplier.headroom - 6 - xi_bits
        longest = limit if self.program.machine.lanes > 1 else 1
        while times:
            run = min(times, longest, _LONGEST_RUN)
            if self._unreduced + run > limit:
                self.apply(lambda g: g.scaled(self.program.trace.constant(1)))
                self._unreduced = 0
            with self.program.block():
                for _ in range(run):
                    self.running.set(self.running.get().cyclotomic_square())
            self._unreduced += run
            times -= run
        return self

    def power_t(self) -> "Accumulator":
        """Raises to the curve's parameter, with the window that takes the fewest products."""
        forms = [signed_digits(abs(self.curve.t), window) for window in (1, 2, 3, 4)]
        digits = min(forms, key=lambda form: sum(map(bool, form)) + max(map(abs, form)) // 2)
        with self.program.scope():
            odd = {1: self.save()}
            if (largest := max(map(abs, digits))) > 1:
                odd[largest] = squared = self.square().save()
                for exponent in range(3, largest + 1, 2):
                    self.times(odd[1] if exponent == 3 else squared)
                    odd[exponent] = self.save(odd.get(exponent))
                self.load(odd[digits[0]])
            squarings = 0
            for digit in digits[1:]:
                squarings += 1
                if digit:
                    self.square(squarings).times(odd[abs(digit)], invert=digit < 0)
                    squarings = 0
            self.square(squarings)
        return self.apply(Fp12.conjugate) if self.curve.t < 0 else self


def final_exponentiation(g: Accumulator) -> None:
    _easy_part(g)
    with g.program.scope():
        if not g.curve.is_bn:
            _bls12_hard_part(g)
        elif g.curve.textbook:
            _bn_hard_part(g)
        else:
            _bn_hard_part_multiple(g)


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
            divisor.set(denominator.square())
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
    f = g.save()
    a = g.power_t().times(f, invert=True).save()
    g.power_t().times(a, invert=True).save(a)
    g.power_t().times(a, frobenius=1).save(a)
    g.power_t().power_t().times(a, frobenius=2).times(a, invert=True).save(a)
    g.load(f).square().times(f).times(a)


def _bn_hard_part_multiple(g: Accumulator) -> None:
    """2t(6t^2 + 3t + 1) times the hard part: Fuentes-Castaneda, Knapp and Rodriguez-Henriquez."""
    f, b, a, c = g.save(), g.variable(), g.variable(), g.variable()
    g.power_t().square().save(b)  # 2t
    g.square().times(b).save(a)  # 6t
    g.power_t().save(c)  # 6t^2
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
