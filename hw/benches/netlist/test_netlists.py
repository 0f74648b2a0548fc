"""The netlists whose area is reported compute right pairings. `make test-netlists` runs this."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from toolchain.profiles import load_profile
from toolchain.report.cycles import cycles_a_pairing
from toolchain.synthesis.yosys import synthesise_engine

pytestmark = pytest.mark.slow

MODELS = Path(__file__).with_name("models.sv")
PINS = set(re.findall(r"(?:in|out)put .* (\w+),?\n", MODELS.read_text()))
PLAIN_PRODUCT = {"OPMODE": list("101000000"), "ALUMODE": list("0000"), "INMODE": list("00000")}


def use_model(cell):
    """Points a DSP or a block RAM at its model, if that covers its mode."""
    parameters = cell["parameters"]
    if cell["type"] == "DSP48E2":
        assert PLAIN_PRODUCT.items() <= cell["connections"].items()
        assert not any("1" in value for name, value in parameters.items() if name.endswith("REG"))
        cell.update(type="dsp_model", parameters={})
    elif cell["type"] in ("RAMB18E2", "RAMB36E2"):
        assert parameters["WRITE_MODE_A"] == parameters["WRITE_MODE_B"] == "READ_FIRST"
        zeros = (
            value for name, value in parameters.items() if re.match("INIT|SRVAL|DO._REG", name)
        )
        assert not any("1" in value for value in zeros)
        widths = {name: value for name, value in parameters.items() if "WIDTH" in name}
        size = 2 if cell["type"] == "RAMB18E2" else 4
        cell.update(type="block_ram_model", parameters={**widths, "Bytes": f"{size:032b}"})
    else:
        return
    for table in ("connections", "port_directions"):
        cell[table] = {pin: value for pin, value in cell[table].items() if pin in PINS}


def gate_level_sources(netlist, folder):
    for module in netlist.modules.values():
        for cell in module["cells"].values():
            use_model(cell)
    (folder / "netlist.json").write_text(json.dumps({"modules": netlist.modules}))
    # Verilator takes a bus whose bits depend on each other for a loop, so buses are split.
    script = (
        "read_json netlist.json; splitnets; opt_clean -purge; write_verilog -noattr netlist.v; "
    )
    script += "write_file library.v +/xilinx/cells_sim.v"
    subprocess.run(["yosys", "-q", "-p", script], cwd=folder, check=True)
    library = re.finditer(r"(?ms)^module (\w+).*?^endmodule", (folder / "library.v").read_text())
    used = netlist.primitives()
    (folder / "cells.v").write_text("\n".join(cell[0] for cell in library if cell[1] in used))
    return [folder / "netlist.v", folder / "cells.v", MODELS]


@pytest.mark.parametrize("name", ["eta163", "ate254a-mmm"])
def test_the_netlist_computes_a_pairing_in_the_cycles_of_the_rtl(name, tmp_path):
    profile = load_profile(name)
    sources = gate_level_sources(synthesise_engine(profile), tmp_path)
    assert "always" not in sources[0].read_text()
    curve = profile.curves[0]
    assert cycles_a_pairing(profile, curve, sources) == cycles_a_pairing(profile, curve)
