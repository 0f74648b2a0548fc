"""Arithmetic in Fp12 on one running value, so that a program holds one multiplication."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise

from toolchain.prime import toom
from toolchain.prime.curves import Curve
from toolchain.prime.program import Program, Variable
from toolchain.prime.tower import Fp12
from toolchain.prime.windows import windows

Element = Variable[Fp12]

_LONGEST_RUN = 8  # squarings to a routine: within one, each starts before the last has ended
_TOOM_BITS = 3  # by which its products are larger than Karatsuba's


class Accumulator:
    """The formulas in `toom` give multiples of their results, so values are held with a factor.

    The running value has the factor `scale`, which a squaring keeps. A saved value has the factor
    that a product with it takes away again.
    """

    def __init__(self, program: Program, curve: Curve) -> None:
        self.program, self.curve = program, curve
        self.running, self.operand = self.variable(), self.variable()
        self._unreduced = 0
        # The papers' designs keep the papers' formulas.
        self._by_toom = program.machine.systolic and toom.has_i(curve)
        self.by_five_products = self._by_toom and toom.has_five_product_square(curve)
        self.scale = Fraction(3, 4) if self.by_five_products else Fraction(1)
        self._saved_scale = Fraction(1, 4) if self._by_toom else Fraction(1)

    def variable(self) -> Element:
        return self.program.variable(partial(Fp12.take, self.curve))

    def load(self, source: Element) -> "Accumulator":
        with self.program.block():
            self.running.set(self._rescaled(source.get(), self.scale / self._saved_scale))
        return self

    def save(self, destination: Element | None = None) -> Element:
        destination = destination or self.variable()
        with self.program.block():
            destination.set(self._rescaled(self.running.get(), self._saved_scale / self.scale))
        return destination

    def times(self, factor: Element, *, invert: bool = False, frobenius: int = 0) -> "Accumulator":
        """Inverting is conjugating, so it is only for the cyclotomic subgroup."""
        with self.program.block():
            value = factor.get().frobenius(frobenius)
            self.operand.set(value.conjugate() if invert else value)
        return self.times_operand()

    def times_operand(self) -> "Accumulator":
        product = toom.four_times_product if self._by_toom else Fp12.__mul__
        self.apply(lambda g: product(g, self.operand.get()))
        self._unreduced = _TOOM_BITS if self._by_toom else 0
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
        square: Callable[[Fp12], Fp12] = Fp12.cyclotomic_square
        if self.by_five_products:
            square = toom.cyclotomic_square_of_three_quarters
        while times:
            run = min(times, longest, _LONGEST_RUN)
            if self._unreduced + run > limit:
                self.apply(lambda g: g.scaled(self.program.trace.constant(1)))
                self._unreduced = 0
            with self.program.block():
                for _ in range(run):
                    if self.by_five_products:  # Its results have factors, which would be squared.
                        self.program.trace.settle()
                    self.running.set(square(self.running.get()))
            self._unreduced += run
            times -= run
        return self

    def power_t(self, saved: Element | None = None) -> "Accumulator":
        """Raises to the curve's parameter. `saved` is a copy of the running value."""
        powers, digits = windows(abs(self.curve.t))
        with self.program.scope():
            odd = {1: saved if saved and self._by_toom else self.save()}
            for lower, power in pairwise(powers):
                self.square(power.bit_length() - lower.bit_length()).times(odd[1])
                odd[power] = self.save()
            if digits[0] != powers[-1]:
                self.load(odd[digits[0]])
            squarings = last = 0
            for digit in digits[1:]:
                squarings += 1
                if not digit:
                    continue
                self.square(squarings)
                if digit == last and self.program.machine.systolic:
                    self.times_operand()
                else:
                    self.times(odd[abs(digit)], invert=digit < 0)
                squarings, last = 0, digit
            self.square(squarings)
        return self.apply(Fp12.conjugate) if self.curve.t < 0 else self

    def _rescaled(self, f: Fp12, factor: Fraction) -> Fp12:
        if factor.denominator == 1:
            return f.scaled(factor.numerator)
        # `Trace.constant` might choose the negative, and each coefficient would then be negated.
        element = self.curve.element(factor * self.program.multiplier.radix)
        return f.scaled(self.program.trace.integer(element))
