"""Cycles, area and depth, under the project's one Yosys command."""

import pytest

from toolchain.prime.curves import CURVES
from toolchain.prime.isa import FIRST, G1_CHECKED, PREPARE, SHARED, VALUE
from toolchain.prime.machine import Machine
from toolchain.prime.pairing import pairing_image
from toolchain.prime.sequencer import busy_cycles
from toolchain.profiles import load_profile
from toolchain.synthesis import AT_300_MHZ, measure_area, measure_depth, synthesise_engine


@pytest.mark.parametrize(
    ("name", "curve", "dsp_cycles"),
    [("ate", "bls12-381", 6.3e6), pytest.param("ate254", "bn254", 3.5e6, marks=pytest.mark.slow)],
)
def test_a_pairing_keeps_to_its_cost_and_the_tight_depth_rule(name, curve, dsp_cycles):
    profile = load_profile(name)
    machine, netlist = Machine.of(profile), synthesise_engine(profile)
    image, area = pairing_image(machine, CURVES[curve]), measure_area(netlist)
    cycles = busy_cycles(machine, image, FIRST | VALUE) / machine.lanes
    assert 0 < area.dsps * cycles <= dsp_cycles and area.luts * cycles <= 1.1e9
    assert area.block_rams <= 96
    assert measure_depth(netlist, AT_300_MHZ).violations == []


def test_a_pairing_and_a_stored_entry_keep_to_their_cycles():
    """An engine prepares a trapdoor once, and here it then has ten frames of entries."""
    machine = Machine.of(load_profile("ate"))
    image, entry = pairing_image(machine, CURVES["bls12-381"]), FIRST | VALUE | SHARED | G1_CHECKED
    pairing, first, later = (
        busy_cycles(machine, image, command) / machine.lanes
        for command in (FIRST | VALUE, entry | PREPARE, entry)
    )
    assert pairing <= 14_400 and (first + 9 * later) / 10 <= 11_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profile", "dsps"), [("ate254a-mmm", 11), ("ate254a-karatsuba", 17), ("ate254a-dual", 20)]
)
def test_a_papers_design_keeps_to_its_dsps_and_the_depth_rule(profile, dsps):
    netlist = synthesise_engine(load_profile(profile))
    assert 0 < measure_area(netlist).dsps <= dsps
    assert measure_depth(netlist).violations == []
