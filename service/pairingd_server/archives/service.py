"""Joins archives to a running service. Their code needs SQLAlchemy, and loads at first use."""

import asyncio
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from pairingd import _native
from pairingd_server.archives.metrics import ArchiveMetrics
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.service import Service
from pairingd_server.store.access import StoreAccess

if TYPE_CHECKING:
    from pairingd_server.archives.routes import Routes


class Archives:
    def __init__(self, service: Service, store: StoreAccess, metrics: ArchiveMetrics) -> None:
        self._service, self._store = service, store
        self._routes: Routes | None = None
        self._metrics = metrics

    def serve(self) -> None:
        for route in _native.routes():
            if route.name.startswith("archive_"):
                self._service.handlers[route.name] = partial(self._handle, route.name)
        self._store.deleters["archives"] = self._delete
        self._store.chores.append(self._tidy)
        if self._store.location:
            self._service.metrics.registry.register(self._metrics)

    async def _loaded(self) -> "Routes":
        if not self._routes:
            module = await asyncio.to_thread(import_module, "pairingd_server.archives.routes")
            self._routes = module.Routes(self._service, self._store, self._metrics)
        return self._routes

    async def _handle(self, route: str, context: RequestContext, message: bytes) -> bytes:
        return await (await self._loaded()).handle(route, context, message)

    async def _delete(self, tenant: str, name: str) -> None:
        await (await self._loaded()).delete(tenant, name)

    async def _tidy(self) -> None:
        await (await self._loaded()).tidy()
