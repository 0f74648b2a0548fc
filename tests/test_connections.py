"""Connections and streams that are idle, or too many."""

import json
import socket
import time
from contextlib import ExitStack

import h2.connection
import h2.events
import pytest

from pairingd._proto.pairingd_pb2 import PairRequest
from pairingd_server.requests.open_requests import MOST_OPEN
from support.http2 import call_headers
from support.keys import keygen, metadata
from support.peers import GOOD, GT, ONE, connect, read_reply, request
from support.programs import program
from support.rpc import raw, stub
from support.service import PAIRINGD, Service, wait_for


def ask(peer):
    peer.sendall(request(ONE))
    with peer.makefile("rb") as file:
        return json.loads(read_reply(file)[2])["results"][0]["gt"]


@pytest.mark.parametrize(
    ("flags", "seconds"),
    [(["--peer-timeout=0.5"], 2.5), pytest.param([], 65, marks=pytest.mark.slow)],
)
def test_an_idle_connection_outlasts_the_peer_timeout(flags, seconds):
    with Service(*flags) as service, connect(service) as used, connect(service) as unused:
        assert ask(used) == GT
        time.sleep(seconds)
        assert ask(used) == GT
        assert unused.recv(1) == b"" if flags else ask(unused) == GT


@pytest.mark.parametrize(("limits", "is_short"), [("128:2048", False), ("128:128", True)])
def test_idle_connections_do_not_use_up_the_descriptors(limits, is_short):
    command = [program("prlimit"), f"--nofile={limits}", *PAIRINGD]
    with Service("--threads=1", command=command) as service, ExitStack() as stack:
        for _ in range(200):
            assert ask(stack.enter_context(connect(service))) == GT
        assert service.http.get("/healthz").status_code == 200
        if is_short:
            wait_for(lambda: service.events("too many connections"), seconds=60)
        else:
            assert not service.events("too many connections")


def test_idle_streams_are_capped_and_keep_no_other_tenant_or_call_out(tmp_path):
    hog, other = (metadata(keygen(tmp_path / "keys", name)) for name in ("hog", "other"))
    headers = call_headers("PairStream", dict(hog))
    with (
        Service("--api-keys", tmp_path / "keys", "--admin-port=0") as service,
        ExitStack() as stack,
    ):
        host, _, port = service.grpc_address.partition(":")
        for streams in [1024] * (MOST_OPEN // 1024) + [5]:
            peer = stack.enter_context(socket.create_connection((host, int(port)), timeout=60))
            http2 = h2.connection.H2Connection()
            http2.initiate_connection()
            for number in range(streams):
                http2.send_headers(2 * number + 1, headers)
            http2.ping(bytes(8))
            peer.sendall(http2.data_to_send())
            events = []
            while not any(isinstance(event, h2.events.PingAckReceived) for event in events):
                events += http2.receive_data(peer.recv(1 << 16))
        refused = {"name": "pairingd_refusals_total", "code": "overloaded"}
        wait_for(lambda: service.metric(**refused) == 5, seconds=60)
        one = PairRequest(curve="bls12-381", pairs=[raw(GOOD)])
        with stub(service) as rpc:
            assert rpc.Pair(one, metadata=hog).results[0].gt.hex() == GT
            assert len(list(rpc.PairStream(iter([one]), metadata=other))) == 1
