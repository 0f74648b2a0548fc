"""Gives each node of a graph its slot.

Operations are placed one by one, each as early as its operands, the issue slot, the register file's
write port and the multiplier allow. The result is then pushed as late as it will go and pulled
early again, each time in the order of the last pass, which closes the gaps that the first order
left. Project scheduling calls this double justification.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from operator import add

from toolchain.prime.isa import Op
from toolchain.prime.machine import Machine
from toolchain.prime.trace import Node

Edges = list[list[tuple[int, int]]]  # for each operation, others and their least distance from it
Order = Sequence[tuple[int, int]]

_PASSES = 3


def schedule(machine: Machine, nodes: Sequence[Node], order: Order) -> list[int]:
    """The slot at which each node issues. In each pair of `order`, the first issues first."""
    # An operation is one node, or both halves of a product in Fp2.
    ops = [node.op for node in nodes if not node.follows]
    operation = [count - 1 for count in accumulate(int(not node.follows) for node in nodes)]
    before: Edges = [[] for _ in ops]
    for first, second, gap in _dependencies(machine, nodes, order):
        gap += nodes[first].follows - nodes[second].follows
        before[operation[second]].append((operation[first], gap))

    # Multiplications keep to a grid that additions stay off. A turn apart suits a block that is
    # limited by the multiplier, and a finer grid suits a chain that is limited by its latency.
    grids = [1]
    if machine.sweep > 2 and Op.MUL in ops:
        latency_bound = max(_depths(before, range(len(ops)))) > machine.turn * ops.count(Op.MUL)
        grids = [machine.turn, machine.turn // 2] if latency_bound else [machine.turn]
    candidates = (
        [slots[index] + node.follows for index, node in zip(operation, nodes, strict=True)]
        for grid in grids
        for slots in _Placer(machine, ops, before, grid).attempts()
    )
    return min(candidates, key=lambda slots: length(machine, nodes, slots))


def length(machine: Machine, nodes: Sequence[Node], slots: Sequence[int]) -> int:
    """The first slot at which every result may be read, and the multiplier is free."""
    spans = (max(machine.latency(op), machine.turn * (op == Op.MUL)) for op, *_ in nodes)
    return max(map(add, slots, spans), default=0)


def _dependencies(
    machine: Machine, nodes: Sequence[Node], order: Order
) -> Iterable[tuple[int, int, int]]:
    """Two nodes, and the least distance from the first to the second."""
    for index, node in enumerate(nodes):
        yield from ((x, index, machine.latency(nodes[x].op)) for x in {node.a, node.b} if x >= 0)
    yield from ((first, second, 1) for first, second in order)
    # A lane has one flag, so each test and its use come after the last such pair.
    flagged = [index for index, node in enumerate(nodes) if node.op in (Op.TEST, Op.ADD_IF)]
    for first, second in pairwise(flagged):
        yield first, second, machine.latency(Op.TEST) if nodes[first].op == Op.TEST else 1


def _depths(edges: Edges, order: Sequence[int]) -> list[int]:
    depths = [0] * len(edges)
    for index in order:
        depths[index] = max((depths[other] + gap for other, gap in edges[index]), default=0)
    return depths


class _Resource:
    """The slots in which something is taken, as the bits of an integer: a search is a few shifts.

    An operation at slot c takes `span` slots from c + `offset`, and no offset is below -`margin`.
    """

    def __init__(self, margin: int) -> None:
        self._margin, self._taken = margin, 0

    def take(self, slot: int, offset: int, span: int) -> None:
        self._taken |= ((1 << span) - 1) << (self._margin + slot + offset)

    def clashes(self, slot: int, offset: int, span: int) -> int:
        """Bit i is set if the operation cannot be at `slot` + i."""
        clashes, covered = self._taken >> (self._margin + slot + offset), 1
        while covered < span:
            clashes |= clashes >> min(covered, span - covered)
            covered *= 2
        return clashes


class _Placer:
    def __init__(self, machine: Machine, ops: Sequence[Op], before: Edges, grid: int) -> None:
        self.machine, self.ops, self.before = machine, ops, before
        self.after: Edges = [[] for _ in ops]
        for index, edges in enumerate(before):
            for other, gap in edges:
                self.after[other].append((index, gap))
        self.on_grid = self.off_grid = 0
        if grid > 1:
            horizon = sum(map(machine.latency, ops)) + machine.turn * len(ops)
            everything = (1 << (horizon // grid * grid)) - 1
            self.on_grid = everything // ((1 << grid) - 1)
            self.off_grid = everything ^ self.on_grid

    def attempts(self) -> Iterable[list[int]]:
        indices = range(len(self.ops))
        heights = _depths(self.after, indices[::-1])
        for order in (indices, sorted(indices, key=lambda index: -heights[index])):
            slots = self._place(order, late=False)
            for _ in range(_PASSES):
                slots = self._place(sorted(indices, key=slots.__getitem__)[::-1], late=True)
                slots = self._place(sorted(indices, key=slots.__getitem__), late=False)
                yield slots

    def _place(self, order: Sequence[int], *, late: bool) -> list[int]:
        """Placing late is placing early with time reversed."""
        machine, edges = self.machine, self.after if late else self.before
        margin = machine.mul_latency + machine.turn + 2
        issue, write, multiplier = (_Resource(margin) for _ in range(3))
        halves = 1 + machine.in_fp2
        needs = {op: [(issue, 0, 1), (write, machine.latency(op), 1)] for op in set(self.ops)}
        needs[Op.MUL] = [
            (issue, 0, halves if machine.overlap else machine.mul_latency),
            (write, machine.mul_latency, halves),
            (multiplier, 0, machine.turn),
        ]
        if late:
            needs = {op: [(r, 1 - at - n, n) for r, at, n in uses] for op, uses in needs.items()}

        slots = [0] * len(self.ops)
        for index in order:
            op = self.ops[index]
            ready = max((slots[other] + gap for other, gap in edges[index]), default=0)
            if late:
                ready = max(ready, machine.latency(op))
            taken = (self.off_grid if op == Op.MUL else self.on_grid) >> ready
            for resource, offset, span in needs[op]:
                taken |= resource.clashes(ready, offset, span)
            slots[index] = ready + (~taken & (taken + 1)).bit_length() - 1
            for resource, offset, span in needs[op]:
                resource.take(slots[index], offset, span)
        start = min(slots, default=0)
        return [-slot if late else slot - start for slot in slots]
