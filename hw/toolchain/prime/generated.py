"""The files that hw/spec/prime_isa.toml and the formulas generate."""

from pathlib import Path

from toolchain import HW, REPOSITORY
from toolchain.prime.bounds import prove
from toolchain.prime.curves import CURVES
from toolchain.prime.decompression import can_decompress
from toolchain.prime.isa import (
    COMPRESSED,
    FIRST,
    FOLD,
    PAIRS_SHIFT,
    PREPARE,
    SHARED,
    SPEC,
    VALUE,
    VERDICT,
)
from toolchain.prime.machine import Machine
from toolchain.prime.multipliers import multiplier_for
from toolchain.prime.pairing import element_words, pairing_image
from toolchain.prime.sequencer import busy_cycles
from toolchain.profiles import all_profiles, image_path, image_text
from toolchain.render import Constant, markdown_table, rust_constants, sv_package, with_sections

_MANUAL = REPOSITORY / "docs/internals/prime-engine.md"


def files() -> dict[Path, str]:
    return {
        HW / "rtl/prime/prime_isa_pkg.sv": sv_package("prime_isa_pkg", "prime_isa", _for_rtl()),
        REPOSITORY / "native/card/src/engine/prime/isa.rs": rust_constants(
            "prime_isa", _for_driver()
        ),
        _MANUAL: with_sections(_MANUAL, **_tables()),
        **{
            image_path(profile.name, curve): _image(Machine.of(profile), curve)
            for profile in all_profiles("prime")
            for curve in profile.curves
        },
    }


def _image(machine: Machine, name: str) -> str:
    """No image is written unless its bounds are proved."""
    curve = CURVES[name]
    image = pairing_image(machine, curve)
    prove(multiplier_for(machine, curve), image)
    pair = busy_cycles(machine, image, FIRST)
    whole = busy_cycles(machine, image, FIRST | FOLD | VALUE | VERDICT)
    abilities = {}
    if machine.systolic:
        shared = busy_cycles(machine, image, FIRST | SHARED)
        abilities["prepare_cycles"] = busy_cycles(machine, image, FIRST | PREPARE | SHARED) - shared
        abilities["skips_g1_check"] = 1
        if can_decompress(curve):
            abilities["decompress_cycles"] = busy_cycles(machine, image, FIRST | COMPRESSED) - pair
    return image_text(
        image,
        lanes=machine.lanes,
        element_bytes=4 * element_words(curve),
        pair_cycles=pair,
        finish_cycles=whole - pair,
        **abilities,
    )


def _for_rtl() -> list[Constant]:
    constants = [Constant("pairs_shift", PAIRS_SHIFT, "Where a command holds its number of pairs")]
    for name, field in SPEC["fields"].items():
        constants.append(Constant(f"{name}_low", field["low"], field["doc"]))
        constants.append(Constant(f"{name}_bits", field["bits"], "Its width"))
    op_bits, mode_bits = (SPEC["fields"][name]["bits"] for name in ("op", "mode"))
    for name, operation in SPEC["operations"].items():
        constants.append(Constant(f"op_{name}", operation["code"], operation["doc"], op_bits))
        if "mode" in operation:
            constants.append(Constant(f"mode_{name}", operation["mode"], "Its mode", mode_bits))
    return constants + [
        Constant(name, x["value"], x["doc"]) for name, x in SPEC["datapath"].items()
    ]


def _for_driver() -> list[Constant]:
    flags = [(SPEC["command"]["bits"], 16), (SPEC["status"], 32)]
    return [
        Constant("pairs_shift", PAIRS_SHIFT, "Where a command holds its number of pairs"),
        *(
            Constant(name, 1 << flag["bit"], flag["doc"], bits)
            for table, bits in flags
            for name, flag in table.items()
        ),
    ]


def _tables() -> dict[str, str]:
    fields = (
        (f"`{name}`", f"{x['low'] + x['bits'] - 1}:{x['low']}", x["doc"])
        for name, x in SPEC["fields"].items()
    )
    operations = (
        (x["code"], x.get("mode", ""), f"`{name} {x['operands']}`".replace(" `", "`"), x["doc"])
        for name, x in SPEC["operations"].items()
    )
    commands = ((x["bit"], f"`{name}`", x["doc"]) for name, x in SPEC["command"]["bits"].items())
    return {
        "fields": markdown_table(["Field", "Bits", "Meaning"], fields),
        "operations": markdown_table(["Code", "Mode", "Instruction", "Effect"], operations),
        "commands": markdown_table(["Bit", "Name", "Effect"], commands),
    }
