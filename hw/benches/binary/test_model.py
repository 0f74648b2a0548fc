"""The RTL against the model, on random programs that provoke every hazard of the pipeline."""

from dataclasses import replace

import pytest

from toolchain.binary.assembler import assemble
from toolchain.binary.isa import command, decode
from toolchain.binary.machine import Machine
from toolchain.binary.model import Model
from toolchain.engine_bench import EngineBench
from toolchain.profiles import load_profile

NAMES = [f"r{number}" for number in range(1, 8)]
INPUTS = 40

# Small fields build quickly. z^95 + z^11 + 1 is irreducible, and has cheap roots.
SMALL = {"M": 95, "Tap1": 11, "StackWords": 40}
ENGINES = [
    SMALL | {"Multiplier": "tmvp-half", "RootStride": 4, "SquareStride": 2},
    SMALL | {"Multiplier": "dmoci", "RootStride": 1, "HoldFetch": True},
    SMALL | {"Multiplier": "digit-serial", "Digit": 16, "Multipliers": 6, "RootStride": 2},
]


def random_program(rng):
    def terms(most, one=True):
        registers = rng.choices(NAMES, k=rng.randint(0, most))
        return " + ".join([*registers, str(int(one and rng.random() < 0.3))])

    def arithmetic():
        d, e = rng.choices(NAMES, k=2)
        left, count = terms(2), rng.choice([1, 1, 1, 2, 3, 4, 5, 8, 11])
        return rng.choice(
            [
                f"add {d}, {terms(4)}",
                f"mul {d}, {left}, {terms(2, one=False)}",
                f"mul {d}, {left}, {terms(2, one=False)}\nmul {e}, {left}, {terms(2, one=False)}",
                f"sqr {d}, {left}, {count}",
                f"sqrt {d}, {left}, {count}",
            ]
        )

    lines, depth = [f".register {', '.join(NAMES)}"], 0
    for block in range(INPUTS):
        lines += [f"in {rng.choice(NAMES)}", *(arithmetic() for _ in range(rng.randint(0, 4)))]
        match rng.choice(["loop", "push", "pop", "out"]):
            case "loop":
                lines += [f"loop {rng.randint(1, 4)}, end{block}", arithmetic(), f"end{block}:"]
            case "pop" if depth:
                lines.append(f"pop {rng.choice(NAMES)}")
                depth -= 1
            case "out":
                lines.append(f"out {terms(4)}")
            case _:
                lines.append(f"push {terms(4)}")
                depth += 1
    ending = [f"test {terms(1)}", "verdict", *(f"out {name}" for name in NAMES), "halt"]
    return "\n".join(lines + ending)


@pytest.mark.parametrize("parameters", ENGINES, ids=lambda parameters: parameters["Multiplier"])
def test_the_engine_agrees_with_the_model(tmp_path, rng, parameters):
    profile = replace(load_profile("eta163"), parameters=parameters)
    machine, source, twins = Machine.of(profile), tmp_path / "random.s", 0
    with EngineBench(profile, seed=2) as dut:
        for _ in range(40):
            source.write_text(random_program(rng))
            image = assemble(source, machine)
            twins += sum(decode(word).twin for word in image)
            payload = [rng.getrandbits(32) for _ in range(INPUTS * machine.element_words)]
            dut.load(image)
            reply = dut.run(command(0), payload, limit=10**5)
            assert reply.words == Model(machine, image).run(payload, pairs=0)
    assert twins > 100
