"""A stand-in for a card of 32 engines, at the bus. It replays recorded replies, in no time.

It speaks the emulator's socket protocol, so the service runs unchanged. It follows recipes, as a
card's digester does.
"""

import socket
import sys
import tempfile
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from host_frames import (
    CONSTANT,
    LINE,
    OPERATION,
    POSITIONS,
    REGISTER,
    THREE_WORDS,
    WORD,
    Request,
    sealed_reply,
    take_request,
)
from host_recording import PROFILE, Frames, Recording
from toolchain.prime.isa import FIRST, PAIRS_SHIFT, PREPARE
from toolchain.shell.registers import pack, unpack

ENGINES = 32

# The shell's default sizes, as powers of two.
_SIZES = {"request_ring": 16, "reply_ring": 17, "request_slot": 11, "reply_slot": 12}
_DESCRIPTION = f"{PROFILE} prime bls12-381\0\0\0\0".encode()
_NAMES = {offset: name for name, offset in REGISTER.items()}


class _Card:
    def __init__(self, recording: Recording, recorder: ThreadPoolExecutor) -> None:
        self._recording, self._recorder = recording, recorder
        self._registers = defaultdict(
            int,
            magic=CONSTANT["magic"],
            version=CONSTANT["interface_version"],
            config=pack("config", engines=ENGINES, slots=2, digests=1),
            sizes=pack("sizes", **_SIZES),
            state=pack("state", ready=1),
        )
        self._requests, self._replies = bytearray(), bytearray()
        self._running: dict[int, Frames] = defaultdict(tuple)
        self._owed: deque[tuple[int, int, bytes | Future[bytes]]] = deque()
        self._submitted = self._released = self._pairings = 0

    def serve(self, connection: socket.socket) -> None:
        inbox = bytearray()
        while arrived := connection.recv(1 << 18):
            inbox += arrived
            if answers := b"".join(self._perform(inbox)):
                connection.sendall(answers)

    def _perform(self, inbox: bytearray) -> Iterator[bytes | bytearray]:
        """Takes the whole messages out of `inbox`, and yields their answers."""
        while len(inbox) >= THREE_WORDS.size:
            operation, offset, operand = THREE_WORDS.unpack_from(inbox)
            end = THREE_WORDS.size + operand * (operation == OPERATION["write_block"])
            if len(inbox) < end:
                return
            if operation == OPERATION["read_register"]:
                yield WORD.pack(self._read(offset))
            elif operation == OPERATION["write_register"]:
                self._write(_NAMES[offset], **unpack("signed", operand))
            elif operation == OPERATION["read_block"]:
                yield self._replies[:operand]
            else:
                self._requests += inbox[THREE_WORDS.size : end]
            del inbox[:end]

    def _read(self, offset: int) -> int:
        if (at := offset - REGISTER["description"]) >= 0:
            return int.from_bytes(_DESCRIPTION[at : at + 4], "little")
        name = _NAMES.get(offset, "the high word of a counter")
        if name == "doorbells":
            return pack(name, submitted=self._submitted, released=self._released)
        if name == "progress":
            self._answer()
            lines = min(len(self._replies), 1 << _SIZES["reply_ring"]) // LINE
            return pack(name, taken=self._submitted, replied=(self._released + lines) % POSITIONS)
        return self._registers[name]

    def _write(self, name: str, value: int, session: int) -> None:
        if name == "claim":
            self._registers["state"] = pack("state", ready=1, session=session)
        elif name == "snapshot":
            self._registers["cycles"] += 1
            self._registers["pairings"] = self._pairings % (1 << 31)
        elif name == "submit":
            self._submitted = value % POSITIONS
            while taken := take_request(self._requests):
                self._accept(*taken)
        elif name == "release":
            del self._replies[: (value - self._released) % POSITIONS * LINE]
            self._released = value % POSITIONS

    def _accept(self, tag: int, request: Request) -> None:
        engine, control = unpack("tag", tag)["engine"], unpack("control", request.control)
        if control["loads"]:
            if request not in self._recording.program:
                self._recording.program.append(request)
            self._owed.append((tag, 0, b""))
            return
        earlier = self._running[engine]
        if control["command"] & FIRST:
            # A new product depends on nothing before it but the frame that prepared its point.
            earlier = () if control["command"] & PREPARE else earlier[:1]
        frames = (*earlier, request)
        self._running[engine] = frames if control["continues"] else ()
        # The emulator takes longer than the driver waits for the bus, so it gets its own thread.
        reply = self._recording.replay(frames)
        owed = self._recorder.submit(self._recording.record, frames) if reply is None else reply
        self._owed.append((tag, control["command"] >> PAIRS_SHIFT, owed))

    def _answer(self) -> None:
        while self._owed:
            tag, pairs, reply = self._owed[0]
            if isinstance(reply, Future):
                if not reply.done():
                    return
                reply = reply.result()
            self._replies += sealed_reply(tag, reply, pairs)
            self._pairings += pairs
            self._owed.popleft()


@contextmanager
def stand_in() -> Iterator[str]:
    """The address of a stand-in, in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        process = Popen([sys.executable, __file__, folder], stdout=PIPE, text=True)
        with process:
            try:
                assert process.stdout
                yield process.stdout.readline().strip() or sys.exit("the stand-in did not start")
            finally:
                process.kill()


def main(folder: Path) -> None:
    with (
        closing(Recording(folder)) as recording,
        ThreadPoolExecutor(1) as recorder,
        socket.socket(socket.AF_UNIX) as listener,
    ):
        listener.bind(str(folder / "card"))
        listener.listen()
        print(f"unix:{folder / 'card'}", flush=True)
        with listener.accept()[0] as connection:
            _Card(recording, recorder).serve(connection)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
