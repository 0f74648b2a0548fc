"""Compiles a profile's emulator, and says how to run it."""

import sys
from pathlib import Path

from . import verilator
from .cache import cached
from .errors import EmulatorError
from .gateware import card_sources, profile_files, shipped_sources
from .profiles import HW, Profile, load_profile

DEFAULT_PROFILES = ("eta1223", "ate")

_HARNESS = HW / "emulator"


def check(profile: str) -> None:
    """Raises `EmulatorError` if the profile is unknown or a tool that it needs is missing."""
    load_profile(profile)
    verilator.verilator_version()
    verilator.find_compiler()


def build(profile: str) -> Path:
    """The emulator of a profile, compiled now unless the cache holds it."""
    chosen = load_profile(profile)
    header = _header(chosen)

    def make(folder: Path) -> None:
        sources = [_HARNESS / "card.vlt", *card_sources(chosen, folder)]
        verilator.verilate("card", sources, folder / "model")
        (folder / "model/profile.h").write_text(header)
        verilator.link(folder / "model", [_HARNESS / "main.cpp"], folder / "emulator")

    paths = [*shipped_sources(chosen), *sorted(_HARNESS.iterdir())]
    texts = [header, *profile_files(chosen).values(), *(path.read_text() for path in paths)]
    return cached(chosen.name, [verilator.fingerprint(), *texts], make) / "emulator"


def command(executable: Path, address: str) -> list[str]:
    """Serves on `address`. `--exit-with-stdin` and `--faults-from-stdin` may be appended."""
    return [str(executable), "--listen", address]


def main() -> None:
    """Builds the profiles named on the command line, and prints each emulator's path."""
    try:
        for profile in sys.argv[1:] or DEFAULT_PROFILES:
            print(build(profile), flush=True)
    except EmulatorError as error:
        sys.exit(str(error))


def _header(profile: Profile) -> str:
    """Tells the stuck-verdict fault where verdicts are: bit 0 of a word, in a check's reply."""
    check_bit, status_words = 15, 0
    if profile.engine == "prime":
        check_bit, status_words = 3, int(profile.parameters["Lanes"])
    return (
        "namespace profile {\n"
        f"constexpr unsigned kEngines = {profile.engines};\n"
        f"constexpr unsigned kCheckCommandBit = {check_bit};\n"
        f"constexpr unsigned kWordsBeforeVerdicts = {status_words};\n"
        "}\n"
    )
