"""One request of a search: a page of segments, their pairings in the pool, and their records."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from pairingd import _native
from pairingd._proto import pairingd_pb2 as messages
from pairingd_server.archives import catalog, rows, segments
from pairingd_server.archives.catalog import Archive, Credentials
from pairingd_server.archives.segments import Segment
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.service import Service
from pairingd_server.store.access import StoreAccess
from pairingd_server.store.transaction import Transaction

MAX_TRAPDOORS = 32768
_MAX_RECORDS = 8192
_MAX_SEGMENTS = 1024
_MAX_SPLITS = 63
# A page ends before it needs more epochs' trapdoors than this.
_MAX_EPOCHS = 64
_REPLY_BYTES = 4 << 20
# What a segment, a pair or a record holds while it is worked on, besides sealed bytes.
_ITEM_BYTES = 1024
# The buckets of one round.
_FETCH_BYTES = 2 << 20
_JOBS_IN_POOL = 4
# How often a request begins again because a merge has taken its segments away.
_ATTEMPTS = 4

# The epoch, the clause and the point.
Trapdoor = tuple[int, int, bytes]


class _Page(NamedTuple):
    archive: Archive
    segments: list[Segment]
    """Those that have documents, the newest first."""
    below: list[int]
    """For each, how many of its records are not above `until`."""
    after: int
    until: int
    """The page has every segment between these two."""


class Search:
    def __init__(
        self,
        service: Service,
        store: StoreAccess,
        context: RequestContext,
        request: messages.SearchArchiveRequest,
        credentials: Credentials,
        trapdoors: list[Trapdoor],
    ) -> None:
        self._service, self._store, self._context = service, store, context
        self._request, self._credentials, self._trapdoors = request, credentials, trapdoors
        self._most = min(request.max_records or _MAX_RECORDS, _MAX_RECORDS)
        self._given = Counter(epoch for epoch, _, _ in trapdoors)
        clauses = {(epoch, clause) for epoch, clause, _ in trapdoors}
        if len(clauses) != len(self._given) * request.clauses or any(
            clause >= request.clauses for _, clause in clauses
        ):
            raise RequestError("bad_request", "each epoch needs trapdoors in each of the clauses")
        if request.skip_damage and request.clauses:
            raise RequestError("bad_request", "skip_damage takes no clauses")

    async def run(self) -> tuple[Archive, messages.SearchArchiveResponse]:
        context, request = self._context, self._request
        for _ in range(_ATTEMPTS):
            page = await self._store.read(context.tenant, self._read_page)
            epochs = sorted({segment.epoch for segment in page.segments})
            reply = messages.SearchArchiveResponse(epochs=epochs, until=page.until)
            if request.clauses and not all(epoch in self._given for epoch in epochs):
                reply.needs_trapdoors = True
                return page.archive, reply
            pairs = sum(self._given[segment.epoch] for segment in page.segments)
            context.reserve_more(_ITEM_BYTES * (len(page.segments) + pairs))
            search = await self._pair(page, reply) if request.clauses else None
            step = partial(self._read_records, page, search)
            if found := await self._store.read(context.tenant, step):
                archive, reply.records, reply.until, splits = found
                reply.splits.extend(splits)
                return archive, reply
        raise RequestError("overloaded", "the archive is being merged over and over", 1)

    def _read_page(self, tx: Transaction) -> _Page:
        request = self._request
        archive = catalog.find(tx, request.name, self._credentials)
        until = request.until if request.HasField("until") else archive.position
        until = min(until, archive.position)
        after = min(request.after, until)
        terms = max(self._given.values(), default=1)
        most = min(request.max_segments or _MAX_SEGMENTS, _MAX_SEGMENTS)
        most = max(1, min(most, self._service.settings.max_pairs // terms))
        if request.skip_damage:
            page, floor = segments.newest_intact(tx, archive, after, until, _MAX_SEGMENTS)
            return _Page(archive, page, [each.records for each in page], max(after, floor), until)
        page = _few_epochs(segments.newest(tx, archive, after, until, most))
        filled = [segment for segment in page if segment.documents]
        below = [segment.records for segment in filled]
        if filled:
            below[0] = rows.count_up_to(tx, archive, filled[0], until)
        return _Page(archive, filled, below, max(after, page[-1].after) if page else after, until)

    def _reserve_records(self, count: int, sealed_bytes: int) -> None:
        # The rows, their copy in Rust, the reply, its message and its text.
        self._context.reserve_more(6 * sealed_bytes + _ITEM_BYTES * count)

    async def _pair(
        self, page: _Page, reply: messages.SearchArchiveResponse
    ) -> _native.SegmentSearch:
        service, context = self._service, self._context
        outlines = [
            (segment.epoch, segment.point, segment.buckets, segment.records, below)
            for segment, below in zip(page.segments, page.below, strict=True)
        ]
        search = _native.SegmentSearch(self._trapdoors, outlines, self._request.backend)
        sizes = search.jobs()
        waiting, devices = iter(range(len(sizes))), set[str]()

        async def compute(jobs: Iterable[int]) -> None:
            for job in jobs:
                await service.run(
                    context, partial(search.submit, job, service.pool, context.tenant)
                )
                devices.update(search.collect(job))

        # The first job goes alone, since it is the one that the tenant's rate may refuse.
        await compute(islice(waiting, 1))
        if len(sizes) > 1:
            try:
                async with asyncio.TaskGroup() as group:
                    for _ in range(_JOBS_IN_POOL):
                        group.create_task(compute(waiting))
            except ExceptionGroup as failures:
                raise failures.exceptions[0] from None
        reply.pairings = sum(sizes)
        reply.devices.extend(sorted(devices))
        return search

    def _read_records(
        self, page: _Page, search: _native.SegmentSearch | None, tx: Transaction
    ) -> tuple[Archive, bytes, int, list[int]] | None:
        """The records, the next `until` and the splits. `None` if the page is out of date."""
        request = self._request
        archive = catalog.find(tx, request.name, self._credentials)
        if (archive.incarnation, archive.rewrites) != (
            page.archive.incarnation,
            page.archive.rewrites,
        ):
            return None
        # The caller takes this for where the search began, and goes back for what replaced a
        # document beyond it.
        archive.position = page.archive.position
        found: list[tuple[int, bytes, list[tuple[int, rows.Record]]]] = []
        until, count, size, last = page.after, 0, 0, None
        wanted = self._wanted(tx, page, search)
        for segment, number, record in rows.read_records(tx, wanted, self._reserve_records):
            if not record and not request.skip_damage:
                raise segments.damage(archive, "a record")
            if not record or record[0] > page.until:
                continue
            if record[0] <= page.after:
                break
            if record[3]:
                if segment is not last:
                    found.append((segment.epoch, segment.point, []))
                    last = segment
                found[-1][2].append((number, record))
            count, size = count + 1, size + len(record[3])
            if count == self._most or size >= _REPLY_BYTES:
                until = record[0] - 1
                break
        step = max(1, min(request.split_segments, _MAX_SEGMENTS))
        cuts = min(request.splits, _MAX_SPLITS) if until == page.after else 0
        splits = segments.splits(tx, archive, min(request.after, until), until, cuts, step)
        return archive, _native.write_found(found), until, splits

    def _wanted(
        self, tx: Transaction, page: _Page, search: _native.SegmentSearch | None
    ) -> Iterable[tuple[Segment, int]]:
        def fetch(places: Sequence[tuple[int, int]]) -> list[bytes]:
            ids = [rows.row_id(page.segments[place], bucket) for place, bucket in places]
            return rows.read_buckets(tx, page.archive, ids)

        if search:
            self._context.reserve_more(_FETCH_BYTES)
            candidates = search.candidates(self._most, fetch)
            return [(page.segments[place], number) for place, number in candidates]
        everything = (
            (segment, number)
            for segment, below in zip(page.segments, page.below, strict=True)
            for number in reversed(range(below))
        )
        return everything if self._request.skip_damage else islice(everything, self._most)


def _few_epochs(page: list[Segment]) -> list[Segment]:
    epochs = set()
    for place, segment in enumerate(page):
        epochs.add(segment.epoch)
        if len(epochs) > _MAX_EPOCHS:
            return page[:place]
    return page
