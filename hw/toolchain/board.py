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
    ultra_rams: float


_NAMES = ("DSPs", "block RAMs", "LUTs", "flip-flops", "UltraRAMs")
_WHOLE_DIE = Resources(3072, 672, 432_000, 864_000, 320)
# What each die leaves to a card, from the lowest up.
DIES = {
    # The XDMA core is on die 1. Its size is an allowance, since it has not been built.
    "alveo_u250": (_WHOLE_DIE, Resources(3072, 572, 362_000, 784_000, 320), _WHOLE_DIE, _WHOLE_DIE),
    # Counted from the kit's small_shell_level_1_fp_cl.xdc, with the slices rounded down.
    "aws_f2": (
        Resources(2544, 600, 380_000, 760_000, 288),
        Resources(2400, 528, 320_000, 640_000, 256),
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
_MOST_FOR_A_DIGESTER = 4  # It takes about 2,000 cycles over an entry, and an engine over 10,000.


def spread(board: str, profile: Profile, engines: int) -> list[int]:
    """The engines on each die, as evenly as the dies can hold them."""
    dies = [0] * len(DIES[board])

    def fullness(die: int) -> tuple[bool, int]:
        return _shortage(profile, dies[die] + 1, DIES[board][die]) is not None, dies[die]

    for _ in range(min(engines, MAX_ENGINES + 1)):
        dies[min(_FILLING[board], key=fullness)] += 1
    return dies


def _groups(profile: Profile, engines: int) -> list[int]:
    """A die's engines, in groups that each have a digester. To the shell, each group is a die."""
    count = math.ceil(engines / (_MOST_FOR_A_DIGESTER if profile.shell["Digests"] else MAX_ENGINES))
    return [len(range(first, engines, count)) for first in range(count)]


def export(
    board: str, profile: Profile, folder: Path, dies: Sequence[int], engine_mhz: int = 300
) -> None:
    """Writes the board's files, with `dies[n]` engines on die n.

    The top level's file gains all the RTL, in order, since the F2 kit reads files in any order.
    """
    _check_fit(board, profile, dies)
    groups = [(die, size) for die, count in enumerate(dies) for size in _groups(profile, count)]
    shell = {**profile.shell, "HostRing": board == "aws_f2"}
    profile = dataclasses.replace(
        profile,
        engines=sum(dies),
        dies=tuple(size for _, size in groups),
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
        constraints.write_text("\n".join([crossings, _CASCADE, _placement(_F2_CARD, groups)]))
    else:
        (folder / "crossings.xdc").write_text(crossings)
        (folder / "dies.xdc").write_text(_placement("u_card", groups))


def _check_fit(board: str, profile: Profile, dies: Sequence[int]) -> None:
    if len(dies) != len(DIES[board]) or not 1 <= sum(dies) <= MAX_ENGINES:
        raise EmulatorError(f"{board} takes 1 to {MAX_ENGINES} engines on {len(DIES[board])} dies")
    if "area" not in measurements.load().get(profile.name, {}):
        print(
            f"{profile.name} has no area in docs/internals/profiles.md, "
            "so its engines may not fit a die; `python -m toolchain.synthesis` measures one",
            file=sys.stderr,
        )
    for die, (count, room) in enumerate(zip(dies, DIES[board], strict=True)):
        if shortage := _shortage(profile, count, room):
            raise EmulatorError(
                f"die {die} of {board} cannot hold {count} {profile.name} engines: {shortage}"
            )


def _shortage(profile: Profile, count: int, room: Resources) -> str | None:
    """Why so many engines do not fit a die. Each group is charged a whole shell."""
    if not 0 <= count <= _MOST_ON_A_DIE:
        return f"a die takes 0 to {_MOST_ON_A_DIE}"
    measured = measurements.load()
    engine, shell = measured.get(profile.name, {}).get("area", {}), measured[measurements.SHELL]
    # The shell's memories go in UltraRAM, which holds eight times as much.
    whole, channel = (
        area | {"block_rams": 0, "ultra_rams": math.ceil(area["block_rams"] / 8)}
        for area in (shell["area"], shell["channel"])
    )
    groups = len(_groups(profile, count))
    for field, name, have in zip(Resources._fields, _NAMES, room, strict=True):
        need = count * (engine.get(field, 0) + channel[field]) + groups * whole[field]
        if need > have:
            return f"they take {need:,g} of its {have:,g} {name}"
    return None


def _placement(card: str, groups: Sequence[tuple[int, int]]) -> str:
    """The skid buffers between dies are left free, so that the placer can spread them."""
    lines = ["# Each engine shares a die with its slots. Written by `python -m toolchain.board`."]
    for index, (die, count) in enumerate(groups):
        first = sum(size for _, size in groups[:index])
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
        dies = arguments.dies or spread(arguments.board, profile, engines)
        export(arguments.board, profile, arguments.folder, dies, arguments.engine_mhz)
    except (EmulatorError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
