"""An archive's operations as scripts, which either client's driver can play."""

import codecs
import datetime
import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import chain
from typing import Any, BinaryIO, TypeAlias

from pairingd import _native
from pairingd._api.codes import error_of
from pairingd._api.index_wire import check_name
from pairingd._api.script import Both, Script
from pairingd._archives import wire
from pairingd._archives.key import ArchiveKey, native_errors
from pairingd._archives.results import Archived, ArchiveInfo, Hit, Hits, Rewritten
from pairingd._transport.drivers import LoopDriver, ThreadDriver
from pairingd._transport.protocol import MALFORMED
from pairingd.errors import BadReplyError, BadRequestError

Driver: TypeAlias = ThreadDriver | LoopDriver
Documents: TypeAlias = Iterable[Mapping[str, Any]]

# How much of the input is handed over at once.
_BATCH_LINES = 2048
_BATCH_BYTES = 4 << 20
_IN_BASE64 = '{"encoding": "base64"}'


def _plain(value: object) -> object:
    """What stands for a value that JSON lacks. A document is refused for a `[{}]`, by name."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, set | frozenset) else [{}]


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"))


def _lines(values: Iterable[object], what: str) -> Iterator[bytes]:
    if isinstance(values, str | bytes | Mapping):
        raise TypeError(f"give a list of {what}, even if there is only one")
    return (_ENCODER.encode(value).encode() for value in values)


def _batch(lines: Iterator[bytes]) -> list[bytes]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if len(batch) == _BATCH_LINES or size >= _BATCH_BYTES:
            break
    return batch


def _call(driver: Driver, name: str | None, route: str, body: str) -> Script[bytes]:
    endpoint = driver.requester.endpoint
    reply = yield from driver.requester.insist(wire.write(endpoint, name, route, body))
    return wire.read(endpoint, route, reply)


def _call_all(driver: Driver, name: str, calls: Sequence[tuple[str, str]]) -> Script[list[bytes]]:
    if len(calls) == 1:
        return [(yield from _call(driver, name, *calls[0]))]
    halves = calls[: len(calls) // 2], calls[len(calls) // 2 :]
    first, second = (_call_all(driver, name, half) for half in halves)
    replies = yield Both(first, second, driver.transport)
    return [*replies[0], *replies[1]]


def describe(driver: Driver, name: str | None) -> Script[list[ArchiveInfo]]:
    """One archive, or all."""
    reply = yield from _call(driver, name, "archive_get" if name else "archive_list", _IN_BASE64)
    try:
        found = [json.loads(reply)] if name else json.loads(reply)["archives"]
        return [ArchiveInfo(*(each[field.name] for field in fields(ArchiveInfo))) for each in found]
    except MALFORMED:
        raise BadReplyError("the reply is not in pairingd's format; is the URL right?") from None


class Operations:
    def __init__(
        self, driver: Driver, name: str, key: ArchiveKey, segment_documents: int | None
    ) -> None:
        check_name(name, "archive")
        if not isinstance(key, ArchiveKey):
            raise TypeError("key must be an ArchiveKey, as from ArchiveKey.load(path)")
        self.driver, self.name, self.key = driver, name, key
        self._native = _native.ArchiveClient(key._native)
        self._settings = {"concurrency": driver.requester.endpoint.concurrency}
        if segment_documents is not None:
            self._settings["segment_documents"] = segment_documents

    def run(
        self,
        task: str,
        lines: Iterable[bytes] = (),
        output: BinaryIO | None = None,
        new_key: ArchiveKey | None = None,
        **arguments: object,
    ) -> Script[Any]:
        order, unread = json.dumps({"task": task, **arguments, **self._settings}), iter(lines)
        with native_errors():
            operation = self._native.start(order, new_key._native if new_key else None)
            answer: list[bytes] = []
            while not isinstance(step := operation.resume(answer, int(time.time())), str):
                if step is None:
                    answer = _batch(unread)
                elif isinstance(step, bytes):
                    assert output, "only an export writes"
                    output.write(step)
                    answer = []
                else:
                    answer = yield from _call_all(self.driver, self.name, step)
        return json.loads(step)

    def add(self, documents: Documents, replace: bool) -> Script[Archived]:
        result = yield from self.run("add", _lines(documents, "documents"), replace=bool(replace))
        errors = [error_of(each["code"], each["message"]) for each in result["errors"]]
        for error, each in zip(errors, result["errors"], strict=True):
            error.index = each["index"]
        archived = Archived(result["added"], result["unchanged"], errors)
        if errors:
            errors[0].result = archived
            errors[0].add_note(f"{len(errors)} left out in all; the other documents are stored")
            raise errors[0]
        return archived

    def search(self, query: str, limit: int | None, backend: str | None) -> Script[Hits]:
        if limit is not None and limit < 0:
            raise BadRequestError("limit cannot be negative")
        result = yield from self.run("search", query=query, limit=limit, backend=backend)
        return Hits(map(Hit._make, result.pop("hits")), **result)

    def remove(self, ids: Iterable[str]) -> Script[int]:
        return int((yield from self.run("remove", _lines(ids, "ids")))["removed"])

    def erase_set_aside(self) -> Script[int]:
        return int((yield from self.run("erase_set_aside"))["removed"])

    def merge(self, repair: bool) -> Script[Rewritten]:
        return Rewritten(**(yield from self.run("merge", repair=bool(repair))))

    def rotate(self, new_key: ArchiveKey) -> Script[Rewritten]:
        if not new_key._saved:
            raise BadRequestError("save the new key first, or a crash could lose the archive")
        result = yield from self.run("rotate", new_key=new_key)
        self.key, self._native = new_key, _native.ArchiveClient(new_key._native)
        return Rewritten(**result)

    def export(self, output: BinaryIO) -> Script[int]:
        return int((yield from self.run("export", output=output))["documents"])

    def restore(self, file: BinaryIO) -> Script[int]:
        # No line of an export is nearly this long, and another file may have no lines at all.
        lines = iter(lambda: file.readline(4 * _BATCH_BYTES), b"")
        first = next(lines, b"")
        text = codecs.iterdecode(chain([first], lines), json.detect_encoding(first), "replace")
        return int((yield from self.run("import", map(str.encode, text)))["documents"])
