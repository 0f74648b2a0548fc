"""The sequencer and the issue stage, each with the bench in place of its neighbours."""

import pytest

from toolchain.binary.isa import OPCODES, Instruction, command


def offer(dut, name, d=0, a=0, count=0):
    """Lays an instruction out as binary_pkg::instruction_t."""
    dut.set(offer_i=1, instruction_i=OPCODES.index(name) << 37 | d << 30 | a << 25 | count)


@pytest.fixture
def issue(bench):
    dut = bench("binary_issue", Words=6, SquareStride=4)
    dut.set(clear_i=1, multiplier_ready_i=1, multiplier_empty_i=1)
    dut.tick(2)
    dut["clear_i"] = 0
    dut.tick()
    return dut


def test_only_a_dependent_instruction_waits(issue):
    waits = []
    for d, a in [(1, 0), (2, 0), (3, 2), (3, 0)]:
        offer(issue, "add", d, a)
        waits.append(issue.until("accept_o"))
        issue.tick()
    assert waits == [0, 0, 2, 2]


def test_a_product_takes_the_alu_first(issue):
    offer(issue, "add", d=1)
    issue.tick()
    issue.set(offer_i=0, product_valid_i=1, product_target_i=7)
    targets = []
    for _ in range(3):
        issue.tick()
        issue["product_valid_i"] = 0
        targets.append(issue["write_o"] and issue["target_o"])
    assert targets == [7, 1, 0]


@pytest.mark.parametrize(("count", "steps"), [(1, 1), (3, 3), (4, 1), (11, 5), (1023, 258)])
def test_repeated_squaring_goes_by_strides(issue, count, steps):
    offer(issue, "sqr", d=1, count=count)
    issue.tick()
    issue["offer_i"] = 0
    assert issue.until("write_o") == steps


def test_repeated_squaring_waits_for_the_multipliers(issue):
    issue["multiplier_empty_i"] = 0
    offer(issue, "sqr", d=1, count=2)
    issue.tick()
    issue["offer_i"] = 0
    with pytest.raises(TimeoutError):
        issue.until("enable_o", limit=20)
    issue["multiplier_empty_i"] = 1
    assert issue.until("write_o") == 2


def mark(number):
    return Instruction("add", d=number)


@pytest.fixture(params=[False, True], ids=["enabled-fetch", "held-fetch"])
def sequencer(bench, request):
    return bench("binary_sequencer", ProgramWords=32, HoldFetch=request.param)


def load(dut, program):
    dut.reset()
    for address, instruction in enumerate(program):
        dut.set(program_we_i=1, program_addr_i=address, program_data_i=instruction.encode())
        dut.tick()
    dut.set(program_addr_i=32, program_data_i=0)  # past the memory, so it must not wrap to word 0
    dut.tick()
    dut.set(program_we_i=0, idle_i=1)
    return dut


def run_frame(dut, word, continues=False, accept=lambda: True):
    """The marks offered, each with its cycle; the pairs claimed; the cycles of clearing."""
    dut.until("clear_o", 0)
    dut.set(start_i=1, command_i=word, continues_i=continues)
    dut.tick()
    dut["start_i"] = 0
    marks, pairs, clearing = [], 0, 0
    while dut["busy_o"]:
        assert dut.cycles < 10_000
        dut["accept_i"] = accepted = dut["offer_o"] and accept()
        if accepted:
            marks.append((dut["instruction_o"] >> 30 & 31, dut.cycles))
        pairs, clearing = pairs + dut["pairing_o"], clearing + dut["clear_o"]
        dut.tick()
    return marks, pairs, clearing


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_loop_turns_at_no_cost(sequencer, length):
    body = [mark(number) for number in range(1, length + 1)]
    loop = Instruction("loop", last=length, immediate=5)
    marks, *_ = run_frame(load(sequencer, [loop, *body, mark(9), Instruction("halt")]), 0)
    numbers, cycles = zip(*marks, strict=True)
    assert numbers == (*range(1, length + 1),) * 5 + (9,)
    assert cycles[-1] - cycles[0] == 5 * length


def test_a_job_spans_frames_and_is_cleared_only_at_its_end(sequencer, rng):
    program = [
        Instruction("next", immediate=4),
        Instruction("call", immediate=8),
        mark(2),
        Instruction("jump", immediate=0),
        Instruction("ifcheck", immediate=6),
        mark(3),
        mark(4),
        Instruction("halt"),
        mark(1),
        Instruction("return"),
    ]
    dut = load(sequencer, program)

    def frame(pairs, check=False, continues=False):
        marks, *counts = run_frame(
            dut, command(pairs, check), continues, lambda: rng.random() < 0.5
        )
        return [number for number, _ in marks], *counts

    assert frame(2, continues=True) == ([1, 2, 1, 2], 2, 0)
    assert frame(0, continues=True) == ([], 0, 0)
    assert frame(1) == ([1, 2, 3, 4], 1, 33)
    assert frame(0, check=True) == ([4], 0, 33)
