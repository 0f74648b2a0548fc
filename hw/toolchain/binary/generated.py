"""The files made from hw/spec/binary_isa.toml, and each binary profile's image."""

from pathlib import Path

from toolchain import HW, REPOSITORY
from toolchain.binary import isa
from toolchain.binary.assembler import assemble_profile
from toolchain.profiles import all_profiles, image_path, image_text
from toolchain.render import Constant, markdown_table, rust_constants, sv_package, with_sections

_SPEC = "binary_isa"


def files() -> dict[Path, str]:
    manual = REPOSITORY / "docs/internals/binary-engine.md"
    constants = [*_opcodes(), *_layout("fields", "field"), *_layout("command", "command")]
    generated = {
        HW / "rtl/binary/binary_isa_pkg.sv": sv_package("binary_isa_pkg", _SPEC, constants),
        REPOSITORY / "native/card/src/engine/binary/isa.rs": rust_constants(
            _SPEC, _layout("command", "command")
        ),
        manual: with_sections(
            manual, instructions=_instructions(), fields=_bits("fields"), command=_bits("command")
        ),
    }
    for profile in all_profiles("binary"):
        (curve,) = profile.curves
        generated[image_path(profile.name, curve)] = image_text(
            assemble_profile(profile),
            degree=int(profile.parameters["M"]),
            cycle_limit=profile.document["cycle_limit"],
        )
    return generated


def _opcodes() -> list[Constant]:
    def table(names: set[str]) -> int:
        return sum(1 << isa.OPCODES.index(name) for name in names)

    bits = isa.SPEC["fields"]["opcode"]["bits"]
    opcodes = [
        Constant(f"op_{name}", opcode, isa.SPEC["instructions"][name]["doc"], bits)
        for opcode, name in enumerate(isa.OPCODES)
    ]
    return [
        *opcodes,
        Constant("is_control", table(isa.CONTROL), "By opcode: the sequencer runs it.", 1 << bits),
        Constant("reads_right", table(isa.READS_RIGHT), "By opcode: it has c and e.", 1 << bits),
    ]


def _layout(table: str, prefix: str) -> list[Constant]:
    return [
        Constant(f"{prefix}_{name}_{part}", field[part], f"The {meaning} of `{name}`.")
        for name, field in isa.SPEC[table].items()
        for part, meaning in (("low", "lowest bit"), ("bits", "width"))
    ]


def _instructions() -> str:
    rows = [
        (opcode, f"`{name} {', '.join(entry['operands'])}".strip() + "`", entry["doc"])
        for opcode, (name, entry) in enumerate(isa.SPEC["instructions"].items())
    ]
    return markdown_table(("Opcode", "Instruction", "Effect"), rows)


def _bits(table: str) -> str:
    def span(low: int, bits: int) -> str:
        return f"{low + bits - 1}:{low}" if bits > 1 else str(low)

    rows = [
        (span(field["low"], field["bits"]), f"`{name}`", field["doc"])
        for name, field in isa.SPEC[table].items()
    ]
    return markdown_table(("Bits", "Field", "Meaning"), rows)
