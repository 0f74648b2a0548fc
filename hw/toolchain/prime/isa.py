"""The instruction set of hw/spec/prime_isa.toml, as Python."""

from enum import StrEnum, auto
from typing import NamedTuple

from toolchain.render import read_spec

SPEC = read_spec("prime_isa")

DATAPATH: dict[str, int] = {name: entry["value"] for name, entry in SPEC["datapath"].items()}
DIGIT_BITS, COLUMN_BITS = DATAPATH["digit_bits"], DATAPATH["column_bits"]
TABLE_ADDRESS = DATAPATH["table_address"]
KEPT_PLACES = DATAPATH["kept_places"]
PAIRS_SHIFT: int = SPEC["command"]["pairs_shift"]

WORD_BITS = 32
NEAR_REGISTERS: int = 1 << SPEC["fields"]["d"]["bits"]  # only `load` and `store` reach the rest
REGISTERS: int = NEAR_REGISTERS << SPEC["fields"]["far"]["bits"]
MAX_SHIFT: int = (1 << SPEC["fields"]["shift"]["bits"]) - 1
MAX_PAUSE: int = (1 << SPEC["fields"]["pause"]["bits"]) - 1
ZERO_REGISTER = 0  # by convention: clearing zeroes it, and no program writes it
JUMP_SLOTS = 3  # the jump, and the two words that were fetched behind it

# The `b` of a `mul` that takes a kept value is KEPT plus its place, and otherwise may be INVERSE.
KEPT = NEAR_REGISTERS * DATAPATH["kept_source"]
INVERSE = NEAR_REGISTERS * DATAPATH["inverse_source"]
# A location is where a value is: a register, INVERSE, or one of the places after that.
LOCATIONS = INVERSE + 1 + KEPT_PLACES

FIRST, FOLD, VALUE, VERDICT, PREPARE, SHARED, G1_CHECKED, COMPRESSED = (
    1 << SPEC["command"]["bits"][name]["bit"]
    for name in (
        "first",
        "fold",
        "value",
        "verdict",
        "prepare",
        "shared",
        "g1_checked",
        "compressed",
    )
)
G1_OUTSIDE, G2_OUTSIDE, G1_OFF_CURVE, G2_OFF_CURVE = (
    1 << SPEC["status"][name]["bit"]
    for name in ("g1_outside", "g2_outside", "g1_off_curve", "g2_off_curve")
)


class Op(StrEnum):
    WAIT = auto()
    ADD = auto()
    SUB = auto()
    MUL = auto()
    TEST = auto()
    ADD_IF = auto()
    LOAD = auto()
    STORE = auto()
    RECEIVE = auto()
    SEND = auto()
    LITERAL = auto()
    COUNT = auto()
    JUMP_UNLESS = auto()
    CALL = auto()
    RETURN = auto()
    END = auto()
    SEEK = auto()
    KEEP = auto()
    INVERT = auto()


WRITERS = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.ADD_IF, Op.LOAD})
LANE_OPS = WRITERS | {Op.TEST, Op.STORE, Op.KEEP, Op.INVERT}

_BY_CODE = {(x["code"], x.get("mode")): Op(name) for name, x in SPEC["operations"].items()}
_FIELDS = {name: (field["low"], field["bits"]) for name, field in SPEC["fields"].items()}
_OPERANDS = {
    op: SPEC["operations"][op]["operands"].split() + ["pause"] * (op in LANE_OPS) for op in Op
}
_EXTENDED_BY_FAR = {Op.LOAD: "d", Op.STORE: "a"}


class Instruction(NamedTuple):
    op: Op
    d: int = 0
    a: int = 0
    b: int = 0
    shift: int = 0
    n: int = 0
    pause: int = 0

    def encode(self) -> int:
        word: int = SPEC["operations"][self.op]["code"] << _FIELDS["op"][0]
        fields = self._asdict() | {"mode": SPEC["operations"][self.op].get("mode", 0)}
        if self.op == Op.MUL:
            fields["mode"], fields["b"] = divmod(self.b, NEAR_REGISTERS)
        if extended := _EXTENDED_BY_FAR.get(self.op):
            fields["far"], fields[extended] = divmod(fields[extended], NEAR_REGISTERS)
        for name in (*_OPERANDS[self.op], "mode"):
            value, (low, bits) = fields[name], _FIELDS[name]
            if value >> bits:
                raise ValueError(f"{self.op}: {name} = {value} does not fit {bits} bits")
            word |= value << low
        return word

    @classmethod
    def decode(cls, word: int) -> "Instruction":
        fields = {name: word >> low & ((1 << bits) - 1) for name, (low, bits) in _FIELDS.items()}
        op = _BY_CODE.get((fields["op"], fields["mode"])) or _BY_CODE[fields["op"], None]
        operands = {name: fields[name] for name in _OPERANDS[op]}
        if extended := _EXTENDED_BY_FAR.get(op):
            operands[extended] += NEAR_REGISTERS * operands.pop("far")
        if op == Op.MUL:
            operands["b"] += NEAR_REGISTERS * fields["mode"]
        return cls(op, **operands)

    @property
    def uses_place(self) -> bool:
        return self.op == Op.KEEP or (self.op == Op.MUL and KEPT <= self.b < INVERSE)

    def reads(self, base: int = 0) -> tuple[int, ...]:
        """The locations whose values it uses, after a `seek` to `base`."""
        if self.op not in WRITERS or self.op == Op.LOAD:
            return (self.a,) if self.op in LANE_OPS and self.op != Op.LOAD else ()
        return self.a, _place(base + self.b - KEPT) if self.uses_place else self.b

    def target(self, base: int = 0) -> int:
        """The location that it writes, after a `seek` to `base`."""
        if self.op == Op.KEEP:
            return _place(base + self.b)
        return INVERSE if self.op == Op.INVERT else self.d


def _place(place: int) -> int:
    return INVERSE + 1 + place % KEPT_PLACES


def split(value: int, count: int, bits: int = WORD_BITS) -> list[int]:
    """The low `count` digits of `value`, least significant first."""
    return [value >> (bits * index) & ((1 << bits) - 1) for index in range(count)]


def join(digits: list[int], bits: int = WORD_BITS) -> int:
    return sum(digit << (bits * index) for index, digit in enumerate(digits))


def pieces(bits: int, piece_bits: int = WORD_BITS) -> int:
    return -(-bits // piece_bits)
