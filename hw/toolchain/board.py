"""Gathers what a vendor's tools need: `python -m toolchain.board BOARD PROFILE FOLDER`."""

import argparse
import dataclasses
import math
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from builder.errors import EmulatorError
from builder.gateware import card_sources
from builder.profiles import MAX_ENGINES
from toolchain import HW
from toolchain.profiles import Profile, load_profile
from toolchain.report import measurements

BOARDS = HW / "boards"
ULTRASCALE = BOARDS / "ultrascale"
TOPS = {"alveo_u250": "alveo_u250", "aws_f2": "cl_pairingd"}


class Resources(NamedTuple):
    """The fields are named as in a measurement of area."""

    dsps: float
    block_rams: float
    luts: float
    flip_flops: float


_NAMES = ("DSPs", "block RAMs", "LUTs", "flip-flops")
_WHOLE_DIE = Resources(3072, 672, 432_000, 864_000)
# What each die leaves to a card, from the lowest up.
DIES = {
    # The XDMA core is on die 1. Its size is an allowance, since it has not been built.
    "alveo_u250": (_WHOLE_DIE, Resources(3072, 572, 362_000, 784_000), _WHOLE_DIE, _WHOLE_DIE),
    # Counted from the kit's small_shell_level_1_fp_cl.xdc, with the slices rounded down.
    "aws_f2": (
        Resources(2544, 600, 380_000, 760_000),
        Resources(2400, 528, 320_000, 640_000),
        _WHOLE_DIE,
    ),
}
# The order in which dies get one more engine. The last has the link's own logic.
_FILLING = {"alveo_u250": (3, 2, 0, 1), "aws_f2": (2, 0, 1)}
_F2_CARD = "WRAPPER/CL/u_card"
_CASCADE = """\
# The engines' MMCM is fed by one of the F2 shell's, which is not next to it. The kit has this
# exception for its own clock generator, in mmcm_cascade.xdc, and its scripts do not read that file.
set reference [get_nets -segments -of_objects [get_pins WRAPPER/CL/u_engine_clock/u_mmcm/CLKIN1]]
set_property CLOCK_DEDICATED_ROUTE ANY_CMT_COLUMN $reference
"""
_OSCILLATOR_MHZ = 1200  # engine_clock.sv's.
_MOST_ON_A_DIE = 16  # The most with which the shell has been held to the depth rule.


def spread(board: str, engines: int) -> list[int]:
    """The engines on each die, as evenly as they go."""
    order = _FILLING[board]
    return [len(range(order.index(die), engines, len(order))) for die in range(len(order))]


def export(
    board: str, profile: Profile, folder: Path, dies: Sequence[int], engine_mhz: int = 300
) -> None:
    """Writes the board's files, with `dies[n]` engines on die n.

    The top level's file gains all the RTL, in order, since the F2 kit reads files in any order.
    """
    _check_fit(board, profile, dies)
    shell = {**profile.shell, "HostRing": board == "aws_f2"}
    profile = dataclasses.replace(
        profile,
        engines=sum(dies),
        dies=tuple(filter(None, dies)),
        document={**profile.document, "shell": shell},
    )
    # The F2 kit has a folder for each kind of file, and fixed names for the constraints.
    design = folder / "design" if board == "aws_f2" else folder
    design.mkdir(parents=True, exist_ok=True)
    for path in (BOARDS / board).iterdir():
        if path.is_file():
            shutil.copy(path, design)
    top = design / f"{TOPS[board]}.sv"
    divider = math.ceil(8 * _OSCILLATOR_MHZ / engine_mhz)
    macros = f"`define ENGINE_CLOCK_EIGHTHS {divider}\n`define ULTRA_RAM\n"
    with tempfile.TemporaryDirectory() as scratch:
        sources = [*card_sources(profile, Path(scratch)), *sorted(ULTRASCALE.glob("*.sv")), top]
        top.write_text("\n".join([macros, *(path.read_text() for path in sources)]))

    crossings = (ULTRASCALE / "crossings.xdc").read_text()
    if board == "aws_f2":
        constraints = folder / "build/constraints/small_shell_cl_pnr_user.xdc"
        constraints.parent.mkdir(parents=True, exist_ok=True)
        constraints.write_text("\n".join([crossings, _CASCADE, _placement(_F2_CARD, dies)]))
    else:
        (folder / "crossings.xdc").write_text(crossings)
        (folder / "dies.xdc").write_text(_placement("u_card", dies))


def _check_fit(board: str, profile: Profile, dies: Sequence[int]) -> None:
    if len(dies) != len(DIES[board]) or not 1 <= sum(dies) <= MAX_ENGINES:
        raise EmulatorError(f"{board} takes 1 to {MAX_ENGINES} engines on {len(DIES[board])} dies")
    measured = measurements.load()
    each = measured.get(profile.name, {}).get("area", {})
    if not each:
        print(
            f"{profile.name} has no area in docs/internals/profiles.md, "
            "so its engines may not fit a die; `python -m toolchain.synthesis` measures one",
            file=sys.stderr,
        )
    # Each engine is charged a whole shell's logic, for its slots and its share of the rest. The
    # shell's memories go in UltraRAM.
    shell = measured[measurements.SHELL]["area"] | {"block_rams": 0}
    needs = [each.get(field, 0) + shell[field] for field in Resources._fields]
    for die, (count, room) in enumerate(zip(dies, DIES[board], strict=True)):
        holds, name, need, have = min(
            (have / need, name, need, have)
            for name, need, have in zip(_NAMES, needs, room, strict=True)
            if need
        )
        if not 0 <= count <= (most := min(int(holds), _MOST_ON_A_DIE)):
            raise EmulatorError(
                f"die {die} of {board} holds at most {most} {profile.name} engines, not {count}: "
                f"each takes {need:,g} of its {have:,g} {name}"
            )


def _placement(card: str, dies: Sequence[int]) -> str:
    """The skid buffers between dies are left free, so that the placer can spread them."""
    lines = ["# Each engine shares a die with its slots. Written by `python -m toolchain.board`."]
    used = [(die, count) for die, count in enumerate(dies) if count]
    for index, (die, count) in enumerate(used):
        first = sum(dies[:die])
        cells = [f"u_shell/u_fabric/gen_dies[{index}].u_die"]
        cells += [f"gen_engines[{engine}].u_engine" for engine in range(first, first + count)]
        assign = f"set_property USER_SLR_ASSIGNMENT SLR{die}"
        lines += [f"{assign} [get_cells {{{card}/{cell}}}]" for cell in cells]
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description="Write a board's sources for one profile.")
    parser.add_argument("board", choices=TOPS)
    parser.add_argument("profile")
    parser.add_argument("folder", type=Path)
    count = parser.add_mutually_exclusive_group()
    count.add_argument("--engines", type=int, metavar="N", help="spread this many over the dies")
    count.add_argument("--dies", type=int, nargs="+", metavar="N", help="or put these on each die")
    parser.add_argument(
        "--engine-mhz",
        type=int,
        choices=range(50, 401),
        default=300,
        metavar="MHZ",
        help="the engines' clock, from 50 to 400, rounded down to one that the board can make",
    )
    arguments = parser.parse_args()
    try:
        profile = load_profile(arguments.profile)
        engines = profile.engines if arguments.engines is None else arguments.engines
        dies = arguments.dies or spread(arguments.board, engines)
        export(arguments.board, profile, arguments.folder, dies, arguments.engine_mhz)
    except (EmulatorError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
