"""Yosys's static timing, as a second witness beside the depth rule.

Yosys has delays for the 7-series only, and only for logic: none for wires.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from builder.verilator import Parameter
from toolchain.synthesis.yosys import SYNTHESIS, SynthesisError, map_design

_ANALYSIS = (
    "flatten; read_verilog -lib -specify -overwrite +/xilinx/cells_sim.v; "
    "tee -q -o all.txt sta; setattr -unset sta_arrival; delete t:DSP48E1; tee -q -o fabric.txt sta"
)


class Timing(NamedTuple):
    """The slowest paths, in picoseconds."""

    slowest: int
    without_dsps: int
    """A 7-series DSP takes 25 bits by 18, so there a wider product passes through two."""

    def __str__(self) -> str:
        return f"{self.slowest:,} ps, and {self.without_dsps:,} ps outside the DSPs"


def measure_timing(
    top: str, sources: Sequence[Path], parameters: Mapping[str, Parameter] | None = None
) -> Timing:
    no_ultra_ram = "setattr -unset ram_style a:ram_style"  # which the 7-series lacks
    command = f"{no_ultra_ram}; {SYNTHESIS.replace('xcup', 'xc7')}; {_ANALYSIS}"
    folder = map_design(f"timing-{top}", top, sources, parameters or {}, command)
    return Timing(*(_latest(folder / name) for name in ("all.txt", "fabric.txt")))


def _latest(report: Path) -> int:
    if not (found := re.search(r"Latest arrival time in '.*' is (\d+)", report.read_text())):
        raise SynthesisError("yosys found no path to time")
    return int(found[1])
