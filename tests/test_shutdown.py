"""What SIGTERM does."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from pairingd._proto.pairingd_pb2 import PairRequest
from support.data import generators
from support.peers import posted, read_reply
from support.rpc import failure, raw, stub
from support.service import Service, wait_for

GOOD, GT = generators("bls12-381")


def rest(service, pairs):
    return service.post("pairings", curve="bls12-381", **GOOD, pairs=[{}] * pairs)


def message(pairs):
    return PairRequest(curve="bls12-381", **raw(GOOD), pairs=[{}] * pairs)


def test_readiness_drops_while_the_service_still_answers():
    with Service("--drain-delay=600") as service, stub(service) as rpc:
        assert service.http.get("/readyz").status_code == 200
        watch = HealthStub(rpc.channel).Watch(HealthCheckRequest(service="pairingd.v1.Pairings"))
        assert next(watch).status == HealthCheckResponse.SERVING
        service.process.terminate()
        wait_for(lambda: service.http.get("/readyz").status_code == 503)
        health = HealthStub(rpc.channel).Check(HealthCheckRequest())
        assert health.status == next(watch).status == HealthCheckResponse.NOT_SERVING
        assert service.http.get("/healthz").status_code == 200
        assert rest(service, 1).headers["connection"] == "close"
        assert rpc.Pair(message(1)).results[0].gt.hex() == GT


def test_accepted_work_finishes_on_both_protocols():
    over = threading.Event()

    def open_ended():
        yield from [message(2000), message(1)]
        over.wait()

    with Service("--threads=1") as service, stub(service) as rpc, ThreadPoolExecutor() as callers:
        posted = callers.submit(rest, service, 3000)
        called = rpc.Pair.future(message(3000))
        stream = rpc.PairStream(open_ended())
        wait_for(lambda: service.metric("pairingd_queue_batches") == 3)
        wait_for(lambda: service.metric("pairingd_pairings_total") >= 1)
        service.process.terminate()
        wait_for(lambda: rest(service, 1).status_code == 503)
        assert rest(service, 1).json()["error"]["code"] == "shutting_down"
        assert failure(rpc.Pair, message(1))[0] == "UNAVAILABLE"

        assert [len(next(stream).results) for _ in range(2)] == [2000, 1]
        assert failure(next, stream) == ("UNAVAILABLE", "shutting_down")
        over.set()
        assert [result["gt"] for result in posted.result().json()["results"]] == [GT] * 3000
        assert [result.gt.hex() for result in called.result().results] == [GT] * 3000
        assert service.process.wait(60) == 0


def test_a_round_robin_channel_leaves_a_draining_replica_and_no_call_fails():
    options = [("grpc.lb_policy_name", "round_robin")]
    with Service("--threads=1") as leaving, Service("--threads=1") as staying:
        both = SimpleNamespace(grpc_address=f"ipv4:{leaving.grpc_address},{staying.grpc_address}")
        with stub(both, options=options) as rpc, posted(leaving, b"{", length=99):
            wait_for(lambda: rpc.Pair(message(1)) and leaving.metric("pairingd_pairings_total"))
            leaving.process.terminate()  # The upload keeps it draining.
            wait_for(lambda: rpc.Pair(message(1)) and rest(leaving, 1).status_code == 503)
            assert [rpc.Pair(message(1)).results[0].gt.hex() for _ in range(20)] == [GT] * 20
            assert leaving.process.poll() is None


def test_work_that_outlasts_the_drain_is_told_why():
    with (
        Service("--threads=1", "--drain-timeout=0.2") as service,
        stub(service) as rpc,
        ThreadPoolExecutor() as callers,
    ):
        posted, called = callers.submit(rest, service, 65536), rpc.Pair.future(message(65536))
        wait_for(lambda: service.metric("pairingd_queue_batches") == 2)
        service.process.terminate()
        assert posted.result().json()["error"]["code"] == "shutting_down"
        assert failure(called.result) == ("UNAVAILABLE", "shutting_down")
        assert service.process.wait(60) == 0


def test_an_upload_that_outlasts_the_drain_is_told_why():
    with (
        Service("--drain-timeout=0.2") as service,
        posted(service, b"{", length=99) as peer,
        stub(service) as rpc,
    ):
        over = threading.Event()
        called = rpc.channel.stream_unary("/pairingd.v1.Pairings/Pair").future(
            iter(over.wait, True)
        )
        rpc.Pair(message(1))  # On the same connection, so the silent call has arrived.
        wait_for(lambda: service.metric("pairingd_transfer_bytes") == 1)
        service.process.terminate()
        status, _, body = read_reply(peer.makefile("rb"))
        assert (status, b'"shutting_down"' in body) == (503, True)
        assert failure(called.result) == ("UNAVAILABLE", "shutting_down")
        over.set()


def test_no_later_signal_kills_it():
    with Service() as service:
        while service.process.poll() is None:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                service.process.send_signal(number)
            time.sleep(0.002)
        assert service.process.returncode == 0
        assert service.events("stopped")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_no_emulator_is_left_behind(how, tmp_path_factory):
    scratch = {"TMPDIR": str(tmp_path_factory.mktemp("t"))}
    with Service("--emulate=eta163,eta163", env=scratch) as service:
        sockets = [
            card["address"]
            for card in service.wait_for_cards().devices().values()
            if "address" in card
        ]
        emulators = psutil.Process(service.process.pid).children(recursive=True)
        assert len(emulators) == 2
        service.process.send_signal(how)
        service.process.wait(60)
        wait_for(lambda: all(map(is_gone, emulators)), seconds=60)
    folder = Path(sockets[0].removeprefix("unix:")).parent
    if how == signal.SIGKILL:
        with Service("--emulate=eta163", env=scratch) as living, Service(env=scratch):
            assert living.wait_for_cards()
            assert len(list(folder.parent.iterdir())) == 1
    assert not folder.exists()


def test_a_compiler_is_not_left_behind_either(tmp_path):
    with Service("--emulate=eta1223", env={"PAIRINGD_CACHE_DIR": str(tmp_path)}) as service:
        parent = psutil.Process(service.process.pid)
        compilers = wait_for(lambda: len(found := parent.children(recursive=True)) > 1 and found)
        assert service.devices()["card0"]["state"] == "starting"
        assert rest(service, 1).json()["results"] == [{"gt": GT, "device": "cpu"}]
        service.process.terminate()
        assert service.process.wait(60) == 0
        wait_for(lambda: all(map(is_gone, compilers)), seconds=5)
