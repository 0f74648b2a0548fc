"""The compiler, the model's interlocks, the bound prover, and the mathematics that they rest on."""

import random
from math import gcd, isqrt

import pytest

from oracle.prime import CURVES as ORACLE
from toolchain.prime.bounds import BoundError, prove
from toolchain.prime.curves import CURVES, signed_digits
from toolchain.prime.isa import FIRST, Instruction, Op, join, split
from toolchain.prime.machine import Machine
from toolchain.prime.model import Model
from toolchain.prime.multipliers import multiplier_for
from toolchain.prime.program import Program
from toolchain.prime.sequencer import HazardError
from toolchain.prime.windows import windows

P = CURVES["bn254"].p
MULTIPLIER = multiplier_for(Machine(254, 276, 16, 27, 8192, "systolic"), CURVES["bn254"])
SHAPES = [
    *(("systolic", 16, latency) for latency in (27, 28, 33)),
    ("serial", 1, 138),
    ("karatsuba", 1, 558),
]


def shuffle(values, seed):
    """A random formula, which runs on integers and on traced values alike."""
    generator, pool = random.Random(seed), list(values)
    for _ in range(generator.choice([0, 3, 30])):
        a, b = generator.choice(pool), generator.choice(pool)
        small, large = generator.choice([-16, -3, -1, 0, 2, 12]), generator.choice([77, -(2**200)])
        pool.append(generator.choice([a + b, a - b, a * b, a * b, a * b * small, a * large]))
    return [generator.choice(pool[-12:]) for _ in values]


@pytest.mark.parametrize("seed", range(40))
def test_random_formulas_survive_scheduling_and_allocation(seed):
    generator = random.Random(seed)
    kind, lanes, latency = generator.choice(SHAPES)
    machine = Machine(254, 288, lanes, latency, 8192, kind, overlap=generator.random() < 0.8)
    multiplier = multiplier_for(machine, CURVES["bn254"])
    program = Program(multiplier)
    state = program.variable(lambda values: [next(values) for _ in range(6)])
    program.receive(state, 8)
    with program.block():
        state.set([value.from_integer() for value in state.get()])
    for block in (0, 1, 0):
        with program.block():
            state.set(shuffle(state.get(), 2 * seed + block))
    with program.block():
        state.set([value.to_integer() for value in state.get()])
    program.send(state, 8)

    inputs = [generator.choice([0, P - 1, generator.randrange(P)]) for _ in range(6 * lanes)]
    reply = Model(multiplier, program.image()).run(FIRST, [w for x in inputs for w in split(x, 8)])
    outputs = [join(reply[at : at + 8]) for at in range(0, len(reply), 8)]
    for lane in range(lanes):
        expected = inputs[lane::lanes]
        for block in (0, 1, 0):
            expected = [value % P for value in shuffle(expected, 2 * seed + block)]
        assert outputs[lane::lanes] == expected


MUL, ADD = Instruction(Op.MUL, d=1), Instruction(Op.ADD, d=2)


@pytest.mark.parametrize(
    ("first", "gap", "second", "complaint"),
    [
        (MUL, 26, ADD._replace(b=1), "not yet written"),
        (ADD, 2, MUL._replace(a=2), "not yet written"),
        (MUL, 24, ADD, "collides"),
        (MUL, 7, MUL._replace(d=3), "bus"),
        (Instruction(Op.TEST), 2, Instruction(Op.ADD_IF, d=1), "flag"),
    ],
)
def test_the_model_refuses_what_comes_a_cycle_too_soon(first, gap, second, complaint):
    def run(distance):
        waits = [Instruction(Op.WAIT, n=n) for n in (distance - 2, 50)]
        program = [first, waits[0], second, waits[1], Instruction(Op.END)]
        Model(MULTIPLIER, [instruction.encode() for instruction in program]).run(0, [])

    run(gap + 1)
    with pytest.raises(HazardError, match=complaint):
        run(gap)


@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        (lambda x, kept: (x.to_integer(), x * kept), None),
        (lambda x, kept: (x.square(), kept), "not be reduced"),
        (lambda x, kept: (x.to_integer(), x * 32 * 32 * 32 * 32 * 4), "overflow"),
        (lambda x, kept: (x.to_integer(), (x * -32 * 32 * 32 * 9).settled() * x), "below the bias"),
        (lambda x, kept: (x.to_integer(), kept + x), "each further pair"),
    ],
)
def test_the_prover_accepts_only_what_is_bounded(formula, complaint):
    program = Program(MULTIPLIER)
    x, kept = program.variable(next), program.variable(next)
    program.receive(x, 8)
    with program.block():
        reply, keep = formula(x.get().from_integer(), kept.get())
        x.set(reply)
        kept.set(keep)
    program.send(x, 8)
    if complaint:
        with pytest.raises(BoundError, match=complaint):
            prove(MULTIPLIER, program.image())
    else:
        assert prove(MULTIPLIER, program.image()) == 2**256 - 1


@pytest.mark.parametrize("name", CURVES)
def test_the_last_point_of_the_miller_loop_decides_membership_of_g2(name):
    """The test's endomorphism kills no point whose order is coprime to its degree."""
    curve, oracle = CURVES[name], ORACLE[name]
    p, r, t = curve.p, curve.r, curve.t
    trace = 6 * t**2 + 1 if curve.is_bn else t + 1
    a = b = 0  # a + b psi, where psi^2 = trace psi - p
    for coefficient in [1, -1, 1, 6 * t + 2] if curve.is_bn else [1, -t]:
        a, b = coefficient - b * p, a + b * trace
    degree = a * a + a * b * trace + b * b * p

    trace2 = trace**2 - 2 * p
    conductor = isqrt((4 * p * p - trace2**2) // 3)
    sizes = [p * p + 1 - (trace2 + sign * 3 * conductor) // 2 for sign in (1, -1)]
    (twist_size,) = (size for size in sizes if size % r == 0)
    assert (p, r) == (oracle.p, oracle.order)
    assert gcd(degree, twist_size) == r and twist_size % (r * r)


def test_the_g1_ladder_has_complete_formulas_and_the_right_root():
    curve, oracle = CURVES["bls12-381"], ORACLE["bls12-381"]
    assert (curve.p - curve.t) % 2, "the curve's order is odd"
    (x, _), y = oracle.g1
    assert oracle.times(curve.t**2, oracle.g1) == oracle.neg(
        ((x * curve.cube_root % curve.p, 0), y)
    )


@pytest.mark.parametrize("window", [1, 2, 3, 4])
def test_signed_digits_sum_to_their_number(window):
    for number in range(1, 600):
        digits = signed_digits(number, window)
        assert join(digits[::-1], 1) == number and max(map(abs, digits)) <= 1 << (window - 1)


def test_windows_sum_to_their_exponent():
    for exponent in [*range(1, 80), *(abs(curve.t) for curve in CURVES.values())]:
        powers, digits = windows(exponent)
        assert join(digits[::-1], 1) == exponent and {0, *powers} >= set(map(abs, digits))
    assert windows(CURVES["bn254"].t).powers == [1, 17, 35]
