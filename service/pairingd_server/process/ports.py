"""The listening sockets, and the connections that they have accepted."""

import asyncio
import logging
import os
import resource
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from pairingd_server.grpc.connection import GrpcConnection
from pairingd_server.grpc.methods import Methods
from pairingd_server.process.errors import SetupError
from pairingd_server.requests.connection import Connections
from pairingd_server.requests.service import Service
from pairingd_server.requests.slow_peers import Inspection
from pairingd_server.rest.connection import RestConnection
from pairingd_server.telemetry.logs import log

_BACKLOG = 2048
_MAX_CONNECTIONS = 4096
# For the store, the cards and the files that are reloaded, and for a burst of new connections.
_SPARE_DESCRIPTORS = 256
_KEEPALIVE_SECONDS = 60
_INSPECTION_SECONDS = 0.25
_WARNING_SECONDS = 10.0
# For the calls that a client has begun before it reads a GOAWAY.
_CROSSING_SECONDS = 0.25
# The service has drained before the ports close, so this is only for writing the last errors.
_LAST_WORDS_SECONDS = 1.0


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The service has its own handlers, which drain both protocols first."""
        yield


class Ports:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._rest_servers: dict[uvicorn.Server, asyncio.Task[None]] = {}
        self._grpc_server: asyncio.Server | None = None
        # The usual soft limit is low only for the sake of programs that call `select`.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        files = max(soft, min(hard, 4 * _MAX_CONNECTIONS))
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
        room = max(files - _SPARE_DESCRIPTORS, files // 2)
        self._connections = Connections(min(room, _MAX_CONNECTIONS))

    def open_rest(self, port: int, app: ASGIApp) -> int:
        """Returns the port that it got."""
        certificate = self._service.certificate
        protocol: Any = partial(RestConnection, self._service, self._connections)
        config = uvicorn.Config(
            app,
            http=protocol,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            headers=[("x-content-type-options", "nosniff")],
            timeout_graceful_shutdown=1,
            backlog=_BACKLOG,
            ssl_context_factory=(lambda *_: certificate.context("http/1.1"))
            if certificate
            else None,
        )
        listener, server = _listen(self._service.settings.host, port), _Uvicorn(config)
        self._rest_servers[server] = asyncio.create_task(server.serve([listener]))
        return int(listener.getsockname()[1])

    async def open_grpc(self, port: int, methods: Methods) -> int:
        """Returns the port that it got."""
        settings, certificate = self._service.settings, self._service.certificate
        listener = _listen(settings.host, port)
        self._grpc_server = await asyncio.get_running_loop().create_server(
            partial(GrpcConnection, methods, self._service, self._connections),
            sock=listener,
            backlog=_BACKLOG,
            ssl=certificate.context("h2") if certificate else None,
            ssl_handshake_timeout=settings.peer_timeout if certificate else None,
        )
        return int(listener.getsockname()[1])

    async def watch(self) -> None:
        """Cuts off the peers that stall. Time that the event loop lost is not held against them."""
        timeout, connections = self._service.settings.peer_timeout, self._connections
        seconds, quiet_seconds = min(_INSPECTION_SECONDS, timeout / 4), 0.0
        while True:
            await asyncio.sleep(seconds)
            inspection = Inspection(seconds, timeout)
            for connection in connections.all():
                connection.inspect(inspection)
            inspection.make_room(self._service.budget)
            quiet_seconds -= seconds
            if quiet_seconds < 0 and (connections.evicted or not _can_open_a_file()):
                closed, connections.evicted = connections.evicted, 0
                log(
                    logging.WARNING,
                    "too many connections",
                    most=connections.capacity,
                    closed=closed,
                )
                quiet_seconds = _WARNING_SECONDS

    def retire_connections(self) -> None:
        for connection in self._connections.all():
            connection.retire()

    async def stop_grpc(self) -> None:
        """A channel goes on calling a replica that refuses, but not one that it cannot reach."""
        if self._grpc_server:
            self._grpc_server.close()
        self._connections.are_retired = True
        self.retire_connections()
        if any(isinstance(each, GrpcConnection) for each in self._connections.all()):
            await asyncio.sleep(_CROSSING_SECONDS)

    async def close(self) -> None:
        if self._grpc_server:
            self._grpc_server.close()
        for server in self._rest_servers:
            server.should_exit = True
        for _ in range(100):
            for connection in (left := self._connections.all()):
                connection.shut_down()
            if left:
                await asyncio.sleep(_LAST_WORDS_SECONDS / 100)
        for connection in self._connections.all():
            connection.transport.abort()
        await asyncio.gather(*self._rest_servers.values())


def _can_open_a_file() -> bool:
    """TLS handshakes hold descriptors before they count as connections."""
    try:
        os.close(os.dup(2))
    except OSError:
        return False
    return True


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=host == "::"
        )
    except OSError as error:
        raise SetupError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    # Connections inherit these. They find the peer of an open stream that vanished without a word.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, _KEEPALIVE_SECONDS)
    return listener
