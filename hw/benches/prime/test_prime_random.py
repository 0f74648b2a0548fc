"""Random programs, on the RTL and on the model."""

import pytest

from toolchain.prime.curves import CURVES
from toolchain.prime.isa import Op
from toolchain.prime.lockstep import MismatchError, OpenEngine
from toolchain.prime.model import Model
from toolchain.prime.multipliers import multiplier_for
from toolchain.prime.random_programs import coverage, random_program, required_coverage
from toolchain.prime.sequencer import steps
from toolchain.profiles import load_profile


def follow(dut, multiplier, program, image):
    dut.load(image)
    lanes = dut.machine.lanes
    model = Model(multiplier, program.image)
    dut.follow(model, program.command, program.payload, lambda i: (i % lanes, i // 3 % lanes))


@pytest.mark.parametrize(
    ("profile", "curve", "seeds"),
    [
        ("ate", "bls12-381", 3),
        pytest.param("ate", "bn254a", 50, marks=pytest.mark.slow),
        pytest.param("ate254", "bn254", 50, marks=pytest.mark.slow),
    ],
)
def test_random_programs_match_the_model_and_cover_every_hazard(profile, curve, seeds):
    covered, ops = set(), set()
    with OpenEngine(load_profile(profile)) as dut:
        multiplier = multiplier_for(dut.machine, CURVES[curve])
        for seed in range(seeds):
            program = random_program(multiplier, seed)
            follow(dut, multiplier, program, program.image)
            covered.update(coverage(dut.machine, program))
            ops |= program.ops
        assert dut.is_clear()
    assert ops == set(Op)
    assert required_coverage(dut.machine) - covered == set()


def test_the_comparison_notices_another_program():
    with OpenEngine(load_profile("ate")) as dut:
        multiplier = multiplier_for(dut.machine, CURVES["bls12-381"])
        program = random_program(multiplier, 0)
        run = (step.instruction for step in steps(dut.machine, program.image, program.command))
        changed = {i.encode(): i._replace(op=Op.ADD).encode() for i in run if i.op == Op.SUB}
        image = [changed.get(word, word) for word in program.image]
        with pytest.raises(MismatchError):
            follow(dut, multiplier, program, image)
