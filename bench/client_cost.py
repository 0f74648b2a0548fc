"""What a pairing costs the client's CPU, each way that it can be had, beside computing it locally.

    python bench/client_cost.py

It starts two services, whose CPU time is not counted. The work is IBE decryption: a key in one
group, and points in the other, compressed on BLS12-381. The ways take turns, and each one's best
round is kept. A second table has what a sender's work costs when `Curve` does it. Both give blst's
time, through blspy, for comparison.
"""

import argparse
import itertools
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial, reduce
from operator import add
from typing import Any

from blspy import G1Element, G2Element

from pairingd import Client, Curve
from running import running

Ways = dict[str, Callable[[], Sequence[bytes]]]

BLST = "blst, locally"
# Each column's curve, and the group of the shared key.
COLUMNS = [("bls12-381", "g1"), ("bls12-381", "g2"), ("bn254", "g1")]


def ways(clients: Sequence[Client], name: str, side: str, count: int) -> Ways:
    rest, grpc, second_rest, second_grpc = clients
    curve, own = Curve(name), "g2" if side == "g1" else "g1"
    keys, group = getattr(curve, side), getattr(curve, own)
    shared: dict[str, Any] = {side: keys.multiply(keys.generator, curve.random_scalar())}
    points = group.multiples(group.generator, [curve.random_scalar() for _ in range(count)])
    if name == "bls12-381":
        points = list(map(group.compress, points))
    call: Callable[..., Sequence[bytes]] = partial(rest.pairings, name, points, **shared)
    over_grpc: Callable[..., Sequence[bytes]] = partial(grpc.pairings, name, points, **shared)
    return {
        "`Curve.pair`, locally": lambda: [curve.pair(**shared, **{own: point}) for point in points],
        "`Curve.pair_all`, locally": partial(curve.pair_all, points, **shared),
        "A plain call, REST": call,
        "A plain call, gRPC": over_grpc,
        "`split_with`, REST": partial(call, blind=side, split_with=second_rest),
        "`split_with`, gRPC": partial(over_grpc, blind=side, split_with=second_grpc),
        "`blind`": partial(call, blind=side),
        "`verify`": partial(call, verify=True),
        "`blind` and `verify`": partial(call, blind=side, verify=True),
    }


def blst_pairing(count: int) -> Ways:
    """The bare pairing, of points that are decoded and checked already."""
    p, q = G1Element.generator(), G2Element.generator()
    return {BLST: lambda: [bytes(p.pair(q)) for _ in range(count)]}


def sums(count: int) -> Ways:
    """Adding public keys."""
    group = Curve("bls12-381").g1
    keys = list(map(group.compress, group.multiples(group.generator, range(1, count + 1))))
    ours, theirs = group.decode_all(keys), list(map(G1Element.from_bytes, keys))
    return {
        "Add a compressed key: blspy": lambda: [
            bytes(reduce(add, map(G1Element.from_bytes, keys)))
        ],
        "Add a compressed key: `sum`": lambda: [group.compress(group.sum(keys))],
        "Add a decoded key: blspy": lambda: [bytes(reduce(add, theirs))],
        "Add a decoded key: `sum`": lambda: [group.compress(group.sum(ours))],
    }


def entries(count: int) -> Ways:
    """Making keyword entries, as a sender does who trusts no service."""
    curve, words = Curve("bls12-381"), [b"%d" % i for i in range(count)]
    g1, g2, scalars = curve.g1, curve.g2, [curve.random_scalar() for _ in words]
    key = g2.multiply(g2.generator, curve.random_scalar())

    def singly() -> list[bytes]:
        terms = list(zip(words, scalars, strict=True))
        values = [curve.pair(g1.multiply(g1.hash(word, "dst"), r), key) for word, r in terms]
        return values + [g2.multiply(g2.generator, r) for r in scalars]

    def together() -> list[bytes]:
        values = curve.pair_all(g1.multiply_all(g1.hash_all(words, "dst"), scalars), g2=key)
        return values + g2.multiples(g2.generator, scalars)

    return {"Make an entry: one at a time": singly, "Make an entry: in batches": together}


def best_seconds(ways: Ways, rounds: int) -> dict[str, float]:
    best = dict.fromkeys(ways, float("inf"))
    first, expected = next((name, way()) for name, way in ways.items())
    for _, (name, way) in itertools.product(range(rounds), ways.items()):
        began = time.process_time()
        values = list(way())
        best[name] = min(best[name], time.process_time() - began)
        if values != expected:
            sys.exit(f"{name} gave other values than {first}")
    return best


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows]:
        print("|", " | ".join(row), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the client's CPU time for a pairing.")
    parser.add_argument("--pairs", type=int, default=512, help="in each call")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    count, rounds = arguments.pairs, arguments.rounds
    with running("--threads=1") as first, running("--threads=1") as second, ExitStack() as stack:
        clients = [
            stack.enter_context(Client(url))
            for service in (first, second)
            for url in (f"http://127.0.0.1:{service.port}", f"grpc://127.0.0.1:{service.grpc_port}")
        ]
        columns = [best_seconds(ways(clients, *column, count), rounds) for column in COLUMNS]
    blst = best_seconds(blst_pairing(count), rounds)[BLST]

    def cell(seconds: float) -> str:
        return f"{1e6 * seconds / count:,.0f} µs ({seconds / blst:.3f})"

    headings = [f"`{name}`, key in {side.upper()}" for name, side in COLUMNS]
    rows = [[name, *(cell(column[name]) for column in columns)] for name in columns[0]]
    print_table(["CPU time for a pairing", *headings], [[BLST, cell(blst), cell(blst), ""], *rows])
    print()
    local = best_seconds(sums(count), rounds) | best_seconds(entries(count), rounds)
    rows = [[name, f"{1e6 * seconds / count:,.1f} µs"] for name, seconds in local.items()]
    print_table(["Work on `bls12-381`", "CPU time for each"], rows)


if __name__ == "__main__":
    main()
