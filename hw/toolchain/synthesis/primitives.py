"""The UltraScale+ primitives that Yosys maps to: what each takes, and how signals cross it."""

LUTS = {"INV", "LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6"}
FLIP_FLOPS = {"FDRE", "FDSE", "FDCE", "FDPE"}
CARRY_CHAINS = {"CARRY4", "CARRY8"}
DSP = "DSP48E2"
SHIFT_REGISTERS = {"SRL16E", "SRLC16E", "SRLC32E"}

# Multiplexers that join the LUTs of a deep RAM. They take no LUT, and count as a level.
WIDE_MULTIPLEXERS = {"MUXF7", "MUXF8", "MUXF9"}

# In blocks of 36 kbit.
BLOCK_RAMS = {"RAMB18E2": 0.5, "RAMB36E2": 1.0}
ULTRA_RAM = "URAM288"

# The LUTs that each kind of distributed RAM occupies.
LUT_RAMS = {
    "RAM32X1S": 1,
    "RAM64X1S": 1,
    "RAM128X1S": 2,
    "RAM256X1S": 4,
    "RAM512X1S": 8,
    "RAM32X1D": 2,
    "RAM64X1D": 2,
    "RAM128X1D": 4,
    "RAM256X1D": 8,
    "RAM32M": 4,
    "RAM64M": 4,
    "RAM32M16": 8,
    "RAM64M8": 8,
    "RAM32X16DR8": 8,
    "RAM64X8SW": 8,
}

KNOWN = {
    DSP,
    ULTRA_RAM,
    *LUTS,
    *FLIP_FLOPS,
    *CARRY_CHAINS,
    *SHIFT_REGISTERS,
    *WIDE_MULTIPLEXERS,
    *BLOCK_RAMS,
    *LUT_RAMS,
}


def read_address(kind: str, output: str) -> str:
    """What the names of the ports begin with that address this output of a LUT RAM or an SRL."""
    if kind in {"RAM32M", "RAM64M", "RAM32M16", "RAM64M8", "RAM32X16DR8"}:
        return "ADDR" if kind == "RAM32X16DR8" else f"ADDR{output[-1]}"
    return "DPRA" if output == "DPO" else "A"
