"""Drives any RTL module from Python: Verilator compiles it into a library, ctypes calls it.

with Bench("shell_checksum", rtl_sources("shell")) as dut:
    dut.reset()
    dut.set(valid_i=1, data_i=7)
    dut.tick()
    assert dut["sum_o"] == ...
"""

import ctypes
import json
import re
from collections.abc import Mapping, Sequence
from ctypes import byref, c_char_p, c_int, c_uint8, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Self

from builder import verilator
from builder.cache import cached
from builder.verilator import Parameter

_SHIM = Path(__file__).with_suffix(".cpp")
_PORT = re.compile(r"VL_(IN|OUT)(?:8|16|64|W)?\(&(\w+),(\d+),(\d+)")
_REPLY_CAPACITY = 4096


class Bench:
    """One instance of a module whose ports are packed and whose clock, if any, is `clk_i`.

    `public` names the inner signals that `peek` may read, each as `module.signal`, and `writable`
    those that `flip` may change too. A `seed` other than 0 starts every register and memory at a
    random value. Inputs start at 0.
    """

    def __init__(
        self,
        top: str,
        sources: Sequence[Path],
        parameters: Mapping[str, Parameter] | None = None,
        *,
        public: Sequence[str] = (),
        writable: Sequence[str] = (),
        seed: int = 0,
        optimise: str = "-O1",
    ) -> None:
        folder = _build(top, sources, parameters or {}, public, writable, optimise)
        self.cycles = 0
        self._top = top
        self._library = _load(folder / "bench.so")
        self._handle = self._library.bench_new(seed)
        self._settled = False
        self._ports: dict[str, memoryview] = {}
        self._input_bits: dict[str, int] = {}
        for name, (direction, bits) in json.loads((folder / "ports.json").read_text()).items():
            self._ports[name] = _view(self._address(name), _storage_bytes(bits))
            if direction == "IN":
                self._input_bits[name] = bits
                self[name] = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._ports.clear()
        self._library.bench_delete(self._handle)

    def __getitem__(self, port: str) -> int:
        """A port's value once the inputs have settled."""
        self._settle()
        return int.from_bytes(self._ports[port], "little")

    def __setitem__(self, port: str, value: int) -> None:
        if value >> self._input_bits[port]:
            raise ValueError(f"{value:#x} does not fit the {self._input_bits[port]} bits of {port}")
        view = self._ports[port]
        view[:] = value.to_bytes(len(view), "little")
        self._settled = False

    def set(self, **ports: int) -> None:
        for port, value in ports.items():
            self[port] = value

    def tick(self, cycles: int = 1) -> None:
        """Gives that many rising edges."""
        self._library.bench_tick(self._handle, cycles)
        self._settled = cycles > 0
        self.cycles += cycles

    def reset(self, cycles: int = 2) -> None:
        self["rst_i"] = 1
        self.tick(cycles)
        self["rst_i"] = 0

    def until(self, port: str, value: int = 1, limit: int = 10**8) -> int:
        """Ticks until a port of at most 8 bits has `value`, and returns the cycles taken."""
        start = self.cycles
        self._run(port, value, limit, None, None)
        return self.cycles - start

    def collect(self, valid: str, data: str, *, while_high: str, limit: int = 10**8) -> list[int]:
        """The 32-bit words that `data` carries under `valid`, until `while_high` falls."""
        return self._run(while_high, 0, limit, self._address(valid), self._address(data))

    def watch(self, valid: str, data: str, *, until_high: str, cycles: int) -> list[int]:
        """As `collect`, for that many cycles or until a port rises."""
        return self._capture(until_high, 1, cycles, self._address(valid), self._address(data))

    def peek(self, path: str, index: int = 0) -> int:
        """A public signal, as `instance.instance.signal`; `index` picks a word of a memory."""
        self._settle()
        return int.from_bytes(self._signal(path, index), "little")

    def flip(self, path: str, index: int, bit: int) -> None:
        """Inverts one bit of a writable signal."""
        self._signal(path, index)[bit // 8] ^= 1 << bit % 8
        self._settled = False

    def storage(self, path: str, words: int) -> memoryview:
        """The bytes of a public signal's first words, which follow the simulation."""
        first, _ = self._signal(path, 0), self._signal(path, words - 1)
        return _view(ctypes.addressof(c_uint8.from_buffer(first)), words * len(first))

    def _signal(self, path: str, index: int) -> memoryview:
        scope, _, name = f"TOP.{self._top}.{path}".rpartition(".")
        size, total = c_uint64(), c_uint64()
        address = self._library.bench_signal(
            self._handle, scope.encode(), name.encode(), byref(size), byref(total)
        )
        if not address:
            raise KeyError(f"{path} is not a public signal of {self._top}")
        if not 0 <= index * size.value < total.value:
            raise IndexError(f"{path} has no word {index}")
        return _view(address + index * size.value, size.value)

    def _settle(self) -> None:
        if not self._settled:
            self._library.bench_eval(self._handle)
            self._settled = True

    def _address(self, port: str) -> int:
        if address := self._library.bench_port(self._handle, port.encode()):
            return int(address)
        raise KeyError(f"{self._top} has no port {port}")

    def _run(
        self, port: str, value: int, limit: int, valid: int | None, data: int | None
    ) -> list[int]:
        words = self._capture(port, value, limit, valid, data)
        if self[port] != value:
            raise TimeoutError(f"{port} was not {value} within {limit} cycles")
        return words

    def _capture(
        self, port: str, value: int, limit: int, valid: int | None, data: int | None
    ) -> list[int]:
        words, count = (c_uint32 * _REPLY_CAPACITY)(), c_uint64()
        capture = (valid, data, words, _REPLY_CAPACITY, byref(count))
        self.cycles += self._library.bench_until(
            self._handle, self._address(port), value, limit, *capture
        )
        if count.value > _REPLY_CAPACITY:
            raise OverflowError(f"{count.value} words came out, more than {_REPLY_CAPACITY}")
        return list(words[: count.value])


def _storage_bytes(bits: int) -> int:
    """Verilator keeps a port in the smallest C integer that holds it, or in 32-bit words."""
    return next((size for size in (1, 2, 4, 8) if bits <= 8 * size), 4 * -(-bits // 32))


def _view(address: int, size: int) -> memoryview:
    return memoryview((c_uint8 * size).from_address(address)).cast("B")


def _build(
    top: str,
    sources: Sequence[Path],
    parameters: Mapping[str, Parameter],
    public: Sequence[str],
    writable: Sequence[str],
    optimise: str,
) -> Path:
    flags, sources = verilator.overrides(parameters), _used_by(top, sources)

    def make(folder: Path) -> None:
        model, rules = folder / "model", folder / "public.vlt"
        lines = [
            'public_flat_{} -module "{}" -var "{}"\n'.format(access, *signal.split("."))
            for access, signals in (("rd", public), ("rw", writable))
            for signal in signals
        ]
        rules.write_text("`verilator_config\n" + "".join(lines))
        verilator.verilate(top, [rules, *sources], model, flags)
        ports = {
            name: (direction, int(high) - int(low) + 1)
            for direction, name, high, low in _PORT.findall((model / "Model.h").read_text())
        }
        (folder / "ports.json").write_text(json.dumps(ports))
        (model / "ports.h").write_text(f"#define PORTS(X) {' '.join(f'X({p})' for p in ports)}\n")
        verilator.link(model, [_SHIM], folder / "bench.so", optimise)

    texts = [path.read_text() for path in (_SHIM, *sources)]
    return cached(
        f"bench-{top}",
        [verilator.fingerprint(), optimise, *flags, *public, *texts, *writable],
        make,
    )


def _used_by(top: str, sources: Sequence[Path]) -> list[Path]:
    """The files that `top` names, directly or not, so that editing others rebuilds nothing."""
    by_name = {path.stem: path for path in sources}
    if top not in by_name:
        return list(sources)
    used, waiting = set(), {top}
    while waiting:
        used.add(name := waiting.pop())
        waiting |= set(re.findall(r"\w+", by_name[name].read_text())) & by_name.keys() - used
    return [path for path in sources if path.stem in used]


def _load(path: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(path))
    pointer, count = c_void_p, c_uint64
    for name, result, arguments in (
        ("bench_new", pointer, [c_int]),
        ("bench_delete", None, [pointer]),
        ("bench_port", pointer, [pointer, c_char_p]),
        ("bench_eval", None, [pointer]),
        ("bench_tick", None, [pointer, count]),
        ("bench_until", count, [pointer, pointer, c_uint8, count, *[pointer] * 3, count, pointer]),
        ("bench_signal", pointer, [pointer, c_char_p, c_char_p, pointer, pointer]),
    ):
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
