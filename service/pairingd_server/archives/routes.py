"""The handler of each archive route. Both protocols give it, and get from it, the same messages."""

import re
import struct
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message

from pairingd import _native
from pairingd._proto import pairingd_pb2 as messages
from pairingd_server.archives import (
    catalog,
    documents,
    exporting,
    rewriting,
    rows,
    segments,
    sweeping,
)
from pairingd_server.archives.catalog import Archive, Credentials
from pairingd_server.archives.metrics import ArchiveMetrics
from pairingd_server.archives.searching import MAX_TRAPDOORS, Search
from pairingd_server.archives.uploads import Part
from pairingd_server.auth.audit import audit
from pairingd_server.auth.rights import NEEDED_RIGHTS
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.service import Service
from pairingd_server.store.access import NO_TENANT, StoreAccess
from pairingd_server.store.transaction import Transaction

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_KEY_BYTES = 32
_UPLOAD_BYTES = 16
# A request's rows are one transaction, which holds up its tenant's other writes.
_MAX_REQUEST_BYTES = 16 << 20
_MAX_NAMED = 4096
_LISTED_SEGMENTS = 1024
# The message, its parsed form, its bytes in Rust and in Python, and the rows that are made of them.
_PART_GROWTH = 8
_ROW_BYTES = 256
# What is held of each document that a request names or commits.
_DOCUMENT_BYTES = 768
_SEGMENT_DOCUMENTS = 1 << 16

_T = TypeVar("_T")


class _Call:
    """A request, with its bytes read and checked as they are needed."""

    def __init__(self, context: RequestContext, request: Any, size: int) -> None:
        self.context = context
        self.request = request
        self.size = size
        # Over REST, a message's bytes are still JSON text.
        self.encoding = context.encoding if context.protocol == "rest" else None

    def field(self, name: str, length: int) -> bytes:
        given = _native.field_bytes(name, getattr(self.request, name), self.encoding)
        if len(given) != length:
            raise RequestError("bad_request", f"{name} must have {length} bytes")
        return given

    def items(self, name: str, layout: str) -> list[Any]:
        """A field that has tuples end to end."""
        given = _native.field_bytes(name, getattr(self.request, name), self.encoding)
        count, rest = divmod(len(given), size := struct.calcsize(layout))
        if rest:
            raise RequestError("bad_request", f"{name} must have a multiple of {size} bytes")
        if count > _MAX_NAMED:
            raise RequestError("too_large", f"a request names at most {_MAX_NAMED} documents")
        self.context.reserve_more(_DOCUMENT_BYTES * count)
        return list(struct.iter_unpack(layout, given))

    def sender(self) -> Credentials:
        return Credentials(self.field("fingerprint", _KEY_BYTES), None)

    def owner(self, prefix: str = "") -> Credentials:
        return Credentials(*(self.field(prefix + each, _KEY_BYTES) for each in Credentials._fields))

    def audit(self, action: str, **details: object) -> None:
        audit(self.context, action, "archive", self.request.name, **details)


class Routes:
    def __init__(self, service: Service, store: StoreAccess, metrics: ArchiveMetrics) -> None:
        self._service, self._store, self._metrics = service, store, metrics
        self._routes: dict[str, tuple[type[Message], Callable[[_Call], Awaitable[Message]]]]
        self._routes = {
            "archive_create": (messages.CreateArchiveRequest, self._create),
            "archive_list": (messages.ListArchivesRequest, self._list),
            "archive_get": (messages.GetArchiveRequest, self._get),
            "archive_delete": (messages.DeleteArchiveRequest, self._delete),
            "archive_compare": (messages.CompareArchiveRequest, self._compare),
            "archive_add": (messages.AddToArchiveRequest, self._add),
            "archive_remove": (messages.RemoveFromArchiveRequest, self._remove),
            "archive_search": (messages.SearchArchiveRequest, self._search),
            "archive_segments": (messages.ListSegmentsRequest, self._segments),
            "archive_rewrite": (messages.RewriteArchiveRequest, self._rewrite),
            "archive_export": (messages.ExportArchiveRequest, self._export),
        }

    async def handle(self, route: str, context: RequestContext, message: bytes) -> bytes:
        assert context.caller
        kind, answer = self._routes[route]
        if len(message) > _MAX_REQUEST_BYTES:
            limit = f"a request to an archive has at most {_MAX_REQUEST_BYTES} bytes"
            raise RequestError("too_large", limit)
        context.reserve(_PART_GROWTH * len(message))
        try:
            request: Any = kind.FromString(message)
        except DecodeError:
            raise RequestError("bad_request", f"the message is not a {kind.__name__}") from None
        context.encoding = _native.choose("encoding", request.encoding, ["hex", "base64"])
        if route != "archive_list":
            if not _NAME.fullmatch(request.name):
                rule = "an archive's name is 1 to 64 characters from A-Z, a-z, 0-9, _ and -"
                raise RequestError("bad_request", rule)
            context.caller.check_right(NEEDED_RIGHTS[route], request.name)
            if route != "archive_create" and not self._store.is_made():
                raise self._store.failure(catalog.no_such_archive(request.name))
        return (await answer(_Call(context, request, len(message)))).SerializeToString()

    async def delete(self, tenant: str, name: str, credentials: Credentials | None = None) -> None:
        step = partial(sweeping.delete, name=name, credentials=credentials)
        await self._store.write(tenant, step, frees=True)
        await self._sweep(tenant, name)

    async def tidy(self) -> None:
        """Finishes what clients, or replicas, that were killed have left."""
        self._metrics.status.tenants = await self._store.read(NO_TENANT, catalog.sizes)
        for tenant, name in await self._store.read(NO_TENANT, sweeping.untidy):
            await self._store.write(tenant, partial(sweeping.expire, name=name), frees=True)
            await self._sweep(tenant, name)

    async def _sweep(self, tenant: str, name: str) -> None:
        # The change has been committed, and `tidy` will do the rest.
        with suppress(RequestError):
            step = partial(sweeping.sweep, name=name)
            while await self._store.free(tenant, step, sweeping.ROWS_AT_ONCE):
                pass

    async def _read(
        self, call: _Call, key: Credentials | None, step: Callable[[Transaction, Archive], _T]
    ) -> _T:
        return await self._store.read(
            call.context.tenant, lambda tx: step(tx, catalog.find(tx, call.request.name, key))
        )

    async def _write(
        self, call: _Call, step: Callable[[Transaction], _T], frees: bool = False
    ) -> _T:
        context = call.context
        return await self._store.write(context.tenant, step, frees=frees, deadline=context.deadline)

    async def _parts(self, call: _Call) -> Sequence[Part]:
        read = partial(_native.read_parts, list(call.request.parts), call.encoding)
        parts = await self._store.convert(call.context.tenant, call.size, read)
        call.context.reserve_more(_ROW_BYTES * sum(len(part[2]) + len(part[3]) for part in parts))
        return parts

    async def _create(self, call: _Call) -> Message:
        key = call.owner()
        call.audit("create")
        return _describe(
            await self._write(call, lambda tx: catalog.create(tx, call.request.name, key))
        )

    async def _list(self, call: _Call) -> Message:
        caller, found = call.context.caller, []
        assert caller
        if self._store.is_made():
            found = await self._store.read(caller.tenant, catalog.find_all)
        shown = [archive for archive in found if caller.may("search", archive.name)]
        return messages.ListArchivesResponse(archives=map(_describe, shown))

    async def _get(self, call: _Call) -> Message:
        return await self._read(call, None, lambda _, archive: _describe(archive))

    async def _delete(self, call: _Call) -> Message:
        key = call.owner()
        call.audit("delete")
        await self.delete(call.context.tenant, call.request.name, key)
        return messages.DeleteArchiveResponse()

    async def _compare(self, call: _Call) -> Message:
        step = partial(documents.compare, names=call.items("documents", "16s16s"))
        return messages.CompareArchiveResponse(
            states=await self._read(call, call.sender(), step),
            max_body_bytes=min(self._service.settings.max_body_bytes, _MAX_REQUEST_BYTES),
        )

    async def _add(self, call: _Call) -> Message:
        request, caller = call.request, call.context.caller
        assert caller
        key, upload = call.sender(), call.field("upload", _UPLOAD_BYTES)
        if request.replace:
            caller.check_right("manage", request.name)
            key = call.owner()
            call.audit("replace")
        parts = await self._parts(call)
        if request.commit:
            count = parts[0][0][-1] if parts else _SEGMENT_DOCUMENTS
            call.context.reserve_more(_DOCUMENT_BYTES * count)

        def step(tx: Transaction) -> tuple[int, int]:
            archive = catalog.find(tx, request.name, key)
            return documents.add(tx, archive, upload, parts, request.commit, request.replace)

        added, unchanged = await self._write(call, step)
        self._metrics.added_documents.inc(added)
        return messages.AddToArchiveResponse(added=added, unchanged=unchanged)

    async def _remove(self, call: _Call) -> Message:
        key, erases = call.owner(), call.request.erase_set_aside
        handles = [handle for (handle,) in call.items("handles", "16s")]
        rubbish = dict(call.items("set_aside", ">16sQ"))
        call.context.reserve_more(3 * rows.BATCH_BYTES if rubbish else 0)
        call.audit("remove", documents=len(handles), set_aside=len(rubbish), erase_set_aside=erases)

        def step(tx: Transaction) -> int:
            archive = catalog.find(tx, call.request.name, key)
            count = documents.erase_set_aside(tx, archive) if erases else 0
            count += documents.set_aside(tx, archive, rubbish)
            count += documents.remove(tx, archive, handles)
            catalog.save(tx, archive)
            return count

        return messages.RemoveDocumentsResponse(removed=await self._write(call, step, frees=True))

    async def _search(self, call: _Call) -> Message:
        request, context = call.request, call.context
        if len(request.trapdoors) > MAX_TRAPDOORS:
            raise RequestError("too_large", f"a search has at most {MAX_TRAPDOORS} trapdoors")
        trapdoors = [
            (each.epoch, each.clause, _native.field_bytes("a trapdoor", each.point, call.encoding))
            for each in request.trapdoors
        ]
        search = Search(self._service, self._store, context, request, call.owner(), trapdoors)
        archive, reply = await search.run()
        reply.archive.CopyFrom(_describe(archive))
        if reply.pairings:
            self._metrics.count_search(time.monotonic() - context.began, reply.pairings)
        return reply

    async def _segments(self, call: _Call) -> Message:
        def step(tx: Transaction, archive: Archive) -> Message:
            after = min(call.request.after, archive.position)
            reply = messages.ListSegmentsResponse(archive=_describe(archive))
            for each in segments.oldest(tx, archive, after, archive.position, _LISTED_SEGMENTS):
                counts = {"records": each.records, "documents": each.documents, "bytes": each.size}
                reply.segments.add(after=each.after, until=each.until, epoch=each.epoch, **counts)
            return reply

        call.context.reserve_more(_DOCUMENT_BYTES * _LISTED_SEGMENTS)
        return await self._read(call, call.owner(), step)

    async def _rewrite(self, call: _Call) -> Message:
        request, key = call.request, call.owner()
        purpose = _native.choose("purpose", request.purpose, rewriting.PURPOSES)
        commit = None
        if request.commit:
            commit = rewriting.Commit(request.after, request.until, request.documents)
            if max(commit) > rewriting.MAX_POSITION:
                raise RequestError("bad_request", "after, until or documents is too large")
            call.audit(purpose, documents=request.documents)
        new_key = call.owner("new_") if purpose == "rotate" else None
        upload, parts = call.field("upload", _UPLOAD_BYTES), await self._parts(call)
        given = rewriting.Rewrite(purpose, upload, request.begin, parts, commit, new_key)
        archive = await self._write(
            call, lambda tx: rewriting.rewrite(tx, request.name, key, given)
        )
        if archive.upload_committed:
            await self._sweep(call.context.tenant, request.name)
        return messages.RewriteArchiveResponse(
            archive=_describe(archive), committed=archive.upload_committed
        )

    async def _export(self, call: _Call) -> Message:
        request, key = call.request, call.owner()

        def step(tx: Transaction, archive: Archive) -> Message:
            until = request.until if request.HasField("until") else archive.position
            until = min(until, archive.position)
            parts, after, row = exporting.page(
                tx, archive, min(request.after, until), request.row, until
            )
            return messages.ExportArchiveResponse(
                archive=_describe(archive), parts=parts, after=after, row=row
            )

        call.audit("export", after=request.after)
        call.context.reserve_more(2 * _PART_GROWTH * exporting.PAGE_BYTES)
        return await self._read(call, key, step)


def _describe(archive: Archive) -> messages.Archive:
    names = messages.Archive.DESCRIPTOR.fields_by_name
    return messages.Archive(**{name: getattr(archive, name) for name in names})
