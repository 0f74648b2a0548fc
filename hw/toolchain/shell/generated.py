"""The files that hw/spec/registers.toml generates."""

from collections.abc import Iterator
from pathlib import Path

from toolchain import HW, REPOSITORY, render
from toolchain.shell.registers import LAYOUTS, SPEC, constants


def files() -> dict[Path, str]:
    page = REPOSITORY / "docs/internals/card-interface.md"
    return {
        HW / "rtl/shell/shell_pkg.sv": render.sv_package(
            "shell_pkg", "registers", constants(offset_bits=12), "\n".join(_sv_structs())
        ),
        HW / "emulator/registers.h": render.cpp_constants("card", "registers", constants()),
        REPOSITORY / "native/card/src/registers.rs": render.rust_constants("registers", constants())
        + "\n".join(_rust_fields()),
        **_pci_ids(),
        page: render.with_sections(page, **_tables()),
    }


def _pci_ids() -> dict[Path, str]:
    """The ids by which the driver knows our images, in the forms that the vendors' flows read."""
    vendor = SPEC["constants"]["pci_subsystem_vendor"]["value"]
    subsystem = SPEC["constants"]["pci_subsystem"]["value"]
    banner = render.banner("registers")
    return {
        HW / "boards/alveo_u250/pci_ids.tcl": (
            f"# {banner}\nset subsystem_vendor {vendor:04X}\nset subsystem {subsystem:04X}\n"
        ),
        HW / "boards/aws_f2/cl_id_defines.vh": (
            f"// {banner}\n`define CL_SH_ID0 32'hF010_1D0F\n"
            f"`define CL_SH_ID1 32'h{subsystem:04X}_{vendor:04X}\n"
        ),
    }


def _sv_structs() -> Iterator[str]:
    for layout, fields in LAYOUTS.items():
        yield "  typedef struct packed {"
        top = 32
        for name, field in sorted(fields.items(), key=lambda entry: -entry[1]["shift"]):
            if gap := top - field["shift"] - field["bits"]:
                yield f"    logic [{gap - 1}:0] unused_{top - gap};"
            width = f" [{field['bits'] - 1}:0]" if field["bits"] > 1 else ""
            yield f"    logic{width} {name};"
            top = field["shift"]
        yield f"  }} {layout}_t;"


def _rust_fields() -> Iterator[str]:
    yield "\nuse crate::bit_field::BitField;\n"
    for layout, fields in LAYOUTS.items():
        for name, field in fields.items():
            value = f"BitField {{ shift: {field['shift']}, bits: {field['bits']} }}"
            yield f"/// {field['doc']}"
            yield f"pub const {layout.upper()}_{name.upper()}: BitField = {value};"
    yield ""


def _tables() -> dict[str, str]:
    registers = [
        (f"`{r['offset']:#05x}`", f"`{name.upper()}`", r.get("words", 1), r["access"], r["doc"])
        for name, r in SPEC["registers"].items()
    ]
    fields = [
        (f"`{layout.upper()}.{name.upper()}`", _bit_range(f["shift"], f["bits"]), f["doc"])
        for layout, layout_fields in LAYOUTS.items()
        for name, f in layout_fields.items()
    ]
    values = [
        (f"`{name.upper()}`", f"`{c['value']:#x}`" if "bits" in c else f"{c['value']:,}", c["doc"])
        for name, c in SPEC["constants"].items()
    ]
    tables = {
        "registers": render.markdown_table(
            ["Offset", "Register", "Words", "Access", "Meaning"], registers
        ),
        "fields": render.markdown_table(["Field", "Bits", "Meaning"], fields),
        "constants": render.markdown_table(["Constant", "Value", "Meaning"], values),
    }
    for name, enum in SPEC["enums"].items():
        rows = [(v["value"], f"`{key.upper()}`", v["doc"]) for key, v in enum["values"].items()]
        tables[name] = render.markdown_table(["Code", "Name", "Meaning"], rows)
    return tables


def _bit_range(shift: int, bits: int) -> str:
    return str(shift) if bits == 1 else f"{shift + bits - 1}:{shift}"
