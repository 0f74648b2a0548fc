"""Inversion in Fp on the systolic engine, whose one inverter serves all lanes."""

from collections.abc import Iterator
from contextlib import contextmanager

from toolchain.prime.program import Program, Variable
from toolchain.prime.trace import Value


@contextmanager
def inverting_each(
    program: Program, x: Variable[Value], if_zero: tuple[Variable[Value], int] | None = None
) -> Iterator[None]:
    """Inverts each lane's `x`, while the blocks inside run.

    This is Montgomery's trick: the product of all lanes is inverted, and each lane multiplies that
    by the product of the others. A 0 is taken as 1 so that it spoils no other lane. The variable in
    `if_zero` is then given the constant beside it, and otherwise 0.
    """
    with program.scope():
        others, neighbour = program.variable(next), program.variable(next)
        with program.block() as trace:
            below_one = x.get().to_integer() - trace.integer(1)
            x.set(x.get().plus_if_negative(trace.constant(1), below_one))
            if if_zero:
                if_zero[0].set(trace.zero.plus_if_negative(trace.constant(if_zero[1]), below_one))
        for stride in range(program.machine.lanes.bit_length() - 1):
            program.rotate(x, 1 << stride, into=neighbour)
            with program.block():
                others.set(others.get() * neighbour.get() if stride else neighbour.get())
                x.set(x.get() * neighbour.get())
        with dividing(program, others, x):
            yield
        with program.block():
            x.set(others.get())


@contextmanager
def dividing(
    program: Program, numerator: Variable[Value], common: Variable[Value]
) -> Iterator[None]:
    """Divides each lane's `numerator` by a value that is the same in all, while the blocks inside
    run. `common` is lost."""
    with program.scope():
        integer = program.variable(next)
        with program.block():
            integer.set(common.get().to_integer())
        with program.inverting(integer):
            with program.block():
                # The inverter's result is a plain integer, so its partners convert it.
                common.set(common.get().from_integer())
                numerator.set(numerator.get().from_integer())
            yield
        with program.block() as trace:
            sign = common.get() * trace.inverse()
            numerator.set(numerator.get() * trace.inverse() * sign)
