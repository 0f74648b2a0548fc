"""Runs the RTL beside the model, and compares them at every write to a register."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from toolchain.engine_bench import EngineBench
from toolchain.prime.isa import KEPT_PLACES, PAIRS_SHIFT, REGISTERS, pieces, split
from toolchain.prime.machine import Machine
from toolchain.prime.model import Model
from toolchain.prime.sequencer import busy_cycles
from toolchain.profiles import Profile

_SYSTOLIC_STATE = (
    "prime_register_file.registers",
    "prime_operand_limb.kept",
    "prime_program_memory.memory",
    "prime_systolic_reducer.excess",
    "prime_inverter.f_q",
    "prime_inverter.d_q",
    "prime_inverter.e_even_q",
)
_OWN_BITS = 36  # prime_limb_pair.sv's


class MismatchError(Exception):
    """The RTL did not do what the model did."""


class OpenEngine(EngineBench):
    """An engine whose state can be seen. It starts from random values."""

    def __init__(self, profile: Profile) -> None:
        self.machine = Machine.of(profile)
        state = _SYSTOLIC_STATE if self.machine.systolic else ("prime_slice.registers",)
        super().__init__(profile, public=[*state, "prime_buffer.rows"], seed=3)
        self._datapath = f"g_{'systolic' if self.machine.systolic else 'whole'}.u_datapath"
        self._limb_bits = pieces(self.machine.width, self.machine.limbs)
        self.until("busy_o", 0)

    def limb(self, lane: int, limb: int, register: int) -> int:
        lanes = f"{self._datapath}.u_lanes"
        if not self.machine.systolic:
            return self.peek(f"{lanes}.g_limb[{limb}].g_lane[{lane}].u_slice.registers", register)
        adder, bank = divmod(lane, self.machine.banks)
        pair, word = (
            f"{lanes}.g_adder[{adder}].g_pair[{limb // 2}].u_registers",
            2 * register + bank,
        )
        rest_bits = self._limb_bits - _OWN_BITS
        rest = split(self.peek(f"{pair}.u_shared.registers", word), 2, rest_bits)[limb % 2]
        return rest << _OWN_BITS | self.peek(f"{pair}.g_limb[{limb % 2}].u_own.registers", word)

    def is_clear(self) -> bool:
        """Whether nothing is left of a job in the registers, the buffer, or the inverter."""
        machine, top = self.machine, self._datapath
        lanes, limbs = range(machine.lanes), range(machine.limbs)
        registers, words = range(REGISTERS // machine.banks), range(pieces(machine.width))
        left = [self.limb(lane, limb, r) for lane in lanes for limb in limbs for r in registers]
        left += [self.peek(f"{top}.u_buffer.g_word[{w}].rows", i) for w in words for i in lanes]
        for k in limbs if machine.systolic else ():
            left += [self.peek(f"{top}.g_limb[{k}].u_operands.kept", i) for i in range(KEPT_PLACES)]
            inverter = f"{top}.u_inverter.g_limb[{k}]"
            left += [self.peek(f"{inverter}.f_q"), self.peek(f"{inverter}.d_q")]
            left.append(self.peek(f"{inverter}.e_even_q") ^ (0 if k else 2))
        return not any(left)

    def follow(
        self,
        model: Model,
        command: int,
        payload: Sequence[int],
        lanes_of_write: Callable[[int], Iterable[int]],
    ) -> list[int]:
        """Runs a job of one frame, and looks in the register file in the very cycle in which the
        model says that each limb lands. Returns the reply."""
        machine, bits = self.machine, self._limb_bits
        front_end = 7 if machine.systolic else 4  # from start_i to the first instruction's cycle 0
        due = defaultdict(list)
        for index, write in enumerate(model.writes(command, payload, continues=False)):
            for lane in lanes_of_write(index):
                cycle = front_end + machine.banks * write.slot + lane
                for limb in range(machine.limbs):
                    value = (write.values[lane] >> (limb * bits)) % (1 << bits)
                    due[cycle + limb].append((lane, limb, write.register, value))

        self.set(start_i=1, command_i=command, continues_i=0)
        self.tick()
        self.set(start_i=0, in_valid_i=1)
        waiting, reply, cycle, pairings = deque(payload), [], 0, 0
        while self["busy_o"]:
            for lane, limb, register, value in due.pop(cycle, ()):
                if self.limb(lane, limb, register) != value:
                    raise MismatchError(f"{cycle=} {lane=} {limb=} {register=}")
            if self["damaged_o"]:
                raise MismatchError(f"{cycle=}: a check failed")
            if self["in_ready_o"]:
                self["in_data_i"] = waiting.popleft()
            if self["out_valid_o"]:
                reply.append(self["out_data_o"])
            pairings += self["pairing_o"]
            self.tick()
            cycle += 1
        self["in_valid_i"] = 0
        if due or waiting or reply != model.reply:
            raise MismatchError("the frame ended early, or its reply differs")
        expected = busy_cycles(machine, model.image, command), command >> PAIRS_SHIFT
        if (cycle, pairings) != expected:
            raise MismatchError(f"{cycle} cycles and {pairings} pairs, and not {expected}")
        return reply
