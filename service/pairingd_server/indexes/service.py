"""Joins the indexes to a running service: their routes, their metrics and their status."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Literal

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel, Field

from pairingd_server.archives.metrics import ArchiveMetrics, ArchivesStatus
from pairingd_server.indexes.routes import Routes
from pairingd_server.indexes.stored import StoredIndexes
from pairingd_server.requests.service import Service
from pairingd_server.store.access import StoreAccess
from pairingd_server.store.location import SqliteFile


class TenantStorage(BaseModel):
    tenant: str
    bytes: int = Field(description="What its indexes and archives count against its quota.")
    quota: int
    departed: bool = Field(description="Whether it has no key left that works.")


class StoreStatus(BaseModel):
    """The store over all tenants, at most a few seconds old."""

    kind: Literal["sqlite", "postgresql", "none"]
    state: Literal["ready", "unused", "unavailable"]
    error: str | None = Field(description="Why it is unavailable.")
    indexes: int
    documents: int
    entries: int
    bytes: int
    tenants: list[TenantStorage]
    errors: int = Field(description="Requests that it has failed on this replica.")
    searches: int = Field(description="Searches that this replica has answered.")
    search_pairings: int = Field(description="The pairings that those computed.")
    archives: ArchivesStatus


class Indexes(Collector):
    def __init__(self, service: Service) -> None:
        settings = service.settings
        self._service = service
        self.store = StoreAccess(settings.store, self._quota_of)
        self.archive_metrics = ArchiveMetrics()
        self.routes = Routes(service, StoredIndexes(self.store, settings.max_tenant_entries))

    def _quota_of(self, tenant: str) -> int:
        keys = self._service.keys
        caller = keys.tenants().get(tenant) if keys else None
        own = caller.storage if caller else None
        return self._service.settings.max_tenant_bytes if own is None else own

    def has_departed(self, tenant: str) -> bool:
        if not (keys := self._service.keys):
            return False
        caller = keys.tenants().get(tenant)
        return caller is None or caller.expires <= time.time()

    def status(self) -> StoreStatus:
        store, location = self.store, self.store.location
        return StoreStatus(
            kind="sqlite"
            if isinstance(location, SqliteFile)
            else "postgresql"
            if location
            else "none",
            state=store.state,
            error=store.error,
            tenants=[
                TenantStorage(
                    tenant=tenant,
                    bytes=sum(sizes.values()),
                    quota=self._quota_of(tenant),
                    departed=self.has_departed(tenant),
                )
                for tenant, sizes in sorted(store.tenants.items())
            ],
            errors=store.errors,
            searches=self.routes.searches,
            search_pairings=self.routes.search_pairings,
            archives=self.archive_metrics.status,
            **store.size._asdict(),
        )

    def collect(self) -> Iterator[Metric]:
        store, routes = self.store, self.routes
        if store.location is None:
            return
        up = store.state != "unavailable"
        yield GaugeMetricFamily("pairingd_store_up", "0 while the store cannot be used.", up)
        yield CounterMetricFamily("pairingd_store_errors", "Requests that it failed.", store.errors)
        for name, value in store.size._asdict().items():
            yield GaugeMetricFamily(f"pairingd_store_{name}", f"The store's {name}, in all.", value)
        yield from self._storage_by_tenant()
        for name, text, value in (
            ("searches", "Searches of indexes that were answered.", routes.searches),
            ("search_pairings", "The pairings that they computed.", routes.search_pairings),
            ("added_documents", "Documents that took a position.", routes.added_documents),
        ):
            yield CounterMetricFamily(f"pairingd_index_{name}", text, value)

    def _storage_by_tenant(self) -> Iterator[Metric]:
        used = GaugeMetricFamily(
            "pairingd_store_tenant_bytes", "What a tenant stores.", labels=["tenant", "kind"]
        )
        quotas = GaugeMetricFamily(
            "pairingd_store_tenant_quota_bytes", "What a tenant may store.", labels=["tenant"]
        )
        for tenant, sizes in self.store.tenants.items():
            quotas.add_metric([tenant], self._quota_of(tenant))
            for kind, size in sizes.items():
                used.add_metric([tenant, kind], size)
        yield from (used, quotas)


@asynccontextmanager
async def serving_indexes(service: Service) -> AsyncIterator[Indexes]:
    indexes = Indexes(service)
    service.handlers.update(indexes.routes.handlers())
    service.metrics.registry.register(indexes)
    tasks = list(map(asyncio.create_task, (indexes.store.watch(), indexes.store.do_chores())))
    try:
        yield indexes
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        indexes.store.close()
