"""What an emulated `ate` card replies on BLS12-381, asked once and then kept on disk."""

import hashlib
import shelve
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from builder import executable
from builder.cache import cache_root
from builder.profiles import load_profile
from host_frames import (
    CONSTANT,
    LINE,
    OPERATION,
    POSITIONS,
    REGISTER,
    THREE_WORDS,
    WORD,
    Request,
    follow,
    take_reply,
)
from toolchain.prime import isa
from toolchain.shell.registers import pack, unpack

PROFILE = "ate"
LANES = int(load_profile(PROFILE).parameters["Lanes"])

_ELEMENT = 48
_ROW = LANES * _ELEMENT
_SESSION = 1

Frames = tuple[Request, ...]


class _Emulator:
    """The least that drives an emulated card: one frame at a time, through its first engine."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._frames = self._submitted = self._released = 0
        while not unpack("state", self._read("state"))["ready"]:
            time.sleep(0.01)
        self._write("claim", 0)
        sizes = unpack("sizes", self._read("sizes"))
        self._request_ring, self._reply_ring = 1 << sizes["request_ring"], 1 << sizes["reply_ring"]

    def run(self, request: Request) -> bytes:
        frame = request.sealed(pack("tag", session=_SESSION, frame=self._frames % 2048))
        self._frames += 1
        self._send("write_block", self._submitted * LINE % self._request_ring, len(frame), frame)
        self._submitted += len(frame) // LINE
        stream = bytearray()
        while (payload := take_reply(stream)) is None:
            self._write("submit", self._submitted)  # This renews the lease too.
            time.sleep(0.002)
            replied = unpack("progress", self._read("progress"))["replied"]
            if lines := (replied - self._released) % POSITIONS:
                offset = CONSTANT["reply_offset"] + self._released * LINE % self._reply_ring
                self._send("read_block", offset, lines * LINE)
                stream += self._connection.recv(lines * LINE, socket.MSG_WAITALL)
                self._released += lines
                self._write("release", self._released)
        return payload

    def _send(self, operation: str, offset: int, operand: int, data: bytes = b"") -> None:
        self._connection.sendall(THREE_WORDS.pack(OPERATION[operation], offset, operand) + data)

    def _read(self, register: str) -> int:
        self._send("read_register", REGISTER[register], 0)
        return int(WORD.unpack(self._connection.recv(4, socket.MSG_WAITALL))[0])

    def _write(self, register: str, value: int) -> None:
        word = pack("signed", session=_SESSION, value=value % POSITIONS)
        self._send("write_register", REGISTER[register], word)


@contextmanager
def _emulator(program: Path, path: Path) -> Iterator[_Emulator]:
    command = [*executable.command(program, f"unix:{path}"), "--exit-with-stdin"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
        socket.socket(socket.AF_UNIX) as connection,
    ):
        assert process.stdout
        process.stdout.readline()
        connection.connect(str(path))
        yield _Emulator(connection)


class Recording:
    """Emulating a frame takes seconds, so single pairings are kept lane by lane, and any frame of
    pairs that the card has seen is put together from them."""

    def __init__(self, folder: Path) -> None:
        self.program: list[Request] = []
        """The frames that load the engine, as the driver sent them."""
        self._folder = folder
        self._executable = executable.build(PROFILE)
        self._replies: dict[Frames, bytes] = {}
        self._lanes: dict[bytes, tuple[bytes, list[bytes]]] = {}
        self._card: _Emulator | None = None
        self._resources = ExitStack()

    def close(self) -> None:
        self._resources.close()

    def replay(self, frames: Frames) -> bytes | None:
        """The reply to the last of these frames, which one engine ran back to back, if known."""
        if frames not in self._replies and (recipe := frames[-1].recipe):
            if (whole := self.replay(_without_recipes(frames))) is None:
                return None
            self._replies[frames] = follow(recipe, whole)
        if frames not in self._replies:
            keys = _lane_keys(frames)
            if not keys or any(key not in self._lanes for key in keys):
                return None
            statuses, values = zip(*(self._lanes[key] for key in keys), strict=True)
            rows = (b"".join(row) for row in zip(*values, strict=True))
            self._replies[frames] = b"".join([*statuses, *rows])
        return self._replies[frames]

    def record(self, frames: Frames) -> bytes:
        """The same, from the card if need be."""
        if (reply := self.replay(frames)) is not None:
            return reply
        if recipe := frames[-1].recipe:
            return follow(recipe, self.record(_without_recipes(frames)))
        name = hashlib.sha256(repr((self.program, frames)).encode()).hexdigest()
        with shelve.open(cache_root() / f"{self._executable.parent.name}.replies") as kept:
            if name not in kept:
                kept[name] = self._ask(frames)
            reply = bytes(kept[name])
        for lane, key in enumerate(_lane_keys(frames)):
            starts = range(4 * LANES + lane * _ELEMENT, len(reply), _ROW)
            value = [reply[start : start + _ELEMENT] for start in starts]
            self._lanes[key] = (reply[4 * lane : 4 * lane + 4], value)
        self._replies[frames] = reply
        return reply

    def _ask(self, frames: Sequence[Request]) -> bytes:
        if not self._card:
            emulator = _emulator(self._executable, self._folder / "emulator")
            self._card = self._resources.enter_context(emulator)
            for request in self.program:
                self._card.run(request)
        *earlier, last = frames
        for request in earlier:
            self._card.run(request)
        return self._card.run(last._replace(control=last.control & ~pack("control", continues=1)))


def _without_recipes(frames: Frames) -> Frames:
    return tuple(request.without_recipe() for request in frames)


def _lane_keys(frames: Frames) -> list[bytes]:
    """Each lane's two abscissas, if the last frame asks for one pairing's value in each lane."""
    command, body = frames[-1].field("command"), frames[-1].body
    if command & (isa.FIRST | isa.VALUE | isa.VERDICT | isa.FOLD) != isa.FIRST | isa.VALUE:
        return []
    g1 = body[4 * _ROW :] if command & isa.PREPARE else body
    g2 = frames[0].body if command & isa.SHARED else body[2 * _ROW :]
    lanes = [slice(start, start + _ELEMENT) for start in range(0, _ROW, _ELEMENT)]
    return [g1[lane] + g2[lane] for lane in lanes]
