"""The clients' methods for stored indexes."""

from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Literal, TypedDict, Unpack

from pairingd._api import index_scripts as scripts
from pairingd._api.index_records import Added, Document, Found, Index
from pairingd._api.script import Script, T
from pairingd._transport.drivers import LoopDriver, ThreadDriver


class IndexOptions(TypedDict, total=False):
    pairing: str | None
    gt_format: str | None
    hash: str | None
    prefix: bytes | None
    tag_bytes: int | None
    allow_broken_curve: bool


class IndexMethods:
    _driver: ThreadDriver

    def create_index(
        self, name: str, curve: str, group: str, **options: Unpack[IndexOptions]
    ) -> Index:
        """Makes an index for entries in `group`, unless it is there with the same settings.

        The options say how a tag is made, as those of `search` do. A binary curve is refused
        without `allow_broken_curve`, which is for restoring an old index.
        """
        return self._one(
            scripts.create(self._driver.requester, _settings(name, curve, group, options))
        )

    def get_index(self, name: str) -> Index:
        """An index's settings and size."""
        return self._one(scripts.get(self._driver.requester, name))

    def list_indexes(self) -> list[Index]:
        """This tenant's indexes, by name."""
        return self._one(scripts.get_all(self._driver.requester))

    def delete_index(self, name: str) -> None:
        """Deletes an index and its documents."""
        self._one(scripts.delete(self._driver.requester, name))

    def add_documents(
        self, name: str, documents: Iterable[Document], *, point_format: str | None = None
    ) -> Added:
        """Stores any number of documents, in order. Each replaces any that has its id.

        A bad document is left out and the rest are stored. Then the first bad one's error is
        raised, and its `result` is the `Added`, which lists them all. If the call fails in any
        way, it is safe to make again: the documents that were stored keep their positions.
        """
        fields = {"name": name, "point_format": point_format}
        return self._one(scripts.add(self._driver.requester, fields, documents))

    def remove_documents(
        self, name: str, ids: Iterable[str], *, position: int | None = None
    ) -> int:
        """Removes documents, and says how many of them were there.

        `position` is for a damaged document whose id is lost. Its error gives the number.
        """
        return self._one(scripts.remove(self._driver.requester, name, ids, position))

    def search_index(
        self,
        name: str,
        trapdoors: Iterable[bytes],
        *,
        match: Literal["any", "all"] = "any",
        cursor: str | None = None,
        after: int = 0,
        until: int | None = None,
        backend: str | None = None,
        point_format: str | None = None,
    ) -> Found:
        """The documents that match `any` or `all` of the trapdoors, however many there are.

        With the `cursor` of an earlier result, it covers only what has arrived since. `after` and
        `until` bound the positions too. A long search goes out as `concurrency` ranges at once,
        so that replicas share it.
        """
        options = {"match": match, "backend": backend, "point_format": point_format}
        start = scripts.Start(after, cursor)
        search = scripts.Search(self._driver.requester, name, trapdoors, start, until, **options)
        ranges = self._one(search.ranges())
        return self._one(search.finish(self._driver.run(ranges) if ranges else []))

    def documents(
        self, name: str, *, cursor: str | None = None, after: int = 0
    ) -> Iterator[Document]:
        """An index's documents, oldest first, as `add_documents` takes them.

        One that is replaced meanwhile may come twice, and the last counts.
        """
        start, more = scripts.Start(after, cursor), True
        while more:
            documents, start, more = self._one(scripts.page(self._driver.requester, name, start))
            yield from documents

    def _one(self, script: Script[T]) -> T:
        return self._driver.run([script])[0]


class AsyncIndexMethods:
    _driver: LoopDriver

    async def create_index(
        self, name: str, curve: str, group: str, **options: Unpack[IndexOptions]
    ) -> Index:
        """See `Client.create_index`."""
        settings = _settings(name, curve, group, options)
        return await self._one(scripts.create(self._driver.requester, settings))

    async def get_index(self, name: str) -> Index:
        """See `Client.get_index`."""
        return await self._one(scripts.get(self._driver.requester, name))

    async def list_indexes(self) -> list[Index]:
        """See `Client.list_indexes`."""
        return await self._one(scripts.get_all(self._driver.requester))

    async def delete_index(self, name: str) -> None:
        """See `Client.delete_index`."""
        await self._one(scripts.delete(self._driver.requester, name))

    async def add_documents(
        self, name: str, documents: Iterable[Document], *, point_format: str | None = None
    ) -> Added:
        """See `Client.add_documents`."""
        fields = {"name": name, "point_format": point_format}
        return await self._one(scripts.add(self._driver.requester, fields, documents), heavy=True)

    async def remove_documents(
        self, name: str, ids: Iterable[str], *, position: int | None = None
    ) -> int:
        """See `Client.remove_documents`."""
        return await self._one(scripts.remove(self._driver.requester, name, ids, position))

    async def search_index(
        self,
        name: str,
        trapdoors: Iterable[bytes],
        *,
        match: Literal["any", "all"] = "any",
        cursor: str | None = None,
        after: int = 0,
        until: int | None = None,
        backend: str | None = None,
        point_format: str | None = None,
    ) -> Found:
        """See `Client.search_index`."""
        options = {"match": match, "backend": backend, "point_format": point_format}
        start = scripts.Start(after, cursor)
        search = scripts.Search(self._driver.requester, name, trapdoors, start, until, **options)
        ranges = await self._one(search.ranges())
        return await self._one(search.finish(await self._driver.run(ranges) if ranges else []))

    async def documents(
        self, name: str, *, cursor: str | None = None, after: int = 0
    ) -> AsyncIterator[Document]:
        """See `Client.documents`. Read it with `async for`."""
        start, more = scripts.Start(after, cursor), True
        while more:
            script = scripts.page(self._driver.requester, name, start)
            documents, start, more = await self._one(script, heavy=True)
            for document in documents:
                yield document

    async def _one(self, script: Script[T], heavy: bool = False) -> T:
        return (await self._driver.run([script], heavy))[0]


def _settings(name: str, curve: str, group: str, options: IndexOptions) -> dict[str, object]:
    if unknown := options.keys() - IndexOptions.__optional_keys__:
        raise TypeError(f"create_index() got an unexpected keyword argument {min(unknown)!r}")
    return {"name": name, "curve": curve, "group": group, "prefix": None, **options}
