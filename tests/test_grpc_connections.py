"""Calls that share a gRPC connection, as they do behind a proxy."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairingd._proto.pairingd_pb2 import PairRequest, ValueResponse
from support.http2 import PREFACE, framed, raw_call
from support.peers import GOOD, GT, wait_for_cut_offs
from support.rpc import failure, raw, stub
from support.service import Service, wait_for

ONE = PairRequest(curve="bls12-381", pairs=[raw(GOOD)])
# The client then takes no more than 64 KiB of a reply that is not being read.
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0)]


def wordy(pairs):
    return PairRequest(curve="bls12-381", pairs=[{"g1": b"\0"}] * pairs)


@pytest.fixture(scope="module")
def hasty():
    with Service("--peer-timeout=1", "--max-body-bytes=2000000") as service:
        yield service


def test_a_stalled_call_ends_alone_and_leaves_nothing_behind(hasty):
    process, over = psutil.Process(hasty.process.pid), threading.Event()

    def patient():
        yield ONE
        over.wait()
        yield ONE

    with stub(hasty, options=SMALL_WINDOW) as rpc:
        neighbour = rpc.PairStream(patient())
        assert next(neighbour).results[0].gt.hex() == GT
        hasty.metric("pairingd_transfer_bytes")
        descriptors = process.num_fds()
        stalled = [rpc.PairStream(iter([wordy(5000)])) for _ in range(8)]
        wait_for_cut_offs(hasty, 8)
        assert {failure(next, stream)[0] for stream in stalled} == {"UNAVAILABLE"}
        over.set()
        assert [reply.results[0].gt.hex() for reply in neighbour] == [GT]
        assert process.num_fds() <= descriptors
    wait_for(lambda: hasty.metric("pairingd_request_memory_bytes") == 0, seconds=30)


def test_busy_streams_and_slow_readers_are_not_cut(hasty):
    def pause_between_messages(_):
        def messages():
            for _ in range(3):
                yield ONE
                time.sleep(1.5)

        return len(list(rpc.PairStream(messages())))

    def read_slowly():
        """At 4 times the least rate, behind the megabytes that the client has taken unread."""
        count = 0
        for count, reply in enumerate(rpc.PairStream(iter([wordy(1000)] * 100)), 1):
            if count < 12:
                time.sleep(reply.ByteSize() / (4 << 16))
        return count

    with stub(hasty) as rpc, ThreadPoolExecutor(31) as threads:
        slow = threads.submit(read_slowly)
        assert list(threads.map(pause_between_messages, range(30))) == [3] * 30
        assert slow.result() == 100


@pytest.mark.parametrize("compression", [grpc.Compression.Gzip, grpc.Compression.Deflate])
def test_compressed_messages_are_read_within_the_limit(hasty, compression):
    many = PairRequest(curve="bls12-381", pairs=[raw(GOOD)] * 4)
    with stub(hasty) as rpc:
        assert rpc.Pair(many, compression=compression).results[3].gt.hex() == GT
        assert len(list(rpc.PairStream(iter([many] * 2), compression=compression))) == 2
        bomb = PairRequest(curve="bls12-381", g1=bytes(20_000_000))
        assert failure(rpc.Pair, bomb, compression=compression)[1] == "too_large"
        assert (
            failure(rpc.channel.unary_unary("/pairingd.v1.Pairings/No"), b"")[0] == "UNIMPLEMENTED"
        )


def test_an_old_connection_is_replaced_and_no_call_fails():
    over, ports = threading.Event(), set()

    def long_lived():
        yield ONE
        over.wait()
        yield ONE

    with Service("--max-connection-age=0.3") as service, stub(service) as rpc:
        stream = rpc.PairStream(long_lived())
        next(stream)

        def has_moved_twice():
            assert rpc.Pair(ONE).results[0].gt.hex() == GT
            sockets = psutil.Process(service.process.pid).net_connections()
            ports.update(each.raddr.port for each in sockets if each.raddr)
            return len(ports) >= 3

        wait_for(has_moved_twice, seconds=60)
        over.set()
        assert len(list(stream)) == 1
        wait_for(lambda: service.http.get("/healthz").headers.get("connection"), seconds=60)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 700), max_size=5), st.sampled_from([None, 0, 1, 255]))
def test_messages_may_be_cut_into_frames_anywhere(service, cuts, padding):
    data = framed(ONE.SerializeToString()) * 2
    trailers, replies = raw_call(service, "PairStream", data, cuts, padding=padding)
    assert trailers["grpc-status"] == "0"
    assert [ValueResponse.FromString(each).results[0].gt.hex() for each in replies] == [GT] * 2


@settings(max_examples=60)
@given(st.sampled_from(["Pair", "PairStream"]), st.integers(0, 2), st.integers(0, 40), st.binary())
def test_any_bytes_get_a_status(service, method, flag, length, content):
    data = bytes([flag]) + length.to_bytes(4) + content
    trailers, _ = raw_call(service, method, data, headers=[("grpc-encoding", "gzip")])
    assert trailers["pairingd-error-code"] in ("bad_request", "too_large")


@pytest.mark.parametrize("start", [b"", PREFACE[:9], b"GET / HTTP/1.1\r\nhost: t\r\n\r\n"])
def test_a_peer_that_does_not_speak_http2_is_dropped(hasty, start):
    host, _, port = hasty.grpc_address.partition(":")
    with socket.create_connection((host, int(port)), timeout=60) as peer:
        peer.sendall(start)
        assert len(peer.makefile("rb").read()) < 100
