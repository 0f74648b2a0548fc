"""The service's memory stays within its budget under abuse, and goes back afterwards."""

import os
import re
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import grpc
import pytest

from pairingd import Curve
from pairingd._proto.pairingd_pb2 import PairRequest
from support.peers import GOOD, GT, ONE, connect, read_reply, request
from support.rpc import raw, stub
from support.service import Service, wait_for
from support.tls import self_signed

MIB = 1 << 20
SMALL = {"max-body-bytes": 8, "transfer-bytes": 16, "queue-bytes": 32}


def mebibytes(service, field):
    status = Path(f"/proc/{service.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) // 1024


def rest_requests_that_time_out(service, pairs):
    data = request({"curve": "bls12-381", "timeout_ms": 1500, "pairs": [GOOD] * pairs})

    def post(_):
        with connect(service) as peer, peer.makefile("rb") as file:
            peer.sendall(data)
            return read_reply(file)[0]

    with ThreadPoolExecutor(30) as threads:
        for _ in range(2):
            statuses = set(threads.map(post, range(30)))
            # On a busy machine, one of the thirty may itself stall while memory is short.
            assert statuses & {200, 504} and statuses <= {200, 408, 429, 504}


def grpc_calls_that_time_out(service, pairs):
    # Overlong points make the message as long as the REST body.
    padding = [{"g1": bytes(670)}] * (pairs * 7 // 8)
    message = PairRequest(curve="bls12-381", pairs=[raw(GOOD)] * (pairs // 8) + padding)
    data = message.SerializeToString()

    def call(_):
        with stub(service) as rpc:
            try:
                rpc.channel.unary_unary("/pairingd.v1.Pairings/Pair")(data, timeout=3)
            except grpc.RpcError as error:
                return error.code().name
            return "OK"

    with ThreadPoolExecutor(30) as threads:
        for _ in range(2):
            statuses = set(threads.map(call, range(30)))
            assert statuses <= {"OK", "RESOURCE_EXHAUSTED", "DEADLINE_EXCEEDED", "UNAVAILABLE"}


def streams_that_do_not_read(service, pairs):
    # Errors make long replies for next to no work.
    message = PairRequest(curve="bls12-381", pairs=[{"g1": b"\0"}] * pairs)
    with stub(service, options=[("grpc.http2.bdp_probe", 0)]) as rpc:
        streams = [rpc.PairStream(iter([message] * 4)) for _ in range(40)]
        wait_for(lambda: service.metric("pairingd_refusals_total", code="slow_peer") >= 10)
        for stream in streams:
            stream.cancel()


ABUSES = [rest_requests_that_time_out, grpc_calls_that_time_out, streams_that_do_not_read]


def survive(service, abuses, pairs, idle):
    """Returns the peak, in MiB."""
    for abuse in abuses:
        abuse(service, pairs)
        wait_for(lambda: service.metric("pairingd_request_memory_bytes") == 0, seconds=60)
        wait_for(lambda: mebibytes(service, "VmRSS") < idle, "memory to go back", 30)
        assert service.results("pairings", **ONE)[0]["gt"] == GT
    return mebibytes(service, "VmHWM")


def test_huge_pages_are_off_in_the_service_and_untouched_in_a_client():
    def allowed(pid):
        return "THP_enabled:\t1" in Path(f"/proc/{pid}/status").read_text()

    if not allowed(os.getppid()):
        pytest.skip("this system gives no transparent huge pages")
    Curve("bls12-381")
    with Service() as service:
        assert allowed(os.getpid()) and not allowed(service.process.pid)


@pytest.mark.parametrize("path", ["/v1/pairings", "/v1/indexes/mail/add"])
def test_a_body_in_tiny_chunks_costs_no_more_than_its_length(path):
    head = f"POST {path} HTTP/1.1\r\nhost: localhost\r\ntransfer-encoding: chunked\r\n\r\n"
    with Service("--threads=1") as service, connect(service) as peer:
        start = mebibytes(service, "VmHWM")
        peer.sendall(head.encode() + b"2\r\n  \r\n" * (MIB // 2) + b"0\r\n\r\n")
        assert read_reply(peer.makefile("rb"))[0] == 400
        assert mebibytes(service, "VmHWM") < start + 10


def test_idle_tls_connections_cost_little(tmp_path):
    cert, key = self_signed(tmp_path)
    flags, trust = ["--tls-cert", cert, "--tls-key", key], ssl.create_default_context(cafile=cert)
    with Service(*flags, verify=trust) as service, ExitStack() as stack:
        start = mebibytes(service, "VmHWM")
        for _ in range(400):
            stack.enter_context(connect(service))
        service.http.get("/healthz").raise_for_status()
        assert mebibytes(service, "VmHWM") < start + 400 // 8


def test_a_small_budget_holds():
    """Each abuse sends, or asks for, twice the budget or more."""
    flags = [f"--{name}={size * MIB}" for name, size in SMALL.items()]
    with Service("--threads=1", *flags) as service:
        start = mebibytes(service, "VmRSS")
        assert survive(service, ABUSES, 8192, idle=start + 25) <= start + 48 + 40


@pytest.mark.slow
@pytest.mark.parametrize("abuse", ABUSES)
def test_the_default_budget_holds(abuse):
    with Service("--threads=2") as service:
        peak = survive(service, [abuse], 65536, idle=200)
        time.sleep(2)  # So that the figure is printed after the last pages have gone back.
        print(f"\n{abuse.__name__}: peak {peak} MiB, then {mebibytes(service, 'VmRSS')} MiB")
        assert peak <= 576 + 200
