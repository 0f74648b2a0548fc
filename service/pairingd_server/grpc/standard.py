"""gRPC's standard health and reflection services, which need no key."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError, Message
from google.protobuf.text_format import MessageToString, Parse
from grpc_health.v1 import health_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection, reflection_pb2

from pairingd_server.grpc.call import Call, OnlyMessage
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.replies import BytesReply
from pairingd_server.requests.service import Service

_HEALTH = "grpc.health.v1.Health"
# The two versions differ only in name.
_REFLECTIONS = ("grpc.reflection.v1.ServerReflection", reflection.SERVICE_NAME)
_MAX_MESSAGE_BYTES = 16 << 10

_M = TypeVar("_M", bound=Message)


class StandardServices:
    def __init__(self, service: Service, names: Sequence[str]) -> None:
        self._service = service
        self._names = ["", *names]
        self._leaving = asyncio.Event()
        self._pool: Any = descriptor_pool.Default()
        alpha = FileDescriptorProto.FromString(reflection_pb2.DESCRIPTOR.serialized_pb)
        renamed = MessageToString(alpha).replace("v1alpha", "v1").replace("deprecated: true", "")
        with suppress(TypeError):  # A later grpcio-reflection may have loaded its own.
            self._pool.Add(Parse(renamed, FileDescriptorProto()))
        self._reflection: Any = reflection.ReflectionServicer([*names, _HEALTH, *_REFLECTIONS])

    def methods(self) -> dict[str, Callable[[Call], Awaitable[None]]]:
        methods = {
            f"/{_HEALTH}/Check": (self._check, False),
            f"/{_HEALTH}/List": (self._list, False),
            f"/{_HEALTH}/Watch": (self._watch, True),
            **{f"/{name}/ServerReflectionInfo": (self._reflect, True) for name in _REFLECTIONS},
        }
        return {path: partial(self._open, *method) for path, method in methods.items()}

    def stop_serving(self) -> None:
        self._leaving.set()

    async def _open(
        self, method: Callable[[Call], Awaitable[None]], is_stream: bool, call: Call
    ) -> None:
        self._service.open_requests.add(call.context, is_stream)
        call.backlog = call.lease()
        await method(call)

    async def _check(self, call: Call) -> None:
        if (await _read_only(call, HealthCheckRequest)).service not in self._names:
            raise RequestError("not_found", "no such service")
        await _write(call, self._health())

    async def _list(self, call: Call) -> None:
        messages: Any = health_pb2  # Its stubs are older than this method.
        await _read_only(call, messages.HealthListRequest)
        statuses = dict.fromkeys(self._names, self._health())
        await _write(call, messages.HealthListResponse(statuses=statuses))

    async def _watch(self, call: Call) -> None:
        if (await _read_only(call, HealthCheckRequest)).service in self._names:
            if not self._leaving.is_set():
                await _write(call, self._health())
                await self._leaving.wait()
            await _write(call, self._health())
        else:
            await _write(call, HealthCheckResponse(status=HealthCheckResponse.SERVICE_UNKNOWN))
        await asyncio.Event().wait()

    def _health(self) -> HealthCheckResponse:
        return HealthCheckResponse(status="NOT_SERVING" if self._leaving.is_set() else "SERVING")

    async def _reflect(self, call: Call) -> None:
        while prefix := await call.read_prefix(is_due=False):
            _check_size(prefix.size)
            lease = call.lease()
            message = await call.read_message(prefix, lease)
            call.release(lease)
            request = _parse(reflection_pb2.ServerReflectionRequest, message)
            # A method is a symbol too, but the library finds only its service.
            with suppress(KeyError):
                method = self._pool.FindMethodByName(request.file_containing_symbol)
                request.file_containing_symbol = method.containing_service.full_name
            for response in self._reflection.ServerReflectionInfo(iter([request]), None):
                response.original_request.ParseFromString(message)
                await _write(call, response)


async def _read_only(call: Call, kind: type[_M]) -> _M:
    body, lease = OnlyMessage(call), call.lease()
    _check_size(await body.announced_size())
    message = await body.read(lease)
    call.release(lease)
    return _parse(kind, message)


def _check_size(size: int) -> None:
    if size > _MAX_MESSAGE_BYTES:
        raise RequestError("too_large", f"this method takes {_MAX_MESSAGE_BYTES} bytes at most")


def _parse(kind: type[_M], message: bytes) -> _M:
    _check_size(len(message))  # It may have been compressed.
    try:
        return kind.FromString(message)
    except DecodeError:
        raise RequestError("bad_request", "this is not the method's message") from None


async def _write(call: Call, message: Message) -> None:
    await call.write(BytesReply(message.SerializeToString()))
    await call.drain()
