"""What the service does once a second, whether or not anyone calls."""

import asyncio
import gc
import itertools
import logging

from pairingd import _native
from pairingd_server.auth.keys import ANYONE
from pairingd_server.requests.service import Service
from pairingd_server.telemetry.logs import log, log_always

_USAGE_SECONDS = 60


class PeriodicTasks:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._logged: dict[str, int] = {}

    async def run(self) -> None:
        service, was_active = self._service, False
        for second in itertools.count(1):
            service.metrics.start_tenants(
                service.keys.tenants() if service.keys else [ANYONE.tenant]
            )
            await asyncio.sleep(1)
            for file in (service.keys, service.certificate):
                if file:
                    file.refresh()
            is_active = service.metrics.activity.sample(service.pool.status()["waiting_pairs"])
            if was_active and not is_active:
                # A library's reference cycle could hold a caller's points, and an idle service
                # allocates too little for Python to look for one.
                gc.collect()
            if was_active or is_active:
                _native.wipe_thread()
            was_active = is_active
            if second % _USAGE_SECONDS == 0:
                self.log_usage()

    def reload(self) -> None:
        log(logging.INFO, "reloading")
        for file in (self._service.keys, self._service.certificate):
            if file:
                file.reload()

    def log_usage(self) -> None:
        """The totals run from the start, so a line that is lost is made good by the next."""
        replica = self._service.settings.replica
        for tenant, totals in self._service.metrics.activity.tenants.items():
            if totals.pairs != self._logged.get(tenant, 0):
                self._logged[tenant] = totals.pairs
                log_always("usage", replica=replica, tenant=tenant, pairs=totals.pairs)
