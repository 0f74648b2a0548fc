"""The listening sockets, and the connections that they have accepted."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias, cast

import uvicorn
from starlette.types import ASGIApp

from pairingd_server.process.errors import SetupError
from pairingd_server.requests.connection import Peer
from pairingd_server.requests.service import Service
from pairingd_server.requests.slow_peers import Inspection

_BACKLOG = 2048
_KEEPALIVE_SECONDS = 60
_INSPECTION_SECONDS = 0.25
# The service has drained before the ports close, so this is only for writing the last errors.
_LAST_WORDS_SECONDS = 1.0

_Connect: TypeAlias = Callable[[Service, set[Peer]], Peer]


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
        self._peers: set[Peer] = set()

    def open_rest(self, port: int, app: ASGIApp, connect: _Connect) -> int:
        """Returns the port that it got. uvicorn serves it, with `connect` as its HTTP protocol."""
        certificate = self._service.certificate
        config = uvicorn.Config(
            app,
            # uvicorn's own protocols lose the body of a request that offers an upgrade, and do not
            # show how much of a reply its reader has taken.
            http=cast(type[asyncio.Protocol], lambda **_: connect(self._service, self._peers)),
            ws="none",
            lifespan="off",
            log_config=None,
            backlog=_BACKLOG,
            ssl_context_factory=(lambda *_: certificate.context("http/1.1"))
            if certificate
            else None,
        )
        listener, server = _listen(self._service.settings.host, port), _Uvicorn(config)
        self._rest_servers[server] = asyncio.create_task(server.serve([listener]))
        return int(listener.getsockname()[1])

    async def open_grpc(self, port: int, connect: _Connect) -> int:
        """Returns the port that it got."""
        settings, certificate = self._service.settings, self._service.certificate
        listener = _listen(settings.host, port)
        self._grpc_server = await asyncio.get_running_loop().create_server(
            lambda: connect(self._service, self._peers),
            sock=listener,
            backlog=_BACKLOG,
            ssl=certificate.context("h2") if certificate else None,
            ssl_handshake_timeout=settings.peer_timeout if certificate else None,
        )
        return int(listener.getsockname()[1])

    async def watch(self) -> None:
        """Cuts off the peers that stall. Time that the event loop lost is not held against them."""
        timeout = self._service.settings.peer_timeout
        seconds = min(_INSPECTION_SECONDS, timeout / 4)
        while True:
            await asyncio.sleep(seconds)
            inspection = Inspection(seconds, timeout)
            for peer in list(self._peers):
                peer.inspect(inspection)
            inspection.make_room(self._service.budget)

    async def close(self) -> None:
        if self._grpc_server:
            self._grpc_server.close()
        for server in self._rest_servers:
            server.should_exit = True
        await asyncio.gather(*self._rest_servers.values())
        for peer in list(self._peers):
            peer.shut_down()
        for _ in range(100):
            if self._peers:
                await asyncio.sleep(_LAST_WORDS_SECONDS / 100)
        for peer in list(self._peers):
            peer.transport.abort()
        await asyncio.sleep(0)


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
