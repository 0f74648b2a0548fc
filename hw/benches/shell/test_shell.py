"""The whole shell: its scenarios on independent bus models, and its depth."""

import pytest

from benches.shell.simulator import simulate
from toolchain.profiles import rtl_sources
from toolchain.synthesis import AT_300_MHZ, measure_depth, synthesise


def test_every_scenario_passes(tmp_path):
    ran, failed = simulate(tmp_path)
    assert ran > 20 and failed == 0


@pytest.mark.parametrize(
    "parameters",
    [
        {"Engines": 1},
        pytest.param({"Engines": 32, "Dies": 3, "DieEngines": 0x100808}, marks=pytest.mark.slow),
    ],
)
def test_the_shell_keeps_the_depth_rule(parameters):
    netlist = synthesise("shell", rtl_sources("shell"), parameters)
    assert measure_depth(netlist, AT_300_MHZ).violations == []
