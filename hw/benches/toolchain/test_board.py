import dataclasses
import os
import re

import pytest

from builder import verilator
from builder.errors import EmulatorError
from toolchain import vivado
from toolchain.board import BOARDS, DIES, TOPS, ULTRASCALE, export, spread
from toolchain.profiles import load_profile
from toolchain.report import measurements


@pytest.mark.parametrize("board", TOPS)
def test_an_exported_top_level_holds_the_whole_card_that_its_constraints_name(board, tmp_path):
    profile = load_profile("eta163")
    export(board, profile, tmp_path, spread(board, profile, 7), engine_mhz=270)
    top = next(tmp_path.rglob(f"{TOPS[board]}.sv"))
    rtl = top.read_text()
    assert "Engines = 7;" in rtl and rtl.startswith("`define ENGINE_CLOCK_EIGHTHS 36\n")
    flags = ["--lint-only", "-Wall", "-Wno-DECLFILENAME", "--top-module", top.stem]
    folders = ["-y", BOARDS / board / "lint", "-y", ULTRASCALE / "lint", f"-I{top.parent}"]
    verilator.run([verilator.find_verilator(), *flags, *folders, BOARDS / "lint.vlt", top])

    constraints = "".join(path.read_text() for path in tmp_path.rglob("*.xdc"))
    names = set(re.findall(r"\b(?:u_|gen_)\w+|\w+(?=_reg\*)", constraints))
    assert len(names) > 10 and names <= set(re.findall(r"\w+", rtl))
    assert re.findall(r"gen_engines\[(\d+)\]", constraints) == list("0123456")


def test_an_empty_die_is_skipped(tmp_path):
    assert spread("alveo_u250", load_profile("eta163"), 2) == [0, 0, 1, 1]
    export("alveo_u250", load_profile("eta163"), tmp_path, [1, 0, 0, 2])
    places = re.findall(r"SLR(\d).*gen_(\w+\[\d\])", (tmp_path / "dies.xdc").read_text())
    assert ["".join(place) for place in places] == [
        *("0dies[0]", "0engines[0]"),
        *("3dies[1]", "3engines[1]", "3engines[2]"),
    ]


@pytest.mark.parametrize(
    ("dies", "cause"),
    [([7, 0, 0, 0], "of its 432,000 LUTs"), ([1, 1], "on 4 dies"), ([0] * 4, "1 to 32 engines")],
)
def test_engines_that_cannot_fit_are_refused(dies, cause, tmp_path):
    with pytest.raises(EmulatorError, match=cause):
        export("alveo_u250", load_profile("ate"), tmp_path, dies)


@pytest.mark.parametrize(("board", "most"), [("aws_f2", [5, 4, 6]), ("alveo_u250", [6, 5, 6, 6])])
def test_the_vendors_logic_takes_its_part_of_a_die(board, most, tmp_path):
    profile = load_profile("ate")
    assert spread(board, profile, sum(most)) == most
    export(board, profile, tmp_path, most)
    with pytest.raises(EmulatorError, match=r"die 1 of \w+ cannot hold"):
        export(board, profile, tmp_path, spread(board, profile, sum(most) + 1))


def test_a_full_die_has_two_digesters(tmp_path):
    export("alveo_u250", load_profile("ate"), tmp_path, [5, 0, 4, 0])
    assert "DieEngines = {8'd4, 8'd2, 8'd3};" in (tmp_path / "alveo_u250.sv").read_text()
    places = re.findall(r"SLR(\d).*gen_(\w)", (tmp_path / "dies.xdc").read_text())
    assert " ".join(map("".join, places)) == "0d 0e 0e 0e 0d 0e 0e 2d 2e 2e 2e 2e"


@pytest.mark.parametrize("resource", ["DSPs", "block RAMs", "LUTs", "flip-flops", "UltraRAMs"])
def test_any_resource_can_be_the_one_that_runs_out(resource, tmp_path, monkeypatch):
    field = re.sub("[- ]|(?<=ultra)", "_", resource.lower())
    measured = measurements.load() | {"ate": {"area": {field: getattr(DIES["aws_f2"][2], field)}}}
    monkeypatch.setattr(measurements, "load", lambda: measured)
    with pytest.raises(EmulatorError, match=f"die 1 .* {resource}$"):
        export("aws_f2", load_profile("ate"), tmp_path, [0, 1, 0])


def test_one_engine_is_handed_whole_to_vivado(tmp_path, monkeypatch):
    """The stand-in only notes its arguments."""
    path = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EmulatorError, match="vivado is not on the PATH"):
        vivado.build(load_profile("eta163"), "aws_f2", 250, tmp_path)
    (tmp_path / "vivado").write_text('#!/bin/sh\necho "$@" > arguments; exit 3\n')
    (tmp_path / "vivado").chmod(0o755)
    assert vivado.build(load_profile("eta163"), "aws_f2", 250, tmp_path) == 3
    assert (tmp_path / "arguments").read_text().endswith(".tcl -tclargs xcvu47p-fsvh2892-2-e 250\n")
    monkeypatch.setenv("PATH", path)
    flags = ["--lint-only", "--top-module", "profile_engine"]
    verilator.run([verilator.find_verilator(), *flags, tmp_path / "engine.sv"])


def test_a_profile_of_unknown_area_gets_a_warning(tmp_path, capsys):
    export("alveo_u250", load_profile("ate"), tmp_path / "known", [1, 0, 0, 0])
    assert capsys.readouterr().err == ""
    own = dataclasses.replace(load_profile("ate"), name="own")
    export("alveo_u250", own, tmp_path / "own", [8, 0, 0, 0])
    assert "own has no area" in capsys.readouterr().err
