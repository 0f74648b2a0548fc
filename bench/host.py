"""The host's CPU time for each BLS12-381 pair that a card computes. Prints a Markdown table.

Batches of 1,000 go through the real server, pool and driver, at the default audit rate, to the
stand-in of host_card.py. Only the service's own threads are counted, by the kernel's accounts.
"""

import argparse
import hashlib
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import blspy
import grpc
from prometheus_client.parser import text_string_to_metric_families

from host_card import stand_in
from pairingd import Client, Curve, Document, Entry
from pairingd._proto import pairingd_pb2
from running import Running, post, running

PAIRS = 1000
INDEX, STORED_ENTRIES = "bench", 8192
CALLERS = 3
# Enough chunks for the scheduler to forget the emulator's pace.
WARM_UP_CALLS = 50
# In thousandths of a blst pairing.
LIMITS = {"grpc": 6, "rest": 9, "event_loop": 1.5, "event_loop_rest": 3, "card_thread": 1.5}
THREADS = ("event loop", "card's thread", "workers", "others")

Call = Callable[[], bytes]


@dataclass(frozen=True)
class Row:
    title: str
    connect: Callable[[], Call]
    is_right: Callable[[bytes], bool]
    warm_up_calls: int = WARM_UP_CALLS
    pairs: int = PAIRS


def fill_index(service: Running, g1: bytes, tag: bytes) -> None:
    """Each document has one entry, and only document 7 has this tag."""
    with Client(f"http://127.0.0.1:{service.port}") as client:
        client.create_index(INDEX, "bls12-381", "g1")
        tags = (tag if number == 7 else bytes(len(tag)) for number in range(STORED_ENTRIES))
        client.add_documents(
            INDEX, [Document(str(n), [Entry(g1=g1, tag=each)]) for n, each in enumerate(tags)]
        )


def rows(service: Running) -> dict[str, Row]:
    curve = Curve("bls12-381")
    g1, g2 = curve.g1.generator, curve.g2.generator
    value = curve.pair(g1, g2)
    options: dict[str, Any] = {"curve": "bls12-381", "backend": "fpga"}

    def through_grpc(method: str, message: Any) -> Callable[[], Call]:
        def connect() -> Call:
            channel = grpc.insecure_channel(f"127.0.0.1:{service.grpc_port}")
            call: Any = channel.unary_unary(f"/pairingd.v1.{method}")
            return lambda: bytes(call(body))

        body = message.SerializeToString()
        return connect

    def through_rest() -> Call:
        connection = service.connect()
        return lambda: post(connection, "pairings", text)[1]

    def pairs(g1: bytes, g2: bytes, **more: Any) -> Callable[[], Call]:
        pair: Any = {"g1": g1, "g2": g2}
        return through_grpc(
            "Pairings/Pair", pairingd_pb2.PairRequest(pairs=[pair] * PAIRS, **options, **more)
        )

    def has(expected: bytes) -> Callable[[bytes], bool]:
        return lambda reply: reply.count(expected) == PAIRS and b"card0" in reply

    def finds_one(reply: bytes) -> bool:
        answer = pairingd_pb2.SearchIndexResponse.FromString(reply)
        found = [match.id for match in answer.matches]
        return (found, answer.pairings, *answer.devices) == (["7"], STORED_ENTRIES, "card0")

    text = json.dumps(options | {"pairs": [{"g1": g1.hex(), "g2": g2.hex()}] * PAIRS}).encode()
    entry: Any = {"g1": g1, "tag": hashlib.sha256(value).digest()}
    search = pairingd_pb2.SearchRequest(g2=g2, entries=[entry] * PAIRS, **options)
    stored = pairingd_pb2.SearchIndexRequest(name=INDEX, trapdoors=[g2], backend="fpga")
    fill_index(service, g1, entry["tag"])
    compressed = pairs(curve.g1.compress(g1), curve.g2.compress(g2))
    textbook = Curve("bls12-381", gt_format="textbook").pair(g1, g2)
    return {
        "grpc": Row("gRPC", pairs(g1, g2), has(value)),
        "rest": Row("REST, in hex", through_rest, has(value.hex().encode())),
        "compressed": Row("gRPC, compressed points", compressed, has(value)),
        "textbook": Row("gRPC, `textbook`", pairs(g1, g2, gt_format="textbook"), has(textbook), 1),
        "search": Row(
            "gRPC, search",
            through_grpc("Pairings/Search", search),
            lambda reply: len(pairingd_pb2.SearchResponse.FromString(reply).matches) == PAIRS,
        ),
        "stored": Row(
            "gRPC, stored search",
            through_grpc("Indexes/SearchIndex", stored),
            finds_one,
            10,
            STORED_ENTRIES,
        ),
    }


def audit_seconds(service: Running) -> float:
    connection = service.connect()
    connection.request("GET", "/metrics")
    families = text_string_to_metric_families(connection.getresponse().read().decode())
    [audit] = next(family for family in families if family.name == "pairingd_audit_seconds").samples
    return audit.value


def cpu_seconds(service: Running) -> dict[str, float]:
    """So far, for each kind of thread."""
    seconds = dict.fromkeys(THREADS, 0.0)
    for task in Path(f"/proc/{service.process.pid}/task").iterdir():
        name = (task / "comm").read_text()
        if task.name == str(service.process.pid):
            kind = "event loop"
        elif name.startswith("card"):
            kind = "card's thread"
        else:
            kind = "workers" if name.startswith(("cpu", "bulk")) else "others"
        seconds[kind] += int((task / "schedstat").read_text().split()[0]) / 1e9
    return seconds


def one_round(
    service: Running, calls: list[Call], each: int, size: int, seconds: float
) -> dict[str, float]:
    """Microseconds a pair. The audit's time is taken out of the workers'."""

    def keep_calling(call: Call) -> int:
        count = 0
        while not count or time.monotonic() < end:
            if len(call()) != size:
                sys.exit("the service did not answer every pair")
            count += 1
        return count

    # Answering a scrape takes the event loop's time, so both lie outside the round.
    audited = audit_seconds(service)
    before, end = cpu_seconds(service), time.monotonic() + seconds
    with ThreadPoolExecutor(len(calls)) as threads:
        pairs = each * sum(threads.map(keep_calling, calls))
    after = cpu_seconds(service)
    spent = {kind: after[kind] - before[kind] for kind in THREADS}
    spent["audit"] = audit_seconds(service) - audited
    spent["workers"] -= spent["audit"]
    return {kind: 1e6 * total / pairs for kind, total in spent.items()}


def blst_microseconds(count: int = 100) -> float:
    """A Miller loop and a final exponentiation, with no check of the points."""
    g1, g2 = blspy.G1Element.generator(), blspy.G2Element.generator()
    began = time.thread_time()
    for _ in range(count):
        g1.pair(g2)
    return 1e6 * (time.thread_time() - began) / count


def measure(
    service: Running, row: Row, rounds: int, seconds: float, blst: list[float]
) -> dict[str, float]:
    calls = [row.connect() for _ in range(CALLERS)]
    for _ in range(row.warm_up_calls):
        if not row.is_right(reply := calls[0]()):
            sys.exit(f"{row.title}: the answer is wrong: {reply[:200]!r}")
    results = []
    for _ in range(rounds):
        blst.append(blst_microseconds())
        result = one_round(service, calls, row.pairs, len(reply), seconds)
        results.append(result | {"all": sum(result[kind] for kind in THREADS)})
    return {kind: statistics.median(each[kind] for each in results) for kind in results[0]}


def wait_for_card(service: Running) -> None:
    print("Recording the card's replies, unless they are cached.", file=sys.stderr)
    while (card := service.get("/v1/devices")["devices"][-1])["state"] != "ready":
        if card["fault"]:
            sys.exit(f"the stand-in failed: {card['fault']}")
        time.sleep(0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="end with a line of JSON")
    parser.add_argument("--rounds", type=int, default=5, help="the median round is reported")
    parser.add_argument("--seconds", type=float, default=1.0, help="the length of a round")
    arguments = parser.parse_args()
    blst: list[float] = []
    times = {}
    with (
        stand_in() as address,
        tempfile.TemporaryDirectory() as folder,
        running(f"--card={address}", "--threads=1", f"--store=sqlite:///{folder}/db") as service,
    ):
        wait_for_card(service)
        print("| µs a pair | All but the audit | Event loop | Card's thread | Workers | Audit |")
        print("| --- | ---: | ---: | ---: | ---: | ---: |")
        for key, row in rows(service).items():
            times[key] = measure(service, row, arguments.rounds, arguments.seconds, blst)
            cells = (f"{times[key][kind]:.2f}" for kind in ("all", *THREADS[:3], "audit"))
            print(f"| {row.title} | {' | '.join(cells)} |", flush=True)

    figures = {key: each["all"] for key, each in times.items()} | {
        "event_loop": times["grpc"]["event loop"],
        "event_loop_rest": times["rest"]["event loop"],
        "card_thread": times["grpc"]["card's thread"],
        "audit": times["grpc"]["audit"],
        "blst": statistics.median(blst),
    }
    print(f"\nOne blst pairing takes {figures['blst']:.0f} µs. In thousandths of that:\n")
    for key, limit in LIMITS.items():
        print(f"- `{key}`: {1000 * figures[key] / figures['blst']:.2f}, of at most {limit}")
    if arguments.json:
        print(json.dumps({key: round(figure, 3) for key, figure in figures.items()}))


if __name__ == "__main__":
    main()
