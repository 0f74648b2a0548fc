"""A short chain of squarings and products for one public exponent, where inverses are free.

Raising to a small odd number bit by bit passes through each of its odd prefixes: 35 gives the
powers 1, 17 and 35. Those and their negatives are the digits in which the exponent is written.
"""

from functools import cache
from typing import NamedTuple

_SQUARINGS_A_PRODUCT = 3
_SEEDS = range(1, 64, 2)


class Windows(NamedTuple):
    powers: list[int]
    """Ascending from 1. Each is one more than the last times a power of two."""
    digits: tuple[int, ...]
    """Most significant first."""


@cache
def windows(exponent: int) -> Windows:
    def total_cost(each: Windows) -> int:
        seed = each.powers[-1]
        return _cost(each.digits) + _cost(tuple(map(int, f"{seed:b}")))

    return min((_with_seed(exponent, seed) for seed in _SEEDS), key=total_cost)


def _cost(digits: tuple[int, ...]) -> int:
    return len(digits) + _SQUARINGS_A_PRODUCT * sum(map(bool, digits))


def _with_seed(exponent: int, seed: int) -> Windows:
    powers = [seed >> shift for shift in reversed(range(seed.bit_length())) if seed >> shift & 1]

    @cache
    def cheapest(n: int) -> tuple[int, ...]:
        if n in powers:
            return (n,)
        lowest = [sign * power for power in powers for sign in (1, -1)] if n % 2 else [0]
        return min(((*cheapest((n - d) // 2), d) for d in lowest if 0 < n - d < 2 * n), key=_cost)

    return Windows(powers, cheapest(exponent))
