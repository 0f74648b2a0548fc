"""The depth rules, which stand in for timing on UltraScale+.

Between registers, or a register and a port of the top module, there is at most one of a rule's
clauses.
"""

from dataclasses import dataclass
from functools import cache
from graphlib import CycleError, TopologicalSorter
from operator import add, le

from toolchain.profiles import Profile
from toolchain.synthesis.graph import WIRE, Delay, Graph
from toolchain.synthesis.netlist import Netlist
from toolchain.synthesis.yosys import SynthesisError

Rule = tuple[Delay, ...]

AT_250_MHZ: Rule = (
    Delay(luts=8),
    Delay(luts=2, carry_bits=128),
    # Yosys leaves a DSP's 48-bit adder in the fabric, as a LUT and a carry chain.
    Delay(dsps=1, luts=1, carry_bits=48),
    Delay(ram_reads=1, luts=2),
)
# A DSP or a RAM has a register on each side, where it has stages of its own.
AT_300_MHZ: Rule = (Delay(luts=5), Delay(luts=1, carry_bits=64), Delay(dsps=1), Delay(ram_reads=1))

# The delays of the paths to a net, less any that another exceeds in every respect.
Arrivals = frozenset[Delay]
_AT_ONCE: Arrivals = frozenset([WIRE])


@dataclass(frozen=True)
class Depth:
    worst: Arrivals
    violations: list[str]  # one for each instance and kind of path; empty if the rule holds

    @property
    def lut_levels(self) -> int:
        return max(delay.luts for delay in self.worst)

    def __str__(self) -> str:
        return "; ".join(map(str, sorted(self.worst, reverse=True)))


def rule_for(profile: Profile) -> Rule:
    return AT_300_MHZ if profile.parameters.get("Multiplier") == "systolic" else AT_250_MHZ


def measure_depth(netlist: Netlist, rule: Rule = AT_250_MHZ) -> Depth:
    graph = Graph(netlist)
    arrivals = _arrivals(graph)
    broken: dict[tuple[str, tuple[bool, ...]], tuple[Delay, int]] = {}
    for net, delays in arrivals.items():
        for delay in _forbidden(delays, rule):
            kind = graph.instance(net), tuple(map(bool, delay))
            broken[kind] = max(broken.get(kind, (delay, net)), (delay, net))
    violations = [
        f"{delay} in {instance}, through {_route(graph, arrivals, net, delay)}"
        for (instance, _), (delay, net) in broken.items()
    ]
    return Depth(_after(WIRE, frozenset(arrivals.values())), violations)


def _arrivals(graph: Graph) -> dict[int, Arrivals]:
    order = TopologicalSorter({net: before for net, (_, before) in graph.drivers.items()})
    arrivals: dict[int, Arrivals] = {}
    try:
        for net in order.static_order():
            delay, before = graph.drivers.get(net, (WIRE, []))
            arrivals[net] = _after(delay, frozenset(arrivals[other] for other in before))
    except CycleError as error:
        raise SynthesisError(
            f"a combinational loop in {graph.instance(error.args[1][0])}"
        ) from None
    return arrivals


@cache
def _after(step: Delay, inputs: frozenset[Arrivals]) -> Arrivals:
    delays = {_sum(delay, step) for arrivals in inputs or [_AT_ONCE] for delay in arrivals}
    return frozenset(
        delay for delay in delays if not any(_within(delay, other) for other in delays - {delay})
    )


@cache
def _forbidden(delays: Arrivals, rule: Rule) -> list[Delay]:
    return [delay for delay in delays if not any(_within(delay, clause) for clause in rule)]


def _route(graph: Graph, arrivals: dict[int, Arrivals], net: int, delay: Delay) -> str:
    """Walks one path of that delay back from a net, and names the signals on it."""
    nets = [net]
    while net in graph.drivers:
        step, before = graph.drivers[net]
        earlier = [(n, d) for n in before for d in arrivals[n] if _sum(d, step) == delay]
        if not earlier:
            break
        net, delay = earlier[0]
        nets.append(net)
    names = [name for net in reversed(nets) if (name := graph.name(net))]
    return " -> ".join(names if len(names) <= 8 else [*names[:4], "...", *names[-3:]])


def _sum(first: Delay, second: Delay) -> Delay:
    return Delay(*map(add, first, second))


def _within(delay: Delay, limit: Delay) -> bool:
    return all(map(le, delay, limit))
