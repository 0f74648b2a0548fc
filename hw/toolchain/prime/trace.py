"""Runs formulas on symbolic values, and records the instructions that they need.

A value is a node times a signed power of two. The factor stays symbolic until an addition absorbs
it, so negating and doubling cost nothing. Equal nodes are shared, and unused ones are dropped.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from toolchain.prime.isa import INVERSE, KEPT, MAX_SHIFT, ZERO_REGISTER, Op
from toolchain.prime.multiplier import Multiplier

SMALL = 64  # constants below this are cheaper to add up than to multiply by


class Node(NamedTuple):
    """An operand is the index of an earlier node, or `~r` for what register r held on entry."""

    op: Op
    a: int
    b: int
    shift: int = 0
    follows: bool = False
    """It is the imaginary half of a product, and issues in the cycle after the node before it."""


ZERO = ~ZERO_REGISTER


class Graph(NamedTuple):
    """Straight-line code. Each `add_if` directly follows its `test`."""

    nodes: tuple[Node, ...]
    outputs: tuple[tuple[int, int], ...]
    """Each is a register, and the node that it must hold at the end."""


@dataclass(frozen=True, slots=True)
class Value:
    """An element of Fp, in Montgomery form and not reduced."""

    trace: "Trace"
    node: int
    scale: int = 1

    def __bool__(self) -> bool:
        """False if it is zero whatever the inputs."""
        return self.node != ZERO

    def __neg__(self) -> "Value":
        return Value(self.trace, self.node, -self.scale)

    def __add__(self, other: "Value") -> "Value":
        if not (self and other):
            return self or other
        if self.node == other.node and abs(self.scale) == abs(other.scale):
            return self * (2 * (self.scale == other.scale))
        low, high = sorted((self, other), key=lambda x: (abs(x.scale), x.scale < 0, x.node))
        ratio = high.scale // low.scale
        return Value(self.trace, self.trace.add(low.node, high.node, ratio), low.scale)

    def __sub__(self, other: "Value") -> "Value":
        return self + -other

    def __mul__(self, other: "Value | int") -> "Value":
        if isinstance(other, int):
            return self._times(self.trace.centred(other))
        if not (self and other):
            return self.trace.zero
        zero = self.trace.zero
        if self.trace.in_fp2:
            return self.trace.fp2_product((self, zero), (other, zero))[0]
        a, b = sorted((self.node, other.node))
        node = self.trace.node(Op.MUL, *((b, a) if a <= ~KEPT else (a, b)))
        return Value(self.trace, node, self.scale * other.scale)

    def _times(self, constant: int) -> "Value":
        if abs(constant) >= SMALL:
            return self * self.trace.constant(constant)
        scale = self.scale if constant > 0 else -self.scale
        bits = [bit for bit in range(SMALL.bit_length()) if abs(constant) >> bit & 1]
        return sum((Value(self.trace, self.node, scale << bit) for bit in bits), self.trace.zero)

    def square(self) -> "Value":
        return self * self

    def settled(self, scale: int = 1) -> "Value":
        """The same, with all of its factor applied but `scale`."""
        if self.scale == scale or not self:
            return Value(self.trace, self.node, scale)
        return Value(self.trace, self.trace.add(ZERO, self.node, self.scale // scale), scale)

    def from_integer(self) -> "Value":
        """The element that a plain integer stands for."""
        return self * self.trace.integer(self.trace.multiplier.radix**2 % self.trace.multiplier.p)

    def to_integer(self, factor: int = 1) -> "Value":
        """The plain integer in [0, p) that the element, times `factor`, stands for."""
        p = self.trace.integer(self.trace.multiplier.p)
        integer = self.settled() * self.trace.integer(factor)
        for _ in range(1, self.trace.multiplier.multiples):
            excess = integer - p
            integer = excess.plus_if_negative(p, excess)
        return integer

    def plus_if_negative(self, addend: "Value", tested: "Value") -> "Value":
        a, b, condition = (value.settled().node for value in (self, addend, tested))
        # The engine checks a value when it is multiplied, and this one may have no other use.
        is_unchecked = self.trace.multiplier.machine.systolic and condition != a
        check = self.trace.node(Op.MUL, ZERO, condition) if is_unchecked else ZERO
        self.trace.nodes += [Node(Op.TEST, condition, check), Node(Op.ADD_IF, a, b)]
        return Value(self.trace, len(self.trace.nodes) - 1)


def any_nonzero(integers: Iterable[Value]) -> Value:
    """The integer 1 if any of these, none of them negative, is not zero. Otherwise 0."""
    first, *others = integers
    trace = first.trace
    return trace.zero.plus_if_negative(trace.integer(1), -sum(others, first))


class Trace:
    """One block in the making. `register_of` finds a register that holds a given integer."""

    def __init__(self, multiplier: Multiplier, register_of: Callable[[int], int]) -> None:
        self.multiplier = multiplier
        self.in_fp2 = multiplier.machine.in_fp2
        self.nodes: list[Node] = []
        self.written: dict[int, Value] = {}
        self.zero = Value(self, ZERO)
        self._register_of = register_of
        self._known: dict[Node, int] = {}

    def read(self, register: int) -> Value:
        return self.written.get(register, Value(self, ~register))

    def settle(self) -> None:
        """Applies the written values' factors, which each further squaring would square."""
        self.written = {register: value.settled() for register, value in self.written.items()}

    def integer(self, value: int) -> Value:
        return Value(self, ~self._register_of(value))

    def kept(self, place: int) -> Value:
        """A kept value, counted from the last `seek`. It can only be multiplied by."""
        return Value(self, ~(KEPT + place))

    def inverse(self) -> Value:
        """The inverter's result, a plain integer. It can only be multiplied by."""
        return Value(self, ~INVERSE)

    def constant(self, element: int) -> Value:
        """An element and its negative share one register."""
        if not (centred := self.centred(element)):
            return self.zero
        value = self.integer(abs(centred) * self.multiplier.radix % self.multiplier.p)
        return -value if centred < 0 else value

    def centred(self, element: int) -> int:
        half = self.multiplier.p // 2
        return (element + half) % self.multiplier.p - half

    def node(self, op: Op, a: int, b: int, shift: int = 0) -> int:
        node = Node(op, a, b, shift)
        if node not in self._known:
            self._known[node] = len(self.nodes)
            self.nodes.append(node)
        return self._known[node]

    def fp2_product(self, *factors: tuple[Value, Value]) -> tuple[Value, Value]:
        """One operation of a multiplier that works in Fp2."""
        if not all(map(any, factors)):
            return self.zero, self.zero
        operands, scale = [], 1
        for halves in factors:
            shared = min((half.scale for half in halves if half), key=abs)
            operands.append([half.settled(shared).node for half in halves])
            scale *= shared
        (a0, a1), (b0, b1) = operands
        self.nodes += [Node(Op.MUL, a0, b0), Node(Op.MUL, a1, b1, follows=True)]
        return Value(self, len(self.nodes) - 2, scale), Value(self, len(self.nodes) - 1, scale)

    def add(self, a: int, b: int, ratio: int) -> int:
        """The node of a + ratio * b, where the ratio is a signed power of two."""
        shift = ratio.bit_length() - 1
        while shift > MAX_SHIFT:
            b, shift = self.node(Op.ADD, ZERO, b, MAX_SHIFT), shift - MAX_SHIFT
        return self.node(Op.ADD if ratio > 0 else Op.SUB, a, b, shift)

    def graph(self) -> Graph:
        """What the written registers need, with a node of its own for each of them."""
        outputs: dict[int, int] = {}
        for register, value in self.written.items():
            node = value.settled().node
            if node == ~register:
                continue
            if node < 0 or node in outputs.values():
                self.nodes.append(Node(Op.ADD, node, ZERO))
                node = len(self.nodes) - 1
            outputs[register] = node

        needed = set(outputs.values())
        for index in reversed(range(len(self.nodes))):
            op, a, b, _, follows = self.nodes[index]
            if index in needed or (follows and index - 1 in needed):
                needed |= {index, a, b, index - (follows or op == Op.ADD_IF)}
        kept = sorted(index for index in needed if index >= 0)
        place = {old: new for new, old in enumerate(kept)}
        nodes = (self.nodes[index] for index in kept)
        return Graph(
            tuple(n._replace(a=place.get(n.a, n.a), b=place.get(n.b, n.b)) for n in nodes),
            tuple((register, place[node]) for register, node in outputs.items()),
        )
