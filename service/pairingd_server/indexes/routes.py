"""The handler of each index route. Both protocols give it, and get from it, the same messages."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from google.protobuf.message import DecodeError, Message

from pairingd import _native
from pairingd._proto import pairingd_pb2 as messages
from pairingd_server.auth.audit import audit
from pairingd_server.auth.rights import NEEDED_RIGHTS
from pairingd_server.indexes.adding import Drafts
from pairingd_server.indexes.cursors import Cursor
from pairingd_server.indexes.records import PAGE_ENTRIES, Index, IndexSettings, Page
from pairingd_server.indexes.searching import Search
from pairingd_server.indexes.stored import StoredIndexes
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.service import Service

MAX_TRAPDOORS = 256
MAX_PREFIX_BYTES = 1024
_DIGEST_BYTES = 32
# A trapdoor in G2 is held with its lines.
_TRAPDOOR_BYTES = 32 << 10
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
# What an entry of an `add`, or an id to remove, holds besides the message's own bytes.
_ENTRY_BYTES = 1536
# What Protocol Buffers spend on each element of a list, of which a request has at most so many.
_ELEMENT_BYTES = 40
_MAX_ELEMENTS = 1 << 20


class Routes:
    def __init__(self, service: Service, stored: StoredIndexes) -> None:
        self._service = service
        self._stored = stored
        self._convert = stored.access.convert
        self._broken_curves = {curve["name"] for curve in _native.curves() if curve["broken"]}
        self.searches = 0
        self.search_pairings = 0
        self.added_documents = 0

    def handlers(self) -> dict[str, Callable[[RequestContext, bytes], Awaitable[bytes]]]:
        routes: dict[
            str, tuple[type[Message], Callable[[RequestContext, Any], Awaitable[Message]]]
        ] = {
            "index_create": (messages.CreateIndexRequest, self._create),
            "index_list": (messages.ListIndexesRequest, self._list),
            "index_get": (messages.GetIndexRequest, self._get),
            "index_delete": (messages.DeleteIndexRequest, self._delete),
            "index_add": (messages.AddDocumentsRequest, self._add),
            "index_remove": (messages.RemoveDocumentsRequest, self._remove),
            "index_search": (messages.SearchIndexRequest, self._search),
            "index_documents": (messages.ListDocumentsRequest, self._documents),
        }
        return {name: partial(_handle, name, *route) for name, route in routes.items()}

    async def _create(
        self, context: RequestContext, request: messages.CreateIndexRequest
    ) -> Message:
        names = request.curve, request.group, request.pairing, request.gt_format, request.hash
        tag_bytes = request.tag_bytes if request.HasField("tag_bytes") else _DIGEST_BYTES
        given = _native.IndexFormat((*names, request.prefix, tag_bytes), _field_encoding(context))
        settings = IndexSettings._make(given.settings())
        if len(settings.prefix) > MAX_PREFIX_BYTES:
            raise RequestError("too_large", f"a prefix has at most {MAX_PREFIX_BYTES} bytes here")
        context.curve = settings.curve
        may_be_new = request.allow_broken_curve or settings.curve not in self._broken_curves
        audit(context, "create", "index", request.name)
        return _describe(
            await self._stored.create(
                context.tenant, request.name, settings, may_be_new, context.deadline
            )
        )

    async def _list(self, context: RequestContext, _: messages.ListIndexesRequest) -> Message:
        assert context.caller
        found = await self._stored.find_all(context.tenant)
        shown = [index for index in found if context.caller.may("search", index.name)]
        return messages.ListIndexesResponse(indexes=map(_describe, shown))

    async def _get(self, context: RequestContext, request: messages.GetIndexRequest) -> Message:
        index = await self._stored.find(context.tenant, request.name)
        context.curve = index.settings.curve
        return _describe(index)

    async def _delete(
        self, context: RequestContext, request: messages.DeleteIndexRequest
    ) -> Message:
        audit(context, "delete", "index", request.name)
        await self._stored.delete(context.tenant, request.name, context.deadline)
        return messages.DeleteIndexResponse()

    async def _add(self, context: RequestContext, request: messages.AddDocumentsRequest) -> Message:
        assert context.caller
        assert context.lease
        service, tenant, held = self._service, context.tenant, context.lease.permit.size
        may_replace = context.caller.may("manage", request.name)
        size = request.ByteSize()
        async with _deadline(context, request) as deadline:
            index = await self._stored.find(tenant, request.name)
            reader = _reader(context, index, request.point_format)
            entries = sum(len(document.entries) or 1 for document in request.documents)
            context.reserve(held + _ENTRY_BYTES * entries)
            take = partial(Drafts, request.documents, index.settings, reader, service.settings)
            drafts = await self._convert(tenant, size, take)
            check = _native.PointCheck(reader, drafts.points)
            await service.run(context, partial(check.submit, service.pool, tenant))
            good = await self._convert(tenant, size, lambda: drafts.finish(check.outcomes()))
            places, documents = list(good), list(good.values())
            result = await self._stored.add(tenant, index, documents, may_replace, deadline)
        self.added_documents += result.added
        errors = drafts.errors | {places[n]: error for n, error in result.errors.items()}
        return messages.AddDocumentsResponse(
            added=result.added,
            unchanged=result.unchanged,
            position=result.position,
            errors=[
                messages.EntryError(index=place, code=code, message=message)
                for place, (code, message) in sorted(errors.items())
            ],
        )

    async def _remove(
        self, context: RequestContext, request: messages.RemoveDocumentsRequest
    ) -> Message:
        assert context.lease
        context.reserve(context.lease.permit.size + _ENTRY_BYTES * len(request.ids))
        where, ids = (context.tenant, request.name), [id.encode() for id in request.ids]
        audit(context, "remove", "index", request.name, documents=len(ids) + bool(request.position))
        removed = await self._stored.remove(*where, ids, context.deadline)
        if request.position:
            removed += await self._stored.remove_at(*where, request.position, context.deadline)
        return messages.RemoveDocumentsResponse(removed=removed)

    async def _search(
        self, context: RequestContext, request: messages.SearchIndexRequest
    ) -> Message:
        match_all = _native.choose("match", request.match, ["any", "all"]) == "all"
        if not request.trapdoors:
            raise RequestError("bad_request", "trapdoors is empty; a search needs at least one")
        if len(request.trapdoors) > MAX_TRAPDOORS:
            raise RequestError("too_large", f"a search has at most {MAX_TRAPDOORS} trapdoors")
        until = request.until if request.HasField("until") else None
        async with _deadline(context, request):
            index, span = await self._stored.start(
                context.tenant, request.name, request.cursor, request.after, until
            )
            reader = _reader(context, index, request.point_format)
            size = _TRAPDOOR_BYTES * len(request.trapdoors)
            context.reserve(size)
            read = partial(reader.trapdoors, list(request.trapdoors), request.backend)
            trapdoors = await self._convert(context.tenant, size, read)
            search = Search(self._service, self._stored, context, index.name, trapdoors, match_all)
            reply = await search.run(span)
        self.searches += 1
        self.search_pairings += reply.pairings
        return reply

    async def _documents(
        self, context: RequestContext, request: messages.ListDocumentsRequest
    ) -> Message:
        where = context.tenant, request.name
        index, span = await self._stored.start(*where, request.cursor, request.after, None)
        context.curve = index.settings.curve
        audit(context, "export", "index", request.name, after=span.after)
        most = self._service.settings.max_pairs
        page = await self._stored.page(*where, span, min(PAGE_ENTRIES, most), 1 << 32)
        tags = sum(map(len, page.tags)) // index.settings.tag_bytes
        context.reserve(5 * page.size + _ELEMENT_BYTES * tags)
        return await self._convert(
            context.tenant, page.size, partial(_export, page, index.settings)
        )


async def _handle(
    route: str,
    kind: type[Message],
    answer: Callable[[RequestContext, Any], Awaitable[Message]],
    context: RequestContext,
    message: bytes,
) -> bytes:
    assert context.caller
    # The message, its parsed form, what is to be stored, and what that is compared with.
    context.reserve(4 * len(message) + _ELEMENT_BYTES * min(len(message) // 2, _MAX_ELEMENTS))
    try:
        request: Any = kind.FromString(message)
    except DecodeError:
        raise RequestError("bad_request", f"the message is not a valid {kind.__name__}") from None
    fields = kind.DESCRIPTOR.fields_by_name
    if "name" in fields:
        if not _NAME.fullmatch(request.name):
            rule = "an index's name is 1 to 64 characters from A-Z, a-z, 0-9, _ and -"
            raise RequestError("bad_request", rule)
        context.caller.check_right(NEEDED_RIGHTS[route], request.name)
    if "encoding" in fields:
        context.encoding = _native.choose("encoding", request.encoding, ["hex", "base64"])
    return (await answer(context, request)).SerializeToString()


@asynccontextmanager
async def _deadline(
    context: RequestContext, request: messages.AddDocumentsRequest | messages.SearchIndexRequest
) -> AsyncIterator[float]:
    """Enforces `timeout_ms`, and gives the earlier of that and the protocol's own deadline."""
    if not request.HasField("timeout_ms"):
        yield context.deadline
        return
    deadline = context.began + request.timeout_ms / 1000
    try:
        async with asyncio.timeout(deadline - time.monotonic()):
            yield min(deadline, context.deadline)
    except TimeoutError:
        message = f"the request did not finish within its timeout_ms of {request.timeout_ms}"
        raise RequestError("deadline_exceeded", message) from None


def _field_encoding(context: RequestContext) -> str | None:
    """Over REST, a message's bytes are still JSON text, since each point or tag fails by itself."""
    return context.encoding if context.protocol == "rest" else None


def _reader(context: RequestContext, index: Index, point_format: str) -> _native.IndexReader:
    context.curve = index.settings.curve
    return _native.IndexFormat(index.settings).reader(point_format, _field_encoding(context))


def _describe(index: Index) -> messages.Index:
    return messages.Index(
        name=index.name,
        documents=index.documents,
        entries=index.entries,
        position=index.position,
        **index.settings._asdict(),
    )


def _export(page: Page, settings: IndexSettings) -> Message:
    rest = page.rest
    reply = messages.ListDocumentsResponse(
        position=rest.after,
        more=page.next_entries > 0,
        cursor=Cursor(rest.after, rest.revision).text(),
    )
    for document in page.documents():
        entries = reply.documents.add(id=document.id.decode(errors="replace")).entries
        for point, tags in document.unpack(settings.tag_bytes):
            fields: dict[str, Any] = {"tag": tags[0]} if len(tags) == 1 else {"tags": tags}
            entries.add(**{settings.group: point}, **fields)
    return reply
