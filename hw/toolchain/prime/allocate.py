"""Turns a graph into a routine: scheduled instructions on numbered registers.

An output is computed straight into its register where the old value is dead by then, and is copied
there otherwise. A register is taken from the slot at which its writer issues, so a routine means
the same whether results come late or at once.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from toolchain.prime.isa import NEAR_REGISTERS, ZERO_REGISTER, Instruction, Op
from toolchain.prime.machine import Machine
from toolchain.prime.schedule import length, schedule
from toolchain.prime.trace import ZERO, Graph, Node


@dataclass(frozen=True)
class Routine:
    issues: list[tuple[int, Instruction]]
    """Each instruction after its slot, in order."""
    slots: int
    """Until every result may be read."""
    temporaries: int
    """How many registers it uses for itself, from the highest down."""


def compile_graph(machine: Machine, graph: Graph) -> Routine:
    readers = _readers(graph.nodes)
    copied: set[int] = set()
    while True:
        nodes, outputs, order = list(graph.nodes), dict(graph.outputs), []
        for register in sorted(copied):
            order += [(reader, len(nodes)) for reader in readers[~register]]
            nodes.append(Node(Op.ADD, outputs[register], ZERO))
            outputs[register] = len(nodes) - 1
        slots = schedule(machine, nodes, order)
        too_early = {
            register
            for register, node in outputs.items()
            if any(slots[reader] > slots[node] for reader in readers[~register])
        }
        if not too_early:
            return _assign(machine, nodes, slots, {node: r for r, node in outputs.items()})
        copied |= too_early


def _readers(nodes: Sequence[Node]) -> defaultdict[int, list[int]]:
    readers = defaultdict(list)
    for index, node in enumerate(nodes):
        for operand in {node.a, node.b}:
            readers[operand].append(index)
    return readers


def _assign(
    machine: Machine, nodes: Sequence[Node], slots: Sequence[int], homes: dict[int, int]
) -> Routine:
    """A linear scan, which is optimal for straight-line code."""
    readers = _readers(nodes)
    in_use: list[tuple[int, int]] = []  # a heap of the slot of the last read, and the register
    temporaries = 0
    issues = []
    for index in sorted(range(len(nodes)), key=slots.__getitem__):
        op, a, b, shift, _ = nodes[index]
        if op == Op.TEST:
            homes[index] = ZERO_REGISTER
        elif index not in homes:
            if in_use and in_use[0][0] <= slots[index]:
                _, homes[index] = heapq.heappop(in_use)
            else:
                temporaries += 1
                homes[index] = NEAR_REGISTERS - temporaries
            landed = slots[index] + machine.latency(op)  # half of a product may have no reader
            last_use = max([landed, *(slots[reader] for reader in readers[index])])
            heapq.heappush(in_use, (last_use, homes[index]))
        a, b = (homes[x] if x >= 0 else ~x for x in (a, b))
        issues.append((slots[index], Instruction(op, homes[index], a, b, shift)))
    return Routine(issues, length(machine, nodes, slots), temporaries)
