"""One search of an index. Pages are read from the store while earlier ones are in the pool."""

import asyncio
from bisect import bisect_right
from collections import deque
from collections.abc import Coroutine, Iterable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, TypeVar

from pairingd import _native
from pairingd._proto import pairingd_pb2 as messages
from pairingd_server.indexes.cursors import Cursor
from pairingd_server.indexes.records import PAGE_ENTRIES, Page, Span, damaged_document
from pairingd_server.indexes.stored import StoredIndexes
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.service import Service

_JOBS_IN_POOL = 2
# One more than the pool can be working on, so that the next is always at hand.
_PAGES_HELD = _JOBS_IN_POOL + 1
_RETRY_SECONDS = 0.05
# What Python spends on a match besides its content.
_MATCH_BYTES = 192

_T = TypeVar("_T")


class Search:
    def __init__(
        self,
        service: Service,
        stored: StoredIndexes,
        context: RequestContext,
        name: str,
        trapdoors: Sequence[_native.Trapdoor],
        match_all: bool,
    ) -> None:
        self._service = service
        self._stored = stored
        self._context = context
        self._name = name
        self._trapdoors = trapdoors
        self._match_all = match_all
        # The first job goes alone, since it is the one that the queue or the rate may refuse.
        self._turns = asyncio.Semaphore(1)
        self._begun = False
        self._devices: set[str] = set()
        self._pairings = 0
        # By id, since a document that is replaced meanwhile may be met twice.
        self._matches: dict[str, list[int]] = {}
        self._reply_bytes = 0

    async def run(self, span: Span) -> messages.SearchIndexResponse:
        most = self._service.settings.max_pairs
        room = whole = most // len(self._trapdoors)
        reply = messages.SearchIndexResponse()
        largest_page = 0
        pending: deque[asyncio.Task[dict[str, list[int]]]] = deque()
        try:
            while span.after < span.until and not reply.more:
                page = await self._read(span, room)
                span, room = page.rest, room - sum(page.entries)
                if page.next_entries > room == whole:
                    raise RequestError(
                        "too_large",
                        f"the document at position {span.after + 1} has {page.next_entries} "
                        f"entries, which with {len(self._trapdoors)} trapdoors make more than "
                        f"{most} pairs",
                    )
                reply.more = page.next_entries > room
                largest_page = max(largest_page, page.size)
                self._context.reserve(2 * (_PAGES_HELD * largest_page + self._reply_bytes))
                pending.append(asyncio.create_task(self._search(page)))
                if len(pending) == _PAGES_HELD:
                    self._keep(await pending.popleft())
            while pending:
                self._keep(await pending.popleft())
        finally:
            await _cancel(pending)
        for id, places in self._matches.items():
            reply.matches.add(id=id, trapdoors=places)
        reply.position, reply.pairings = span.after, self._pairings
        reply.cursor = Cursor(span.after, span.revision).text()
        reply.devices.extend(sorted(self._devices))
        return reply

    def _keep(self, matches: dict[str, list[int]]) -> None:
        for id, places in matches.items():
            self._matches.pop(id, None)
            self._matches[id] = places
            self._reply_bytes += _MATCH_BYTES + len(id) + 8 * len(places)

    async def _read(self, span: Span, room: int) -> Page:
        entries = min(room, PAGE_ENTRIES)
        return await self._stored.page(self._context.tenant, self._name, span, entries, room)

    async def _search(self, page: Page) -> dict[str, list[int]]:
        rows: Sequence[int] = range(len(page.ids))
        found: dict[int, list[int]] = {}
        if self._match_all:
            for trapdoor in self._trapdoors:
                rows = await self._try(trapdoor, page, _Entries(page, rows))
            found = {row: list(range(len(self._trapdoors))) for row in rows}
        else:
            entries = _Entries(page, rows)
            tries = (self._try(trapdoor, page, entries) for trapdoor in self._trapdoors)
            for place, matching in enumerate(await _together(tries)):
                for row in matching:
                    found.setdefault(row, []).append(place)
        return {self._id(page, row): found[row] for row in sorted(found)}

    async def _try(self, trapdoor: _native.Trapdoor, page: Page, entries: "_Entries") -> list[int]:
        """The rows, among those of `entries`, that match one trapdoor."""
        if not entries.rows:
            return []
        async with self._turns:
            try:
                job = _native.PageSearch(trapdoor, entries.points, entries.tags, entries.tag_counts)
            except ValueError:
                raise self._damage(page, _misshapen(trapdoor, page)) from None
            await self._compute(job)
        matching, damaged, devices = job.outcome()
        if damaged is not None:
            raise self._damage(page, entries.row_of(damaged))
        self._pairings += entries.count
        self._devices.update(devices)
        return sorted(set(map(entries.row_of, matching)))

    async def _compute(self, job: _native.PageSearch) -> None:
        """A full queue refuses a search at its start. After that it only slows it."""
        submit = partial(job.submit, self._service.pool, self._context.tenant)
        if not self._begun:
            await self._service.run(self._context, submit)
            self._begun = True
            for _ in range(_JOBS_IN_POOL - 1):
                self._turns.release()
            return
        while True:
            try:
                await self._service.run(self._context, submit)
            except RequestError as error:
                if error.code != "overloaded":
                    raise
            else:
                return
            await asyncio.sleep(_RETRY_SECONDS)

    def _id(self, page: Page, row: int) -> str:
        try:
            return page.ids[row].decode()
        except UnicodeDecodeError:
            raise self._damage(page, row) from None

    def _damage(self, page: Page, row: int) -> RequestError:
        """A row that was damaged before it got its checksum, in version 1 of the store."""
        return self._stored.access.failure(damaged_document(page.positions[row], page.ids[row]))


class _Entries:
    """The entries of some of a page's rows, end to end."""

    def __init__(self, page: Page, rows: Sequence[int]) -> None:
        def column(values: Sequence[_T]) -> Iterable[_T]:
            return values if len(rows) == len(values) else map(values.__getitem__, rows)

        self.rows = rows
        self.points = b"".join(column(page.points))
        self.tags = b"".join(column(page.tags))
        self.tag_counts = b"".join(column(page.tag_counts))
        self._ends = list(accumulate(column(page.entries)))
        self.count = self._ends[-1] if rows else 0

    def row_of(self, entry: int) -> int:
        return self.rows[bisect_right(self._ends, entry)]


def _misshapen(trapdoor: _native.Trapdoor, page: Page) -> int:
    """The first row whose columns disagree on their lengths."""
    for row, (_, *columns) in enumerate(page.documents()):
        try:
            _native.PageSearch(trapdoor, *columns)
        except ValueError:
            return row
    raise AssertionError("rows that each agree also agree together")


async def _together(steps: Iterable[Coroutine[Any, Any, _T]]) -> list[_T]:
    """Like `asyncio.gather`, but a failure leaves nothing running."""
    tasks = list(map(asyncio.create_task, steps))
    try:
        return await asyncio.gather(*tasks)
    finally:
        await _cancel(tasks)


async def _cancel(tasks: Sequence[asyncio.Task[_T]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
