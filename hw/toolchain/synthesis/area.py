"""What a netlist takes of an FPGA."""

from collections.abc import Iterable
from dataclasses import dataclass

from toolchain.synthesis import primitives
from toolchain.synthesis.netlist import Netlist
from toolchain.synthesis.yosys import SynthesisError


@dataclass(frozen=True)
class Area:
    luts: int  # with those used as RAM or as shift registers
    flip_flops: int
    dsps: int
    block_rams: float  # of 36 kbit
    ultra_rams: int = 0  # of 288 kbit

    def __str__(self) -> str:
        return (
            f"{self.luts:,} LUTs, {self.flip_flops:,} flip-flops, {self.dsps} DSPs, "
            f"{self.block_rams:g} block RAMs, {self.ultra_rams} UltraRAMs"
        )


def measure_area(netlist: Netlist, module: str | None = None) -> Area:
    cells = netlist.primitives(module)
    if unknown := cells.keys() - primitives.KNOWN:
        raise SynthesisError(f"the area of {', '.join(sorted(unknown))} is not known")

    def count(kinds: Iterable[str]) -> int:
        return sum(cells[kind] for kind in kinds)

    as_ram = sum(cells[kind] * luts for kind, luts in primitives.LUT_RAMS.items())
    return Area(
        luts=count(primitives.LUTS) + count(primitives.SHIFT_REGISTERS) + as_ram,
        flip_flops=count(primitives.FLIP_FLOPS),
        dsps=cells[primitives.DSP],
        block_rams=sum(cells[kind] * size for kind, size in primitives.BLOCK_RAMS.items()),
        ultra_rams=cells[primitives.ULTRA_RAM],
    )
