"""A frame of the prime engine, with every lane full."""

import json
import re
from itertools import cycle, islice

from toolchain import REPOSITORY
from toolchain.flips.state import name_of
from toolchain.flips.workload import Flip, Workload
from toolchain.prime.curves import CURVES
from toolchain.prime.frames import Slot, payload, prepare_payload
from toolchain.prime.isa import FIRST, G1_CHECKED, INVERSE, PREPARE, SHARED, VALUE, Op
from toolchain.prime.machine import Machine
from toolchain.prime.pairing import pairing_image
from toolchain.prime.sequencer import steps
from toolchain.profiles import Profile

_MEMORIES = frozenset({"registers", "memory", "kept", "rows"})
_PLACES = {
    "The residues": r"residue|u_check|u_buffer_check",
    "The product": r"u_datapath\.u_product",
    "The reducer": r"u_reducer",
    "The adders, and their reads": r"u_lanes",
    "The inverter": r"u_inverter",
    "The sequencer and the dispatcher": r"u_control|u_dispatch|u_image|u_turns",
    "The buffer and the operands' paths": r"",
}
_MARGIN = 64  # cycles, for the lanes and limbs that run behind the first


def prime_workload(profile: Profile, name: str, *, search: bool = False) -> Workload:
    """A frame of checked pairings, or for a `search` one that prepares and takes entries."""
    machine, curve = Machine.of(profile), CURVES[name]
    cases = json.loads((REPOSITORY / f"tests/vectors/{name}.json").read_text())["cases"][4:]
    slots = [Slot.parse(x["g1"], x["g2"]) for x in islice(cycle(cases), machine.lanes)]
    command = FIRST | VALUE | search * (PREPARE | SHARED | G1_CHECKED)
    words = search * prepare_payload(curve, slots[0], machine.lanes)
    words += payload(curve, slots, shared=search)
    image = pairing_image(machine, curve)

    inverting: list[range] = []  # from each `invert` to the last use of its result
    for slot, instruction, _ in steps(machine, image, command):
        now = slot * machine.banks
        if instruction.op == Op.INVERT:
            inverting.append(range(now - _MARGIN, now))
        elif instruction.op == Op.MUL and instruction.b == INVERSE:
            inverting[-1] = range(inverting[-1].start, now + _MARGIN)

    def is_in_idle_inverter(flip: Flip) -> bool:
        is_value = re.search(r"u_inverter\.g_limb", flip.path) and name_of(flip.path).endswith("_q")
        return bool(is_value) and not any(flip.cycle in span for span in inverting)

    return Workload(profile, image, command, words, _MEMORIES, _PLACES, is_in_idle_inverter)
