"""The cases of gRPC's interoperability tests that apply to a server, on this service's methods.

They are in doc/interop-test-descriptions.md of gRPC's repository. The large and the compressed
cases, and the empty call, are with the methods' own tests. The case of a special status message
does not apply, since no method echoes its caller's text.
"""

import itertools
import queue
import socket
import struct
import subprocess
from types import SimpleNamespace

import grpc
import h2.connection
import h2.errors
import h2.events
import pytest
from grpc_health.v1.health_pb2 import HealthListResponse
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from pairingd._proto.pairingd_pb2 import PairRequest
from support.http2 import call_headers, framed, raw_call
from support.peers import GOOD, GT
from support.programs import program
from support.rpc import failure, raw, stub
from support.service import wait_for

ONE = PairRequest(curve="bls12-381", pairs=[raw(GOOD)])
MESSAGE = framed(ONE.SerializeToString())
INTERNAL, UNIMPLEMENTED = "13", "12"


@pytest.fixture(scope="module")
def rpc(service):
    with stub(service) as calls:
        yield calls


@pytest.mark.parametrize(
    ("data", "headers", "http", "status"),
    [
        (MESSAGE, {"content-type": "application/grpc+proto"}, "200", "0"),
        (MESSAGE, {"grpc-encoding": "snappy", "x-trace-bin": "q6ur"}, "200", "0"),
        (MESSAGE, {"content-type": "application/json"}, "415", "3"),
        (MESSAGE, {"content-type": "application/grpc-web"}, "415", "3"),
        (MESSAGE, {":method": "PUT"}, "405", INTERNAL),
        (MESSAGE, {"grpc-timeout": "soon"}, "200", INTERNAL),
        (b"\1" + MESSAGE[1:], {"grpc-encoding": "snappy"}, "200", UNIMPLEMENTED),
        (b"\1" + MESSAGE[1:], {}, "200", INTERNAL),
        (b"\2" + MESSAGE[1:], {"grpc-encoding": "gzip"}, "200", INTERNAL),
        (b"", {}, "200", UNIMPLEMENTED),
        (MESSAGE * 2, {}, "200", UNIMPLEMENTED),
        (MESSAGE, {":path": "/pairingd.v1.Pairings/Nothing"}, "200", UNIMPLEMENTED),
        (MESSAGE, {":path": "/pairingd.v1.Nothing/Pair"}, "200", UNIMPLEMENTED),
    ],
    ids=lambda each: str(len(each)) if isinstance(each, bytes) else str(each),
)
def test_a_unary_call_gets_the_status_that_the_specification_names(
    service, data, headers, http, status
):
    fields, replies = raw_call(service, "Pair", data, headers=headers)
    assert (fields[":status"], fields["grpc-status"]) == (http, status)
    assert len(replies) == (status == "0")
    assert "gzip" in fields["grpc-accept-encoding"]


def test_a_deadline_in_mid_reply_cancels_the_stream(service):
    host, _, port = service.grpc_address.partition(":")
    wordy = PairRequest(curve="bls12-381", pairs=[{"g1": b"\0"}] * 3000)
    http2, events = h2.connection.H2Connection(), []
    http2.initiate_connection()
    http2.send_headers(1, call_headers("Pair", {"grpc-timeout": "3S"}))
    http2.send_data(1, framed(wordy.SerializeToString()), end_stream=True)
    with socket.create_connection((host, int(port)), timeout=60) as peer:
        while not (events and isinstance(events[-1], h2.events.StreamReset)):
            peer.sendall(http2.data_to_send())  # It never opens its window.
            events += http2.receive_data(peer.recv(1 << 16))
    assert any(isinstance(event, h2.events.DataReceived) for event in events)
    assert events[-1].error_code == h2.errors.ErrorCodes.CANCEL


def test_empty_stream(rpc):
    assert list(rpc.PairStream(iter([]))) == []


@pytest.mark.parametrize("answers", [0, 1, 4])
def test_ping_pong_and_then_a_cancel(service, rpc, answers):
    requests = queue.Queue()
    stream = rpc.PairStream(iter(requests.get, None))
    for _ in range(answers):
        requests.put(ONE)
        assert next(stream).results[0].gt.hex() == GT
    stream.cancel()
    requests.put(None)
    assert stream.code() == grpc.StatusCode.CANCELLED
    wait_for(lambda: service.metric("pairingd_request_memory_bytes") == 0, seconds=60)


def test_timeout_on_sleeping_server(rpc):
    requests = queue.Queue()
    stream = rpc.PairStream(iter(requests.get, None), timeout=0.001)
    assert failure(next, stream)[0] == "DEADLINE_EXCEEDED"
    requests.put(None)


def test_custom_metadata(rpc):
    sent = [("x-request-id", "order-17"), ("x-trace-bin", struct.pack(">I", 0xABABAB))]
    _, call = rpc.Pair.with_call(ONE, metadata=sent)
    assert dict(call.trailing_metadata())["x-request-id"] == "order-17"


@pytest.mark.parametrize("addresses", [1, 2, 9, 30])
def test_a_target_may_list_addresses(service, addresses):
    target = SimpleNamespace(grpc_address="ipv4:" + ",".join([service.grpc_address] * addresses))
    with stub(target) as rpc:
        assert [rpc.Pair(ONE).results[0].gt.hex() for _ in range(2)] == [GT] * 2


def test_health_lists_the_services(rpc):
    reply = HealthListResponse.FromString(
        rpc.channel.unary_unary("/grpc.health.v1.Health/List")(b"")
    )
    assert reply.statuses["pairingd.v1.Pairings"].status == 1


@pytest.mark.parametrize(
    ("version", "symbol"),
    list(
        itertools.product(["v1", "v1alpha"], ["pairingd.v1.Pairings.Pair", "pairingd.v1.Nothing"])
    ),
)
def test_reflection_finds_a_method_by_its_name(rpc, version, symbol):
    path = f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
    request = ServerReflectionRequest(file_containing_symbol=symbol)
    [reply] = rpc.channel.stream_stream(path)(iter([request.SerializeToString()]))
    response = ServerReflectionResponse.FromString(reply)
    assert response.original_request == request
    assert response.HasField("file_descriptor_response") == symbol.endswith("Pair")


def test_grpcurl_describes_every_service_that_is_listed(service):
    command = [program("grpcurl"), "-plaintext", service.grpc_address, "describe"]
    text = subprocess.run(command, capture_output=True, check=True, text=True, timeout=60).stdout
    assert "grpc.reflection.v1.ServerReflection is a service" in text
