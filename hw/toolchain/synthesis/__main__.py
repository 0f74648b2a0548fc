"""Prints a design's area and depth, and fails if it breaks the depth rule.

python -m toolchain.synthesis eta1223                  # a profile's engine
python -m toolchain.synthesis --module NAME -G M=163   # any module in hw/rtl
"""

import argparse
import sys

from builder.errors import EmulatorError
from toolchain import HW
from toolchain.profiles import load_profile, rtl_sources
from toolchain.synthesis import (
    Netlist,
    SynthesisError,
    measure_area,
    measure_depth,
    synthesise,
    synthesise_engine,
)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure area, and check the depth rule.")
    design = parser.add_mutually_exclusive_group(required=True)
    design.add_argument("profile", nargs="?", help="synthesise this profile's engine")
    design.add_argument("--module", help="synthesise this module of hw/rtl")
    parser.add_argument("-G", dest="parameters", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--modules", action="store_true", help="give each module's area too")
    arguments = parser.parse_args()
    try:
        if arguments.module:
            netlist = _synthesise_module(arguments.module, arguments.parameters)
        else:
            netlist = synthesise_engine(load_profile(arguments.profile))
        for module in netlist.modules if arguments.modules else [netlist.top]:
            print(f"{module}: {measure_area(netlist, module)}")
        depth = measure_depth(netlist)
    except (EmulatorError, SynthesisError) as error:
        print(error, file=sys.stderr)
        return 1
    print(f"deepest paths: {depth}")
    for violation in depth.violations:
        print(f"too deep: {violation}", file=sys.stderr)
    return int(bool(depth.violations))


def _synthesise_module(module: str, assignments: list[str]) -> Netlist:
    source = next((HW / "rtl").glob(f"*/{module}.sv"), None)
    if source is None:
        raise SynthesisError(f"hw/rtl has no module {module}")
    pairs = (assignment.partition("=") for assignment in assignments)
    parameters = {name: int(value) if value.isdigit() else value for name, _, value in pairs}
    return synthesise(module, rtl_sources(source.parent.name), parameters)


if __name__ == "__main__":
    sys.exit(main())
