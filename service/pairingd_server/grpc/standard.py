"""gRPC's standard health and reflection services, which need no key."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest

from pairingd_server.grpc.call import Call
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.replies import BytesReply
from pairingd_server.requests.service import Service

_HEALTH = "grpc.health.v1.Health"
_MAX_MESSAGE_BYTES = 16 << 10

_M = TypeVar("_M", bound=Message)


class Standard:
    def __init__(self, service: Service, services: Sequence[str]) -> None:
        self._service = service
        self._services = ["", *services]
        self._leaving = asyncio.Event()
        self._reflection: Any = reflection.ReflectionServicer(
            [*services, _HEALTH, reflection.SERVICE_NAME]
        )

    def methods(self) -> dict[str, Callable[[Call], Awaitable[None]]]:
        return {
            f"/{_HEALTH}/Check": self._check,
            f"/{_HEALTH}/Watch": self._watch,
            f"/{reflection.SERVICE_NAME}/ServerReflectionInfo": self._reflect,
        }

    def stop_serving(self) -> None:
        self._leaving.set()

    async def _check(self, call: Call) -> None:
        if not await self._asks_for_a_service(call):
            raise RequestError("not_found", "no such service")
        await _write(call, self._health())

    async def _watch(self, call: Call) -> None:
        if await self._asks_for_a_service(call):
            if not self._leaving.is_set():
                await _write(call, self._health())
                await self._leaving.wait()
            await _write(call, self._health())
        else:
            await _write(call, HealthCheckResponse(status=HealthCheckResponse.SERVICE_UNKNOWN))
        await asyncio.Event().wait()

    async def _reflect(self, call: Call) -> None:
        while request := await self._read(call, ServerReflectionRequest, is_due=False):
            for response in self._reflection.ServerReflectionInfo(iter([request]), None):
                await _write(call, response)

    def _health(self) -> HealthCheckResponse:
        return HealthCheckResponse(status="NOT_SERVING" if self._leaving.is_set() else "SERVING")

    async def _asks_for_a_service(self, call: Call) -> bool:
        request = await self._read(call, HealthCheckRequest, is_due=True)
        call.ignore_input()
        return request is not None and request.service in self._services

    async def _read(self, call: Call, kind: type[_M], is_due: bool) -> _M | None:
        call.backlog = call.backlog or Lease(self._service.budget)
        if not (prefix := await call.read_prefix(is_due)):
            return None
        if prefix[1] > _MAX_MESSAGE_BYTES:
            raise RequestError("too_large", f"this method takes {_MAX_MESSAGE_BYTES} bytes at most")
        lease = Lease(self._service.budget)
        try:
            return kind.FromString(await call.read_message(prefix, lease, is_paid=False))
        except DecodeError:
            raise RequestError("bad_request", "this is not the method's message") from None
        finally:
            lease.release()


async def _write(call: Call, message: Message) -> None:
    await call.write(BytesReply(message.SerializeToString()))
    await call.drain()
