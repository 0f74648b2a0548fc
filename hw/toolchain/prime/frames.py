"""The layout of a frame, for benches and measurements. The driver has its own, in Rust."""

from collections.abc import Sequence
from typing import NamedTuple

from toolchain.prime.curves import Curve
from toolchain.prime.isa import join, split
from toolchain.prime.pairing import element_words


class Slot(NamedTuple):
    """What one lane is given in one frame."""

    coordinates: Sequence[int] = (0,) * 6
    """x and y of the G1 point, then x.c0, x.c1, y.c0 and y.c1 of the G2 point."""
    counts: bool = False
    """If not, the points are checked and the pair's value is taken as 1."""
    larger: tuple[bool | None, bool | None] = (None, None)
    """For a point whose y is left out, whether that is the larger root."""

    @classmethod
    def parse(cls, g1: str, g2: str) -> "Slot":
        """From finite points in the uncompressed `standard` format, as hexadecimal."""
        lead = len(g1) % 8  # SM9's points begin with 04
        text, size = g1[lead:] + g2[lead:], (len(g1) - lead) // 2
        return cls([int(text[i * size :][:size], 16) for i in (0, 1, 3, 2, 5, 4)], counts=True)

    def compressed(self, curve: Curve, *, g1: bool, g2: bool) -> "Slot":
        x, y, x0, x1, y0, y1 = self.coordinates
        coordinates = [x, 0 if g1 else y, x0, x1, *((0, 0) if g2 else (y0, y1))]
        larger = (2 * y > curve.p if g1 else None, 2 * (y1 or y0) > curve.p if g2 else None)
        return self._replace(coordinates=coordinates, larger=larger)


def payload(curve: Curve, slots: Sequence[Slot], *, shared: bool = False) -> list[int]:
    coordinates = _coordinates(curve, slots, range(2 if shared else 6))
    return coordinates + [int(slot.counts) for slot in slots]


def compression_payload(slots: Sequence[Slot], *, shared: bool = False) -> list[int]:
    """What follows `payload` under `compressed`."""
    words = []
    for group in range(1 if shared else 2):
        words += [int(slot.larger[group] is not None) for slot in slots]
        words += [int(slot.larger[group] is True) for slot in slots]
    return words


def prepare_payload(curve: Curve, slot: Slot, lanes: int) -> list[int]:
    """The slot's G2 point, for every lane."""
    return _coordinates(curve, [slot] * lanes, range(2, 6))


def _coordinates(curve: Curve, slots: Sequence[Slot], which: range) -> list[int]:
    size = element_words(curve)
    return [word for i in which for slot in slots for word in split(slot.coordinates[i], size)]


def fold_payload(owners: Sequence[int]) -> list[int]:
    """`owners` gives each lane's item. The lanes of one item are neighbours."""
    strides = (1 << power for power in range(len(owners).bit_length() - 1))
    return [
        int(lane >= stride and owners[lane - stride] == owner)
        for stride in strides
        for lane, owner in enumerate(owners)
    ]


def value_bytes(curve: Curve, reply: Sequence[int], lanes: int, lane: int) -> bytes:
    """A lane's result in the `standard` format."""
    size = element_words(curve)
    starts = (lanes + (coefficient * lanes + lane) * size for coefficient in curve.standard_order)
    return b"".join(join(list(reply[at : at + size])).to_bytes(4 * size) for at in starts)
