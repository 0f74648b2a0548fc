"""The assembler, and the shipped programs on the model."""

import re

import pytest

from oracle.binary import CURVES
from toolchain import REPOSITORY
from toolchain.binary.assembler import assemble
from toolchain.binary.isa import Instruction, decode
from toolchain.binary.machine import Machine
from toolchain.binary.model import Model
from toolchain.binary.source import PROGRAMS, AssemblyError

MACHINE = Machine(163, (7, 6, 3), registers=16, program_words=8)


@pytest.fixture
def translate(tmp_path):
    def of_text(text, machine=MACHINE):
        source = tmp_path / "test.s"
        source.write_text(".register x, y, z, w\n" + text.replace(" / ", "\n"))
        return [decode(word) for word in assemble(source, machine)]

    return of_text


def test_operands_fill_their_fields(translate):
    program = translate("top: / loop half, end / mul w, x + 1, y + z / end: / jump top")
    assert program == [
        Instruction("loop", last=1, immediate=82),
        Instruction("mul", d=4, a=1, c=2, e=3, one=1),
        Instruction("jump", immediate=0),
    ]


def test_a_macro_may_recurse_on_a_constant(translate):
    text = ".macro down r, k / .if k > 1 / down r, k/2 / .else / in r / .end / sqr r, r, k / .end"
    program = translate(text + " / down y, 2 + 3 / halt")
    assert [(each.name, each.d, each.immediate) for each in program[:-1]] == [
        ("in", 2, 0),
        ("sqr", 2, 1),
        ("sqr", 2, 2),
        ("sqr", 2, 5),
    ]


@pytest.mark.parametrize(
    ("text", "twins"),
    [
        ("mul y, x, z / add z, x / mul w, x, z", [0]),
        ("mul y, x, x / mul z, x, x / mul w, x, x", [0]),
        ("mul y, x, z / mul w, x, y", []),
        ("mul y, x, z / mul w, x + 1, z", []),
        ("mul x, x, z / mul w, x, z", []),
        ("mul y, x, z / add x, z / mul w, x, z", []),
        ("mul y, x, z / sqr z, z, 2 / mul w, x, z", []),
        ("mul y, x, z / here: / mul w, x, z", []),
    ],
)
def test_twins_are_marked_only_where_the_first_can_wait(translate, text, twins):
    program = translate(text + " / halt")
    assert [address for address, each in enumerate(program) if each.twin] == twins


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frob x", "test.s:2: frob is neither"),
        ("add x", "add takes 2 operands, not 1"),
        ("add x, q", "q is not a register"),
        ("mul x, x + y + z, w", "more than 2 registers"),
        ("mul x, y, z + 1", "only the left factor"),
        ("sqr x, y, 1024", "not a count from 1 to 1023"),
        ("sqr x, y, m - m", "not a count"),
        ("sqrt x, y, 1", "no square roots"),
        ("push x", "no stack"),
        ("jump nowhere", "no label nowhere"),
        ("a: / a:", "'a' is taken"),
        (".register m", "'m' is taken"),
        (".register " + ", ".join("abcdefghijkl"), "no register is left for l"),
        ("loop 2, a / a:", "a loop needs a body"),
        ("loop 2, a / halt / a:", "no control instruction"),
        ("jump b / loop 2, a / b: / in x / a:", "inside a loop"),
        (".if x / .end", "x is not a constant"),
        (".if 1", ".if has no .end"),
        (".macro again / again / .end / again", "nest without end"),
        (".include absent.s", "no file absent.s"),
        (" / ".join(["in x"] * 8), "9 words, of 8"),
    ],
)
def test_a_fault_is_named(translate, text, cause):
    with pytest.raises(AssemblyError, match=re.escape(cause)):
        translate(text + " / halt")


def test_a_program_cannot_run_off_its_end(translate):
    with pytest.raises(AssemblyError, match="last instruction"):
        translate("in x")


def run_on_model(source, curve, elements, pairs):
    machine = Machine(curve.m, curve.taps[:-1], roots=len(curve.taps) == 2, stack_words=568)
    reply = Model(machine, assemble(source, machine)).run(machine.to_words(elements), pairs)
    return tuple(machine.to_elements(reply))


@pytest.mark.parametrize(
    ("program", "name"),
    [
        ("eta.s", "ss1223"),
        ("eta_squaring.s", "ss163"),
        ("eta_squaring.s", "ss283"),
        ("miller.s", "ss163"),
        ("miller.s", "ss283"),
        ("tate.s", "ss163"),
        ("tate_precomputed.s", "ss283"),
    ],
)
def test_a_program_computes_eta_t_on_the_model(program, name):
    curve = CURVES[name]
    p = curve.generator
    q = curve.times(3, p)
    assert run_on_model(PROGRAMS / program, curve, [*p, *q], 1) == curve.eta_t(p, q)


def test_the_example_in_the_manual_inverts(tmp_path):
    manual = (REPOSITORY / "docs/internals/binary-engine.md").read_text()
    source = tmp_path / "example.s"
    source.write_text(re.search(r"```asm\n(.*?)```", manual, re.DOTALL)[1])
    curve = CURVES["ss283"]
    assert run_on_model(source, curve, [5, 1 << 200], 2) == (curve.inv(5), curve.inv(1 << 200))
