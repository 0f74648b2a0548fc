"""`Archive`, and its async twin."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO, Generic, Self, TypeVar

from pairingd._api.clients import AsyncClient, Client
from pairingd._api.script import Script, T
from pairingd._archives.key import ArchiveKey
from pairingd._archives.operations import Documents, Operations, describe
from pairingd._archives.results import Archived, ArchiveInfo, Hits, Rewritten
from pairingd._local.files import StrPath, output_file
from pairingd._local.key_files import refuse_to_replace_key

_Client = TypeVar("_Client", Client, AsyncClient)


class _Opened(Generic[_Client]):
    def __init__(
        self, client: _Client, name: str, key: ArchiveKey, *, segment_documents: int | None = None
    ) -> None:
        """Opens an archive that exists. Nothing is sent before the first call.

        `segment_documents` makes segments smaller than 50,000 documents, to save memory.
        """
        self._client: _Client = client
        self._operations = Operations(client._driver, name, key, segment_documents)

    @property
    def name(self) -> str:
        return self._operations.name

    @property
    def key(self) -> ArchiveKey:
        """The key in use, which a rotation changes."""
        return self._operations.key


class Archive(_Opened[Client]):
    """A searchable index at the service, which never sees a word, an id, a note or a key.

    Every method is safe to call again after a failure, and from several threads at once.
    """

    @classmethod
    def create(cls, client: Client, name: str, key: ArchiveKey) -> Self:
        """Makes an archive, unless it is there with this key."""
        archive = cls(client, name, key)
        archive._play(archive._operations.run("create"))
        return archive

    @staticmethod
    def list_all(client: Client) -> list[ArchiveInfo]:
        """This tenant's archives, by name."""
        return client._driver.run([describe(client._driver, None)])[0]

    def info(self) -> ArchiveInfo:
        """Its size."""
        return self._play(describe(self._client._driver, self.name))[0]

    def add(self, documents: Documents, *, replace: bool = False) -> Archived:
        """Stores documents, which have `id` and `text`, and perhaps `fields`, `date` and `note`.

        If one is bad, or its id holds another document, the rest are stored and then its error is
        raised, with the whole outcome as its `result`. The owner may `replace` documents instead.
        """
        return self._play(self._operations.add(documents, replace))

    def search(self, query: str, *, limit: int | None = None, backend: str | None = None) -> Hits:
        """The documents that match, with the last added first.

        A query is as `lunch AND (from:alice OR noon) AND NOT dinner AND date:2026-01..2026-06`.
        """
        return self._play(self._operations.search(query, limit, backend))

    def remove(self, ids: Iterable[str]) -> int:
        """Removes documents, and says how many of them were there."""
        return self._play(self._operations.remove(ids))

    def merge(self, *, repair: bool = False) -> Rewritten:
        """Joins small segments, so that searches cost less, and erases the traces of removals.

        With `repair`, it writes everything again, and gives up the documents that are damaged.
        """
        return self._play(self._operations.merge(repair))

    def rotate(self, new_key: ArchiveKey) -> Rewritten:
        """Encrypts everything again under a key that has been saved, and retires the old keys."""
        return self._play(self._operations.rotate(new_key))

    def erase_set_aside(self) -> int:
        """Erases the senders' rubbish that merges have set aside, and counts it."""
        return self._play(self._operations.erase_set_aside())

    def export(self, file: StrPath | BinaryIO) -> int:
        """Writes the archive out, still encrypted, and counts its documents."""
        with _for_writing(file) as output:
            return self._play(self._operations.export(output))

    def import_from(self, file: StrPath | BinaryIO) -> int:
        """Makes the archive from an export, whole or not at all, and counts its documents."""
        with _for_reading(file) as source:
            return self._play(self._operations.restore(source))

    def delete(self) -> None:
        """Deletes the archive and its documents."""
        self._play(self._operations.run("delete"))

    def _play(self, script: Script[T]) -> T:
        return self._client._driver.run([script])[0]


class AsyncArchive(_Opened[AsyncClient]):
    """`Archive` for an `AsyncClient`. It computes, and reads its input, off the event loop."""

    @classmethod
    async def create(cls, client: AsyncClient, name: str, key: ArchiveKey) -> Self:
        """See `Archive.create`."""
        archive = cls(client, name, key)
        await archive._play(archive._operations.run("create"))
        return archive

    @staticmethod
    async def list_all(client: AsyncClient) -> list[ArchiveInfo]:
        """See `Archive.list_all`."""
        return (await client._driver.run([describe(client._driver, None)]))[0]

    async def info(self) -> ArchiveInfo:
        """See `Archive.info`."""
        return (await self._play(describe(self._client._driver, self.name)))[0]

    async def add(self, documents: Documents, *, replace: bool = False) -> Archived:
        """See `Archive.add`."""
        return await self._play(self._operations.add(documents, replace))

    async def search(
        self, query: str, *, limit: int | None = None, backend: str | None = None
    ) -> Hits:
        """See `Archive.search`."""
        return await self._play(self._operations.search(query, limit, backend))

    async def remove(self, ids: Iterable[str]) -> int:
        """See `Archive.remove`."""
        return await self._play(self._operations.remove(ids))

    async def merge(self, *, repair: bool = False) -> Rewritten:
        """See `Archive.merge`."""
        return await self._play(self._operations.merge(repair))

    async def rotate(self, new_key: ArchiveKey) -> Rewritten:
        """See `Archive.rotate`."""
        return await self._play(self._operations.rotate(new_key))

    async def erase_set_aside(self) -> int:
        """See `Archive.erase_set_aside`."""
        return await self._play(self._operations.erase_set_aside())

    async def export(self, file: StrPath | BinaryIO) -> int:
        """See `Archive.export`."""
        with _for_writing(file) as output:
            return await self._play(self._operations.export(output))

    async def import_from(self, file: StrPath | BinaryIO) -> int:
        """See `Archive.import_from`."""
        with _for_reading(file) as source:
            return await self._play(self._operations.restore(source))

    async def delete(self) -> None:
        """See `Archive.delete`."""
        await self._play(self._operations.run("delete"))

    async def _play(self, script: Script[T]) -> T:
        return (await self._client._driver.run([script], heavy=True))[0]


def _for_writing(file: StrPath | BinaryIO) -> AbstractContextManager[BinaryIO]:
    if not isinstance(file, str | os.PathLike):
        return nullcontext(file)
    refuse_to_replace_key(file)
    return output_file(file, durable=True)


def _for_reading(file: StrPath | BinaryIO) -> AbstractContextManager[BinaryIO]:
    return Path(file).open("rb") if isinstance(file, str | os.PathLike) else nullcontext(file)
