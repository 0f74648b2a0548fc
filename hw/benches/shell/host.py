"""A host for the card, on cocotbext-axi's bus models, which stall at random on every channel."""

import logging
import random

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, Timer
from cocotbext.axi import (
    AddressSpace,
    AxiBus,
    AxiLiteBus,
    AxiLiteMaster,
    AxiMaster,
    AxiSlaveWrite,
    AxiWriteBus,
    MemoryRegion,
)

from benches.shell.frames import CONSTANT, REGISTER, StandIn, crc32c, to_bytes, to_words
from benches.shell.simulator import ENGINES, SHELL
from toolchain.shell.registers import pack, unpack

BUS_PS = 4000
REQUEST_BYTES, REPLY_BYTES = SHELL["RequestRingBytes"], SHELL["ReplyRingBytes"]
RING_ADDRESS = 0xFEDC_BA98_7654_0000
LINES = 2**15  # Positions are counted modulo this.


class Host:
    def __init__(self, dut, seed, engine_ps):
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        self.dut, self.rng = dut, random.Random(seed)
        for port in (dut.clear, dut.flip, dut.inspect):
            port.value = 0
        dut.rst.value = 1
        Clock(dut.clk, BUS_PS, "ps").start()
        Clock(dut.engine_clk, engine_ps, "ps").start()
        self.registers = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "axil"), dut.clk, dut.rst)
        self.window = AxiMaster(AxiBus.from_prefix(dut, "axi"), dut.clk, dut.rst)
        # Only the ring is mapped, so a write anywhere else is answered with an error.
        self.ring, memory = MemoryRegion(REPLY_BYTES), AddressSpace()
        memory.register_region(self.ring, RING_ADDRESS)
        bus = AxiWriteBus.from_prefix(dut, "ring")
        self.memory_port = AxiSlaveWrite(bus, dut.clk, dut.rst, target=memory)

    @classmethod
    async def start(cls, dut, seed, engine_ps=3082, host_ring=False):
        host = cls(dut, seed, engine_ps)
        await host.reset()
        await host.open(host_ring)
        return host

    def stall(self):
        def pauses():
            while True:
                yield from [self.rng.random() < 0.4] * self.rng.randint(1, 4)

        for port in (self.registers.write_if, self.window.write_if, self.memory_port):
            for channel in (port.aw_channel, port.w_channel, port.b_channel):
                channel.set_pause_generator(pauses())
        for port in (self.registers.read_if, self.window.read_if):
            for channel in (port.ar_channel, port.r_channel):
                channel.set_pause_generator(pauses())

    async def idle(self, cycles):
        await Timer(cycles * BUS_PS, "ps")

    async def reset(self):
        self.dut.rst.value = 1
        await ClockCycles(self.dut.clk, 4)
        self.dut.rst.value = 0

    async def pulse(self, port, value=1, clock=None):
        clock = self.dut.clk if clock is None else clock
        for level in (value, 0):
            await clock.falling_edge
            port.value = level

    async def read(self, register, word=0):
        return await self.registers.read_dword(REGISTER[register] + 4 * word)

    async def fields(self, register):
        return unpack(register, await self.read(register))

    async def write(self, register, value=0, word=0, session=None):
        signed = pack("signed", session=session or self.session, value=value)
        await self.registers.write_dword(REGISTER[register] + 4 * word, signed)

    async def until_ready(self):
        while not (await self.fields("state"))["ready"]:
            await self.idle(300)

    async def open(self, host_ring=False, address=RING_ADDRESS):
        await self.until_ready()
        self.session, self.host_ring = self.rng.randint(1, 0xFFFF), host_ring
        self.frames = self.submitted = self.released = 0
        self.outbox, self.inbox, self.replies = b"", [], []
        await self.write("claim")
        if host_ring:
            for word in (1, 2, 3):
                await self.write("host_ring", address >> 16 * word & 0xFFFF, word)
            await self.write("host_ring", CONSTANT["ring_start"])

    async def holds_secrets(self):
        await self.pulse(self.dut.inspect)
        return bool(self.dut.dirty.value)

    def queue(self, *frames):
        for frame in frames:
            self.outbox += to_bytes(frame.words(self.session, self.frames))
            self.frames += 1

    def pieces(self, length):
        """Cuts a transfer at any word, into bursts of any width."""
        cuts = sorted(4 * self.rng.randrange(length // 4) for _ in range(self.rng.randrange(3)))
        spans = [
            span for span in zip([0, *cuts], [*cuts, length], strict=True) if span[0] < span[1]
        ]
        return [(start, end, self.rng.choice([2, 3, 5, 6, 6, 6])) for start, end in spans]

    async def exchange(self):
        progress = await self.fields("progress")
        room = REQUEST_BYTES - 64 * ((self.submitted - progress["taken"]) % LINES)
        if data := self.outbox[:room]:
            self.outbox, offset = self.outbox[room:], 64 * self.submitted % REQUEST_BYTES
            writes = [
                self.window.init_write(offset + start, data[start:end], size=size)
                for start, end, size in self.pieces(len(data))
            ]
            for write in writes:
                await write.wait()
            self.submitted += len(data) // 64
            await self.write("submit", self.submitted % LINES)
        if length := 64 * ((progress["replied"] - self.released) % LINES):
            self.inbox += to_words(await self.read_replies(length))
            self.released += length // 64
            self.parse()
        else:
            await self.idle(60)
        await self.write("release", self.released % LINES)

    async def read_replies(self, length):
        offset = 64 * self.released % REPLY_BYTES
        if self.host_ring:
            return (2 * bytes(self.ring))[offset : offset + length]
        offset += CONSTANT["reply_offset"]
        reads = [
            self.window.init_read(offset + start, end - start, size=size)
            for start, end, size in self.pieces(length)
        ]
        for read in reads:
            await read.wait()
        return b"".join(read.data.data for read in reads)

    def parse(self):
        while self.inbox and len(self.inbox) > (last := self.inbox[0]) + 1:
            end = last + 2 + -(last + 2) % 16
            reply, self.inbox = self.inbox[:end], self.inbox[end:]
            assert reply[last + 1 :] == [crc32c(reply[: last + 1]), *[0] * (end - last - 2)]
            fields = unpack("tag", reply[1]) | unpack("outcome", reply[last])
            self.replies.append(
                fields | {"payload": reply[2 : last - 1], "cycles": reply[last - 1]}
            )

    async def run(self, *frames):
        """Sends frames without regard for the engines' slots, and gives the replies in order."""
        self.queue(*frames)
        first = self.frames - len(frames) - len(self.replies)
        return await self.collect(len(frames), first)

    async def collect(self, count, first=0):
        while len(self.replies) < count:
            await self.exchange()
        replies, self.replies = sorted(self.replies, key=lambda reply: reply["frame"]), []
        assert [reply["frame"] for reply in replies] == list(range(first, first + count))
        assert all(reply["session"] == self.session for reply in replies)
        return replies

    async def check(self, *frames):
        """Runs frames on engines that have seen none, and compares the replies with the model's."""
        engines = [StandIn() for _ in range(ENGINES)]
        replies = await self.run(*frames)
        for frame, reply in zip(frames, replies, strict=True):
            assert reply["payload"] == engines[frame.engine].answer(frame)
            assert (reply["engine"], marks(reply)) == (frame.engine, [])
        return replies


def marks(reply):
    return [mark for mark in ("late", "overflow", "damaged") if reply[mark]]
