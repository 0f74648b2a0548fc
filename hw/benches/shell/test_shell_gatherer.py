"""The buffer that lets the dies' digesters work at once."""

import random

import pytest

from benches.shell.frames import random_words
from toolchain.bench import Bench
from toolchain.profiles import rtl_sources
from toolchain.shell.registers import pack

LAST = 1 << 32


@pytest.fixture(scope="module")
def dut():
    with Bench("shell_gatherer", rtl_sources("shell"), {}, writable=["shell_ram.rows"]) as bench:
        bench.reset()
        yield bench


def reply(said, words):
    """The beats of a reply whose HEAD may be wrong about its length."""
    return [pack("head", last=said - 1), *random_words(random.Random(words), words - 2), LAST]


def through(dut, beats, before_last=lambda: None):
    """What comes out, and how much of it did so before the last beat went in."""
    waiting, out, early, pauses = list(beats), [], 0, random.Random(1)
    for _ in range(20_000):
        offers, takes = bool(waiting) and pauses.random() < 0.7, pauses.random() < 0.7
        dut.set(in_valid_i=offers, in_beat_i=waiting[0] if waiting else 0, out_ready_i=takes)
        if takes and dut["out_valid_o"]:
            out.append(dut["out_beat_o"])
        if offers and dut["in_ready_o"]:
            waiting.pop(0)
            if not waiting:
                early = len(out)
                before_last()
        dut.tick()
        if out and out[-1] & LAST:
            return out, early
    raise AssertionError("the reply did not end")


@pytest.mark.parametrize(
    ("said", "words", "is_held"),
    [(4, 4, True), (512, 512, True), (513, 513, False), (9, 513, False), (9, 700, False)],
)
def test_a_short_reply_is_held_until_whole_and_none_changes_or_stays(dut, said, words, is_held):
    out, early = through(dut, reply(said, words))
    assert (out, early == 0) == (reply(said, words), is_held)
    assert not any(dut.peek("u_reply.rows", row) for row in range(512))


def test_a_flipped_bit_marks_its_own_reply(dut):
    out, _ = through(dut, reply(20, 20), lambda: dut.flip("u_reply.rows", 7, 3))
    assert out[-1] == LAST | pack("outcome", damaged=1)
    assert through(dut, reply(20, 20))[0] == reply(20, 20)
