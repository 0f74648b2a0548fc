"""What the systolic multiplier and the inverter compute, bit for bit, and their constants."""

from operator import mul, sub

from toolchain.prime.isa import COLUMN_BITS, DATAPATH, DIGIT_BITS, join, pieces, split
from toolchain.prime.machine import Machine
from toolchain.prime.multiplier import Multiplier

_PAIR_BITS = COLUMN_BITS + DIGIT_BITS
_STEP_BITS = 2 * DIGIT_BITS
_STEP = 1 << _STEP_BITS
_X_SIGN, _Y_SIGN = 1 << (COLUMN_BITS - 1), 1 << (DIGIT_BITS - 1)
_RESIDUE = (1 << DIGIT_BITS) - 1
_OFFSET = 1 << (DATAPATH["fold_sum_bits"] - 1)
_QUOTIENT_SIGNS = join([_Y_SIGN] * 2, DIGIT_BITS)


class Systolic(Multiplier):
    """prime_systolic_product.sv and prime_systolic_reducer.sv.

    The product's low part is cut into pairs of digits x and y, and each is multiplied by its weight
    modulo p. A Montgomery step of two digits then brings the sum down to about p. All these digits
    are made signed by taking away half of their range.
    """

    def __init__(self, machine: Machine, p: int) -> None:
        pairs = machine.width // _PAIR_BITS
        self._fold_bits = pairs * _PAIR_BITS
        super().__init__(machine, p, self._fold_bits + _STEP_BITS)
        lows = range(-self._fold_bits, 0, _PAIR_BITS)
        self._x_weights = [(pow(2, low, p) + p // 2) % p - p // 2 for low in lows]
        self._y_weights = [pow(2, low + COLUMN_BITS, p) for low in lows]
        self._inverse = -pow(p, -1, _STEP) % _STEP
        # The signed terms come to at most this many times p, which is added to make up for it.
        self._swing = _QUOTIENT_SIGNS + pairs * (_X_SIGN // 2 + _Y_SIGN)
        self._signs = _X_SIGN * sum(self._x_weights) + _Y_SIGN * sum(self._y_weights)
        self._constant = self._signs % p + self._swing * p

    def reduce(self, product: int) -> int:
        total = (product >> self._fold_bits) + self._constant
        for x_weight, y_weight in zip(self._x_weights, self._y_weights, strict=True):
            product, pair = divmod(product, 1 << _PAIR_BITS)
            y, x = divmod(pair, 1 << COLUMN_BITS)
            total += (x - _X_SIGN) * x_weight + (y - _Y_SIGN) * y_weight
        quotient = (total * self._inverse + _QUOTIENT_SIGNS) % _STEP - _QUOTIENT_SIGNS
        return (total + quotient * self.p) >> _STEP_BITS

    def reduced_limit(self, product: int) -> int:
        return ((product >> self._fold_bits) + (2 * self._swing + 1) * self.p) >> _STEP_BITS

    def table(self) -> list[int]:
        digits = pieces(self.machine.modulus_bits + 1, DIGIT_BITS)
        shifted = self.p << DIGIT_BITS
        # A row for each pair and for the step, and a digit of it for each column.
        us = [split(weight, digits, DIGIT_BITS) for weight in (*self._y_weights, shifted)]
        vs = [_balanced(weight, digits) for weight in (*self._x_weights, self.p)]
        excess = [join(list(map(mul, u, v)), DIGIT_BITS) for u, v in zip(us, vs, strict=True)]
        offsets = join([_OFFSET] * (digits + 1), DIGIT_BITS)
        columns = pieces(self.machine.width, DIGIT_BITS) + 2
        return [
            *split(self.p, pieces(self.machine.width)),
            *self._residues(),
            *split(self._inverse, 2, DIGIT_BITS),
            # The constant takes away the step's u v before the step has added them.
            *split(excess[-1] * self._inverse + _Y_SIGN, 2, DIGIT_BITS),
            shifted >> (digits * DIGIT_BITS),
            *split(self._constant - sum(excess) - offsets, columns, DIGIT_BITS),
            *(
                row[column] % (1 << DIGIT_BITS)
                for column in range(digits)
                for pair in zip(us, vs, strict=True)
                for row in pair
            ),
        ]

    def _residues(self) -> list[int]:
        """Those of the bias and the modulus, and then the column of prime_residue_check.sv."""
        lows = range(-self._fold_bits, 0, _PAIR_BITS)
        x_places = [pow(2, low, _RESIDUE) for low in lows]
        y_places = [place << COLUMN_BITS for place in x_places]
        us = [weight % _RESIDUE for weight in (*map(sub, self._y_weights, y_places), self.p)]
        vs = [
            (weight + _Y_SIGN) % _RESIDUE - _Y_SIGN
            for weight in (*map(sub, self._x_weights, x_places), self.p)
        ]
        signs = _X_SIGN * sum(x_places) + _Y_SIGN * sum(y_places)
        constant = self._constant - signs - sum(map(mul, us, vs)) - _OFFSET
        weights = (
            weight % (1 << DIGIT_BITS) for pair in zip(us, vs, strict=True) for weight in pair
        )
        return [self.bias % _RESIDUE, self.p % _RESIDUE, *weights, constant % _RESIDUE]


def _balanced(value: int, count: int) -> list[int]:
    """Signed digits, least significant first."""
    raised = value + join([_Y_SIGN] * count, DIGIT_BITS)
    if raised >> (count * DIGIT_BITS):
        raise ValueError("the modulus is too near a power of two for the reducer's signed digits")
    return [digit - _Y_SIGN for digit in split(raised, count, DIGIT_BITS)]


def inverse_up_to_sign(x: int, p: int, steps: int) -> int:
    """prime_inverter.sv. Each step can add p/2 to the result's magnitude."""
    zeta, f, g, d, e = -1, p, x, 0, 1
    for _ in range(steps):
        if g % 2 and zeta < 0:
            zeta, f, g, d, e = ~zeta, g, g - f, e, e - d
        elif g % 2:
            g, e = g + f, e + d
        zeta, g, e = zeta - 1, g // 2, (e + e % 2 * p) // 2
    return d
