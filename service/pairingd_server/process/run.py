"""The life of the service, from opening its ports to its last answer."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from typing import Any

from pairingd import _native
from pairingd._version import VERSION
from pairingd_server.archives.service import Archives
from pairingd_server.grpc.methods import Methods
from pairingd_server.indexes.service import serving_indexes
from pairingd_server.process import temporary_folder
from pairingd_server.process.allocators import WipingExecutor
from pairingd_server.process.emulators import Emulators
from pairingd_server.process.errors import SetupError
from pairingd_server.process.periodic_tasks import PeriodicTasks
from pairingd_server.process.ports import Ports
from pairingd_server.process.settings import Settings
from pairingd_server.requests.service import Service
from pairingd_server.rest.app import create_app
from pairingd_server.telemetry.logs import log

# Python's own 700 is passed by the objects of a few requests under way, none of them garbage.
_COLLECT_AFTER_OBJECTS = 20_000


async def serve(settings: Settings) -> None:
    """Serves until SIGTERM or SIGINT, then drains. A second signal ends the drain."""
    asyncio.get_running_loop().set_exception_handler(_log_bug)
    asyncio.get_running_loop().set_default_executor(WipingExecutor())
    stops: asyncio.Queue[None] = asyncio.Queue()
    temporary_folder.remove_abandoned()
    _choose_kernel(settings.kernel)

    async with AsyncExitStack() as stack:
        for number in (signal.SIGTERM, signal.SIGINT):
            stack.enter_context(_handling(number, partial(stops.put_nowait, None)))
        emulators = await stack.enter_async_context(Emulators(settings.emulate))
        found = _native.discover_cards() if settings.discover else []
        # One card under two drivers would fail both, so each address counts once.
        cards = list(dict.fromkeys([*settings.card, *found]))
        service = Service(settings, [*cards, *emulators.addresses])
        periodic = PeriodicTasks(service)
        stack.callback(periodic.log_usage)
        stack.callback(service.close)
        stack.enter_context(_handling(signal.SIGHUP, periodic.reload))

        indexes = await stack.enter_async_context(serving_indexes(service))
        Archives(service, indexes.store, indexes.archive_metrics).serve()
        ports, methods = Ports(service), Methods(service)
        stack.push_async_callback(ports.close)
        is_shared, admin_port = settings.admin_port is None, None
        port = ports.open_rest(settings.port, create_app(service, indexes, operated=is_shared))
        if settings.admin_port is not None:
            app = create_app(service, indexes, operated=True)
            admin_port = ports.open_rest(settings.admin_port, app)
        grpc_port = await ports.open_grpc(settings.grpc_port, methods)
        for task in map(asyncio.create_task, (ports.watch(), periodic.run())):
            stack.callback(task.cancel)

        for index in range(len(cards)):
            service.pool.start_card(index)
        emulators.start(service.pool, first_index=len(cards))
        gc.freeze()  # What exists now lives to the end, and would only make collections long.
        gc.set_threshold(_COLLECT_AFTER_OBJECTS)
        log(
            logging.INFO,
            "listening",
            version=VERSION,
            kernel=_native.current_kernel(),
            host=settings.host,
            port=port,
            grpc_port=grpc_port,
            admin_port=admin_port,
            tls=settings.tls_cert is not None,
        )

        await stops.get()
        waits = list(map(asyncio.create_task, (_drain(service, ports, methods), stops.get())))
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()
        service.close()  # Before the ports close, so that any callers left hear why.
    log(logging.INFO, "stopped")


def _choose_kernel(forced: str | None) -> None:
    try:
        passed_over = _native.choose_kernel(forced)
    except ValueError as error:
        raise SetupError(str(error)) from None
    for kernel, reason in passed_over:
        log(logging.WARNING, "kernel passed over", kernel=kernel, reason=reason)


async def _drain(service: Service, ports: Ports, methods: Methods) -> None:
    log(logging.INFO, "draining")
    service.ready = False
    methods.standard.stop_serving()
    ports.retire_connections()
    await asyncio.sleep(service.settings.drain_delay)
    await ports.stop_grpc()
    await service.drain()


@contextmanager
def _handling(number: signal.Signals, act: Callable[[], None]) -> Iterator[None]:
    """Afterwards the signal is ignored. The loop's own handlers would leave it able to kill."""
    loop = asyncio.get_running_loop()
    signal.signal(number, lambda *_: loop.call_soon_threadsafe(act))
    try:
        yield
    finally:
        signal.signal(number, signal.SIG_IGN)


def _log_bug(_loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The loop's own report quotes a callback's arguments, which could be a request's body."""
    log(logging.ERROR, "bug", context.get("exception"))
