"""What stored indexes cost, beside `/v1/pairings` in the same run. Prints a Markdown table.

Indexes are filled straight through the store, with a few thousand real points over and over, which
the service does not notice. Each document has one entry, which is the dearest shape.
"""

import argparse
import importlib
import itertools
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from pairingd import Curve
from pairingd_server.indexes import catalog, writing
from pairingd_server.indexes.records import Document, IndexSettings
from pairingd_server.store.database import Database
from pairingd_server.store.location import locate
from running import Running, post, running

CURVE = Curve("bls12-381")
TENANT = "anonymous"
TAG = bytes(32)
POINTS = 2048
ADD_ENTRIES = 1024
NEWEST = 100

Rows = Iterator[tuple[str, str]]


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float


@cache
def points(group: str, compressed: bool) -> list[bytes]:
    own = getattr(CURVE, group)
    if compressed:
        return [own.compress(point) for point in points(group, False)]
    return list(itertools.accumulate([own.generator] * POINTS, own.add))


def trapdoor(group: str) -> tuple[str, str]:
    other = "g2" if group == "g1" else "g1"
    return other, getattr(CURVE, other).multiply(getattr(CURVE, other).generator, 7).hex()


def fill(url: str, name: str, group: str, entries: int) -> None:
    location = locate(url)
    assert location
    settings = IndexSettings(CURVE.name, group, "optimal_ate", "standard", "sha256", b"", len(TAG))
    numbered = zip(range(entries), itertools.cycle(points(group, False)))
    documents = (Document.of(b"%08d" % n, [point], [[TAG]]) for n, point in numbered)
    with closing(Database(location)) as database:
        create = partial(catalog.create, name=name, settings=settings, may_be_new=True)
        index = database.write(TENANT, create)
        while some := list(itertools.islice(documents, 16384)):
            add = partial(writing.add, checked_for=index, given=some, may_replace=True)
            database.write(TENANT, add)


class Bench:
    def __init__(self, service: Running, url: str, database: psutil.Process | None) -> None:
        self.service, self.url, self._database = service, url, database
        self._connection = service.connect()
        self.largest_request = 0

    def post(self, route: str, body: bytes) -> bytes:
        status, reply = post(self._connection, route, body)
        if status != 200:
            raise SystemExit(f"the service answered {status}: {reply.decode()}")
        return reply

    def timed(self, work: Callable[[], object]) -> Timing:
        self._connection = self.service.connect()
        cpu, began = self._cpu_seconds(), time.perf_counter()
        work()
        return Timing(time.perf_counter() - began, self._cpu_seconds() - cpu)

    def _cpu_seconds(self) -> float:
        """Those of the service, and of any database server."""
        seconds = self.service.cpu_seconds()
        if self._database:
            # A child that has ended counts in the last two of its parent's four times.
            for process in [*self._database.children(), self._database]:
                with suppress(psutil.NoSuchProcess):
                    seconds += sum(process.cpu_times()[:4])
        return seconds

    def search(self, name: str, group: str, entries: int, after: int = 0) -> None:
        pairings, more, self.largest_request = 0, True, 0
        point = trapdoor(group)[1]
        while more:
            body = json.dumps({"trapdoors": [point], "after": after}).encode()
            answer = json.loads(self.post(f"indexes/{name}/search", body))
            pairings, after, more = (
                pairings + answer["pairings"],
                answer["position"],
                answer["more"],
            )
            self.largest_request = max(self.largest_request, len(body))
        if pairings != entries:
            raise SystemExit(f"the search computed {pairings} pairings, and not {entries}")

    def add(self, name: str, bodies: Sequence[bytes]) -> None:
        for body in bodies:
            if not json.loads(self.post(f"indexes/{name}/add", body))["added"]:
                raise SystemExit("nothing was added")


def each(timing: Timing, entries: int) -> str:
    return f"{1e6 * timing.seconds / entries:.0f} µs ({1e6 * timing.cpu_seconds / entries:.0f})"


def ratio(timing: Timing, base: Timing, scale: float = 1) -> str:
    by_cpu = f"{timing.cpu_seconds / base.cpu_seconds / scale:.2f}" if base.cpu_seconds else "?"
    return f"{timing.seconds / base.seconds / scale:.2f} ({by_cpu})"


def beside_pairings(bench: Bench, group: str, entries: int, rounds: int) -> Rows:
    """The three take turns, and each keeps its best round."""
    fill(bench.url, group, group, entries)
    other, shared = trapdoor(group)
    whole = itertools.islice(itertools.cycle(points(group, False)), entries)
    pairs = {"curve": CURVE.name, other: shared, "pairs": [{group: point.hex()} for point in whole]}
    documents = [
        {"id": f"{n:08}", "entries": [{group: point.hex(), "tag": TAG.hex()}]}
        for n, point in zip(range(entries), itertools.cycle(points(group, True)))
    ]
    adds = [
        json.dumps({"documents": documents[start : start + ADD_ENTRIES]}).encode()
        for start in range(0, entries, ADD_ENTRIES)
    ]
    timings = []
    for turn in range(rounds):
        fill(bench.url, f"{group}-{turn}", group, 0)
        works: list[Callable[[], object]] = [
            partial(bench.post, "pairings", json.dumps(pairs).encode()),
            partial(bench.search, group, group, entries),
            partial(bench.add, f"{group}-{turn}", adds),
        ]
        timings.append(list(map(bench.timed, works)))
    paired, searched, added = map(min, zip(*timings, strict=True))
    name = group.upper()
    yield f"`/v1/pairings`, for a {name} point", each(paired, entries)
    yield f"A search, for a {name} entry", each(searched, entries)
    yield f"That search over `/v1/pairings`, in {name}", ratio(searched, paired)
    yield f"Adding a compressed {name} entry", each(added, entries)
    yield f"That add over the search, in {name}", ratio(added, searched)


def at_scale(bench: Bench, entries: int) -> Rows:
    sizes = NEWEST, entries // 10, entries
    for size in sizes:
        fill(bench.url, str(size), "g1", size)
    newest: dict[int, list[float]] = {NEWEST: [], entries: []}
    for _, size in itertools.product(range(20), newest):
        search = partial(bench.search, str(size), "g1", NEWEST, after=size - NEWEST)
        newest[size].append(bench.timed(search).seconds)
    timings, requests = [], []
    for size in sizes:
        timings.append(bench.timed(partial(bench.search, str(size), "g1", size)))
        requests.append(str(bench.largest_request))
    # The machine's speed drifts over the long search, so the shorter is timed on both sides of it.
    again = bench.timed(partial(bench.search, str(sizes[1]), "g1", sizes[1]))
    timings[1] = Timing(*map(statistics.mean, zip(timings[1], again, strict=True)))
    yield f"A search of {sizes[1]:,}, for an entry", each(timings[1], sizes[1])
    yield f"A search of {entries:,}, for an entry", each(timings[2], entries)
    yield "The larger over the smaller", ratio(timings[2], timings[1], entries / sizes[1])
    yield "The service's peak memory", f"{bench.service.memory_mib('VmHWM'):.0f} MiB"
    small, large = (1000 * min(times) for times in newest.values())
    yield f"An index of {NEWEST}", f"{small:.1f} ms"
    yield (
        f"The {NEWEST} newest of {entries:,}",
        f"{large:.1f} ms, or {large / small:.2f} times that",
    )
    yield f"Bytes in a request, at {NEWEST}, {sizes[1]:,} and {entries:,}", ", ".join(requests)


def start_database(kind: str, stack: ExitStack) -> tuple[str, psutil.Process | None]:
    if kind == "sqlite":
        return f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/indexes.db", None
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
    server: Any = stack.enter_context(importlib.import_module("support.postgres").Postgres())
    return server.new_database(), psutil.Process(server.process.pid)


def measure(kind: str, options: argparse.Namespace) -> Rows:
    with ExitStack() as stack:
        url, database = start_database(kind, stack)
        if options.entries:
            with running(f"--store={url}", f"--threads={options.workers}") as service:
                for group in "g1", "g2":
                    bench = Bench(service, url, database)
                    yield from beside_pairings(bench, group, options.entries, options.rounds)
        if options.largest:
            # A service of its own, whose peak memory is that of searching.
            with running(f"--store={url}") as service:
                yield from at_scale(Bench(service, url, database), options.largest)


def main() -> None:
    names = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", choices=list(names), help="Only this database.")
    parser.add_argument(
        "--entries", type=int, default=16384, help="For the comparisons with /v1/pairings; 0 skips."
    )
    parser.add_argument("--rounds", type=int, default=3, help="Of those comparisons.")
    parser.add_argument("--workers", type=int, default=1, help="In those comparisons.")
    parser.add_argument("--largest", type=int, default=10**6, help="The largest index; 0 skips.")
    options = parser.parse_args()
    if 0 < options.largest < 20 * NEWEST:
        parser.error(f"--largest must be 0, or at least {20 * NEWEST}")
    kinds = [options.store] if options.store else list(names)
    columns: list[dict[str, str]] = [{} for _ in kinds]
    for kind, column in zip(kinds, columns, strict=True):
        for label, figure in measure(kind, options):
            print(f"{names[kind]}: {label}: {figure}", file=sys.stderr)
            column[label] = figure
    print(f"| By the clock (and in CPU time) | {' | '.join(names[kind] for kind in kinds)} |")
    print("| --- " * (len(kinds) + 1) + "|")
    for label in columns[0]:
        print(f"| {label} | {' | '.join(column[label] for column in columns)} |")


if __name__ == "__main__":
    main()
