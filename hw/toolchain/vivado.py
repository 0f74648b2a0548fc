"""Builds one engine in Vivado, and prints its clock, area and power: `make vivado-engine`.

It has never been run with Vivado itself.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from builder.errors import EmulatorError
from builder.gateware import profile_files
from toolchain.board import ULTRASCALE
from toolchain.profiles import Profile, load_profile, rtl_sources

PARTS = {"aws_f2": "xcvu47p-fsvh2892-2-e", "alveo_u250": "xcu250-figd2104-2L-e"}


def build(profile: Profile, board: str, mhz: int, folder: Path) -> int:
    """Vivado's exit status. Its reports are left in `folder`."""
    if not (vivado := shutil.which("vivado")):
        raise EmulatorError("vivado is not on the PATH; source its settings64.sh first")
    texts = [path.read_text() for path in rtl_sources(profile.engine)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "engine.sv").write_text(
        "\n".join([*texts, profile_files(profile)["profile_engine.sv"]])
    )
    script = ["-source", str(ULTRASCALE / "one_engine.tcl"), "-tclargs", PARTS[board], str(mhz)]
    return subprocess.run([vivado, "-mode", "batch", "-notrace", *script], cwd=folder).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description="Build one engine in Vivado.")
    parser.add_argument("profile", nargs="?", default="ate")
    parser.add_argument("--board", choices=PARTS, default="aws_f2")
    parser.add_argument(
        "--engine-mhz", type=int, choices=range(50, 601), default=300, metavar="MHZ"
    )
    parser.add_argument("--folder", type=Path, default=Path("build/engine"), help="for its reports")
    options = parser.parse_args()
    try:
        return build(
            load_profile(options.profile), options.board, options.engine_mhz, options.folder
        )
    except (EmulatorError, OSError) as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
