"""The depth rule and the area count, on netlists that Yosys makes of designs.sv."""

from dataclasses import replace
from pathlib import Path

import pytest

from toolchain.synthesis import (
    AT_300_MHZ,
    Area,
    SynthesisError,
    measure_area,
    measure_depth,
    measure_timing,
    synthesise,
)

DESIGNS = [Path(__file__).with_name("designs.sv")]


@pytest.fixture(scope="module")
def design():
    netlist = synthesise("designs", DESIGNS)
    instances = netlist.modules["designs"]["cells"]
    return lambda name: replace(netlist, top=instances[name]["type"])


@pytest.mark.parametrize(
    ("name", "deepest"),
    [
        ("eight_levels", "8 LUT levels"),
        ("sixteen_levels_and_a_register", "8 LUT levels"),
        ("full_carry", "2 LUT levels + 128 carry bits"),
        ("dsp_and_adder", "1 LUT levels + 48 carry bits + 1 DSPs"),
        ("lut_ram_and_two_levels", "2 LUT levels + 1 RAM reads"),
        ("block_ram_and_two_levels", "2 LUT levels + 1 RAM reads"),
    ],
)
def test_a_design_at_the_limit_passes(design, name, deepest):
    depth = measure_depth(design(name))
    assert (str(depth), depth.violations) == (deepest, [])


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("nine_levels", "9 LUT levels"),
        ("long_carry", "1 LUT levels + 129 carry bits"),
        ("carry_and_three_levels", "3 LUT levels + 16 carry bits"),
        ("dsp_and_long_adder", "1 LUT levels + 64 carry bits + 1 DSPs"),
        ("dsp_adder_and_level", "2 LUT levels + 48 carry bits + 1 DSPs"),
        ("dsp_after_dsp", "2 DSPs"),
        ("three_levels_after_lut_ram", "3 LUT levels + 1 RAM reads"),
        ("three_levels_around_lut_ram", "3 LUT levels + 1 RAM reads"),
        ("three_levels_after_block_ram", "3 LUT levels + 1 RAM reads"),
    ],
)
def test_a_design_past_the_limit_fails(design, name, path):
    violations = measure_depth(design(name)).violations
    assert any(violation.startswith(f"{path} in ") for violation in violations), violations


@pytest.mark.parametrize(
    "name",
    [
        "eight_levels",
        "full_carry",
        "dsp_and_adder",
        "lut_ram_and_two_levels",
        "block_ram_and_two_levels",
    ],
)
def test_each_clause_is_tighter_at_300_mhz(design, name):
    assert measure_depth(design(name), AT_300_MHZ).violations


def test_static_timing_follows_the_carry_chain():
    timing = measure_timing("adder", DESIGNS, {"W": 64})
    assert 16 * 100 < timing.slowest == timing.without_dsps < 3900


@pytest.mark.parametrize(("name", "cause"), [("a_latch", "LDCE"), ("a_loop", "combinational loop")])
def test_what_cannot_be_timed_is_refused(design, name, cause):
    with pytest.raises(SynthesisError, match=cause):
        measure_depth(design(name))


@pytest.mark.parametrize(
    ("name", "area"),
    [
        ("sixteen_levels_and_a_register", Area(luts=16, flip_flops=1, dsps=0, block_rams=0)),
        ("dsp_after_dsp", Area(luts=0, flip_flops=0, dsps=2, block_rams=0)),
        ("lut_ram_and_two_levels", Area(luts=8 + 2, flip_flops=0, dsps=0, block_rams=0)),
    ],
)
def test_area_counts_every_instance(design, name, area):
    assert measure_area(design(name)) == area


def test_area_counts_block_ram(design):
    assert measure_area(design("block_ram_and_two_levels")).block_rams == 0.5


def test_equal_instances_are_mapped_once(design):
    assert sum(name.startswith("level$") for name in design("nine_levels").modules) == 1
    assert design("first_copy").top == design("second_copy").top


def test_an_error_of_yosys_is_reported():
    with pytest.raises(SynthesisError, match="missing_module"):
        synthesise("missing_module", DESIGNS)
