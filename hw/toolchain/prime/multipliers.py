"""What each kind of multiplier computes, bit for bit, and its constants for one modulus."""

from toolchain.prime.curves import Curve
from toolchain.prime.isa import WORD_BITS, split
from toolchain.prime.machine import Machine
from toolchain.prime.multiplier import Interval, Multiplier, Operands
from toolchain.prime.systolic import Systolic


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
    return Serial(machine, curve.p)
