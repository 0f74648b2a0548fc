"""What each kind of multiplier computes, bit for bit, and its constants for one modulus."""

from operator import mul

from toolchain.prime.curves import Curve
from toolchain.prime.isa import COLUMN_BITS, DIGIT_BITS, WORD_BITS, pieces, split
from toolchain.prime.machine import Machine
from toolchain.prime.multiplier import Interval, Multiplier, Operands
from toolchain.prime.systolic import Systolic

_COLUMN = 1 << COLUMN_BITS


class Pipelined(Multiplier):
    """prime_product.sv and prime_reducer.sv.

    The product's low half is folded away at once: each of its digits is multiplied by the digit's
    weight over 2^width. One Montgomery step, a column wide, then brings the sum down to about p.
    """

    def __init__(self, machine: Machine, p: int) -> None:
        width = machine.width
        super().__init__(machine, p, width + COLUMN_BITS)
        self._weights = [pow(2, low - width, p) for low in range(0, width, DIGIT_BITS)]
        self._inverse = -pow(p, -1, _COLUMN) % _COLUMN

    def reduce(self, product: int) -> int:
        high, low = divmod(product, 1 << self.machine.width)
        digits = split(low, len(self._weights), DIGIT_BITS)
        folded: int = high + sum(map(mul, digits, self._weights))
        return (folded + folded * self._inverse % _COLUMN * self.p) >> COLUMN_BITS

    def reduced_limit(self, product: int) -> int:
        added = ((len(self._weights) << DIGIT_BITS) + _COLUMN) * self.p
        return ((product >> self.machine.width) + added) >> COLUMN_BITS

    def table(self) -> list[int]:
        bits = self.machine.modulus_bits
        rows = [split(weight, pieces(bits, COLUMN_BITS), COLUMN_BITS) for weight in self._weights]
        return [
            *(word for column in zip(*rows, strict=True) for word in column),
            self._inverse,
            (self._inverse << DIGIT_BITS) % _COLUMN,
            *split(self.p, pieces(bits, DIGIT_BITS), DIGIT_BITS),
        ]


class Serial(Multiplier):
    """prime_serial.sv, whose rounds add up to the textbook reduction."""

    def __init__(self, machine: Machine, p: int) -> None:
        super().__init__(machine, p, machine.serial_words * WORD_BITS)
        self._inverse = -pow(p, -1, self.radix) % self.radix

    def reduce(self, product: int) -> int:
        return (product + product * self._inverse % self.radix * self.p) // self.radix

    def reduced_limit(self, product: int) -> int:
        return product // self.radix + self.p

    def table(self) -> list[int]:
        return split(self._inverse, 1) + split(self.p, self.machine.serial_words - 1)


class Karatsuba(Serial):
    """prime_karatsuba.sv. Two `mul`s make one product in Fp2, the real halves first."""

    multiples = 3

    def __init__(self, machine: Machine, p: int, beta: int) -> None:
        super().__init__(machine, p)
        self._beta = beta * self.radix % p

    def results(self, operands: Operands) -> list[int]:
        (a0, b0), (a1, b1) = operands
        low, high, cross = super().results([*operands, (a0 + a1, b0 + b1)])
        return [low + self.reduce(high * self._beta), cross - low - high]

    def ranges(self, largest: Operands) -> list[Interval]:
        (a0, b0), (a1, b1) = largest
        (_, low), (_, high), (_, cross) = super().ranges([*largest, (a0 + a1, b0 + b1)])
        return [(0, low + self.reduced_limit(high * self._beta)), (-low - high, cross)]

    def table(self) -> list[int]:
        return super().table() + split(self._beta, self.machine.serial_words - 1)


def multiplier_for(machine: Machine, curve: Curve) -> Multiplier:
    if machine.multiplier == "karatsuba":
        return Karatsuba(machine, curve.p, curve.beta)
    if machine.systolic:
        return Systolic(machine, curve.p)
    return {"pipelined": Pipelined, "serial": Serial}[machine.multiplier](machine, curve.p)
