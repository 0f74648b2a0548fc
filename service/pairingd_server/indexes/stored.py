"""The operations on indexes, for the event loop.

Each step imports what it needs, since those modules load SQLAlchemy.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from pairingd_server.indexes.records import (
    Added,
    Document,
    Index,
    IndexSettings,
    Page,
    Span,
    no_such_index,
)
from pairingd_server.store.access import NO_TENANT, StoreAccess

if TYPE_CHECKING:
    from pairingd_server.store.transaction import Transaction

# The rows that one write purges of a deleted index. Other tenants' writes come in between.
_PURGED_ROWS = 2048


class StoredIndexes:
    def __init__(self, access: StoreAccess, max_tenant_entries: int | None = None) -> None:
        self.access = access
        self._max_tenant_entries = max_tenant_entries
        access.chores.append(self.finish_deletions)
        access.deleters["indexes"] = self.delete

    async def create(
        self,
        tenant: str,
        name: str,
        settings: IndexSettings,
        may_be_new: bool = True,
        deadline: float = math.inf,
    ) -> Index:
        def step(transaction: "Transaction") -> Index:
            from pairingd_server.indexes.catalog import create

            return create(transaction, name, settings, may_be_new)

        while (index := await self.access.write(tenant, step, deadline=deadline)).deleted:
            await self._purge(tenant, name)
        return index

    async def find(self, tenant: str, name: str) -> Index:
        def step(transaction: "Transaction") -> Index:
            from pairingd_server.indexes.catalog import find

            return find(transaction, name)

        self._check_made(name)
        return await self.access.read(tenant, step)

    async def find_all(self, tenant: str) -> list[Index]:
        def step(transaction: "Transaction") -> list[Index]:
            from pairingd_server.indexes.catalog import find_all

            return find_all(transaction)

        return await self.access.read(tenant, step) if self.access.is_made() else []

    async def delete(self, tenant: str, name: str, deadline: float = math.inf) -> None:
        def step(transaction: "Transaction") -> None:
            from pairingd_server.indexes.catalog import mark_deleted

            mark_deleted(transaction, name)

        self._check_made(name)
        await self.access.write(tenant, step, frees=True, deadline=deadline)
        await self._purge(tenant, name)

    async def finish_deletions(self) -> None:
        def step(transaction: "Transaction") -> list[tuple[str, str]]:
            from pairingd_server.indexes.catalog import unpurged

            return unpurged(transaction)

        for tenant, name in await self.access.read(NO_TENANT, step):
            await self._purge(tenant, name)

    async def add(
        self,
        tenant: str,
        checked_for: Index,
        documents: Sequence[Document],
        may_replace: bool,
        deadline: float = math.inf,
    ) -> Added:
        def step(transaction: "Transaction") -> Added:
            from pairingd_server.indexes.writing import add

            return add(transaction, checked_for, documents, may_replace, self._max_tenant_entries)

        return await self.access.write(tenant, step, deadline=deadline)

    async def remove(
        self, tenant: str, name: str, ids: Sequence[bytes], deadline: float = math.inf
    ) -> int:
        """It is one transaction, unless the disk is too full for that."""

        def step(left: Sequence[bytes], transaction: "Transaction", most: int) -> tuple[int, int]:
            from pairingd_server.indexes.writing import remove

            return remove(transaction, name, left[:most]), most

        self._check_made(name)
        total, most = 0, len(ids)
        while True:
            removed, most = await self.access.free(tenant, partial(step, ids), most, deadline)
            total += removed
            if not (ids := ids[most:]):
                return total

    async def remove_at(
        self, tenant: str, name: str, position: int, deadline: float = math.inf
    ) -> int:
        def step(transaction: "Transaction") -> int:
            from pairingd_server.indexes.writing import remove_at

            return remove_at(transaction, name, position)

        self._check_made(name)
        return await self.access.write(tenant, step, frees=True, deadline=deadline)

    async def start(
        self, tenant: str, name: str, cursor: str, after: int, until: int | None
    ) -> tuple[Index, Span]:
        def step(transaction: "Transaction") -> tuple[Index, Span]:
            from pairingd_server.indexes.reading import start

            return start(transaction, name, cursor, after, until)

        self._check_made(name)
        return await self.access.read(tenant, step)

    async def page(self, tenant: str, name: str, span: Span, entries: int, first: int) -> Page:
        def step(transaction: "Transaction") -> Page:
            from pairingd_server.indexes.reading import page

            return page(transaction, name, span, entries, first)

        return await self.access.read(tenant, step)

    async def _purge(self, tenant: str, name: str) -> None:
        def step(transaction: "Transaction", most: int) -> bool:
            from pairingd_server.indexes.writing import purge

            return purge(transaction, name, most)

        while not await self.access.free(tenant, step, _PURGED_ROWS):
            pass

    def _check_made(self, name: str) -> None:
        if not self.access.is_made():
            raise self.access.failure(no_such_index(name))
