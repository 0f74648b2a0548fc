"""The combinational paths of a netlist, with its hierarchy flattened."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from toolchain.synthesis import primitives
from toolchain.synthesis.netlist import Cell, Module, Netlist
from toolchain.synthesis.yosys import SynthesisError


class Delay(NamedTuple):
    """What a signal passes through."""

    luts: int = 0
    carry_bits: int = 0
    dsps: int = 0
    ram_reads: int = 0

    def __str__(self) -> str:
        units = ("LUT levels", "carry bits", "DSPs", "RAM reads")
        parts = [f"{count} {unit}" for count, unit in zip(self, units, strict=True) if count]
        return " + ".join(parts) or "a wire"


WIRE, LUT, CARRY_BIT = Delay(), Delay(luts=1), Delay(carry_bits=1)
DSP, RAM_READ = Delay(dsps=1), Delay(ram_reads=1)


class Graph:
    """`drivers` gives each net's delay and the nets before it. Any other net leaves a register."""

    def __init__(self, netlist: Netlist) -> None:
        self.drivers: dict[int, tuple[Delay, list[int]]] = {}
        self._netlist = netlist
        self._instances: list[tuple[int, str, Module]] = []
        self._next_net = 0
        self._add_instance(netlist.top, netlist.top)

    def name(self, net: int) -> str | None:
        """The name that the RTL gives a net, if it has one."""
        if net < 0:
            return None
        place = bisect_right(self._instances, net, key=lambda instance: instance[0]) - 1
        base, path, module = self._instances[place]
        for name, wire in module["netnames"].items():
            if not wire["hide_name"] and net - base in wire["bits"]:
                return f"{path}.{name}[{wire['bits'].index(net - base)}]"
        return None

    def instance(self, net: int) -> str:
        """The path of the instance that holds a net."""
        place = bisect_right(self._instances, abs(net), key=lambda instance: instance[0]) - 1
        return self._instances[place][1]

    def _add_instance(self, kind: str, path: str) -> int:
        """Numbers an instance's nets from the base that it returns."""
        module, base = self._netlist.modules[kind], self._next_net
        self._instances.append((base, path, module))
        bits = (bit for wire in module["netnames"].values() for bit in wire["bits"])
        self._next_net += 1 + max((bit for bit in bits if isinstance(bit, int)), default=0)
        for name, cell in module["cells"].items():
            if cell["type"] in self._netlist.modules:
                self._connect(cell, base, self._add_instance(cell["type"], f"{path}.{name}"))
            else:
                self._add_primitive(cell, base)
        return base

    def _connect(self, cell: Cell, outer_base: int, inner_base: int) -> None:
        for name, port in self._netlist.modules[cell["type"]]["ports"].items():
            for outer, inner in zip(cell["connections"].get(name, ()), port["bits"], strict=False):
                if isinstance(outer, int) and isinstance(inner, int):
                    ends = outer_base + outer, inner_base + inner
                    source, sink = ends if port["direction"] == "input" else reversed(ends)
                    self.drivers[sink] = WIRE, [source]

    def _add_primitive(self, cell: Cell, base: int) -> None:
        kind = cell["type"]
        if kind not in primitives.KNOWN:
            raise SynthesisError(f"the depth rule does not know the primitive {kind}")
        if kind in primitives.FLIP_FLOPS:
            return
        if kind in primitives.CARRY_CHAINS:
            self._add_carry_chain(cell, base)
            return

        ports: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for port, bits in cell["connections"].items():
            ports[cell["port_directions"][port]][port] = _nets(base, bits)
        inputs = [net for nets in ports["input"].values() for net in nets]
        for port, outputs in ports["output"].items():
            delay, before = LUT, inputs
            if kind == primitives.DSP:
                # Yosys 0.69 packs no register into a DSP48E2; one that it did is not credited.
                delay = DSP
            elif kind in primitives.BLOCK_RAMS or kind == primitives.ULTRA_RAM:
                delay, before = RAM_READ, []
            elif kind in primitives.LUT_RAMS or kind in primitives.SHIFT_REGISTERS:
                prefix = primitives.read_address(kind, port)
                address = (nets for name, nets in ports["input"].items() if name.startswith(prefix))
                before = [net for nets in address for net in nets]
                fixed_tap = kind in primitives.SHIFT_REGISTERS and not before
                delay = WIRE if fixed_tap else RAM_READ
            if outputs:
                self.drivers[outputs[0]] = delay, before
                self.drivers.update(dict.fromkeys(outputs[1:], (WIRE, outputs[:1])))

    def _add_carry_chain(self, cell: Cell, base: int) -> None:
        pins = cell["connections"]
        carry = _nets(base, pins.get("CI", []) + pins.get("CYINIT", []))
        for place, (select, data) in enumerate(zip(pins["S"], pins["DI"], strict=True)):
            (total,) = _nets(base, pins["O"][place : place + 1])
            self.drivers[total] = CARRY_BIT, carry + _nets(base, [select])
            # The carry within the cell has no net, so it takes the negative of the sum's number.
            self.drivers[-total] = CARRY_BIT, carry + _nets(base, [select, data])
            carry = [-total]
            for net in _nets(base, pins.get("CO", [])[place : place + 1]):
                self.drivers[net] = WIRE, carry


def _nets(base: int, bits: Iterable[int | str]) -> list[int]:
    """Yosys writes a constant bit as a string."""
    return [base + bit for bit in bits if isinstance(bit, int)]
