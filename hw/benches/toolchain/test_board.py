import dataclasses
import re

import pytest

from builder import verilator
from builder.errors import EmulatorError
from toolchain.board import BOARDS, TOPS, ULTRASCALE, export, spread
from toolchain.profiles import load_profile


@pytest.mark.parametrize("board", TOPS)
def test_an_exported_top_level_holds_the_whole_card_that_its_constraints_name(board, tmp_path):
    export(board, load_profile("eta163"), tmp_path, spread(board, 7), engine_mhz=270)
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
    assert spread("alveo_u250", 2) == [0, 0, 1, 1]
    export("alveo_u250", load_profile("eta163"), tmp_path, [1, 0, 0, 2])
    places = re.findall(r"SLR(\d).*gen_(\w+\[\d\])", (tmp_path / "dies.xdc").read_text())
    assert ["".join(place) for place in places] == [
        *("0dies[0]", "0engines[0]"),
        *("3dies[1]", "3engines[1]", "3engines[2]"),
    ]


@pytest.mark.parametrize(
    ("dies", "cause"),
    [([12, 0, 0, 0], "of its 3072 DSPs"), ([1, 1], "on 4 dies"), ([0] * 4, "1 to 32 engines")],
)
def test_engines_that_cannot_fit_are_refused(dies, cause, tmp_path):
    with pytest.raises(EmulatorError, match=cause):
        export("alveo_u250", load_profile("ate"), tmp_path, dies)


def test_a_profile_of_unknown_area_gets_a_warning(tmp_path, capsys):
    export("alveo_u250", load_profile("ate"), tmp_path / "known", [1, 0, 0, 0])
    assert capsys.readouterr().err == ""
    own = dataclasses.replace(load_profile("ate"), name="own")
    export("alveo_u250", own, tmp_path / "own", [8, 0, 0, 0])
    assert "own has no area" in capsys.readouterr().err
