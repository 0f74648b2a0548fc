"""Area and logic depth of the gateware, from one pinned Yosys command."""

from toolchain.synthesis.area import Area, measure_area
from toolchain.synthesis.depth import AT_250_MHZ, AT_300_MHZ, Depth, measure_depth, rule_for
from toolchain.synthesis.netlist import Netlist
from toolchain.synthesis.timing import measure_timing
from toolchain.synthesis.yosys import SynthesisError, synthesise, synthesise_engine

__all__ = [
    "AT_250_MHZ",
    "AT_300_MHZ",
    "Area",
    "Depth",
    "Netlist",
    "SynthesisError",
    "measure_area",
    "measure_depth",
    "measure_timing",
    "rule_for",
    "synthesise",
    "synthesise_engine",
]
