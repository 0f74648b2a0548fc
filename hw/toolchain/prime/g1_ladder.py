"""Scott's test of G1 on a BLS12 curve, spread over the rounds of the Miller loop."""

from toolchain.prime.curves import Curve
from toolchain.prime.isa import split
from toolchain.prime.points import Point
from toolchain.prime.program import Program
from toolchain.prime.trace import Value, any_nonzero


class G1Ladder:
    """Computes t^2 P.

    Alone, its doublings would wait for the multiplier's latency. So it takes one digit of t^2, in
    base 4, in each round of the Miller loop, whose products fill the gaps.
    """

    def __init__(self, program: Program, curve: Curve, rounds: int) -> None:
        self._program, self._curve = program, curve
        self._digits = split(curve.t**2, rounds + 1, bits=2)
        self._digit = 0
        self._total, *self._multiples = (
            program.variable(lambda v: Point(next(v), next(v), next(v))) for _ in range(4)
        )

    def begin(self, x: Value, y: Value) -> None:
        point = Point(x, y, x.trace.constant(1))
        twice = point.double(self._curve.b)
        values = (point, twice, twice.add(point, self._curve.b))
        for multiple, value in zip(self._multiples, values, strict=True):
            multiple.set(value)
        self._total.set(values[self._digits.pop() - 1])

    def quadruple(self) -> None:
        self._total.set(self._total.get().double(self._curve.b).double(self._curve.b))
        self._digit = self._digits.pop()

    @property
    def adds_in_next_round(self) -> bool:
        return self._digits[-1] != 0

    def add_digit(self) -> None:
        """That of the last `quadruple`."""
        if self._digit:
            with self._program.block():
                addend = self._multiples[self._digit - 1].get()
                self._total.set(self._total.get().add(addend, self._curve.b))

    def outside(self, x: Value, y: Value) -> Value:
        """The integer 0 if t^2 (x, y) = (cube_root * x, -y), and otherwise 1."""
        total = self._total.get()
        gaps = (total.x - x * self._curve.cube_root * total.z, total.y + y * total.z)
        return any_nonzero(gap.to_integer() for gap in gaps)
