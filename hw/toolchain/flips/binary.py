"""A frame of the binary engine, with one pair."""

import json

from toolchain import REPOSITORY
from toolchain.binary.assembler import assemble_profile
from toolchain.binary.isa import command
from toolchain.binary.machine import Machine
from toolchain.flips.workload import Workload
from toolchain.profiles import Profile

_MEMORIES = frozenset({"file", "parities", "memory", "targets"})
_PLACES = {
    "The copies and the checks": r"g_guard|damaged_o|g_control\[1\]",
    "The multiplier": r"u_multipliers",
    "The ALU and the operands": r"u_alu|u_registers|u_stack",
    "The sequencer and the issue stage": r"",
}


def binary_workload(profile: Profile, name: str) -> Workload:
    case = json.loads((REPOSITORY / f"tests/vectors/{name}.json").read_text())["cases"][4]
    words = Machine.of(profile).pair_words(case["g1"], case["g2"])
    return Workload(profile, assemble_profile(profile), command(1), words, _MEMORIES, _PLACES)
