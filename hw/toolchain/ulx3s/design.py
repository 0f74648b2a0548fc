"""What goes on the board: one engine of a profile, behind the smallest shell."""

import dataclasses
import tomllib
from pathlib import Path

from builder import verilator
from builder.cache import cached
from builder.gateware import card_sources, profile_files, shipped_sources
from toolchain import HW
from toolchain.profiles import Profile, load_profile, rtl_sources

BOARD = HW / "boards/ulx3s"
TOP = "ulx3s"
PLL_STAND_IN = BOARD / "simulation/EHXPLLL.sv"

_SETTINGS = tomllib.loads((BOARD / "board.toml").read_text())
ENGINE_MHZ: dict[str, int] = _SETTINGS["engine_mhz"]


def board_profile(name: str) -> Profile:
    profile = load_profile(name)
    document = {**profile.document, "shell": _SETTINGS["shell"]}
    parameters = {**profile.parameters, **_SETTINGS["parameters"].get(profile.engine, {})}
    return dataclasses.replace(profile, engines=1, parameters=parameters, document=document)


def board_sources(profile: Profile, folder: Path) -> list[Path]:
    """Every file of the top level, in reading order. The profile's own are written to `folder`."""
    return [*card_sources(profile, folder), *around_the_card()]


def simulator(name: str) -> Path:
    """The whole top level as a program, compiled now unless the cache holds it."""
    profile, harness = board_profile(name), BOARD / "simulation/main.cpp"
    flags = verilator.overrides({"EngineMhz": ENGINE_MHZ[name]})

    def make(folder: Path) -> None:
        sources = [*board_sources(profile, folder), PLL_STAND_IN]
        verilator.verilate(TOP, sources, folder / "model", flags)
        verilator.link(folder / "model", [harness], folder / "board")

    paths = [*shipped_sources(profile), *around_the_card(), PLL_STAND_IN, harness]
    texts = [*flags, *profile_files(profile).values(), *(path.read_text() for path in paths)]
    return cached(f"{TOP}-{name}", [verilator.fingerprint(), *texts], make) / "board"


def around_the_card() -> list[Path]:
    return [*rtl_sources("uart"), BOARD / f"{TOP}.sv"]
