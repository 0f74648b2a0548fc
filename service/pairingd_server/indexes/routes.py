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
from pairingd_server.indexes.access import StoreAccess
from pairingd_server.indexes.adding import Drafts
from pairingd_server.indexes.searching import Search
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.large_messages import convert
from pairingd_server.requests.service import Service
from pairingd_server.store.records import PAGE_ENTRIES, Index, IndexSettings, Page

MAX_TRAPDOORS = 256
MAX_PREFIX_BYTES = 1024
_DIGEST_BYTES = 32
# A trapdoor in G2 is held with its lines.
_TRAPDOOR_BYTES = 32 << 10
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
# Deleting an index is one transaction, however large it is.
_DELETE_SECONDS = 600.0
# What an entry of an `add` holds while it is checked and stored, besides the message's own bytes.
_ENTRY_BYTES = 1536


class Routes:
    def __init__(self, service: Service, store: StoreAccess) -> None:
        self._service = service
        self._store = store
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
        return {name: partial(_handle, *route) for name, route in routes.items()}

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
        index = await self._store.write(
            None, lambda store: store.create(context.tenant, request.name, settings)
        )
        return _describe(index)

    async def _list(self, context: RequestContext, _: messages.ListIndexesRequest) -> Message:
        found = []
        if self._store.is_made():
            found = await self._store.read(None, lambda store: store.find_all(context.tenant))
        return messages.ListIndexesResponse(indexes=map(_describe, found))

    async def _get(self, context: RequestContext, request: messages.GetIndexRequest) -> Message:
        return _describe(await self._find(context, request.name))

    async def _delete(
        self, context: RequestContext, request: messages.DeleteIndexRequest
    ) -> Message:
        await self._store.write(
            request.name, lambda store: store.delete(context.tenant, request.name), _DELETE_SECONDS
        )
        return messages.DeleteIndexResponse()

    async def _add(self, context: RequestContext, request: messages.AddDocumentsRequest) -> Message:
        service, size = self._service, request.ByteSize()
        may_replace = not (context.caller and context.caller.scope == "add")
        async with _deadline(context, request):
            index = await self._find(context, request.name)
            reader = _reader(context, index, request.point_format)
            take = partial(Drafts, request.documents, index.settings.group, service.settings)
            drafts = await convert(size, take)
            context.reserve(4 * size + _ENTRY_BYTES * len(drafts.points))
            check = _native.PointCheck(reader, drafts.points)
            await service.run(context, partial(check.submit, service.pool, context.tenant))
            good = await convert(
                size, lambda: drafts.finish(check.outcomes(), reader.tags(drafts.tags))
            )
            places, documents = list(good), list(good.values())
            result = await self._store.write(
                None, lambda store: store.add(context.tenant, index, documents, may_replace)
            )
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
        removed = await self._store.write(
            request.name,
            lambda store: store.remove(
                context.tenant, request.name, [id.encode() for id in request.ids]
            ),
        )
        return messages.RemoveDocumentsResponse(removed=removed)

    async def _search(
        self, context: RequestContext, request: messages.SearchIndexRequest
    ) -> Message:
        match_all = _native.choose("match", request.match, ["any", "all"]) == "all"
        if not request.trapdoors:
            raise RequestError("bad_request", "trapdoors is empty; a search needs at least one")
        if len(request.trapdoors) > MAX_TRAPDOORS:
            raise RequestError("too_large", f"a search has at most {MAX_TRAPDOORS} trapdoors")
        async with _deadline(context, request):
            index = await self._find(context, request.name)
            reader = _reader(context, index, request.point_format)
            context.reserve(_TRAPDOOR_BYTES * len(request.trapdoors))
            read = partial(reader.trapdoors, list(request.trapdoors), request.backend)
            trapdoors = await asyncio.to_thread(read)
            search = Search(self._service, self._store, context, index, trapdoors, match_all)
            until = request.until if request.HasField("until") else index.position
            reply = await search.run(request.after, until)
        self.searches += 1
        self.search_pairings += reply.pairings
        return reply

    async def _documents(
        self, context: RequestContext, request: messages.ListDocumentsRequest
    ) -> Message:
        index = await self._find(context, request.name)
        after = min(request.after, index.position)
        entries = min(PAGE_ENTRIES, self._service.settings.max_pairs)
        page = await self._store.read(
            None, lambda store: store.page(index, after, index.position, entries, index.entries)
        )
        context.reserve(4 * page.size)
        return await convert(page.size, partial(_export, page, index.settings))

    async def _find(self, context: RequestContext, name: str) -> Index:
        index = await self._store.read(name, lambda store: store.find(context.tenant, name))
        context.curve = index.settings.curve
        return index


async def _handle(
    kind: type[Message],
    answer: Callable[[RequestContext, Any], Awaitable[Message]],
    context: RequestContext,
    message: bytes,
) -> bytes:
    try:
        request: Any = kind.FromString(message)
    except DecodeError:
        raise RequestError("bad_request", f"the message is not a valid {kind.__name__}") from None
    fields = kind.DESCRIPTOR.fields_by_name
    if "name" in fields and not _NAME.fullmatch(request.name):
        rule = "an index's name is 1 to 64 characters from A-Z, a-z, 0-9, _ and -"
        raise RequestError("bad_request", rule)
    if "encoding" in fields:
        context.encoding = _native.choose("encoding", request.encoding, ["hex", "base64"])
    return (await answer(context, request)).SerializeToString()


@asynccontextmanager
async def _deadline(
    context: RequestContext, request: messages.AddDocumentsRequest | messages.SearchIndexRequest
) -> AsyncIterator[None]:
    left = None
    if request.HasField("timeout_ms"):
        left = context.began + request.timeout_ms / 1000 - time.monotonic()
    try:
        async with asyncio.timeout(left):
            yield
    except TimeoutError:
        message = f"the request did not finish within its timeout_ms of {request.timeout_ms}"
        raise RequestError("deadline_exceeded", message) from None


def _field_encoding(context: RequestContext) -> str | None:
    """Over REST, a message's bytes are still JSON text, since each point or tag fails by itself."""
    return context.encoding if context.protocol == "rest" else None


def _reader(context: RequestContext, index: Index, point_format: str) -> _native.IndexReader:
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
    reply = messages.ListDocumentsResponse(position=page.position, more=page.next_entries > 0)
    for document in page.documents():
        entries = reply.documents.add(id=document.id.decode(errors="replace")).entries
        for point, tags in document.unpack(settings.tag_bytes):
            fields: dict[str, Any] = {"tag": tags[0]} if len(tags) == 1 else {"tags": tags}
            entries.add(**{settings.group: point}, **fields)
    return reply
