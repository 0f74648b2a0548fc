"""The sequencer and the dispatcher."""

import random

import pytest

from benches.prime.stimulus import CONTROL, ISSUE, STREAM, TURN, bench, write_image
from toolchain.prime.isa import LANE_OPS, NEAR_REGISTERS, PAIRS_SHIFT, REGISTERS, Instruction, Op
from toolchain.prime.machine import Machine
from toolchain.prime.sequencer import steps

LANES, DRAIN = 4, 10
MACHINE = Machine(254, 272, LANES, 28, 64, "serial")
PROGRAM = [
    Instruction(Op.JUMP_UNLESS, n=4),
    Instruction(Op.MUL, d=1, a=2, b=3, pause=3),
    Instruction(Op.ADD_IF, d=4, a=5, b=6),
    Instruction(Op.RETURN),
    Instruction(Op.CALL, n=1),
    Instruction(Op.JUMP_UNLESS, d=0b110, n=8),
    Instruction(Op.CALL, n=1),
    Instruction(Op.WAIT, n=300),
    Instruction(Op.WAIT),
    Instruction(Op.LITERAL, n=2),
    Instruction(Op.END),  # these two are data
    Instruction(Op.CALL, n=9),
    Instruction(Op.LOAD, d=7, a=1, b=3, pause=1),
    Instruction(Op.RECEIVE, n=2),
    Instruction(Op.SUB, d=8, a=9, b=10, shift=3),
    Instruction(Op.SEND, n=1),
    Instruction(Op.COUNT),
    Instruction(Op.TEST, a=11),
    Instruction(Op.STORE, a=12),
    Instruction(Op.STORE, a=268),
    Instruction(Op.LOAD, d=511, a=2),
    Instruction(Op.ADD, d=13, a=14, b=15, shift=1),
    Instruction(Op.END),
]
IMAGE = [instruction.encode() for instruction in PROGRAM]
SIGNALS = {
    Op.ADD: ["write"],
    Op.SUB: ["write", "subtract"],
    Op.ADD_IF: ["write", "conditional"],
    Op.LOAD: ["write", "load", "from_bus"],
    Op.MUL: ["multiply"],
    Op.TEST: ["test"],
    Op.STORE: ["store"],
}


def run_frame(command, continues, gaps=0.0):
    """The issues by cycle, the stream, and the number of pairings."""
    generator = random.Random(1)
    with bench("prime_control", Lanes=LANES, ProgramWords=64, DrainCycles=DRAIN) as dut:
        dut.reset()
        write_image(dut, IMAGE)
        write_image(dut, [0] * 64, 64)  # beyond the memory
        assert dut.until("busy_o", 0) == REGISTERS + DRAIN - len(IMAGE) - 64
        dut.set(start_i=1, command_i=command, continues_i=continues)
        dut.tick()
        dut.set(start_i=0, command_i=0xFFFF, continues_i=1 - continues)
        issues, stream, pairings, taken, started = {}, [], 0, 0, dut.cycles
        while dut["busy_o"]:
            dut.set(in_valid_i=int(generator.random() >= gaps), in_data_i=100 + taken)
            taken += dut["in_valid_i"] & dut["in_ready_o"]
            dut.tick()
            if dut["issue_o"]:
                issues[dut.cycles - started - 3] = dut["issue_o"]
            stream += [STREAM.unpack(dut["stream_o"])] * bool(dut["stream_o"])
            pairings += dut["pairing_o"]
            assert dut.cycles - started < 2000
        return issues, stream, pairings


@pytest.mark.parametrize(("command", "pairs"), [(0, 0), (1, 3), (4, 200)])
def test_sequencer_keeps_the_models_time(command, pairs):
    issues, _, pairings = run_frame(command | pairs << PAIRS_SHIFT, continues=1)
    assert issues == {
        cycle: ISSUE(
            d=i.d,
            a=i.a,
            b=i.b,
            shift=i.shift | (max(i.d, i.a) >= NEAR_REGISTERS),  # `far` is the low bit of `shift`
            **dict.fromkeys(SIGNALS[i.op], 1),
        )
        for cycle, i, _ in steps(MACHINE, IMAGE, command)
        if i.op in LANE_OPS
    }
    assert pairings == min(pairs, LANES)


def test_sequencer_moves_words_despite_gaps():
    _, stream, _ = run_frame(0, continues=1, gaps=0.6)
    filled = [(s["row"], s["word"], s["data"]) for s in stream if s["fill"]]
    received = [(i // 2, i % 2, 100 + i) for i in range(2 * LANES)]
    assert filled == [(0, 0, IMAGE[10]), (0, 1, IMAGE[11]), *received]
    assert [(s["row"], s["word"]) for s in stream if s["send"]] == [(i, 0) for i in range(LANES)]


def test_sequencer_clears_every_register_and_row_when_a_job_ends():
    issues, stream, _ = run_frame(0, continues=0)
    wipes = {ISSUE(write=1, from_bus=1, test=1, d=d) for d in range(REGISTERS)}
    assert set(list(issues.values())[-REGISTERS:]) == wipes
    assert {s["row"] % LANES for s in stream[-LANES:] if s["fill"] and not s["data"]} == {
        0,
        1,
        2,
        3,
    }


def test_dispatch_puts_each_field_in_its_cycle():
    issues = {
        0: ISSUE(multiply=1, d=1, a=2, b=3),
        1: ISSUE(write=1, subtract=1, shift=2, d=4, a=5, b=6),
        4: ISSUE(load=1, write=1, from_bus=1, d=7, a=3, b=3),
        9: ISSUE(load=1, a=2),
    }
    with bench("prime_dispatch", Lanes=LANES, MulLatency=12) as dut:
        dut.reset(12)
        controls, turns = [], []
        for cycle in range(14):
            dut["issue_i"] = issues.get(cycle, 0)
            dut.tick()
            controls.append(CONTROL.unpack(dut["control_o"]))
            turns.append(TURN.unpack(dut["turn_o"]))

    def when(records, field, *also):
        return {at: tuple(r[f] for f in also) for at, r in enumerate(records) if r[field]}

    assert when(controls, "a", "a", "b") == {0: (2, 3), 1: (5, 6), 4: (3, 3), 9: (2, 0)}
    assert when(controls, "shift", "shift") == {2: (2,)}
    assert when(controls, "subtract") == {3: ()}
    assert when(controls, "write", "d", "from_bus") == {4: (4, 0), 7: (7, 1), 11: (1, 1)}
    assert when(turns, "multiply", "lane") == {i: (i,) for i in range(LANES)}
    rotated, broadcast = {4: (3,), 5: (0,), 6: (1,), 7: (2,)}, dict.fromkeys(range(9, 13), (2,))
    assert when(turns, "load", "row") == rotated | broadcast
