"""What reaches standard error, even if nobody reads it, and SIGHUP."""

import json
import os
import signal
import socket
import ssl
import subprocess
from contextlib import contextmanager

import grpc
import httpx
import psutil
import pytest

from pairingd._proto.pairingd_pb2 import PairRequest
from support.keys import keygen
from support.peers import GOOD, GT, LONG, ONE, read_reply, wait_for_batches
from support.rpc import raw, stub
from support.service import PAIRINGD, Service, environment, wait_for
from support.tls import self_signed


@contextmanager
def serving(*flags, **streams):
    """A service whose log cannot tell its ports, with its port for REST."""
    command = [*PAIRINGD, "serve", "--port=0", "--grpc-port=0", "--no-discover", *flags]
    with subprocess.Popen(command, env=environment(), **streams) as process:

        def listeners():
            assert process.poll() is None
            sockets = psutil.Process(process.pid).net_connections()
            return len(sockets) == 2 and sockets

        try:
            yield process, min(wait_for(listeners, seconds=120), key=lambda s: s.fd).laddr.port
        finally:
            process.kill()


def dropped_after(port, requests):
    with socket.create_connection(("127.0.0.1", port), timeout=60) as peer:
        file = peer.makefile("rb")
        for _ in range(requests // 50):
            peer.sendall(b"GET /v1/pairings HTTP/1.1\r\nhost: t\r\n\r\n" * 50)
            assert {read_reply(file)[0] for _ in range(50)} == {405}
    lines = httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text.splitlines()
    return next(float(x.split()[1]) for x in lines if x.startswith("pairingd_log_lines_dropped"))


@pytest.mark.parametrize("level", ["warning", "error"])
def test_usage_is_logged_at_every_level(level):
    with serving(f"--log-level={level}", stderr=subprocess.PIPE) as (process, port):
        url = f"http://127.0.0.1:{port}/v1/pairings"
        assert httpx.post(url, json=ONE, trust_env=False, timeout=60).status_code == 200
        process.terminate()
        assert [(x["event"], x["pairs"]) for x in map(json.loads, process.stderr)] == [("usage", 1)]


@pytest.mark.parametrize("then", ["read", "stop"])
def test_a_log_that_is_not_read_costs_only_lines(then):
    with serving(stderr=subprocess.PIPE) as (process, port):
        dropped = dropped_after(port, 6000)
        assert dropped > 0
        if then == "read":
            lines = map(json.loads, process.stderr)
            assert next(x for x in lines if x["event"] == "log lines dropped")["lines"] == dropped
        process.terminate()
        assert process.wait(60) == 0


@pytest.mark.parametrize("how", ["at the start", "by its reader"])
def test_a_closed_log_costs_only_lines(how):
    if how == "at the start":
        streams = {"preexec_fn": lambda: os.closerange(0, 3)}
    else:
        streams = {"stderr": subprocess.PIPE}
    with serving(**streams) as (process, port):
        if process.stderr:
            process.stderr.close()
            wait_for(lambda: dropped_after(port, 50), seconds=60)
        url = f"http://127.0.0.1:{port}/v1/pairings"
        assert httpx.post(url, json=ONE, trust_env=False).json()["results"][0]["gt"] == GT
        process.terminate()
        assert process.wait(60) == 0


def test_sighup_reloads_keys_and_certificates_and_work_goes_on(tmp_path):
    cert, key = self_signed(tmp_path)
    api_key = keygen(tmp_path / "keys", "alice", "--admin")
    flags = ["--tls-cert", cert, "--tls-key", key, "--api-keys", tmp_path / "keys", "--threads=1"]
    trusting = ssl.create_default_context(cafile=cert)

    def both_ports_show_the_files_certificate():
        url, trust = f"{service.url}/healthz", ssl.create_default_context(cafile=cert)
        assert httpx.get(url, verify=trust, trust_env=False).status_code == 200
        with stub(service, grpc.ssl_channel_credentials(cert.read_bytes())) as rpc:
            assert rpc.Pair(PairRequest(curve="bls12-381", pairs=[raw(GOOD)]), metadata=key_pairs)

    with (
        Service(*flags, key=api_key, verify=trusting) as service,
        stub(service, grpc.ssl_channel_credentials(cert.read_bytes())) as earlier,
    ):
        key_pairs = [("authorization", f"Bearer {api_key}")]
        batch = PairRequest(curve="ss1223", **raw({g: LONG[g] for g in GOOD}), pairs=LONG["pairs"])
        running = earlier.Pair.future(batch, metadata=key_pairs)
        wait_for_batches(service, 1)
        service.process.send_signal(signal.SIGHUP)
        wait_for(lambda: service.events("certificate reloaded"), seconds=60)
        assert not running.done()
        running.cancel()

        key.write_text("half written")
        wait_for(lambda: service.metric("pairingd_reload_failing", file="certificate"), seconds=60)
        both_ports_show_the_files_certificate()

        self_signed(tmp_path)
        service.process.send_signal(signal.SIGHUP)
        wait_for(lambda: len(service.events("certificate reloaded")) > 1, seconds=60)
        both_ports_show_the_files_certificate()
