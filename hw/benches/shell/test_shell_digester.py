"""Flipped bits in the digester's flip-flops."""

import random
from collections import Counter

from benches.shell.frames import random_words, recipe
from toolchain.bench import Bench
from toolchain.flips.state import State, clocked_signals
from toolchain.profiles import rtl_sources
from toolchain.shell.registers import pack

TOP, SOURCES, PARAMETERS = "shell_twin_digester", rtl_sources("shell"), {"AddrBits": 9}
CYCLES = 1100  # more than the reply below takes


def digest(dut, reply, when=CYCLES, flip=None):
    """The words that come out."""
    dut.reset()
    dut.set(out_ready_i=1, in_valid_i=1)
    for index, word in enumerate(reply):
        dut["in_beat_i"] = (index == len(reply) - 1) << 32 | word
        dut.until("in_ready_o")
        dut.tick()
    dut["in_valid_i"] = 0
    words = dut.watch("out_valid_o", "out_beat_o", until_high="rst_i", cycles=when)
    if flip:
        dut.flip(*flip)
    return words + dut.watch("out_valid_o", "out_beat_o", until_high="rst_i", cycles=CYCLES - when)


def test_no_flip_changes_a_digest_unnoticed():
    generator, outcomes, signals = random.Random(1), Counter(), clocked_signals(SOURCES)
    steps = recipe(2, b"abc", [[(0, 12), (12, 12)]], little_endian=False)
    reply = [pack("head", recipe=1), 7, *steps, *random_words(generator, 24), 99, 0]
    with Bench(TOP, SOURCES, PARAMETERS, writable=signals) as dut:
        state, right = State(dut, TOP, SOURCES, PARAMETERS, signals), digest(dut, reply)
        assert (len(right), right[-2:]) == (14, [99, 0])
        for _ in range(1000):
            flip = state.draw(generator, leaving_out={"rows"})
            words = digest(dut, reply, generator.randrange(CYCLES // 2), flip)
            # The host refuses a reply of another length, and only counts its last two words.
            is_refused = len(words) != len(right) or words[-1] & pack("outcome", damaged=1)
            outcomes["refused" if is_refused else words[:-2] == right[:-2]] += 1
    assert outcomes[False] == 0 and outcomes["refused"] > 200 < outcomes[True]
