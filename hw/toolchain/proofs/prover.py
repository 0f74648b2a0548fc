"""Runs one proof under SymbiYosys."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from builder.profiles import RTL, rtl_sources
from toolchain.proofs.catalogue import Fault, Proof

_SCRIPT = """\
[options]
mode prove
depth 6
timeout 600
aigsmt none
{options}

[engines]
{engine}

[script]
read_slang -D FORMAL -D PROVE_{top} {part} --top {top} {parameters} {files}
prep -top {top}
select -assert-min 1 t:$check t:$assert
"""
# PyPI's SymbiYosys would otherwise call the WebAssembly Yosys that it comes with.
_PROGRAMS = {"--yosys": "yosys", "--abc": "yosys-abc", "--smtbmc": "yosys-smtbmc"}
_PASS, _FAIL = 0, 2


class ProofError(Exception):
    """A tool is missing, or the prover found neither a proof nor a counterexample."""


def holds(proof: Proof, fault: Fault | None = None) -> bool:
    """True if it is proved for all time, and False if a run from reset breaks it."""
    sources = [*rtl_sources("shell", "prime"), Path(__file__).with_name("adders.sv")]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path in [*sources, *RTL.glob("shell/*.svh")]:
            shutil.copy(path, folder)
        if fault:
            _plant(fault, folder / f"{proof.source or proof.top}.sv")
        (folder / "proof.sby").write_text(
            _SCRIPT.format(
                options="\n".join(proof.options),
                engine=proof.engine,
                top=proof.top,
                part=proof.part and f"-D {proof.part}",
                parameters=" ".join(f"-G {key}={value}" for key, value in proof.parameters.items()),
                files=" ".join(str(folder / path.name) for path in sources),
            )
        )
        programs = [word for flag, name in _PROGRAMS.items() for word in (flag, _find(name))]
        command = [_find("yowasp-sby"), *programs, "proof.sby"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode not in (_PASS, _FAIL) or "DONE (" not in done.stdout:
            logs = [path.read_text() for path in folder.glob("proof/model/design.log")]
            ends = [text[-1500:] for text in (*logs, done.stdout, done.stderr)]
            raise ProofError("\n".join([f"{proof.name} was not decided:", *ends]))
    return done.returncode == _PASS


def _plant(fault: Fault, path: Path) -> None:
    text = path.read_text()
    if text.count(fault.right) != 1:
        raise ProofError(f"{path.name} does not have exactly one {fault.right!r}")
    path.write_text(text.replace(fault.right, fault.wrong))


def _find(program: str) -> str:
    if found := shutil.which(program):
        return found
    raise ProofError(f"{program} is not on the PATH; `make prove` installs it")
