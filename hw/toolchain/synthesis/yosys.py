"""Runs Yosys. Every area and depth figure of the project comes from `SYNTHESIS`."""

import json
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from builder.cache import cached
from builder.verilator import Parameter
from toolchain.profiles import Profile, rtl_sources
from toolchain.synthesis.netlist import Netlist

# Without -nowidelut, ABC buys speed with seven- to nine-input functions of up to eight LUTs each,
# which a count of LUT levels would take for one level.
SYNTHESIS = "synth_xilinx -family xcup -nowidelut -noiopad -noclkbuf"

# ABC's proof of its own mapping changes nothing, and on trees of XORs takes most of the time.
_NO_PROOF = "scratchpad -set abc9.verify false"

_MODULE = re.compile(r"^(?:attribute [^\n]*\n)*module (\S+)\n(.*?)^end\n", re.MULTILINE | re.DOTALL)
_INSTANCE = re.compile(r"^  cell (\\\S+)", re.MULTILINE)
_SERIAL = re.compile(r"(?<= )(\$\S*?\w)\$\d+")


class SynthesisError(Exception):
    """Yosys is missing, refused the design, or made a netlist that cannot be judged."""


def synthesise_engine(profile: Profile) -> Netlist:
    return synthesise(profile.engine_module, rtl_sources(profile.engine), profile.parameters)


def synthesise(
    top: str,
    sources: Sequence[Path],
    parameters: Mapping[str, Parameter] | None = None,
    command: str = SYNTHESIS,
) -> Netlist:
    writing = f"{command}; opt_clean -purge; write_json netlist.json"
    folder = map_design(f"netlist-{top}", top, sources, parameters or {}, writing)
    modules = json.loads((folder / "netlist.json").read_text())["modules"]
    library = {"blackbox", "whitebox"}
    own = {name: body for name, body in modules.items() if not library & body["attributes"].keys()}
    return Netlist(top, own)


def map_design(
    name: str, top: str, sources: Sequence[Path], parameters: Mapping[str, Parameter], command: str
) -> Path:
    """The folder of what the command wrote. It is cached while the design elaborates the same."""
    design = _merge_equal_modules(_elaborate(top, sources, parameters))

    def make(folder: Path) -> None:
        (folder / "design.il").write_text(design)
        reading = f"read_rtlil design.il; hierarchy -top {top}; {_NO_PROOF}"
        _yosys("-q", "-p", f"{reading}; {command}", folder=folder)

    return cached(name, [_yosys("-V"), command, design], make)


def _elaborate(top: str, sources: Sequence[Path], parameters: Mapping[str, Parameter]) -> str:
    overrides = [
        f'-G {name}="{value}"' if isinstance(value, str) else f"-G {name}={int(value)}"
        for name, value in parameters.items()
    ]
    files = [str(path.resolve()) for path in sources]
    read = ["read_slang --keep-hierarchy --unroll-limit 1000000 --top", top, *overrides, *files]
    with TemporaryDirectory() as folder:
        # Not quiet, since slang's errors go to the log.
        _yosys("-Q", "-T", "-p", " ".join(read) + "; write_rtlil design.il", folder=Path(folder))
        return Path(folder, "design.il").read_text()


def _merge_equal_modules(design: str) -> str:
    """Slang gives each instance a module of its own. Keeps one of each, to be mapped once."""
    design = re.sub(r"^ *attribute \\src .*\n", "", design, flags=re.MULTILINE)
    bodies = dict(_MODULE.findall(design))
    kept: dict[str, tuple[str, str]] = {}
    merged: dict[str, str] = {}

    def merge(name: str) -> str:
        if name in bodies and name not in merged:
            body = _INSTANCE.sub(lambda cell: f"  cell {merge(cell[1])}", bodies[name])
            merged[name] = kept.setdefault(_renumbered(body), (name, body))[0]
        return merged.get(name, name)

    for name in bodies:
        merge(name)
    return "".join(f"module {name}\n{body}end\n" for name, body in kept.values())


def _renumbered(body: str) -> str:
    """Counts the serial numbers in generated names from 0, since they run on between modules."""
    serials: dict[str, int] = {}
    return _SERIAL.sub(
        lambda serial: f"{serial[1]}${serials.setdefault(serial[0], len(serials))}", body
    )


def _yosys(*arguments: str, folder: Path | None = None) -> str:
    if not (yosys := shutil.which("yosys")):
        raise SynthesisError("yosys is not on the PATH; conda-forge has version 0.69")
    run = subprocess.run([yosys, *arguments], cwd=folder, capture_output=True, text=True)
    if run.returncode:
        raise SynthesisError(f"yosys failed:\n{(run.stdout + run.stderr)[-4000:]}")
    return run.stdout
