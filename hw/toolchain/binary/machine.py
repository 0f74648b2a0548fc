"""What a program may rely on in one profile's engine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from toolchain.profiles import Profile


@dataclass(frozen=True)
class Machine:
    m: int
    taps: tuple[int, ...]  # the modulus is z^m + sum(z^tap) + 1
    registers: int = 32
    roots: bool = False
    stack_words: int = 0
    program_words: int = 512

    @classmethod
    def of(cls, profile: Profile) -> Self:
        def number(name: str, default: int = 0) -> int:
            return int(profile.parameters.get(name, default))

        return cls(
            m=number("M"),
            taps=tuple(filter(None, map(number, ("Tap1", "Tap2", "Tap3")))),
            registers=number("Registers", cls.registers),
            roots=number("RootStride") > 0,
            stack_words=number("StackWords"),
            program_words=number("ProgramWords", cls.program_words),
        )

    @property
    def element_words(self) -> int:
        return (self.m + 31) // 32

    def to_words(self, elements: Iterable[int]) -> list[int]:
        """Elements as they travel in a payload or a reply: each one's lowest word first."""
        shifts = range(0, self.m, 32)
        return [element >> shift & 0xFFFFFFFF for element in elements for shift in shifts]

    def pair_words(self, g1: str, g2: str) -> list[int]:
        """The payload for two uncompressed points in hex."""
        return self.to_words(self.parse(g1[2:] + g2[2:]))

    def parse(self, digits: str) -> list[int]:
        """Elements in hex, each of whole bytes."""
        size = 2 * ((self.m + 7) // 8)
        return [int(digits[start : start + size], 16) for start in range(0, len(digits), size)]

    def to_elements(self, words: Sequence[int]) -> list[int]:
        size = self.element_words
        return [
            sum(word << 32 * place for place, word in enumerate(words[start : start + size]))
            for start in range(0, len(words), size)
        ]
