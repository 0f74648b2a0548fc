"""Cycles a pairing, from simulating an engine on the test vectors. A wrong answer raises."""

import json
from collections.abc import Sequence
from pathlib import Path

from toolchain import REPOSITORY
from toolchain.binary import assembler as binary_assembler
from toolchain.binary import isa as binary_isa
from toolchain.binary import machine as binary_machine
from toolchain.engine_bench import EngineBench
from toolchain.prime import curves as prime_curves
from toolchain.prime import frames as prime_frames
from toolchain.prime import isa as prime_isa
from toolchain.prime import machine as prime_machine
from toolchain.prime.pairing import pairing_image
from toolchain.profiles import Profile

# Longer than any engine takes to clear itself after a reset.
_SETTLING_CYCLES = 2048


def cycles_a_pairing(profile: Profile, curve: str, netlist: Sequence[Path] = ()) -> int:
    """The time that the engine is busy with a full frame, over the pairings in it."""
    case = json.loads((REPOSITORY / f"tests/vectors/{curve}.json").read_text())["cases"][4]
    simulate = {"binary": _binary, "prime": _prime}[profile.engine]
    with EngineBench(profile, netlist=netlist) as dut:
        dut.tick(_SETTLING_CYCLES)
        cycles, right = simulate(dut, profile, curve, case)
    if not right:
        raise RuntimeError(f"{profile.name} gave a wrong pairing on {curve}")
    return cycles


def _binary(dut: EngineBench, profile: Profile, _: str, case: dict[str, str]) -> tuple[int, bool]:
    machine = binary_machine.Machine.of(profile)
    dut.load(binary_assembler.assemble_profile(profile))
    reply = dut.run(binary_isa.command(1), machine.pair_words(case["g1"], case["g2"]))
    return reply.cycles, machine.to_elements(reply.words) == machine.parse(case["eta_t"])


def _prime(dut: EngineBench, profile: Profile, name: str, case: dict[str, str]) -> tuple[int, bool]:
    machine, curve = prime_machine.Machine.of(profile), prime_curves.CURVES[name]
    dut.load(pairing_image(machine, curve))
    slots = [prime_frames.Slot.parse(case["g1"], case["g2"])] * machine.lanes
    reply = dut.run(prime_isa.FIRST | prime_isa.VALUE, prime_frames.payload(curve, slots))
    value = prime_frames.value_bytes(curve, reply.words, machine.lanes, 0)
    return -(-reply.cycles // machine.lanes), value.hex() == case["optimal_ate"]
