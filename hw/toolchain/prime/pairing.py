"""The program of one curve: what a frame does, from its payload to its reply."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache, partial

from toolchain.prime.accumulator import Accumulator, Element
from toolchain.prime.curves import Curve
from toolchain.prime.decompression import can_decompress, decompress
from toolchain.prime.final_exponentiation import final_exponentiation
from toolchain.prime.isa import (
    COMPRESSED,
    FIRST,
    FOLD,
    G1_CHECKED,
    PREPARE,
    SHARED,
    VALUE,
    VERDICT,
    pieces,
)
from toolchain.prime.machine import Machine
from toolchain.prime.miller import miller_loop
from toolchain.prime.multipliers import multiplier_for
from toolchain.prime.points import take_pair
from toolchain.prime.program import Program, Variable, flatten
from toolchain.prime.shared_point import miller_loop_on_kept_lines, prepare
from toolchain.prime.tower import Fp12
from toolchain.prime.trace import Value, any_nonzero


@cache
def pairing_image(machine: Machine, curve: Curve) -> tuple[int, ...]:
    program = Program(multiplier_for(machine, curve))
    g = Accumulator(program, curve)
    with program.scope():
        product = g.variable()
        if machine.systolic:
            with program.when(PREPARE):
                prepare(program, curve)
        else:
            with program.when(FIRST), program.block():
                product.set(product.get().one())
        _multiply_by_next_pair(g, product)
        with program.when(FOLD):
            _fold_lanes(g)
    with program.when(VALUE | VERDICT):
        final_exponentiation(g)
        _reply(g)
    return tuple(program.image())


def element_words(curve: Curve) -> int:
    return pieces(curve.p.bit_length())


def _multiply_by_next_pair(g: Accumulator, product: Element) -> None:
    """Leaves the new product in the accumulator too."""
    program, curve, systolic = g.program, g.curve, g.program.machine.systolic
    with program.scope():
        pair = program.variable(partial(take_pair, curve))
        counts, status = program.variable(next), program.variable(next)

        def receive(registers: Sequence[int]) -> None:
            coordinates = Variable(program, registers, list)
            program.receive(coordinates, element_words(curve))
            program.receive(counts, 1)
            with program.block() as trace:
                coordinates.set([c.from_integer() for c in coordinates.get()])
                counts.set(counts.get().from_integer())
                if systolic:
                    status.set(trace.zero)
            if systolic and can_decompress(curve):
                with program.when(COMPRESSED):
                    decompress(program, curve, pair, status, with_g2=registers == pair.registers)

        def run(loop: Callable[..., None]) -> None:
            """A BN curve has no cofactor, and so nothing to check of G1."""
            if curve.is_bn or not systolic:
                loop(program, curve, pair, g.running, status, checks_g1=not curve.is_bn)
                return
            for branch, checks_g1 in ((program.unless, True), (program.when, False)):
                with branch(G1_CHECKED):
                    loop(program, curve, pair, g.running, status, checks_g1=checks_g1)

        with program.unless(SHARED):
            receive(pair.registers)
            run(miller_loop)
        if systolic:
            with program.when(SHARED):
                receive(pair.registers[:2])
                run(miller_loop_on_kept_lines)
        program.send(status, 1)
        program.count_pairs()
        g.apply(lambda f: _offset_if(counts.get(), f) + f.one())
    with program.unless(FIRST) if systolic else nullcontext():
        g.times(product)
    with program.block():  # The final exponentiation removes any factor, so this needs no `save`.
        product.set(g.running.get())


def _fold_lanes(g: Accumulator) -> None:
    """Gathers in the lowest lane of each item the product of all its lanes, by doubling strides."""
    program = g.program
    with program.scope():
        passes_down, factor = program.variable(next), g.variable()
        for stride in range(program.machine.lanes.bit_length() - 1):
            program.receive(passes_down, 1)
            with program.block():
                factor.set(_offset_if(passes_down.get().from_integer(), g.running.get()))
            program.rotate(factor, 1 << stride)
            with program.block():
                factor.set(factor.get() + factor.get().one())
            g.times(factor)


def _offset_if(condition: Value, f: Fp12) -> Fp12:
    """f - 1 where the condition is 1, and 0 where it is 0, even if f came from a bad point."""
    return (f - f.one()).scaled(condition)


def _reply(g: Accumulator) -> None:
    program = g.program
    with program.when(VALUE):
        program.send(g.running, element_words(g.curve))
    with program.when(VERDICT):
        verdict = program.variable(next)
        with program.block() as trace:
            one = trace.integer(1)
            first, *others = flatten(g.running.get())
            excess = first - one
            first_differs = excess.plus_if_negative(one * 2, excess)
            verdict.set(one - any_nonzero([first_differs, *others]))
        program.send(verdict, 1)
