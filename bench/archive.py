"""What archives cost, from Python through REST, beside SQLite's FTS5. Prints a Markdown table.

The unit is one pairing by blst, timed between the rounds. A document has 30 distinct words, which
follow Zipf's law over a vocabulary of 50,000. Every search's hits are compared with FTS5's.
"""

import argparse
import importlib
import itertools
import random
import resource
import sqlite3
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import speed_batches
from pairingd import Archive, ArchiveKey, Client
from running import Running, running
from speed_sides import Peers, through_rest

VOCABULARY = 50_000
WORDS = 30
HITS = 100
# Each round searches for a word of its own, so that it finds nothing of its own in a cache.
ROUNDS = 15
SINGLES = 100

Row = tuple[str, float, float | None]


class Corpus:
    """Kept in a file, so that neither side is timed making it."""

    def __init__(self, path: Path, count: int) -> None:
        draw = random.Random(1)
        words = [
            "".join(draw.choices(string.ascii_lowercase, k=draw.randint(3, 10)))
            for _ in range(VOCABULARY)
        ]
        weights = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
        self._path, self.count, step = path, count, count // HITS
        with path.open("w") as file:
            for number in range(count):
                own = dict.fromkeys([f"rare{number % step}"] * (number % step < ROUNDS))
                own |= dict.fromkeys(["half0"] * (number % 2))
                while len(own) < WORDS:
                    own |= dict.fromkeys(
                        draw.choices(words, cum_weights=weights, k=WORDS - len(own))
                    )
                print(*own, file=file)

    def documents(self, most: int | None = None, first: int = 0) -> Iterator[dict[str, str]]:
        with self._path.open() as file:
            for number, line in enumerate(itertools.islice(file, most), first):
                yield {"id": str(number), "text": line}


class Plain:
    """FTS5, with the durability that the service has, and without a copy of the text."""

    def __init__(self, path: Path) -> None:
        self._path, self._database = path, sqlite3.connect(path)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE VIRTUAL TABLE mail USING fts5(text, content='', detail=none)"
        )

    def add(self, documents: Iterable[dict[str, str]]) -> None:
        with self._database:
            self._database.executemany(
                "INSERT INTO mail(rowid, text) VALUES (:id, :text)", documents
            )

    def search(self, word: str, limit: int | None) -> list[str]:
        query = "SELECT rowid FROM mail WHERE mail MATCH ? ORDER BY rowid DESC LIMIT ?"
        return [str(id) for (id,) in self._database.execute(query, (word, limit or -1))]

    def size(self) -> int:
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return self._path.stat().st_size


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


class Bench:
    def __init__(self, service: Running, client: Client, folder: Path, count: int) -> None:
        self.service, self.client, self.folder = service, client, folder
        self.corpus, self.plain = Corpus(folder / "corpus", count), Plain(folder / "fts5.db")
        self.archive = self.create("bulk")
        self.bytes, self.peak, self.unmerged = (0.0, 0.0), 0.0, 0.0
        self._pairs = speed_batches.distinct("bls12-381", 200)

    def create(self, name: str) -> Archive:
        key = ArchiveKey.generate()
        key.save(self.folder / f"{name}.key")
        return Archive.create(self.client, name, key)

    def unit(self) -> float:
        return Peers().answer("blst", self._pairs).seconds / 200

    def search(
        self, words: Iterable[str], limit: int | None = None, first: bool = False
    ) -> tuple[float, float]:
        """An `Archive` remembers its epochs and its segments' keys after its `first` search."""
        ours, theirs = [], []
        for word in words:
            own = Archive(self.client, "bulk", self.archive.key) if first else self.archive
            ours.append(seconds(partial(own.search, word, limit=limit)))
            theirs.append(seconds(partial(self.plain.search, word, limit)))
            found = [hit.id for hit in self.archive.search(word, limit=limit)]
            if found != self.plain.search(word, limit) or len(found) < (limit or HITS):
                sys.exit(f"the hits for {word} are wrong")
        return statistics.median(ours), statistics.median(theirs)

    def rows(self, segments: int) -> Iterator[Row]:
        count, rare = self.corpus.count, [f"rare{number}" for number in range(ROUNDS)]
        both = [seconds(partial(side.add, self.corpus.documents())) for side in self.sides()]
        yield f"Adding {count:,} documents in bulk, for each", both[0] / count, both[1] / count
        time.sleep(1)
        self.bytes = self.service.get("/v1/store")["bytes"] / count, self.plain.size() / count
        self.peak = peak_mib()
        yield f"A search with {HITS} hits in them", *self.search(rare)
        yield "The same as a client's first search", *self.search(rare, first=True)
        yield "The first 20 hits of a word that half of them have", *self.search(["half0"] * 15, 20)
        yield "A rare word AND that word", *self.search(f"{word} AND half0" for word in rare[1::2])

        times = [
            [seconds(partial(side.add, [document])) for side in self.sides()]
            for document in self.corpus.documents(SINGLES, first=count)
        ]
        ours, theirs = map(statistics.median, zip(*times, strict=True))
        yield "Adding one document alone", ours, theirs
        # A removal makes the merge write the last large segment again too.
        self.archive.remove([str(count - 1)])
        began, merged = time.perf_counter(), self.archive.merge()
        yield "Merging, for each document", (time.perf_counter() - began) / merged.documents, None
        yield "The same search after merging", *self.search(rare)
        self.unmerged = self.segment_ratio(segments)

    def sides(self) -> tuple[Archive, Plain]:
        return self.archive, self.plain

    def segment_ratio(self, count: int) -> float:
        """The time for each segment, over that for a pair of /v1/pairings with a shared point."""
        made = self.create("letters")
        archive = Archive(self.client, made.name, made.key, segment_documents=1)
        # Three words make a segment as dear to search as thirty do, and quicker to add.
        archive.add({"id": str(number), "text": "a b c"} for number in range(count))
        batch = speed_batches.shared(count)
        if archive.search("absent").pairings != count:
            sys.exit("the search did not pair every segment")
        return statistics.median(
            seconds(partial(archive.search, f"absent{round}"))
            / through_rest(self.service, batch).seconds
            for round in range(ROUNDS)
        )


def shown(time: float | None) -> str:
    return (
        "" if time is None else f"{1e3 * time:.2f} ms" if time >= 1e-3 else f"{1e6 * time:.0f} µs"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--segments", type=int, default=4000, help="that are left unmerged")
    parser.add_argument("--store", choices=["sqlite", "postgresql"], default="sqlite")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = f"sqlite:///{folder}/store.db"
        if arguments.store == "postgresql":
            sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
            postgres = importlib.import_module("support.postgres").Postgres()
            url = stack.enter_context(postgres).new_database()
        service = stack.enter_context(running(f"--store={url}"))
        client = stack.enter_context(Client(f"http://127.0.0.1:{service.port}"))
        bench = Bench(service, client, folder, arguments.documents)
        print("| Work | An archive | In pairings | FTS5 |\n| --- | --- | --- | --- |")
        units = [bench.unit()]
        for label, ours, theirs in bench.rows(arguments.segments):
            units.append(bench.unit())
            ratio = ours / min(units[-2:])
            print(f"| {label} | {shown(ours)} | **{ratio:.3g}** | {shown(theirs)} |", flush=True)
        label = "Each segment not yet merged, over a pair of `/v1/pairings`"
        print(f"| {label} | **{bench.unmerged:.2f}** | | |")
        print("| Bytes stored for each document | {:.0f} | | {:.0f} |".format(*bench.bytes))
        print(f"| The client's peak memory while adding | {bench.peak:.0f} MiB | | |")
        print(f"\nA pairing by blst took {shown(statistics.median(units))}.")


if __name__ == "__main__":
    main()
