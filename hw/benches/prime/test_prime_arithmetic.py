"""The pipelined multiplier and its parts, on carry-chain corners, with new operands each cycle."""

import random

import pytest

from benches.prime.stimulus import bench, corner_pairs, corners, pipelined, write_image
from toolchain.prime.curves import CURVES
from toolchain.prime.isa import join
from toolchain.prime.machine import Machine
from toolchain.prime.multipliers import Pipelined


def operands(pairs):
    return [{"a_i": a, "b_i": b} for a, b in pairs]


def test_adder():
    pairs = corner_pairs(816, 120)
    with bench("prime_adder", Bits=816) as dut:
        assert pipelined(dut, operands(pairs), "sum_o", 2) == [(a + b) % 2**816 for a, b in pairs]


def test_row_sum():
    generator, values = random.Random(1), corners(250, 120)
    cases = [[value] * 5 for value in values] + [
        generator.choices(values, k=5) for _ in range(3000)
    ]
    with bench("prime_row_sum", Rows=5, Bits=250) as dut:
        sums = pipelined(dut, [{"rows_i": join(rows, 250)} for rows in cases], "sum_o", 3)
    assert sums == [sum(rows) % 2**250 for rows in cases]


def test_dot():
    generator = random.Random(2)
    cases = [([2**17 - 1] * 6, [2**26 - 1] * 7)]
    for _ in range(2000):
        cases.append(
            (generator.choices(corners(17, 8), k=6), generator.choices(corners(26, 9), k=7))
        )
    inputs = [
        {"digits_i": join(digits, 17), "columns_i": join(columns, 26), "addend_i": addend}
        for digits, (addend, *columns) in cases
    ]
    with bench("prime_dot", Terms=6, HasAddend=True, Levels=3) as dut:
        assert pipelined(dut, inputs, "sum_o", 4) == [
            sum(x * y for x, y in zip([1, *digits], columns, strict=True))
            for digits, columns in cases
        ]


def test_product_whose_last_square_is_partial():
    pairs = corner_pairs(272, 17, 120)
    with bench("prime_product", Width=272) as dut:
        assert pipelined(dut, operands(pairs), "product_o", 7) == [a * b for a, b in pairs]


def test_reducer():
    unit = Pipelined(Machine(254, 272, 8, 28, 8192), CURVES["bn254"].p)
    products = corners(544, 17, 26, 120) + [a * b for a, b in corner_pairs(272, 120)]
    with bench("prime_reducer", ModulusBits=254, Width=272, Address=7) as dut:
        write_image(dut, unit.table(), 7)
        results = pipelined(dut, [{"product_i": x} for x in products], "result_o", 12)
    assert results == [unit.reduce(x) for x in products]
    assert all((y * unit.radix - x) % unit.p == 0 for x, y in zip(products, results, strict=True))


@pytest.mark.parametrize("p", [CURVES["bls12-381"].p, CURVES["bn254a"].p, 2**381 - 1, 2**380 + 1])
def test_multiplier(p):
    unit = Pipelined(Machine(381, 408, 8, 28, 8192), p)
    pairs = corner_pairs(408, 51, 120) + [
        (a, b) for a in corners(408, 17, 26) for b in (1, p, p - 1)
    ]
    with bench("prime_multiplier", ModulusBits=381, Width=408, Latency=19) as dut:
        write_image(dut, unit.table())
        results = pipelined(dut, operands(pairs), "result_o", 19)
    for (a, b), result in zip(pairs, results, strict=True):
        assert (result * unit.radix - a * b) % p == 0
        assert result == unit.reduce(a * b) <= unit.reduced_limit(a * b)
