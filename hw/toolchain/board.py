"""Gathers what a vendor's tools need: `python -m toolchain.board BOARD PROFILE FOLDER`."""

import argparse
import dataclasses
import shutil
import sys
import tempfile
from pathlib import Path

from builder.errors import EmulatorError
from builder.gateware import card_sources
from toolchain import HW
from toolchain.profiles import Profile, load_profile
from toolchain.shell.registers import SPEC

BOARDS = HW / "boards"
TOPS = {"alveo_u250": "alveo_u250", "aws_f2": "cl_pairingd"}


def export(board: str, profile: Profile, folder: Path) -> None:
    """Copies the board's files. The top level's file gains all the RTL, in the order to read it."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in (BOARDS / board).iterdir():
        if path.is_file():
            shutil.copy(path, folder)
    top = folder / f"{TOPS[board]}.sv"
    with tempfile.TemporaryDirectory() as scratch:
        sources = [*card_sources(profile, Path(scratch)), top]
        top.write_text("\n".join(path.read_text() for path in sources))


def main() -> int:
    most = SPEC["constants"]["max_engines"]["value"]
    parser = argparse.ArgumentParser(description="Write a board's sources for one profile.")
    parser.add_argument("board", choices=TOPS)
    parser.add_argument("profile")
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--engines", type=int, choices=range(1, most + 1), metavar="N", help=f"up to {most}"
    )
    arguments = parser.parse_args()
    try:
        profile = load_profile(arguments.profile)
        profile = dataclasses.replace(profile, engines=arguments.engines or profile.engines)
        export(arguments.board, profile, arguments.folder)
    except (EmulatorError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
