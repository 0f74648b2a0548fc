"""Builds an image from blocks of formulas.

    with program.block():
        f.set(f.get().square())

A block is traced, scheduled and allocated once, however often it recurs, and the main program is
little more than a list of calls.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from toolchain.prime.allocate import Routine, compile_graph
from toolchain.prime.assembler import Listing, routine_words
from toolchain.prime.isa import (
    FIRST,
    JUMP_SLOTS,
    NEAR_REGISTERS,
    PREPARE,
    SHARED,
    TABLE_ADDRESS,
    Instruction,
    Op,
    pieces,
    split,
)
from toolchain.prime.multiplier import Multiplier
from toolchain.prime.trace import Graph, Trace, Value

Values: TypeAlias = "Value | Iterable[Values]"
T = TypeVar("T", bound=Values)


def flatten(values: Values) -> Iterator[Value]:
    if isinstance(values, Value):
        yield values
    else:
        for part in values:
            yield from flatten(part)


@dataclass(frozen=True)
class Variable(Generic[T]):
    """Registers that keep a value from one block to the next."""

    program: "Program"
    registers: Sequence[int]
    shape: Callable[[Iterator[Value]], T]

    def get(self) -> T:
        return self.shape(map(self.program.trace.read, self.registers))

    def set(self, value: T) -> None:
        self.program.trace.written.update(zip(self.registers, flatten(value), strict=True))


class Program:
    def __init__(self, multiplier: Multiplier) -> None:
        self.multiplier = multiplier
        self.machine = multiplier.machine
        self.trace = self._new_trace()
        self._table = split(multiplier.bias, pieces(self.machine.width)) + multiplier.table()
        self._routines: list[int] = []
        self._compiled: dict[Graph, tuple[int, Routine]] = {}  # with its address
        self._called_slots = 0  # the least that the routines so far take
        self._main = Listing(self.machine)
        self._jumps: list[int] = []  # their targets count from the start of the main program
        self._constants: dict[int, int] = {}
        # Constants have the lowest registers, zero among them.
        self._constant_registers = self._free = 40 if self.machine.systolic else 32

    def variable(self, shape: Callable[[Iterator[Value]], T]) -> Variable[T]:
        """`shape` makes the variable's type out of as many values as it takes."""
        first = self._free
        self._free += len(list(flatten(shape(iter(lambda: self.trace.zero, None)))))
        return Variable(self, range(first, self._free), shape)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Frees the variables that are made inside it."""
        free = self._free
        yield
        self._free = free

    @contextmanager
    def block(self) -> Iterator[Trace]:
        self.trace = self._new_trace()
        yield self.trace
        graph = self.trace.graph()
        if not graph.nodes:
            return
        if graph not in self._compiled:
            routine = compile_graph(self.machine, graph)
            address = self._add_routine(routine_words(self.machine, routine))
            self._compiled[graph] = address, routine
        address, routine = self._compiled[graph]
        if (needed := self._free + routine.temporaries) > NEAR_REGISTERS:
            raise ValueError(f"a block needs {needed} of {NEAR_REGISTERS} registers")
        self._main.emit(Instruction(Op.CALL, n=address))
        self._called_slots += routine.slots

    @contextmanager
    def when(self, command_bits: int) -> Iterator[None]:
        """What is inside runs only in frames whose command has one of these bits."""
        jump = self._jump_unless(command_bits)
        yield
        self._land(jump)

    @contextmanager
    def unless(self, command_bits: int) -> Iterator[None]:
        """What is inside runs only in frames whose command has none of these bits."""
        with self.when(command_bits):
            jump = self._jump_unless(0)
        yield
        self._land(jump)

    def receive(self, variable: Variable[T], words: int) -> None:
        """Fills it with plain integers of that many words, from the payload."""
        with self._transfers() as main:
            for register in variable.registers:
                main.emit(Instruction(Op.RECEIVE, n=words))
                main.emit(Instruction(Op.LOAD, d=register, b=self.machine.lanes - 1))

    def send(self, variable: Variable[T], words: int) -> None:
        with self._transfers() as main:
            for register in variable.registers:
                main.emit(Instruction(Op.STORE, a=register))
                main.emit(Instruction(Op.SEND, n=words))

    def rotate(self, variable: Variable[T], distance: int, into: Variable[T] | None = None) -> None:
        """Each lane takes the value of the lane `distance` above it."""
        with self._transfers() as main:
            for source, target in zip(
                variable.registers, (into or variable).registers, strict=True
            ):
                main.emit(Instruction(Op.STORE, a=source))
                main.emit(Instruction(Op.LOAD, d=target, a=distance, b=self.machine.lanes - 1))

    def seek(self, place: int) -> None:
        """`keep` and `Trace.kept` count from this place."""
        self._main.emit(Instruction(Op.SEEK, n=place))

    def keep(self, registers: Sequence[int]) -> None:
        """Copies lane 0's registers to the first places, where every lane can multiply by them."""
        self._main.wait(JUMP_SLOTS)  # for the last routine's results to land
        for place, register in enumerate(registers):
            self._main.append(Instruction(Op.KEEP, a=register, b=place))

    @contextmanager
    def inverting(self, integer: Variable[Value]) -> Iterator[None]:
        """The blocks inside run beside the inverter, and those after may use `Trace.inverse`."""
        (register,) = integer.registers
        self._main.wait(JUMP_SLOTS)
        self._main.append(Instruction(Op.INVERT, a=register))
        done = self._called_slots + self.machine.latency(Op.INVERT)
        yield
        self._main.wait(done - self._called_slots)

    def count_pairs(self) -> None:
        self._main.emit(Instruction(Op.COUNT))

    def image(self) -> list[int]:
        """A jump, the table, the routines, the loading of the constants, and the main program."""
        loader = Listing(self.machine)
        for value, register in self._constants.items():
            words = split(value, pieces(value.bit_length()))
            loader.emit(Instruction(Op.LITERAL, n=len(words)), words)
            loader.emit(Instruction(Op.LOAD, d=register))
        loader.wait(self.machine.sweep)

        entry = TABLE_ADDRESS + len(self._table) + len(self._routines)
        # A frame on a point that was prepared earlier in its job finds the constants loaded.
        guards = [FIRST, SHARED, PREPARE] if self.machine.systolic else [FIRST]
        origin = entry + len(guards) + len(loader.words)
        targets = {FIRST: origin, SHARED: entry + len(guards), PREPARE: origin}
        main = list(self._main.words)
        for jump in self._jumps:
            instruction = Instruction.decode(main[jump])
            main[jump] = instruction._replace(n=origin + instruction.n).encode()
        image = [
            Instruction(Op.JUMP_UNLESS, n=entry).encode(),
            *self._table,
            *self._routines,
            *(Instruction(Op.JUMP_UNLESS, d=bit, n=targets[bit]).encode() for bit in guards),
            *loader.words,
            *main,
            Instruction(Op.WAIT, n=JUMP_SLOTS + self.machine.sweep).encode(),
            Instruction(Op.END).encode(),
        ]
        if len(image) > self.machine.program_words:
            raise ValueError(f"{len(image)} words do not fit {self.machine.program_words}")
        return image

    def _add_routine(self, words: Sequence[int]) -> int:
        address = TABLE_ADDRESS + len(self._table) + len(self._routines)
        self._routines += words
        return address

    def _jump_unless(self, command_bits: int) -> int:
        self._jumps.append(len(self._main.words))
        self._main.emit(Instruction(Op.JUMP_UNLESS, d=command_bits))
        return self._jumps[-1]

    def _land(self, jump: int) -> None:
        words = self._main.words
        words[jump] = Instruction.decode(words[jump])._replace(n=len(words)).encode()

    @contextmanager
    def _transfers(self) -> Iterator[Listing]:
        """Keeps transfers clear of the routines on either side, and the reply ahead of `end`."""
        self._main.wait(JUMP_SLOTS + self.machine.sweep)
        yield self._main
        self._main.wait(max(self.machine.add_latency, self.machine.sweep))

    def _new_trace(self) -> Trace:
        return Trace(self.multiplier, self._register_of)

    def _register_of(self, constant: int) -> int:
        register = self._constants.setdefault(constant, len(self._constants) + 1)
        if register >= self._constant_registers:
            raise ValueError(f"a program holds at most {register - 1} constants")
        return register
