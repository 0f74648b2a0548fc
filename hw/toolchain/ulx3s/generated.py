"""The files that hw/spec/uart.toml generates."""

from pathlib import Path

from toolchain import HW, REPOSITORY
from toolchain.render import (
    Constant,
    markdown_table,
    read_spec,
    rust_constants,
    sv_package,
    with_sections,
)

_SPEC = read_spec("uart")
_OPERATION_BITS = 3


def files() -> dict[Path, str]:
    operations = _SPEC["operations"].items()
    constants = [
        *(
            Constant(name, x["value"], x["doc"], x.get("bits"))
            for name, x in _SPEC["constants"].items()
        ),
        *(Constant(f"op_{name}", x["code"], x["doc"], _OPERATION_BITS) for name, x in operations),
    ]
    rows = ((x["code"], f"`{name}`", x["doc"]) for name, x in operations)
    page = REPOSITORY / "docs/internals/ulx3s.md"
    return {
        HW / "rtl/uart/uart_pkg.sv": sv_package("uart_pkg", "uart", constants),
        REPOSITORY / "native/card/src/bus/uart.rs": rust_constants("uart", constants),
        page: with_sections(page, operations=markdown_table(["Code", "Operation", "Effect"], rows)),
    }
