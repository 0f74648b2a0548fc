"""What the compiler, the model and the proof of bounds need to know of a multiplier."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from toolchain.prime.machine import Machine

Interval = tuple[int, int]
Operands = Sequence[tuple[int, int]]  # a and b, for each `mul` of one operation


class Multiplier(ABC):
    """Multiplies, and divides by `radix` modulo p."""

    multiples = 2
    """A product with the integer 1 is below this many times p."""

    def __init__(self, machine: Machine, p: int, radix_bits: int) -> None:
        if p.bit_length() > machine.modulus_bits:
            raise ValueError(f"the engine holds moduli of at most {machine.modulus_bits} bits")
        self.machine, self.p, self.radix = machine, p, 1 << radix_bits
        # Registers are signed and multipliers are not, so each operand gains a multiple of p: as
        # large as fits, unless its square would take results near 2p.
        spare = machine.width - 1 - p.bit_length(), (radix_bits - p.bit_length()) // 2 - 1
        self.headroom = min(spare)
        self.bias = p << self.headroom

    @abstractmethod
    def reduce(self, product: int) -> int: ...

    @abstractmethod
    def reduced_limit(self, product: int) -> int:
        """An upper bound on `reduce`, for this product and any smaller one."""

    @abstractmethod
    def table(self) -> list[int]:
        """The words that its RTL takes from an image."""

    def results(self, operands: Operands) -> list[int]:
        """For operands that have had the bias added."""
        return [self.reduce(a * b) for a, b in operands]

    def ranges(self, largest: Operands) -> list[Interval]:
        return [(0, self.reduced_limit(a * b)) for a, b in largest]
