"""How the service behaves at its limits: `load.py [SCENARIO...]`. Prints a Markdown table."""

import asyncio
import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from pairingd import Curve
from running import Running, post, running

Rows = Iterator[tuple[str, str]]

LARGEST = 65536


def batch(service: Running, pairs: int) -> bytes:
    """BLS12-381 pairs with both points written out in full."""
    curves = {curve["name"]: curve for curve in service.get("/v1/curves")["curves"]}
    body = {"curve": "bls12-381", "pairs": [curves["bls12-381"]["generators"]] * pairs}
    return json.dumps(body).encode()


def timed(service: Running, body: bytes, route: str = "pairings") -> float:
    began = time.perf_counter()
    status, _ = post(service.connect(), route, body)
    if status != 200:
        raise SystemExit(f"the service answered {status}")
    return time.perf_counter() - began


def single_pair_times(service: Running, going: Callable[[], bool]) -> str:
    body, times = batch(service, 1), []
    while going():
        times.append(1000 * timed(service, body))
        time.sleep(0.013)
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return f"median {cuts[49]:.1f} ms, 99th percentile {cuts[98]:.1f} ms, of {len(times)}"


def fairness() -> Rows:
    with running() as service, ThreadPoolExecutor() as caller:
        large = caller.submit(timed, service, batch(service, LARGEST))
        yield (
            f"One pair, while {LARGEST:,} run on the CPU",
            single_pair_times(service, lambda: not large.done()),
        )
        large.result()


def long_proof() -> Rows:
    curve, inputs = Curve("bls12-381"), 8192
    g1, g2 = (
        [point.hex() for point in group.multiples(group.generator, range(2, 2 + count))]
        for group, count in ((curve.g1, inputs + 1), (curve.g2, 3))
    )
    key = dict(zip(("vk_beta_2", "vk_gamma_2", "vk_delta_2"), g2, strict=True))
    public = [str(int.from_bytes(curve.random_scalar())) for _ in range(inputs)]
    request = {
        "verification_key": key | {"curve": "bls12381", "vk_alpha_1": g1[0], "IC": g1},
        "proofs": [{"proof": {"pi_a": g1[1], "pi_b": g2[0], "pi_c": g1[2]}, "public": public}],
    }
    body = json.dumps(request).encode()
    with running("--threads=1") as service, ThreadPoolExecutor() as caller:
        proofs = caller.submit(lambda: [timed(service, body, "verify/groth16") for _ in range(3)])
        yield (
            f"One pair, while one worker verifies proofs with {inputs:,} inputs",
            single_pair_times(service, lambda: not proofs.done()),
        )
        proofs.result()


def largest() -> Rows:
    with running() as service:
        timed(service, batch(service, 1024))
        sizes = [LARGEST // 16, LARGEST // 4, LARGEST]
        each = [f"{1e6 * timed(service, batch(service, n)) / n:.0f} µs at {n:,}" for n in sizes]
        yield "Time for each pair, by the size of its batch", ", ".join(each)
        yield "Peak memory, with the largest batch", f"{service.memory_mib('VmHWM'):.0f} MiB"


def request(body: bytes, length: int | None = None) -> bytes:
    head = f"POST /v1/pairings HTTP/1.1\r\nhost: bench\r\ncontent-length: {length or len(body)}"
    return head.encode() + b"\r\n\r\n" + body


async def offer(service: Running, pairs: int, per_second: float, seconds: float) -> list[float]:
    """Sends batches at a steady rate, whatever comes back. Returns when each was answered."""
    message, answered = request(batch(service, pairs)), []

    async def call() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", service.port)
        try:
            writer.write(message)
            if b" 200 " in await reader.readline():
                reply = b""
                while b"]}" not in reply[-16:]:
                    reply = reply[-16:] + await reader.read(1 << 20)
                answered.append(time.monotonic() - began)
        finally:
            writer.close()

    began, calls = time.monotonic(), []
    for index in range(int(per_second * seconds)):
        await asyncio.sleep(began + index / per_second - time.monotonic())
        calls.append(asyncio.create_task(call()))
    await asyncio.gather(*calls)
    return answered


def overload() -> Rows:
    pairs, seconds = 250, 30
    with running("--threads=1", "--queue-seconds=4") as service, ThreadPoolExecutor() as caller:
        timed(service, batch(service, 1024))
        capacity = 8192 / timed(service, batch(service, 8192))
        load = caller.submit(asyncio.run, offer(service, pairs, 10 * capacity / pairs, seconds))
        memory = []
        for _ in range(3):
            time.sleep(seconds / 3)
            memory.append(f"{service.memory_mib():.0f}")
        answered = load.result()
        useful = pairs * len(answered) / max(answered)
        after = 8192 / timed(service, batch(service, 8192))
    share = useful / statistics.mean([capacity, after])
    yield "Useful throughput at ten times capacity", f"{share:.0%} of that just before and after"
    yield "Memory after 10, 20 and 30 s of it", f"{', '.join(memory)} MiB"


async def stall(service: Running, message: bytes, going: Callable[[], bool]) -> None:
    """Sends what the service will take of `message`, then neither sends nor reads."""
    _, writer = await asyncio.open_connection("127.0.0.1", service.port, limit=1024)
    with suppress(ConnectionError):
        for start in range(0, len(message), 1 << 20):
            writer.write(message[start : start + (1 << 20)])
            await writer.drain()
    while going():  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    writer.transport.abort()


def stalled() -> Rows:
    # Errors cost next to nothing, so this is the quickest way to a long reply.
    wordy = {"curve": "bls12-381", "pairs": [{"g1": "00"}] * LARGEST}
    peers = {
        "uploaders, 30 MB into 60": request(b" " * 30_000_000, length=60_000_000),
        f"readers of {LARGEST:,} errors": request(json.dumps(wordy).encode()),
    }
    for name, message in peers.items():
        with running() as service, ThreadPoolExecutor() as caller:
            yield from _beside_stalled(service, caller, name, message)


def _beside_stalled(
    service: Running, caller: ThreadPoolExecutor, name: str, message: bytes
) -> Rows:
    until = time.monotonic() + 20

    def going() -> bool:
        return time.monotonic() < until

    async def crowd() -> None:
        peers = []
        for _ in range(100):
            peers.append(asyncio.create_task(stall(service, message, going)))
            await asyncio.sleep(0.1)
        await asyncio.gather(*peers)

    stalling = caller.submit(asyncio.run, crowd())
    yield f"One pair, beside 100 stalled {name}", single_pair_times(service, going)
    stalling.result()
    yield "Peak memory meanwhile", f"{service.memory_mib('VmHWM'):.0f} MiB"


SCENARIOS = {each.__name__: each for each in (fairness, long_proof, largest, overload, stalled)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SCENARIOS):
        raise SystemExit(f"no scenario {', '.join(unknown)}; choose from {', '.join(SCENARIOS)}")
    print("| Measure | Result |\n| --- | --- |")
    for chosen in sys.argv[1:] or SCENARIOS:
        for row in SCENARIOS[chosen]():
            print("| {} | {} |".format(*row), flush=True)
