"""Azzouzi et al.'s two units and their parts. Each unit is given work at its paper's interval."""

import random

import pytest

from benches.prime.stimulus import bench, corner_pairs, corners, pipelined, write_image
from toolchain.prime.curves import CURVES
from toolchain.prime.machine import Machine
from toolchain.prime.multipliers import Karatsuba, Serial
from toolchain.profiles import load_profile

P, WIDTH = CURVES["bn254a"].p, 273
MMM_CYCLES, KARATSUBA_CYCLES = 130, 550


def test_timer():
    with bench("prime_timer", Cycles=5) as dut:
        dut.reset()
        starts = [int(cycle in (0, 5, 20, 22)) for cycle in range(50)]
        due = pipelined(dut, [{"start_i": start} for start in starts], "due_o", 1)
        assert [cycle + 1 for cycle, pulse in enumerate(due) if pulse] == [5, 10, 27]


def test_word_product():
    pairs = corner_pairs(32, 8)
    with bench("prime_word_product") as dut:
        products = pipelined(dut, [{"a_i": a, "b_i": b} for a, b in pairs], "product_o", 3)
    assert products == [a * b for a, b in pairs]


@pytest.mark.parametrize(
    ("profile", "cycles", "radix_bits", "p"),
    [
        *(("ate254a-mmm", MMM_CYCLES, 288, p) for p in (P, 2**254 - 1, 2**253 + 1)),
        *(("ate-serial", 234, 416, p) for p in (CURVES["bls12-381"].p, 2**381 - 1)),
    ],
    ids=lambda value: str(value)[:11],
)
def test_mmm_core_takes_products_back_to_back(profile, cycles, radix_bits, p):
    machine = Machine.of(load_profile(profile))
    unit = Serial(machine, p)
    assert machine.turn == cycles
    with bench("prime_serial", Width=machine.width, Address=0) as dut:
        dut.reset()
        write_image(dut, unit.table())
        dut.tick(20)
        for a, b in corner_pairs(machine.width, 32):
            dut.set(start_i=1, a_i=a, b_i=b)
            dut.tick()
            dut.set(start_i=0, a_i=b, b_i=1)
            dut.tick(cycles - 4)
            assert dut["result_o"] != unit.reduce(a * b) or a * b == 0, "it came early"
            dut.tick(3)
            assert dut["result_o"] == unit.reduce(a * b)
            assert (dut["result_o"] * 2**radix_bits - a * b) % p == 0
        dut.tick(2)
        assert dut["result_o"] == 0


def test_karatsuba_core_takes_a_product_in_fp2_every_550_cycles():
    generator, values = random.Random(1), corners(WIDTH, 32, 120)
    unit = Karatsuba(Machine.of(load_profile("ate254a-dual")), P, -5)
    cases = [[value] * 4 for value in values] + [generator.choices(values, k=4) for _ in range(500)]
    halves = []
    with bench("prime_karatsuba", Width=WIDTH, Address=0) as dut:
        dut.reset()
        write_image(dut, unit.table())
        for a0, a1, b0, b1 in [*cases, [0] * 4]:
            for a, b in ((a0, b0), (a1, b1)):
                dut.set(valid_i=1, a_i=a, b_i=b)
                halves.append(dut["result_o"])
                dut.tick()
            dut.set(valid_i=0, a_i=1, b_i=1)
            dut.tick(KARATSUBA_CYCLES - 3)
            assert dut["result_o"] == 0, "it came early"
            dut.tick()
    for (a0, a1, b0, b1), real, imaginary in zip(cases, halves[2::2], halves[3::2], strict=True):
        imaginary -= imaginary >> (WIDTH - 1) << WIDTH
        assert (real * 2**288 - (a0 * b0 - 5 * a1 * b1)) % P == 0
        assert (imaginary * 2**288 - (a0 * b1 + a1 * b0)) % P == 0
        assert [real, imaginary] == unit.results([(a0, b0), (a1, b1)])
