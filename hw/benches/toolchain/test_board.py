import dataclasses

import pytest

from builder import verilator
from toolchain.board import BOARDS, TOPS, export
from toolchain.profiles import load_profile


@pytest.mark.parametrize("board", TOPS)
def test_an_exported_top_level_holds_the_whole_card(board, tmp_path):
    export(board, dataclasses.replace(load_profile("eta163"), engines=7), tmp_path)
    top = tmp_path / f"{TOPS[board]}.sv"
    assert "Engines = 7;" in top.read_text()
    flags = ["--lint-only", "-Wall", "-Wno-DECLFILENAME", "--top-module", top.stem]
    folders = ["-y", BOARDS / board / "lint", f"-I{tmp_path}"]
    verilator.run([verilator.find_verilator(), *flags, *folders, BOARDS / "lint.vlt", top])
