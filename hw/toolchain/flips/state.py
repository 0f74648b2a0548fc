"""Finds every bit of a design's state, so that a bench can flip one at random."""

import random
import re
import tempfile
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import accumulate
from math import prod
from pathlib import Path

from builder import verilator
from builder.verilator import Parameter
from toolchain.bench import Bench

_INDEX = r"\[(?:[^\[\];]|\[[^\[\];]*\])*\]"
_ASSIGNED = re.compile(rf"(\{{[^{{}};]*\}}|\w+)(?:\.\w+|{_INDEX})*\s*<=")


def clocked_signals(sources: Sequence[Path]) -> list[str]:
    """Each name on the left of a `<=`, as `module.signal`."""
    return sorted(
        {
            f"{source.stem}.{name}"
            for source in sources
            for target in _ASSIGNED.findall(source.read_text())
            for name in re.findall(r"[a-z]\w*", re.sub(_INDEX, "", target))
        }
    )


def name_of(path: str) -> str:
    return path.rpartition(".")[2]


class State:
    """The instances of `signals`, which the bench has as writable."""

    def __init__(
        self,
        dut: Bench,
        top: str,
        sources: Sequence[Path],
        parameters: Mapping[str, Parameter],
        signals: Sequence[str],
    ) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder, pairs = Path(name), (signal.split(".") for signal in signals)
            rules = "".join(f'public_flat_rw -module "{m}" -var "{v}"\n' for m, v in pairs)
            (folder / "rules.vlt").write_text(f"`verilator_config\n{rules}")
            flags = ["--flatten", *verilator.overrides(parameters)]
            verilator.verilate(top, [folder / "rules.vlt", *sources], folder, flags)
            header = (folder / "Model___024root.h").read_text()
            symbols = "".join(path.read_text() for path in folder.glob("Model*Syms*.cpp"))
        public = set(re.findall(rf"{top}__DOT__(\w+)", symbols))
        members = re.findall(rf"/\*(\d+):(\d+)\*/((?:, \d+>)*) {top}__DOT__(\w+);", header)
        self.shapes: dict[str, tuple[int, int]] = {}
        """Each instance's words, and the bits of each."""
        for high, low, sizes, member in members:
            if member in public:
                path = member.replace("__DOT__", ".")
                path = path.replace("__BRA__", "[").replace("__KET__", "]")
                words = prod(map(int, re.findall(r"\d+", sizes)))
                self.shapes[path] = words, int(high) - int(low) + 1
        self._dut, self._paths, self._weights = dut, list(self.shapes), cache(self._running_bits)

    def draw(self, generator: random.Random, leaving_out: Collection[str]) -> tuple[str, int, int]:
        """A path, a word and a bit. Every bit is as likely as any other."""
        weights = self._weights(frozenset(leaving_out))
        while True:
            (path,) = generator.choices(self._paths, cum_weights=weights)
            word, bit = map(generator.randrange, self.shapes[path])
            # One name can be a register in one branch of a generate block, and a wire in another.
            before = self._dut.peek(path, word)
            self._dut.flip(path, word, bit)
            if self._dut.peek(path, word) != before:
                self._dut.flip(path, word, bit)
                return path, word, bit

    def _running_bits(self, leaving_out: frozenset[str]) -> list[int]:
        shapes = self.shapes.items()
        return list(accumulate(prod(x) * (name_of(at) not in leaving_out) for at, x in shapes))
