"""Turns a program, in the language of docs/internals/binary-engine.md, into its image's words."""

from dataclasses import replace
from pathlib import Path

from toolchain.binary.isa import CONTROL, MAX_COUNT, OPERANDS, Instruction
from toolchain.binary.machine import Machine
from toolchain.binary.source import PROGRAMS, AssemblyError, Line, evaluate, expand
from toolchain.profiles import Profile

# The register fields that each kind of operand fills.
_SOURCES = {"sum": "abce", "left": "ab", "right": "ce"}


def assemble_profile(profile: Profile) -> list[int]:
    return assemble(PROGRAMS / profile.document["program"], Machine.of(profile))


def assemble(path: Path, machine: Machine) -> list[int]:
    assembler = _Assembler(machine)
    lines = [line for line in expand(path, assembler.constants) if not assembler.declare(line)]
    program = [assembler.translate(line) for line in lines]
    if not program or program[-1].name not in ("halt", "jump", "return"):
        raise AssemblyError(f"{path.name}: the last instruction must be halt, jump or return")
    if len(program) > machine.program_words:
        raise AssemblyError(f"{path.name}: {len(program)} words, of {machine.program_words}")
    for address, line in enumerate(lines):
        _check_flow(program, address, line)
    targets = set(assembler.labels.values())
    return [
        replace(instruction, twin=_has_twin(program, address, targets)).encode()
        for address, instruction in enumerate(program)
    ]


class _Assembler:
    def __init__(self, machine: Machine) -> None:
        self.constants = {"m": machine.m, "half": (machine.m + 1) // 2, "roots": machine.roots}
        self.labels: dict[str, int] = {}
        self._machine = machine
        self._registers: dict[str, int] = {}
        self._address = 0

    def declare(self, line: Line) -> bool:
        """Takes note of a label or of registers' names. False if the line is an instruction."""
        if line.head.endswith(":"):
            line.expect(0)
            self._define(line, self.labels, line.head[:-1], self._address)
        elif line.head == ".register":
            for name in line.operands:
                number = 1 + max(self._registers.values(), default=0)
                if number == self._machine.registers:
                    raise line.error(f"no register is left for {name}")
                self._define(line, self._registers, name, number)
        elif line.head == ".alias":
            name, register = line.expect(2)
            self._define(line, self._registers, name, self._register(line, register))
        else:
            self._address += 1
            return False
        return True

    def translate(self, line: Line) -> Instruction:
        if line.head not in OPERANDS:
            raise line.error(f"{line.head} is neither an instruction nor a macro")
        if line.head == "sqrt" and not self._machine.roots:
            raise line.error("this engine takes no square roots")
        if line.head in ("push", "pop") and not self._machine.stack_words:
            raise line.error("this engine has no stack")

        kinds = OPERANDS[line.head]
        fields: dict[str, int] = {}
        for kind, text in zip(kinds, line.expect(len(kinds)), strict=True):
            if kind == "d":
                fields["d"] = self._register(line, text)
            elif kind == "count":
                count = evaluate(text, self.constants)
                if count is None or not 1 <= count <= MAX_COUNT:
                    raise line.error(f"{text} is not a count from 1 to {MAX_COUNT}")
                fields["immediate"] = count
            elif kind != "label":
                fields |= self._sum(line, kind, text)
            elif text not in self.labels:
                raise line.error(f"there is no label {text}")
            elif line.head == "loop":
                fields["last"] = self.labels[text] - 1
            else:
                fields["immediate"] = self.labels[text]
        return Instruction(line.head, **fields)

    def _sum(self, line: Line, kind: str, text: str) -> dict[str, int]:
        registers, one = [], 0
        for term in map(str.strip, text.split("+")):
            if (constant := evaluate(term, self.constants)) in (0, 1):
                one ^= constant
            else:
                registers.append(self._register(line, term))
        if len(registers) > len(_SOURCES[kind]):
            raise line.error(f"{text} has more than {len(_SOURCES[kind])} registers")
        if one and kind == "right":
            raise line.error("only the left factor can have 1 added")
        return dict(zip(_SOURCES[kind], registers, strict=False)) | ({"one": 1} if one else {})

    def _register(self, line: Line, name: str) -> int:
        if name not in self._registers:
            raise line.error(f"{name} is not a register")
        return self._registers[name]

    def _define(self, line: Line, table: dict[str, int], name: str, value: int) -> None:
        if not name.isidentifier() or name in table or name in self.constants:
            raise line.error(f"the name '{name}' is taken, or is not a name")
        table[name] = value


def _check_flow(program: list[Instruction], address: int, line: Line) -> None:
    """Refuses what the sequencer, which turns a loop at the fetch, would get wrong."""
    instruction = program[address]
    if instruction.name == "loop":
        body = program[address + 1 : instruction.last + 1]
        if not body or any(inner.name in CONTROL for inner in body):
            raise line.error("a loop needs a body after it, with no control instruction")
    elif "label" in OPERANDS[instruction.name]:
        target = instruction.immediate
        loops = [(start, loop.last) for start, loop in enumerate(program) if loop.name == "loop"]
        if target == len(program) or any(start < target <= last for start, last in loops):
            raise line.error(f"{line.operands[0]} is inside a loop, or past the last instruction")


def _has_twin(program: list[Instruction], address: int, labelled: set[int]) -> bool:
    """Whether a product can wait for the next one, and be multiplied by that one's left factor.

    Twins are paired from the front, so that a run of three is a pair and a single.
    """
    first = program[address]
    factor = first.a, first.b, first.one
    if first.name != "mul" or first.d in factor[:2]:
        return False
    earlier = [place for place in range(address) if program[place].name == "mul"]
    for place, later in enumerate(program[address + 1 :], address + 1):
        if place in labelled or first.d in later.registers:
            return False
        if later.name == "mul":
            same = (later.a, later.b, later.one) == factor
            return same and not (earlier and _has_twin(program, earlier[-1], labelled))
        one_step = later.name == "add" or (later.name in ("sqr", "sqrt") and later.immediate == 1)
        if not one_step or later.d in factor[:2]:
            return False
    return False
