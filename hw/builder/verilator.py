"""Turns SystemVerilog and a C++ driver into a program or a shared library.

The compiler is called directly, because Verilator's makefiles name the compiler that built
Verilator, which conda-forge's package does not install, and rebuild the runtime for every model.
"""

import functools
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from .cache import cached
from .errors import EmulatorError

Parameter = int | str

_TOO_OLD = (5, 6)  # Debian 12's, which rejects the engines' loops and the harness's forced wires.
_HOW_TO_INSTALL = "try `micromamba install -c conda-forge verilator=5.052`"
_CXX_FLAGS = ("-std=gnu++17", "-fPIC", "-w", "-faligned-new", "-DVL_TIME_CONTEXT", "-DVM_SC=0")
_RUNTIME_UNITS = ("verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp")
_MODEL_FLAGS = (
    *("--cc", "--prefix", "Model", "-O3", "--x-assign", "fast", "--no-timing"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "--output-split-cfuncs", "2000"),
)


def literal(value: Parameter) -> str:
    """A parameter's value as SystemVerilog."""
    if isinstance(value, bool):
        return f"1'b{value:d}"
    if isinstance(value, str):
        return f'"{value}"'
    return str(value) if value < 2**31 else f"{value.bit_length()}'h{value:x}"


def overrides(parameters: Mapping[str, Parameter]) -> list[str]:
    return [f"-G{name}={literal(value)}" for name, value in parameters.items()]


def find_verilator() -> str:
    if found := shutil.which("verilator"):
        return found
    raise EmulatorError(f"emulated cards need Verilator, which is not on PATH; {_HOW_TO_INSTALL}")


def verilator_version() -> str:
    """The line that Verilator prints, unless it is a release that is known not to work."""
    line = run([find_verilator(), "--version"])
    release = re.search(r"(\d+)\.(\d+)", line)
    if release and (int(release[1]), int(release[2])) <= _TOO_OLD:
        raise EmulatorError(f"Verilator {release[0]} is too old for these cards; {_HOW_TO_INSTALL}")
    return line


def find_compiler() -> list[str]:
    for candidate in (os.environ.get("CXX", ""), "c++", "g++", "clang++"):
        words = shlex.split(candidate)
        if words and shutil.which(words[0]):
            return words
    raise EmulatorError("emulated cards need a C++ compiler: install g++ or clang++, or set CXX")


@functools.cache
def fingerprint() -> str:
    """Everything besides its sources that a build depends on."""
    versions = verilator_version() + run([*find_compiler(), "-dumpmachine"])
    return repr((versions, _CXX_FLAGS, _MODEL_FLAGS))


def run(command: Sequence[str | Path]) -> str:
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode != 0:
        output = (done.stdout + done.stderr)[:6000]
        raise EmulatorError(f"{Path(command[0]).name} failed ({done.returncode}):\n{output}")
    return done.stdout


def verilate(top: str, sources: Sequence[Path], folder: Path, flags: Sequence[str] = ()) -> None:
    """Writes the C++ class `Model` for module `top` into `folder`."""
    run([find_verilator(), *_MODEL_FLAGS, "--top-module", top, "--Mdir", folder, *flags, *sources])


def link(model: Path, drivers: Sequence[Path], output: Path, optimise: str = "-O2") -> None:
    """Compiles a verilated folder with its drivers, then removes the folder.

    The output is a shared library if its name ends in `.so`.
    """
    generated = sorted(model.glob("Model*.cpp"))
    run_once = [path for path in generated if path.stem.endswith("__Slow")]
    hot = [path for path in generated if path not in run_once]
    units = {optimise: [*hot, *drivers], "-O0": run_once}
    # Parsing Verilator's headers twice costs more than optimising a small model's start-up code.
    if sum(path.stat().st_size for path in run_once) < 100_000:
        units = {optimise: [*generated, *drivers]}
    objects = [_compile(paths, model / f"unit{level}.o", level) for level, paths in units.items()]
    kind = ["-shared", "-Wl,-Bsymbolic"] if output.suffix == ".so" else []
    run([*find_compiler(), *kind, *objects, _runtime(), "-pthread", "-o", output])
    shutil.rmtree(model)


@functools.cache
def _include() -> Path:
    return Path(run([find_verilator(), "--getenv", "VERILATOR_ROOT"]).strip()) / "include"


def _compile(sources: Sequence[Path], output: Path, optimise: str) -> Path:
    unit = output.with_suffix(".cpp")
    unit.write_text("".join(f'#include "{path}"\n' for path in sources))
    includes = [f"-I{path}" for path in (output.parent, _include(), _include() / "vltstd")]
    run([*find_compiler(), *_CXX_FLAGS, optimise, *includes, "-c", unit, "-o", output])
    return output


def _runtime() -> Path:
    def make(folder: Path) -> None:
        _compile([_include() / name for name in _RUNTIME_UNITS], folder / "runtime.o", "-O1")

    return cached("verilator", [fingerprint()], make) / "runtime.o"
