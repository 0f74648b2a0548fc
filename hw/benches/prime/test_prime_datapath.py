"""The lanes, and what lies between them and the multiplier."""

import random
from collections import defaultdict

from benches.prime.stimulus import (
    CONTROL,
    IMAGE_WORD,
    STREAM,
    bench,
    corner_pairs,
    corners,
    pipelined,
    write_image,
)
from toolchain.prime.isa import join, split


def test_delay():
    with bench("prime_delay", Bits=8, Cycles=5) as dut:
        assert pipelined(dut, [{"data_i": i} for i in range(20)], "data_o", 5) == list(range(20))


def test_adder():
    pairs = corner_pairs(274, 120)
    with bench("prime_adder", Bits=274) as dut:
        sums = pipelined(dut, [{"a_i": a, "b_i": b} for a, b in pairs], "sum_o", 2)
    assert sums == [(a + b) % 2**274 for a, b in pairs]


def test_table_keeps_only_its_own_words():
    with bench("prime_table", Address=3, Count=4, Bits=26) as dut:
        write_image(dut, [0xFC000000 + i for i in range(10)])
        write_image(dut, [99], 0x8003)
        dut["image_i"] = IMAGE_WORD(address=4, data=99)
        dut.tick()
        assert split(dut["entries_o"], 4, 26) == [3, 4, 5, 6]


def test_slice_adds_and_subtracts_with_every_shift_and_carry():
    generator, ones = random.Random(1), 2**102 - 1
    with bench("prime_slice", Bits=102) as dut:

        def cycle(**fields):
            dut["control_i"] = CONTROL(**fields)
            dut.tick()

        for a, b in corner_pairs(102, 32, 99):
            shift, spill = generator.randrange(4), generator.randrange(8)
            subtract, carry = generator.randrange(2), generator.randrange(2)
            use_b = int(generator.random() < 0.9)
            for register, value in ((7, a), (511, b)):
                dut["bus_i"] = value
                cycle(write=1, from_bus=1, d=register)
            dut.set(spill_i=spill, use_b_i=use_b, carry_i=carry)
            shifted = (b << 3 | spill) << shift >> 3 & ones
            total = a + (shifted ^ ones * subtract) * use_b + carry
            cycle(a=7, b=511)
            cycle(shift=shift)
            assert (dut["a_o"], dut["b_o"], dut["spill_o"]) == (a, shifted, b >> 99)
            cycle(subtract=subtract)
            assert (dut["carry_o"], dut["use_b_o"]) == (total >> 102, use_b)
            cycle(write=1, d=9)
            cycle(a=9)
            cycle()
            assert dut["a_o"] == total & ones


def test_lanes_carry_across_limbs_and_keep_their_own_flags():
    lanes, limbs, bits, generator = 4, 4, 102, random.Random(2)
    modulus, pairs = 2 ** (limbs * bits), corner_pairs(limbs * bits, bits)
    with bench("prime_lanes", Lanes=lanes, Limbs=limbs, Bits=bits) as dut:

        def run(*, bus=(), a=0, b=0, shift=0, d=0, **adder):
            """One instruction, alone in the pipeline. Returns each lane's operand a."""
            stages = [{"a": a, "b": b}, {"shift": shift}, adder]
            stages.append({"write": int(d > 0), "from_bus": int(bool(bus)), "d": d})
            controls, values, seen = (
                defaultdict(dict, enumerate(stages)),
                dict(enumerate(bus, 3)),
                [],
            )
            for now in range(4 + lanes + limbs):
                dut.set(control_i=CONTROL(**controls[now]), turn_i=now % lanes)
                dut["bus_i"] = values.get(now, 0)
                seen.append(split(dut["a_o"], limbs, bits))
                dut.tick()
            return [join([seen[3 + i + k][k] for k in range(limbs)], bits) for i in range(lanes)]

        for start in range(0, len(pairs) - lanes, lanes):
            batch, shift = pairs[start : start + lanes], generator.randrange(4)
            run(bus=[a for a, _ in batch], d=1)
            run(bus=[b for _, b in batch], d=2)
            run(a=1, b=2, d=3)
            run(a=1, b=2, d=4, shift=shift, subtract=1)
            run(a=2, test=1)
            run(a=1, b=2, d=5, conditional=1)
            assert run(a=3) == [(a + b) % modulus for a, b in batch]
            assert run(a=4) == [(a - (b << shift)) % modulus for a, b in batch]
            assert run(a=5) == [(a + b * (2 * b >= modulus)) % modulus for a, b in batch]


def test_operand_adds_the_bias_and_lines_the_limbs_up():
    limbs, bits, generator = 4, 102, random.Random(3)
    values = corners(limbs * bits, bits)
    with bench("prime_operand", Limbs=limbs, Bits=bits) as dut:
        for bias in values:
            cases = [(value, biased) for value in values for biased in (0, 1)]
            generator.shuffle(cases)
            padded = [(0, 0)] * limbs + cases + [(0, 0)] * limbs
            inputs = [
                {
                    "biased_i": padded[now][1],
                    "skewed_i": join(
                        [split(padded[now - k][0], limbs, bits)[k] for k in range(limbs)], bits
                    ),
                }
                for now in range(limbs, len(padded))
            ]
            dut["bias_i"] = bias
            assert pipelined(dut, inputs, "operand_o", limbs)[: len(cases)] == [
                (value + bias * biased) % 2 ** (limbs * bits) for value, biased in cases
            ]


def test_buffer_fills_loads_stores_and_sends():
    with bench("prime_buffer", Lanes=4, Bits=100) as dut:
        dut.reset()
        for row, words in enumerate([[1, 2, 3, 4], [5, 6], [7], [8, 9, 10]]):
            for word, data in enumerate(words):
                dut["stream_i"] = STREAM(fill=1, row=row, word=word, data=data)
                dut.tick()
                dut["stream_i"] = STREAM(row=row, data=0xBAD)
                dut.tick()
        dut.set(store_i=1, store_row_i=3, stored_i=2**100 - 2)
        dut.tick()
        dut["store_i"] = 0

        loads = [{"load_i": 1, "load_row_i": row} for row in (2, 0, 1, 3)] + [{"load_i": 0}]
        rows = [7, join([1, 2, 3, 4]), join([5, 6]), 2**100 - 2, 0]
        assert pipelined(dut, loads, "bus_o", 3) == rows
        products = [{"product_valid_i": valid, "product_i": 2**99} for valid in (1, 0)]
        assert pipelined(dut, products, "bus_o", 1) == [2**99, 0]

        sends = [{"stream_i": STREAM(send=1, row=r, word=w)} for r, w in ((0, 3), (1, 1), (1, 2))]
        sends.append({"stream_i": 0})
        assert pipelined(dut, sends, "out_data_o", 5) == [4, 6, 0, 0]
        assert pipelined(dut, sends, "out_valid_o", 5) == [1, 1, 1, 0]
