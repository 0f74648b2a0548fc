"""The whole shell through its AXI ports. cocotb runs these inside the simulator."""

import hashlib

import cocotb
from cocotb.triggers import ClockCycles

from benches.shell.frames import (
    CONSTANT,
    ERROR,
    REGISTER,
    Frame,
    StandIn,
    order,
    random_words,
    recipe,
    to_bytes,
    to_words,
)
from benches.shell.host import BUS_PS, REPLY_BYTES, RING_ADDRESS, Host, marks
from benches.shell.simulator import ENGINES, SHELL
from toolchain.shell.registers import pack

scenario = cocotb.test(timeout_time=2, timeout_unit="ms")
MOST_WORDS = SHELL["RequestSlotWords"] - CONSTANT["framing_words"]
LEASE = 2 ** SHELL["LeaseBits"]


def mixed_frames(rng, count):
    def frame():
        engine, data = rng.randrange(ENGINES), random_words(rng, rng.randrange(60))
        if rng.random() < 0.15:
            return Frame(engine, data, command=rng.getrandbits(16), loads=1)
        flags = {"stutters": rng.getrandbits(1), "continues": rng.getrandbits(1)}
        chosen = order(
            engine, rng.randrange(80), data, rng.randrange(99), rng.randrange(9), **flags
        )
        chosen.command -= rng.choice([0, 0, len(data)])  # An engine may leave words unread.
        return chosen

    return [frame() for _ in range(count)]


@scenario
@cocotb.parametrize(
    (("engine_ps", "host_ring"), [(3082, False), (3082, True), (1306, True), (9014, False)])
)
async def every_frame_is_answered_once_and_leaves_nothing_behind(dut, engine_ps, host_ring):
    host = await Host.start(dut, engine_ps, engine_ps, host_ring)
    host.stall()
    frames = mixed_frames(host.rng, 30)
    replies = await host.check(*frames)
    await host.write("snapshot")
    pairs = sum(frame.payload[0] >> 16 & 0xFF for frame in frames if not frame.loads)
    assert await host.read("pairings") == pairs == sum(reply["pairings"] for reply in replies)
    assert await host.read("busy_cycles") == sum(reply["cycles"] for reply in replies)
    await host.idle(150)
    assert not dut.active.value
    assert not await host.holds_secrets()


@scenario
async def frames_may_fill_a_slot_and_be_longer_than_a_ring(dut):
    host = await Host.start(dut, 1)
    full = order(2, MOST_WORDS, random_words(host.rng, MOST_WORDS - 2))
    await host.check(full, order(2, 0), full, full)


@scenario
async def cycles_are_those_of_the_engines_clock(dut):
    host = await Host.start(dut, 2, engine_ps=BUS_PS // 2)
    short, long = await host.run(order(0, 0, wait=0), order(1, 0, wait=700))
    assert (short["cycles"], long["cycles"]) == (3, 703)
    counts = []
    for _ in range(2):
        await host.write("snapshot")
        counts.append(await host.read("cycles"))
        await host.idle(1000)
    assert 2000 <= counts[1] - counts[0] <= 2080
    assert [await host.read(name, 1) for name in ("cycles", "busy_cycles", "pairings")] == [0] * 3


@scenario
async def a_faulty_engine_is_marked_and_holds_up_no_other(dut):
    host = await Host.start(dut, 3)
    stuck = order(0, 1, wait=10**6, limit=2)
    frames = [stuck, stuck, order(1, MOST_WORDS + 1), order(1, 1, damaged=1), order(1, 1)]
    replies = await host.run(*frames, Frame(0, [1], 0, loads=1, limit=1))
    assert list(map(marks, replies)) == [
        ["late"],
        ["late"],
        ["overflow"],
        ["damaged"],
        [],
        ["late"],
    ]


@scenario
@cocotb.parametrize(place=[0, 1, 2])
async def a_flipped_bit_in_any_ram_marks_its_frame(dut, place):
    host = await Host.start(dut, 4)
    hashing = order(0, 500, recipe=recipe(0, b"", [[(0, 500)]], True))
    first = [order(0, 1, wait=1500), order(0, 900, stutters=1), hashing][place]
    host.queue(first, order(0, 1, [0] * 30))
    await host.exchange()
    await host.idle(1100)
    await host.pulse(dut.flip, 1 << place, dut.engine_clk)
    # Digesters that have differed mark every reply until a reset.
    expected = [[[], ["damaged"]], [["damaged"], []], [["damaged"], ["damaged"]]][place]
    assert list(map(marks, await host.collect(2))) == expected


@scenario
async def digests_are_sha256_for_each_alignment_and_byte_order(dut):
    host = await Host.start(dut, 5, engine_ps=406)  # So fast that the digester waits for the bus.
    # With 48 bytes of numbers, these lengths lie on both sides of the padding's boundaries.
    for turn, length in enumerate([0, 1, 2, 7, 8, 15, 16, 64]):
        prefix, little = host.rng.randbytes(length), turn % 2 == 1
        messages = [[(start, 4) for start in host.rng.sample(range(56), 3)] for _ in range(2)]
        frame = order(turn % ENGINES, 60, [turn], recipe=recipe(8 * turn, prefix, messages, little))
        words = StandIn().answer(frame)
        expected = words[: 8 * turn]
        for message in messages:
            numbers = [to_bytes(words[start : start + size]) for start, size in message]
            text = b"".join(number if little else number[::-1] for number in numbers)
            expected += to_words(hashlib.sha256(prefix + text).digest(), ">")
        hashed, plain = await host.run(frame, order(turn % ENGINES, 5))
        assert (hashed["payload"], marks(hashed), len(plain["payload"])) == (expected, [], 5)
    await host.idle(100)
    assert not await host.holds_secrets()


@scenario
async def a_recipe_that_never_stops_or_finishes_mid_block_still_ends(dut):
    host = await Host.start(dut, 6)
    head = [pack("step", address=512, words=1, more=1), pack("step", address=1, words=1, more=1)]
    odd = pack("step", address=1, words=3, hashes=1, finishes=1, more=1)
    endless = [*head, odd, *[pack("step", more=1)] * 507, pack("head", last=11)]
    (reply,) = await host.run(order(0, 0, recipe=endless))
    assert len(reply["payload"]) == 8


@scenario
@cocotb.parametrize(cause=["length", "checksum", "session", "number", "engine"])
async def a_bad_frame_reaches_no_engine_and_halts_the_card(dut, cause):
    host = await Host.start(dut, 7)
    await host.check(order(0, 3))
    data = [0] * (MOST_WORDS - 1 if cause == "length" else 5)
    frame = order(ENGINES if cause == "engine" else 1, 1, data, pairs=1)
    words = frame.words(host.session ^ (cause == "session"), 1 + (cause == "number"))
    words[6] ^= cause == "checksum"
    host.outbox, host.frames = to_bytes(words), 2
    host.queue(order(0, 1, pairs=1))
    for _ in range(6):
        await host.exchange()
    await host.write("snapshot")
    assert (await host.fields("state"))["error"] == ERROR.get(cause, ERROR["tag"])
    assert (host.replies, await host.read("pairings"), dut.active.value) == ([], 0, 0)
    await host.write("close")
    await host.open()
    assert not await host.holds_secrets()
    await host.check(order(1, 3))


@scenario
async def a_word_is_written_whole_or_not_at_all(dut):
    host = await Host.start(dut, 8)
    frame = order(0, 2, random_words(host.rng, 9))
    await host.window.write(0, to_bytes(frame.words(host.session, 0)))
    for offset, length, size in [(1, 3, 6), (4, 3, 6), (10, 4, 2), (16, 16, 0), (33, 8, 1)]:
        await host.window.write(offset, b"\xff" * length, size=size)
    await host.window.write(CONSTANT["reply_offset"], b"\xff" * 64)
    assert (await host.window.read(0, 64)).data == bytes(64)
    await host.registers.write(REGISTER["close"] + 1, to_bytes([host.session << 16])[1:])
    host.submitted = 1
    await host.write("submit", 1)
    assert (await host.collect(1))[0]["payload"] == StandIn().answer(frame)


@scenario
async def the_window_moves_a_beat_each_cycle_even_in_bursts_of_one(dut):
    host = await Host.start(dut, 9)
    for begin in (
        lambda: [host.window.init_write(0, bytes(64 * 64))],
        lambda: [host.window.init_write(64 * line, bytes(64)) for line in range(64)],
        lambda: [host.window.init_read(64 * line, 64) for line in range(64)],
    ):
        transfers = begin()
        await ClockCycles(dut.clk, 64 + 10)
        assert all(transfer.is_set() for transfer in transfers)


@scenario
async def only_the_owner_is_obeyed_until_its_lease_runs_out(dut):
    host = await Host.start(dut, 10, host_ring=True)
    other = host.session ^ 1
    for register in ("claim", "close", "submit", "release"):
        await host.write(register, 5, session=other)
    assert await host.read("doorbells") == 0
    await host.write("host_ring", 0, word=2)  # Not even its owner can move a ring that is in use.
    assert [await host.read("host_ring", word) for word in (1, 2, 3)] == [0x7654, 0xBA98, 0xFEDC]
    for _ in range(2):
        await host.idle(LEASE * 3 // 4)
        await host.write("snapshot")
    await host.check(order(0, 5))

    host.queue(order(0, 5, wait=2 * LEASE))
    await host.exchange()
    before = bytes(host.ring)
    for _ in range(4):
        await host.idle(LEASE // 4)
        await host.write("snapshot", session=other)
    await host.idle(LEASE)
    assert await host.fields("state") == {"session": 0, "ready": 1, "error": 0, "host_ring": 0}
    assert bytes(host.ring) == before
    await host.window.write(0, b"\xff" * 64)
    assert not await host.holds_secrets()


@scenario
async def a_write_that_the_host_refuses_is_never_counted(dut):
    host = await Host.start(dut, 11)
    await host.write("close")
    await host.open(host_ring=True, address=RING_ADDRESS ^ 1 << 40)
    host.queue(order(0, 100))
    for _ in range(6):
        await host.exchange()
    assert (await host.fields("state"))["error"] == ERROR["host_ring"]
    assert ((await host.fields("progress"))["replied"], bytes(host.ring)) == (0, bytes(REPLY_BYTES))


@scenario
@cocotb.parametrize(how=["clear", "reset"], host_ring=[False, True])
async def a_reset_in_mid_transfer_leaves_a_clean_card(dut, how, host_ring):
    host = await Host.start(dut, 12, host_ring=host_ring)
    host.stall()
    host.queue(*(order(engine, 400, [7] * 100) for engine in range(ENGINES)))
    while not host.released:
        await host.exchange()
    transfers = [
        host.window.init_write(0, b"\xff" * 2048, size=4),
        host.window.init_read(CONSTANT["reply_offset"], 2048, size=4),
        host.registers.init_read(REGISTER["description"], 128),
    ]
    await host.idle(host.rng.randint(20, 60))
    assert await host.holds_secrets()
    await (host.pulse(dut.clear) if how == "clear" else host.reset())
    for transfer in transfers:
        await transfer.wait()
    if how == "clear":
        assert transfers[2].data.data.rstrip(b"\0") == b"bench binary"
    assert await host.read("magic") == CONSTANT["magic"]
    await host.open(host_ring)
    assert not await host.holds_secrets()
    await host.check(*mixed_frames(host.rng, 4))


@scenario
async def no_request_is_taken_during_a_reset_and_all_are_answered_while_clearing(dut):
    host = await Host.start(dut, 13)
    # A bus model would be in reset too, so the ports are driven directly.
    dut.rst.value = 1
    await ClockCycles(dut.clk, 2)
    await dut.clk.falling_edge
    channels = ["axil_ar", "axil_aw", "axil_w", "axi_ar", "axi_aw", "axi_w"]
    for channel in channels:
        dut[f"{channel}valid"].value = 1
    for _ in range(8):
        await dut.clk.falling_edge
        assert not any(dut[f"{channel}ready"].value for channel in channels)
    for channel in channels:
        dut[f"{channel}valid"].value = 0
    await dut.clk.falling_edge
    dut.rst.value = 0
    await dut.clk.falling_edge
    sizes = {"request_ring": 11, "reply_ring": 12, "request_slot": 10, "reply_slot": 10}
    assert await host.fields("sizes") == sizes
    assert await host.read("version") == CONSTANT["interface_version"]
    assert (await host.fields("config"))["engines"] == ENGINES
    assert await host.registers.read_dword(0xFFC) == 0
    assert not (await host.fields("state"))["ready"]
