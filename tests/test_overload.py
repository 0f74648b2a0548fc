"""A full queue, deadlines, callers who leave, and peers who stall."""

import json
import socket
import threading
from contextlib import ExitStack

import pytest

from pairingd._proto.pairingd_pb2 import PairRequest
from support.peers import GOOD, GT, LONG, ONE, WORDY, posted, wait_for_batches, wait_for_cut_offs
from support.rpc import failure, raw, stub
from support.service import Service, pairingd, wait_for

SMALL_BUDGET = ["--max-body-bytes=4000000", "--transfer-bytes=4000000"]


def test_a_full_queue_refuses_large_work_and_takes_small():
    with Service("--threads=1") as service, posted(service, LONG), posted(service, LONG):
        wait_for_batches(service, 2)
        refused = service.post("pairings", **LONG)
        assert (refused.status_code, refused.json()["error"]["code"]) == (429, "overloaded")
        assert int(refused.headers["retry-after"]) >= 1
        with posted(service, b"", length=1_000_000) as early:
            assert early.recv(12) == b"HTTP/1.1 429"
        with stub(service) as rpc:
            request = PairRequest(curve="bls12-381", **raw(GOOD), pairs=[{}] * 65536)
            assert failure(rpc.Pair, request) == ("RESOURCE_EXHAUSTED", "overloaded")
        assert service.results("pairings", **ONE)[0]["gt"] == GT
        assert service.metric("pairingd_queue_batches") == 2, "the pair did not wait for them"


def test_one_tenant_cannot_fill_anothers_share(tmp_path):
    greedy, modest = (
        pairingd("keygen", name, "--file", tmp_path / "keys").stdout.strip() for name in "ab"
    )
    with ExitStack() as stack:
        service = stack.enter_context(
            Service("--api-keys", tmp_path / "keys", "--admin-port=0", key=greedy)
        )
        for count, key in enumerate((greedy, greedy, modest), 1):
            stack.enter_context(posted(service, LONG, key=key))
            wait_for_batches(service, count)
        assert service.post("pairings", **{**ONE, "pairs": ONE["pairs"] * 50}).status_code == 429
        assert service.post("pairings", **ONE).status_code == 200, "a small one always fits"
        headers = {"authorization": f"Bearer {modest}"}
        assert service.http.post("/v1/pairings", json=ONE, headers=headers).status_code == 200


def test_work_is_dropped_when_its_caller_leaves_or_its_time_is_up():
    with Service("--threads=1") as service:
        with posted(service, LONG):
            wait_for_batches(service, 1)
        wait_for_batches(service, 0)
        late = service.post("pairings", **LONG, timeout_ms=100)
        assert (late.status_code, late.json()["error"]["code"]) == (504, "deadline_exceeded")
        assert service.metric("pairingd_queue_pairs") == 0
        assert service.devices()["cpu"]["answered"] < 65536
        assert service.metric("pairingd_requests_total", code="cancelled") == 1


def test_stalled_uploads_lose_their_bytes_to_a_live_one():
    with ExitStack() as stack:
        service = stack.enter_context(Service(*SMALL_BUDGET, "--peer-timeout=600"))
        for _ in range(100):
            stack.enter_context(posted(service, b" " * 39_000, length=3_000_000))
        wait_for(lambda: service.metric("pairingd_transfer_bytes") == 3_900_000)
        assert service.results("pairings", **ONE)[0]["gt"] == GT
        padded = json.dumps(ONE).ljust(3_000_000)
        wait_for(lambda: service.http.post("/v1/pairings", content=padded).is_success, seconds=60)
        wait_for_cut_offs(service, 70)


@pytest.mark.parametrize("flags", [SMALL_BUDGET, ["--peer-timeout=2"]], ids=["budget", "time"])
def test_a_reply_that_is_not_read_is_let_go(flags):
    with Service(*flags) as service:
        with posted(service, WORDY):
            wait_for_cut_offs(service, 1)
        with stub(service, options=[("grpc.http2.bdp_probe", 0)]) as rpc:
            request = PairRequest(curve="bls12-381", pairs=[{"g1": b"\0"}] * 65536)
            stream = rpc.PairStream(iter([request]))
            wait_for_cut_offs(service, 2)
            assert failure(next, stream)[0] == "UNAVAILABLE"
        assert service.metric("pairingd_transfer_bytes") == 0


def test_peers_that_say_nothing_or_too_little_time_out():
    with Service("--peer-timeout=1") as service:
        with posted(service, b"{", length=100) as peer:
            assert peer.recv(12) == b"HTTP/1.1 408"
        for start in (b"", b"GET /healthz HTT"):
            with socket.create_connection(("127.0.0.1", service.port), timeout=60) as peer:
                peer.sendall(start)
                assert peer.recv(1) == b""
        with stub(service) as rpc, ExitStack() as stack:
            over = threading.Event()
            stack.callback(over.set)
            silent = rpc.channel.stream_unary("/pairingd.v1.Pairings/Pair")
            assert failure(silent, iter(over.wait, True)) == ("UNAVAILABLE", "slow_peer")
