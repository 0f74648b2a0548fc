"""The client's CPU time through each interface, for one pair and for many, beside a blst pairing.

    python bench/client_interfaces.py

The service's time is not counted. A command's time includes starting Python. A row for one pair is
the mean of many calls over a warm connection, except that a command starts afresh.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from client_cost import BLST, best_seconds, blst_pairing, print_table
from pairingd import AsyncClient, Client, Curve
from running import running

CURVE = Curve("bls12-381")
Q = CURVE.g2.generator
SINGLE_CALLS = 300
PACKAGE = Path(__file__).resolve().parents[1] / "clients/javascript"
NODE = """
import { readFileSync } from "node:fs";
import { Client, fromHex } from "pairingd";
const { url, g2, points, calls } = JSON.parse(readFileSync(0));
const request = { curve: "bls12-381", g2, pairs: points.map((text) => ({ g1: fromHex(text) })) };
const client = new Client(url);
const run = async () => {
  for (let call = 0; call < calls; call++) {
    if ((await client.pairings(request)).some(({ error }) => error)) process.exit(1);
  }
};
await run();
const before = process.cpuUsage();
await run();
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1e6 / calls);
"""


def calls_for(points: list[bytes]) -> int:
    return max(1, SINGLE_CALLS // len(points))


def mean_seconds(call: Callable[[], object], points: list[bytes]) -> float:
    call()
    began = time.process_time()
    for _ in range(calls_for(points)):
        call()
    return (time.process_time() - began) / calls_for(points)


def blocking(url: str, points: list[bytes]) -> float:
    with Client(url) as client:
        return mean_seconds(lambda: list(client.pairings(CURVE.name, points, g2=Q)), points)


def on_a_loop(url: str, points: list[bytes]) -> float:
    client = AsyncClient(url)

    async def call(times: int) -> float:
        began = time.process_time()
        for _ in range(times):
            list(await client.pairings(CURVE.name, points, g2=Q))
        return (time.process_time() - began) / times

    with asyncio.Runner() as runner:
        runner.run(call(1))
        seconds = runner.run(call(calls_for(points)))
        runner.run(client.aclose())
    return seconds


def javascript(url: str, points: list[bytes]) -> float:
    texts = [point.hex() for point in points]
    given = json.dumps({"url": url, "g2": Q.hex(), "points": texts, "calls": calls_for(points)})
    node = ["node", "--input-type=module", "--eval", NODE]
    return float(subprocess.check_output(node, input=given, text=True, cwd=PACKAGE))


def command(url: str, *arguments: str) -> float:
    before = os.times()
    line = [sys.executable, "-m", "pairingd", *arguments, "--url", url]
    subprocess.run(line, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def pair_command(url: str, folder: Path, points: list[bytes]) -> float:
    file = folder / "pairs.jsonl"
    file.write_text("".join(json.dumps({"g1": point.hex()}) + "\n" for point in points))
    return command(url, "pair", str(file), "--curve", CURVE.name, "--g2", Q.hex())


def import_command(url: str, folder: Path, points: list[bytes]) -> float:
    entries = [{"g1": point.hex(), "tag": point[:32].hex()} for point in points]
    lines = (json.dumps({"id": str(n), "entries": [each]}) for n, each in enumerate(entries))
    (file := folder / "documents.jsonl").write_text("\n".join(lines))
    settings = "--curve", CURVE.name, "--group", "g1"
    return command(url, "index", "import", str(len(points)), str(file), *settings)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the client's CPU time by interface.")
    parser.add_argument("--pairs", type=int, default=20_000, help="in the large call")
    count = parser.parse_args().pairs
    many = CURVE.g1.multiples(CURVE.g1.generator, [CURVE.random_scalar() for _ in range(count)])
    blst = best_seconds(blst_pairing(100), 3)[BLST] / 100
    with (
        tempfile.TemporaryDirectory() as folder,
        running("--threads=1", f"--store=sqlite:///{folder}/store") as service,
    ):
        rest, grpc = f"http://127.0.0.1:{service.port}", f"grpc://127.0.0.1:{service.grpc_port}"
        ways: dict[str, Callable[[list[bytes]], float]] = {
            "`Client`, REST": partial(blocking, rest),
            "`Client`, gRPC": partial(blocking, grpc),
            "`AsyncClient`, REST": partial(on_a_loop, rest),
            "`AsyncClient`, gRPC": partial(on_a_loop, grpc),
            **({"JavaScript, in Node": partial(javascript, rest)} if shutil.which("node") else {}),
            "`pairingd pair`": partial(pair_command, rest, Path(folder)),
            "`pairingd index import`": partial(import_command, rest, Path(folder)),
            "`pairingd index export`": lambda each: command(
                rest, "index", "export", str(len(each))
            ),
        }
        times = {name: (way(many[:1]), way(many) / count) for name, way in ways.items()}
    rows = [
        [name, *(f"{1e6 * s:,.0f} µs ({s / blst:.2f})" for s in t)] for name, t in times.items()
    ]
    print_table(["CPU time for an item", "Alone", f"Among {count:,}"], rows)


if __name__ == "__main__":
    main()
