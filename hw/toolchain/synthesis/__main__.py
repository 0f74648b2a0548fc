"""Prints a design's area and depth, and fails if it breaks the depth rule.

python -m toolchain.synthesis eta1223                  # a profile's engine
python -m toolchain.synthesis --module NAME -G M=163   # any module in hw/rtl
"""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path

from builder.errors import EmulatorError
from builder.verilator import Parameter
from toolchain import HW
from toolchain.profiles import load_profile, rtl_sources
from toolchain.synthesis import (
    AT_250_MHZ,
    AT_300_MHZ,
    SynthesisError,
    measure_area,
    measure_depth,
    measure_timing,
    rule_for,
    synthesise,
)

Design = tuple[str, list[Path], Mapping[str, Parameter]]


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure area, and check the depth rule.")
    design = parser.add_mutually_exclusive_group(required=True)
    design.add_argument("profile", nargs="?", help="synthesise this profile's engine")
    design.add_argument("--module", help="synthesise this module of hw/rtl")
    parser.add_argument("-G", dest="parameters", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--modules", action="store_true", help="give each module's area too")
    parser.add_argument("--tight", action="store_true", help="apply the rule for 300 MHz")
    parser.add_argument("--timing", action="store_true", help="give the 7-series' timing instead")
    arguments = parser.parse_args()
    try:
        if arguments.module:
            chosen, rule = _module(arguments.module, arguments.parameters), AT_250_MHZ
        else:
            profile = load_profile(arguments.profile)
            chosen = profile.engine_module, rtl_sources(profile.engine), profile.parameters
            rule = rule_for(profile)
        if arguments.timing:
            print(f"slowest path: {measure_timing(*chosen)}")
            return 0
        netlist = synthesise(*chosen)
        for module in netlist.modules if arguments.modules else [netlist.top]:
            print(f"{module}: {measure_area(netlist, module)}")
        depth = measure_depth(netlist, AT_300_MHZ if arguments.tight else rule)
    except (EmulatorError, SynthesisError) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"deepest paths: {depth}")
    for violation in depth.violations:
        print(f"too deep: {violation}", file=sys.stderr)
    return int(bool(depth.violations))


def _module(module: str, assignments: list[str]) -> Design:
    source = next((HW / "rtl").glob(f"*/{module}.sv"), None)
    if source is None:
        raise SynthesisError(f"hw/rtl has no module {module}")
    pairs = (assignment.partition("=") for assignment in assignments)
    parameters = {name: int(value) if value.isdigit() else value for name, _, value in pairs}
    return module, rtl_sources(source.parent.name), parameters


if __name__ == "__main__":
    sys.exit(main())
