"""Lints each profile's card, and the boards around the first, with all of Verilator's warnings.

`python -m toolchain.lint [PROFILE...]` takes every profile if none is named.
"""

import sys
import tempfile
from pathlib import Path

from builder import verilator
from builder.errors import EmulatorError
from builder.gateware import card_sources
from toolchain.board import BOARDS, TOPS, ULTRASCALE
from toolchain.profiles import Profile, all_profiles, load_profile
from toolchain.ulx3s import design as ulx3s


def lint(profile: Profile, top: str = "card", *more: str | Path) -> None:
    """Raises `EmulatorError` with the warnings. `more` holds the flags and files around a card."""
    with tempfile.TemporaryDirectory() as folder:
        sources = card_sources(profile, Path(folder))
        flags = ["--lint-only", "-Wall", "--top-module", top]
        verilator.run([verilator.find_verilator(), *flags, *sources, *more])


def lint_board(board: str, profile: Profile) -> None:
    top, folder = TOPS[board], BOARDS / board
    stand_ins = ["-y", str(folder / "lint"), f"-I{folder}"]
    stand_ins += ["-y", str(ULTRASCALE), "-y", str(ULTRASCALE / "lint")]
    lint(profile, top, BOARDS / "lint.vlt", *stand_ins, folder / f"{top}.sv")


def main() -> int:
    try:
        profiles = [load_profile(name) for name in sys.argv[1:]] or all_profiles()
        for profile in profiles:
            lint(profile)
        for board in TOPS:
            lint_board(board, profiles[0])
        around = [*ulx3s.around_the_card(), ulx3s.PLL_STAND_IN]
        lint(ulx3s.board_profile("eta163"), ulx3s.TOP, *around)
    except EmulatorError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
