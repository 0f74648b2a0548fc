"""One engine's parameters, and the timing rules that follow from them.

Programs are timed in slots. A slot is one cycle, or two where two lanes share an adder.
"""

from dataclasses import dataclass

from toolchain.prime.isa import DATAPATH, JUMP_SLOTS, KEPT_PLACES, REGISTERS, WORD_BITS, Op, pieces
from toolchain.profiles import Profile


@dataclass(frozen=True)
class Machine:
    modulus_bits: int
    width: int
    """Of a register, which holds a two's-complement integer."""
    lanes: int
    mul_latency: int
    program_words: int
    multiplier: str
    overlap: bool = True
    """Whether programs go on adding while a multiplication is under way."""

    @classmethod
    def of(cls, profile: Profile) -> "Machine":
        names = ("ModulusBits", "Width", "Lanes", "MulLatency", "ProgramWords")
        modulus_bits, width, lanes, latency, words = (int(profile.parameters[n]) for n in names)
        kind, overlap = str(profile.parameters["Multiplier"]), profile.document.get("overlap", True)
        return cls(modulus_bits, width, lanes, latency, words, kind, overlap)

    @property
    def systolic(self) -> bool:
        """Whether it is the engine that has banks, an inverter, kept values and parity."""
        return self.multiplier == "systolic"

    @property
    def banks(self) -> int:
        """The lanes that share an adder, and so the cycles of a slot."""
        return DATAPATH["banks"] if self.systolic else 1

    @property
    def limbs(self) -> int:
        if self.systolic:
            return 2 * pieces(self.width, 2 * DATAPATH["systolic_limb_bits"])
        return pieces(self.width, DATAPATH["limb_bits"])

    @property
    def add_latency(self) -> int:
        return DATAPATH["banked_add_latency" if self.systolic else "add_latency"]

    @property
    def sweep(self) -> int:
        """The slots in which each lane has a cycle at a shared bus."""
        return self.lanes // self.banks

    @property
    def turn(self) -> int:
        """The slots for which one operation holds the multiplier, as each lane takes its turn."""
        round_cycles = self.serial_words + DATAPATH["serial_idle_phases"]
        intervals = {
            "serial": self.serial_words * round_cycles + DATAPATH["serial_lead"],
            "karatsuba": DATAPATH["karatsuba_cycles"],
        }
        return self.sweep * intervals.get(self.multiplier, 1)

    @property
    def serial_words(self) -> int:
        """The words of an operand of the MMM core, and so its rounds."""
        return self.width // WORD_BITS + 1

    @property
    def in_fp2(self) -> bool:
        """Whether an operation of the multiplier is two `mul`s in consecutive slots."""
        return self.multiplier == "karatsuba"

    @property
    def division_steps(self) -> int:
        """Wuille's bound for Bernstein and Yang's inversion, with delta starting at 1/2."""
        return (45907 * self.modulus_bits + 26313) // 19929

    def latency(self, op: Op) -> int:
        """The slots until a later instruction may use the result."""
        if op == Op.TEST:
            return self.limbs // self.banks  # the sign goes from the last limb to the first
        if op == Op.INVERT:
            return pieces(3 * self.division_steps + 2, self.banks)
        return self.mul_latency if op == Op.MUL else self.add_latency

    def spacing(self, first: Op, second: Op) -> int:
        """The least distance between two instructions that use the buses which the lanes share."""
        if first == Op.MUL and second in (Op.LOAD, Op.SEND, Op.END):
            return (
                self.mul_latency - self.add_latency + self.sweep + self.in_fp2
            )  # its last product
        if first == second == Op.MUL:
            return self.turn
        if first == second == Op.INVERT:
            return self.add_latency  # the second clears the inverter after the first has loaded it
        if first == Op.STORE and second not in (Op.MUL, Op.STORE, Op.KEEP, Op.INVERT):
            return 3 + self.limbs // self.banks + self.sweep  # the last row reaches the buffer
        return self.sweep if first in (Op.MUL, Op.LOAD, Op.STORE) else 1

    def frame_cycles(self, end_slot: int, *, has_kept: bool) -> int:
        """What the shell counts for a frame that ends its job: fetching, running and clearing."""
        drain = self.banks * (self.mul_latency + self.add_latency) + self.lanes
        clearing = (KEPT_PLACES if has_kept else REGISTERS) + drain
        return self.banks * (JUMP_SLOTS + end_slot) + clearing


BUS_USERS = frozenset(
    {Op.MUL, Op.LOAD, Op.STORE, Op.KEEP, Op.INVERT, Op.RECEIVE, Op.SEND, Op.LITERAL, Op.END}
)
