"""Protobuf over gRPC. The channels carry bytes, which the shared code has written and will read."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import grpc
from google.protobuf.message import DecodeError

from pairingd._api.call import Answer, Call, Item, Outcome
from pairingd._api.codes import error_of, unreachable
from pairingd._proto import pairingd_pb2 as messages
from pairingd._transport.cleartext import may_proxy
from pairingd._transport.endpoint import Endpoint
from pairingd._transport.protocol import ROUTES, Limits, Send, request_fields, search_outcomes
from pairingd.errors import BadRequestError, PairingdError

_SERVICE = messages.DESCRIPTOR.services_by_name["Pairings"]
_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_send_message_length", -1),
    # Spread calls over all the addresses of a name, such as the pods of a headless Service.
    ("grpc.lb_policy_name", "round_robin"),
    # A call fails at once while its channel backs off, which by default outlasts every retry.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]
# What a status means without the service's trailer. Any other is a broken connection: a peer that
# dies in mid-call shows as UNAVAILABLE, CANCELLED, INTERNAL or UNKNOWN, by the moment it chose.
_BARE_STATUSES = {
    grpc.StatusCode.DEADLINE_EXCEEDED: "deadline_exceeded",
    grpc.StatusCode.INVALID_ARGUMENT: "bad_request",
    grpc.StatusCode.NOT_FOUND: "not_found",
    grpc.StatusCode.PERMISSION_DENIED: "forbidden",
    grpc.StatusCode.RESOURCE_EXHAUSTED: "overloaded",
    grpc.StatusCode.UNAUTHENTICATED: "unauthenticated",
    grpc.StatusCode.UNIMPLEMENTED: "not_found",
}


class Grpc:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    def write(self, call: Call, items: Sequence[Item]) -> bytes:
        request = getattr(messages, _method(call.route).input_type.name)
        fields = request_fields(call, items, bytes)
        if call.route == "verify_groth16":
            fields["verification_key"] = json.dumps(fields["verification_key"])
            fields["proofs"] = [
                {name: json.dumps(value) for name, value in proof.items()}
                for proof in fields["proofs"]
            ]
        try:
            return bytes(request(**fields).SerializeToString())
        except ValueError as error:
            raise BadRequestError(f"an option does not fit its field: {error}") from None

    def read(self, call: Call, count: int, reply: bytes) -> list[Outcome]:
        message = _parse(call.route, reply)
        if call.route == "search":
            errors = ((error.index, error.code, error.message) for error in message.errors)
            return search_outcomes(count, message.matches, errors, message.devices)
        answer = ROUTES[call.route].answer
        return [_outcome(result, answer) for result in message.results]

    def read_limits(self, reply: bytes) -> Limits:
        message = _parse("limits", reply)
        return Limits(message.max_pairs, message.max_body_bytes)

    def connect(self) -> "_Transport":
        return _Transport(self._endpoint)

    def connect_async(self) -> "_AsyncTransport":
        return _AsyncTransport(self._endpoint)


class _Channel:
    """`library` is `grpc` or `grpc.aio`, whose channels are made and called alike."""

    def __init__(self, endpoint: Endpoint, library: ModuleType) -> None:
        self._endpoint = endpoint
        target, options = endpoint.grpc_target, _channel_options(endpoint)
        if endpoint.is_secure:
            roots = None if endpoint.ca_file is None else Path(endpoint.ca_file).read_bytes()
            credentials = grpc.ssl_channel_credentials(roots)
            self._channel = library.secure_channel(target, credentials, options)
        else:
            self._channel = library.insecure_channel(target, options)

    def start(self, request: Send) -> Any:
        route = ROUTES[request.route]
        method = self._channel.unary_unary(request.target or f"/{route.service}/{route.rpc}")
        metadata = tuple(self._endpoint.credentials.items())
        return method(request.body, timeout=self._endpoint.timeout, metadata=metadata)

    def close(self) -> Any:
        return self._channel.close()


class _Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._channel = _Channel(endpoint, grpc)

    def send(self, request: Send) -> bytes:
        try:
            return bytes(self._channel.start(request))
        except grpc.RpcError as error:
            raise _failure(self._endpoint, error) from None

    def close(self) -> None:
        self._channel.close()


class _AsyncTransport:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    @cached_property
    def _channel(self) -> _Channel:
        """Made at first use, because it belongs to the event loop that is running then."""
        return _Channel(self._endpoint, grpc.aio)

    async def send(self, request: Send) -> bytes:
        try:
            return bytes(await self._channel.start(request))
        except grpc.RpcError as error:
            raise _failure(self._endpoint, error) from None

    async def close(self) -> None:
        await self._channel.close()


def _channel_options(endpoint: Endpoint) -> list[tuple[str, object]]:
    # A list of addresses is no authority, so the first stands for all, in a certificate too.
    options = [*_CHANNEL_OPTIONS, ("grpc.default_authority", endpoint.address.partition(",")[0])]
    if not all(may_proxy(host, endpoint.is_secure) for host in endpoint.hosts):
        # gRPC has one setting for proxies by name, and another for those by address.
        options += [
            ("grpc.enable_http_proxy", 0),
            ("grpc.address_http_proxy_enabled_addresses", ""),
        ]
    return options


def _method(route: str) -> Any:
    return _SERVICE.methods_by_name[ROUTES[route].rpc]


def _parse(route: str, reply: bytes) -> Any:
    try:
        return getattr(messages, _method(route).output_type.name).FromString(reply)
    except DecodeError as error:
        raise ValueError("not the method's message") from error


def _outcome(result: Any, answer: str) -> Outcome:
    kind = result.WhichOneof("outcome")
    if kind == "error":
        return error_of(result.error.code, result.error.message)
    if kind != answer:
        raise ValueError("a result with no outcome, or with that of another method")
    return Answer(getattr(result, answer), ("cpu" if answer == "point" else result.device,))


def _failure(endpoint: Endpoint, error: grpc.RpcError) -> PairingdError:
    # Both libraries give pairs here, though the stubs say otherwise.
    trailers = dict(tuple(cast(Any, error.trailing_metadata() or ())))
    code = trailers.get("pairingd-error-code") or _BARE_STATUSES.get(error.code())
    message = error.details() or error.code().name
    failure = unreachable(endpoint.address, message) if code is None else error_of(code, message)
    wait, pushback = trailers.get("retry-after", ""), trailers.get("grpc-retry-pushback-ms")
    if pushback is None:
        failure.retry_after = float(wait) if wait.isdecimal() else None
    elif pushback.isdecimal():
        failure.retry_after = float(pushback) / 1000
    else:
        # gRFC A6: a pushback that is negative or no number means that the call is not retried.
        failure.retryable = False
    return failure
