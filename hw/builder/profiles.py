"""Profiles: each names an engine, its parameters, how many a card holds, and its curves."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import EmulatorError
from .verilator import Parameter

HW = Path(__file__).resolve().parent.parent
RTL = HW / "rtl"
PROFILES = HW / "profiles"

_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")
MAX_ENGINES = 32

# The parameters of module `shell` that a profile's table [shell] may set. The RTL checks them.
_SHELL: dict[str, int] = {
    "DataBytes": 64,
    "RequestRingBytes": 65536,
    "ReplyRingBytes": 131072,
    "Slots": 2,
    "RequestSlotWords": 2048,
    "ReplySlotWords": 4096,
    "HostRing": True,
    "Digests": True,
    "LeaseBits": 31,
}


@dataclass(frozen=True)
class Profile:
    name: str
    engine: str
    engines: int
    curves: tuple[str, ...]
    parameters: Mapping[str, Parameter]
    document: Mapping[str, Any]
    """The whole file, for the tables that only one engine's tools read."""
    dies: tuple[int, ...] = ()
    """The engines on each die of a board. If it is empty, they share one."""

    @property
    def die_engines(self) -> tuple[int, ...]:
        return self.dies or (self.engines,)

    @property
    def shell(self) -> Mapping[str, int]:
        # Only the prime engine's results are ever hashed on the card.
        return {**_SHELL, "Digests": self.engine == "prime", **self.document.get("shell", {})}

    @property
    def engine_module(self) -> str:
        return f"{self.engine}_engine"


def rtl_sources(*folders: str) -> list[Path]:
    """The files of these folders of hw/rtl, each package ahead of whatever imports it."""
    paths = [path for folder in folders for path in sorted((RTL / folder).glob("*.sv"))]
    packages = {path.stem: path for path in paths if path.stem.endswith("_pkg")}

    def depth(path: Path) -> int:
        used = set(re.findall(r"(\w+_pkg)::", path.read_text())) & packages.keys() - {path.stem}
        return 1 + max((depth(packages[name]) for name in used), default=0)

    return sorted(packages.values(), key=depth) + [p for p in paths if p.stem not in packages]


def profile_names() -> list[str]:
    return sorted(path.stem for path in PROFILES.glob("*.toml"))


def load_profile(name: str) -> Profile:
    """Reads a shipped profile by its name, or any other by the path of its `.toml` file."""
    if name.endswith(".toml"):
        path = Path(name)
    elif name in profile_names():
        path = PROFILES / f"{name}.toml"
    else:
        raise EmulatorError(f"unknown profile {name!r}; choose from {', '.join(profile_names())}")
    try:
        document = tomllib.loads(path.read_text())
        profile = Profile(
            name=document.get("name", path.stem),
            engine=document["engine"],
            engines=document.get("engines", 1),
            curves=tuple(document["curves"]),
            parameters=dict(document.get("parameters", {})),
            document=document,
            dies=tuple(document.get("dies", ())),
        )
    except KeyError as error:
        raise EmulatorError(f"profile {path} lacks the key {error}") from error
    except (OSError, ValueError, TypeError) as error:
        raise EmulatorError(f"cannot read profile {path}: {error}") from error
    if problem := _problem(profile):
        raise EmulatorError(f"profile {path}: {problem}")
    return profile


def _problem(profile: Profile) -> str | None:
    if not isinstance(profile.name, str) or not _NAME.fullmatch(profile.name):
        return "its name must be at most 32 lower-case letters, digits and hyphens"
    if not (RTL / str(profile.engine) / f"{profile.engine_module}.sv").is_file():
        return f"there is no engine called {profile.engine!r}"
    if type(profile.engines) is not int or not 1 <= profile.engines <= MAX_ENGINES:
        return f"`engines` must be a number from 1 to {MAX_ENGINES}"
    counts = profile.die_engines
    if (
        any(type(count) is not int or count < 1 for count in counts)
        or sum(counts) != profile.engines
    ):
        return "`dies` must list the engines on each die, and add up to `engines`"
    if not isinstance(profile.document.get("shell", {}), dict):
        return "`shell` must be a table"
    for name, setting in profile.shell.items():
        if type(setting) is not type(_SHELL.get(name)):
            return (
                f"[shell] takes HostRing and Digests as booleans, and sizes as integers; not {name}"
            )
    for name, value in profile.parameters.items():
        if not isinstance(value, int | str):
            return f"parameter {name} must be an integer, a boolean or a string"
    return None
