"""The curves of hw/spec/curves, and the constants that follow from their parameters.

Fp2 = Fp[u]/(u^2 - beta), Fp6 = Fp2[v]/(v^3 - xi) and Fp12 = Fp6[w]/(w^2 - v).
"""

import tomllib
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Literal

from toolchain import HW

Constant = tuple[int, int]  # in Fp2


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + b."""

    family: Literal["bn", "bls12"]
    t: int
    """The family's parameter, of either sign. A file has it as text, since it can pass 2^63."""
    b: int
    beta: int
    xi: Constant
    twist: Literal["D", "M"]
    """G2 lies on y^2 = x^3 + b / xi, or on y^2 = x^3 + b xi."""
    textbook: bool
    """Whether its libraries raise to (p^12 - 1)/r itself, rather than to a cheaper multiple."""
    standard_order: tuple[int, ...] = tuple(range(12))
    """The tower's coefficient at each place of a value in the `standard` format."""

    @classmethod
    def read(cls, path: Path) -> "Curve":
        constants = tomllib.loads(path.read_text())
        lists = {name: tuple(each) for name, each in constants.items() if isinstance(each, list)}
        constants |= {**lists, "t": int(constants["t"], 0)}
        return cls(**constants)

    @property
    def is_bn(self) -> bool:
        return self.family == "bn"

    @property
    def sign(self) -> int:
        return 1 if self.t > 0 else -1

    @cached_property
    def r(self) -> int:
        t = self.t
        return 36 * t**4 + 36 * t**3 + 18 * t**2 + 6 * t + 1 if self.is_bn else t**4 - t**2 + 1

    @cached_property
    def p(self) -> int:
        t = self.t
        return self.r + 6 * t**2 if self.is_bn else (t - 1) ** 2 * self.r // 3 + t

    @cached_property
    def twist_b(self) -> Constant:
        return self._multiply((self.b, 0), self._xi_power(-1 if self.twist == "D" else 1))

    @cached_property
    def cube_root(self) -> int:
        """On a BLS12 curve, (x, y) -> (cube_root * x, y) multiplies G1 by -t^2."""
        t = self.t
        return (-(t**5) + 3 * t**4 - 3 * t**3 + t - 2) % self.p

    def element(self, fraction: Fraction) -> int:
        return fraction.numerator * pow(fraction.denominator, -1, self.p) % self.p

    def frobenius(self, power: int, degree: int) -> Constant:
        """The factor that w^degree gains when raised to p^power."""
        return self._xi_power(degree * (self.p**power - 1) // 6)

    def _xi_power(self, exponent: int) -> Constant:
        result = (1, 0)
        for bit in f"{exponent % (self.p**2 - 1):b}":
            result = self._multiply(result, result)
            if bit == "1":
                result = self._multiply(result, self.xi)
        return result

    def _multiply(self, a: Constant, b: Constant) -> Constant:
        real, imaginary = a[0] * b[0] + self.beta * a[1] * b[1], a[0] * b[1] + a[1] * b[0]
        return real % self.p, imaginary % self.p


CURVES = {path.stem: Curve.read(path) for path in sorted(HW.glob("spec/curves/*.toml"))}


def signed_digits(number: int, window: int) -> list[int]:
    """The width-`window` non-adjacent form, most significant first. A window of 1 gives binary."""
    digits = []
    while number:
        digit = number % (1 << window) if number % 2 else 0
        if digit > 1 << (window - 1):
            digit -= 1 << window
        digits.append(digit)
        number = (number - digit) // 2
    return digits[::-1]
