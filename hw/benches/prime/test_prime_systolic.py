"""The systolic engine's multiplier, inverter and fault checks, each under a short program."""

import random

import pytest

from benches.prime.stimulus import corners
from toolchain.flips.campaign import Frame
from toolchain.prime.assembler import Listing
from toolchain.prime.curves import CURVES
from toolchain.prime.isa import FIRST, INVERSE, KEPT, TABLE_ADDRESS, Instruction, Op, join, split
from toolchain.prime.lockstep import OpenEngine
from toolchain.prime.machine import Machine
from toolchain.prime.systolic import Systolic, inverse_up_to_sign
from toolchain.profiles import load_profile

PROFILE = load_profile("ate")
MACHINE = Machine.of(PROFILE)
P, WIDTH, WORDS, LANES = CURVES["bls12-381"].p, 400, 13, 16
DATAPATH = "g_systolic.u_datapath"
LANES_PATH = f"{DATAPATH}.u_lanes"


@pytest.fixture(scope="module")
def dut():
    with OpenEngine(PROFILE) as engine:
        yield engine


def image_of(unit, *middle):
    """Takes registers 1 and 2, and replies with register 3."""
    table = split(unit.bias, WORDS) + unit.table()
    listing = Listing(MACHINE)
    for register in (1, 2):
        listing.emit(Instruction(Op.RECEIVE, n=WORDS))
        listing.emit(Instruction(Op.LOAD, d=register, b=LANES - 1))
    for instruction in (*middle, Instruction(Op.STORE, a=3), Instruction(Op.SEND, n=WORDS)):
        listing.wait(MACHINE.mul_latency)
        listing.emit(instruction)
        listing.wait(MACHINE.latency(instruction.op))
    listing.emit(Instruction(Op.END))
    return [
        Instruction(Op.JUMP_UNLESS, n=TABLE_ADDRESS + len(table)).encode(),
        *table,
        *listing.words,
    ]


def run(dut, pairs):
    """The results, and whether the engine reported damage."""
    words = [word for side in zip(*pairs, strict=True) for x in side for word in split(x, WORDS)]
    reply = dut.run(FIRST, words, continues=True)
    values = [join(reply.words[at : at + WORDS]) for at in range(0, LANES * WORDS, WORDS)]
    damaged = bool(dut["damaged_o"])
    if damaged:
        dut.reset()
        dut.until("busy_o", 0)
    return values, damaged


MUL = Instruction(Op.MUL, d=3, a=1, b=2)


@pytest.mark.parametrize("p", [P, CURVES["bn254a"].p, 2**381 - 1, 2**380 + 1])
def test_the_multiplier_on_corners_of_its_limbs_digits_and_pairs(dut, p):
    unit, generator, values = Systolic(MACHINE, p), random.Random(1), corners(WIDTH, 50, 17, 43, 26)
    pairs = [(a, b) for a in values for b in (a, 1, 2**WIDTH - 1, generator.choice(values))]
    # The largest corners are beyond a register's range, which the residues take for damage.
    limit = 2 ** (WIDTH - 1) + unit.bias
    pairs.sort(key=lambda pair: max(pair) >= limit)
    dut.load(image_of(unit, MUL))
    for start in range(0, len(pairs) - LANES, LANES):
        batch = pairs[start : start + LANES]
        results, damaged = run(dut, [(a - unit.bias, b - unit.bias) for a, b in batch])
        assert not damaged or max(map(max, batch)) >= limit
        for (a, b), result in zip(batch, results, strict=True):
            assert (result * unit.radix - a * b) % p == 0
            assert result == unit.reduce(a * b) <= unit.reduced_limit(a * b)


@pytest.mark.parametrize("x", [1, 2, P - 1, P // 2, 2**380, 2**200 - 1])
def test_the_inverter(dut, x):
    unit = Systolic(MACHINE, P)
    dut.load(image_of(unit, Instruction(Op.INVERT, a=1), MUL._replace(a=2, b=INVERSE)))
    results, damaged = run(dut, [(x, unit.radix * x % P)] * LANES)
    assert not damaged and {result % P for result in results} in ({1}, {P - 1})


@pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)
def test_the_division_steps_are_enough_and_keep_their_bound(curve):
    p, generator = curve.p, random.Random(2)
    steps = Machine(p.bit_length(), WIDTH, LANES, 27, 16384, "systolic").division_steps
    powers = [x for bit in range(0, p.bit_length(), 7) for x in (1 << bit, p - (1 << bit))]
    for x in powers + [generator.randrange(1, p) for _ in range(50)]:
        inverse = inverse_up_to_sign(x, p, steps)
        assert inverse * x % p in (1, p - 1) and abs(inverse) <= (steps // 2 + 2) * p


def random_pairs():
    generator = random.Random(3)
    return [(generator.randrange(P), generator.randrange(P)) for _ in range(LANES)]


@pytest.mark.parametrize(
    ("path", "word", "bit"),
    [
        (f"{LANES_PATH}.g_adder[0].g_pair[0].u_registers.g_limb[0].u_own.registers", 2 * 4, 0),
        (f"{LANES_PATH}.g_adder[7].g_pair[3].u_registers.u_shared.registers", 2 * 5 + 1, 27),
        (f"{LANES_PATH}.g_adder[3].u_residues.u_registers.registers", 2 * 5, 16),
        (f"{DATAPATH}.g_limb[3].u_operands.kept", 6, 17),
        ("u_control.u_program.g_part[0].memory", -1, 3),
    ],
)
def test_a_flipped_bit_in_a_memory_is_noticed(dut, path, word, bit):
    """The sum is three times one of its terms, and so is the error."""
    sums = Instruction(Op.ADD, 3, 4, 5), Instruction(Op.ADD, 3, 3, 3, shift=1)
    image = image_of(Systolic(MACHINE, P), *sums, MUL._replace(a=3, b=KEPT + 6))
    dut.load(image)
    assert not run(dut, random_pairs())[1]
    dut.flip(path, word % len(image), bit)
    assert run(dut, random_pairs())[1]
    dut.load(image)
    assert not run(dut, random_pairs())[1]


@pytest.mark.parametrize(
    ("path", "word", "cycle"),
    [
        (f"{DATAPATH}.u_buffer.g_word[12].rows", 15, 230),  # received, and not yet loaded
        (f"{DATAPATH}.u_buffer.g_word[0].rows", 15, -120),  # stored, and not yet sent
        *((f"{DATAPATH}.u_inverter.g_limb[2].{x}", 0, 1500) for x in ("f_q", "d_q", "e_even_q")),
    ],
)
def test_a_flipped_bit_in_the_buffer_or_the_inverter_is_noticed(dut, path, word, cycle):
    steps = Instruction(Op.INVERT, a=1), MUL._replace(a=2, b=INVERSE)
    dut.load(image_of(Systolic(MACHINE, P), *steps))
    words = [x for _ in range(2 * LANES) for x in split(P // 3 - 12345**20, WORDS)]
    cycles, noticed = dut.run(FIRST, words, continues=True).cycles, []
    for delay in range(3):  # The inverter reads a value in one cycle of three.
        frame = Frame(dut, FIRST, words)
        frame.run_to(cycle % cycles + delay)
        assert not dut["damaged_o"]
        dut.flip(path, word, 5)
        frame.run_to(cycles)
        noticed.append(dut["damaged_o"])
        dut.reset()
        dut.until("busy_o", 0)
    assert any(noticed)


@pytest.mark.parametrize("group", [1, 4])
def test_a_flip_of_the_top_bit_that_all_columns_share_is_noticed_in_every_cycle(dut, group):
    dut.load(image_of(Systolic(MACHINE, P), MUL))
    words = [x for pair in random_pairs() for number in pair for x in split(number, WORDS)]
    for cycle in range(300, 700, 7):
        frame = Frame(dut, FIRST, words)
        frame.run_to(cycle)
        assert not dut["damaged_o"]
        dut.flip(f"{DATAPATH}.u_reducer.g_group[{group}].excess", 0, 45)
        frame.run_to(cycle + 20)
        assert dut["damaged_o"]
        dut.reset()
        dut.until("busy_o", 0)


@pytest.mark.parametrize("from_the_end", [1, 100, 333, 510])
def test_the_residue_check_notices_a_wrong_weight(dut, from_the_end):
    unit = Systolic(MACHINE, P)
    image = image_of(unit, MUL)
    image[TABLE_ADDRESS + WORDS + len(unit.table()) - from_the_end] ^= 1
    dut.load(image)
    assert run(dut, random_pairs())[1]
