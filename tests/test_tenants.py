"""Revocation, expiry, scopes, rates, weights and usage, in a running service."""

import json
import queue
import re
import resource
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial

import psutil
import pytest

from pairingd import _native
from pairingd._proto.pairingd_pb2 import PairRequest
from support.http2 import framed, raw_call
from support.keys import bearer, keygen, metadata, revoke, run
from support.peers import GOOD, GT, LONG, ONE, connect, posted, read_reply, wait_for_batches
from support.rpc import failure, raw, stub
from support.service import Service, wait_for

MESSAGE = PairRequest(curve="bls12-381", pairs=[raw(GOOD)])


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("tenants") / "keys.json"
    keygen(path, "first")
    return path


@pytest.fixture(scope="module")
def service(file):
    flags = ["--admin-port=0", "--threads=1"]
    with Service("--api-keys", file, *flags, key=keygen(file, "ops", "--admin")) as running:
        yield running


def post(service, key, pairs=1):
    body = {"curve": "bls12-381", **GOOD, "pairs": [{}] * pairs}
    return service.http.post("/v1/pairings", json=body, headers=bearer(key))


def used(service, tenant):
    return service.metric("pairingd_tenant_pairings_total", tenant=tenant)


@pytest.mark.parametrize("text", ["", " \n", '{"version": 1, "keys": [}', None])
def test_a_bad_file_keeps_the_keys_and_says_so_with_no_request(service, file, text):
    key, good = keygen(file, "kept"), file.read_text()
    assert post(service, key).status_code == 200
    file.unlink() if text is None else file.write_text(text)
    try:
        wait_for(lambda: service.metric("pairingd_reload_failing", file="keys"), seconds=60)
        assert post(service, key).status_code == 200
    finally:
        file.write_text(good)
    revoke(file, key)
    assert post(service, key).status_code == 401
    assert service.metric("pairingd_reload_failing") == 0


@pytest.mark.parametrize("spare", [True, False], ids=["used up", "taken away"])
def test_a_revocation_holds_although_descriptors_have_run_out(service, file, spare):
    key, process = keygen(file, "doomed"), psutil.Process(service.process.pid)
    assert post(service, key).status_code == 200
    limits = process.rlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(process.rlimit, resource.RLIMIT_NOFILE, limits)
        most = process.num_fds() + 20 if spare else 3
        process.rlimit(resource.RLIMIT_NOFILE, (most, limits[1]))
        if spare:
            for _ in range(40):
                stack.enter_context(connect(service))
            wait_for(lambda: process.num_fds() == most, seconds=60)
        revoke(file, key)
        assert post(service, key).status_code == (401 if spare else 200)
        if not spare:
            wait_for(lambda: "Too many open files" in service.log(), seconds=60)
    assert post(service, key).status_code == 401


@pytest.mark.parametrize("how", ["revoked", "expired"])
def test_a_stream_ends_at_its_next_message_once_its_key_is_gone(service, file, how):
    end = datetime.now(UTC) + timedelta(seconds=4)
    key = keygen(file, "streaming", *([f"--expires={end.isoformat()}"] if how == "expired" else []))
    messages = queue.Queue()
    with stub(service) as rpc:
        stream = rpc.PairStream(iter(messages.get, None), metadata=metadata(key))
        messages.put(MESSAGE)
        assert next(stream).results[0].gt.hex() == GT
        if how == "revoked":
            revoke(file, key)
        else:
            time.sleep(max(0, (end - datetime.now(UTC)).total_seconds()))
        messages.put(MESSAGE)
        assert failure(next, stream) == ("UNAUTHENTICATED", "unauthenticated")
        messages.put(None)
    assert how in post(service, key).json()["error"]["message"]


def test_messages_that_wait_for_the_rate_end_with_their_key(service, file):
    key = keygen(file, "waiting")
    run(file, "keys", "limit", "waiting", "--rate=1")
    message = PairRequest(curve="bls12-381", pairs=[raw(GOOD)] * 1000)
    with stub(service) as rpc:
        stream = rpc.PairStream(iter([message] * 3), metadata=metadata(key), timeout=20)
        assert len(next(stream).results) == 1000
        revoke(file, key)
        assert failure(next, stream) == ("UNAUTHENTICATED", "unauthenticated")
    assert used(service, "waiting") == 1000


def revoke_in_mid_upload(service, file, key):
    wait_for(lambda: service.metric("pairingd_transfer_bytes"), seconds=60)
    revoke(file, key)


def test_a_rest_upload_does_not_outlast_its_key(service, file):
    key, body = keygen(file, "uploading"), json.dumps(ONE).encode()
    with posted(service, body[:-1], len(body), key) as peer, peer.makefile("rb") as replies:
        revoke_in_mid_upload(service, file, key)
        peer.sendall(body[-1:])
        assert read_reply(replies)[0] == 401


@pytest.mark.parametrize("method", ["Pair", "PairStream"])
def test_a_grpc_upload_does_not_outlast_its_key(service, file, method):
    key, data = keygen(file, "uploading"), framed(MESSAGE.SerializeToString())
    at_cut = partial(revoke_in_mid_upload, service, file, key)
    trailers, replies = raw_call(service, method, data, [len(data) - 1], metadata(key), at_cut)
    assert (trailers["pairingd-error-code"], replies) == ("unauthenticated", [])


@pytest.mark.parametrize("place", [0, 1], ids=["above", "below"])
@pytest.mark.parametrize(
    ("limit", "status"), [({"expires": "2020-01-01"}, 401), ({"scope": "add"}, 403)]
)
def test_a_limit_holds_on_any_copy_of_a_keys_entry(service, file, place, limit, status):
    key = keygen(file, "copied")
    stored = json.loads(file.read_text()) | {"version": 2}
    stored["keys"].insert(len(stored["keys"]) - 1 + place, stored["keys"][-1] | limit)
    file.write_text(json.dumps(stored))
    assert post(service, key).status_code == status


def test_a_senders_key_can_only_add(service, file):
    key = keygen(file, "mailbox", "--scope=add")
    paths = service.http.get(f"{service.admin_url}/openapi.json").json()["paths"]
    paths |= {"/v1/activity": ["get"]}
    allowed = [
        (method, path)
        for path, methods in paths.items()
        for method in methods
        if path.startswith("/v1/")
        and service.http.request(
            method, service.admin_url + re.sub("{.*?}", "a", path), headers=bearer(key)
        ).status_code
        != 403
    ]
    adding = ["/v1/indexes/{name}/add", "/v1/archives/{name}/compare", "/v1/archives/{name}/add"]
    assert allowed == [("post", path) for path in adding]
    with stub(service) as rpc:
        calls = {r.name: rpc.channel.unary_unary(f"/{r.service}/{r.rpc}") for r in _native.routes()}
        codes = {
            name: failure(call, b"", metadata=metadata(key))[1] for name, call in calls.items()
        }
    reached = {name for name, code in codes.items() if code != "forbidden"}
    assert reached == {"index_add", "archive_compare", "archive_add"}


def test_a_tenant_in_debt_waits_and_others_do_not(service, file):
    key, other = keygen(file, "limited"), keygen(file, "free")
    run(file, "keys", "limit", "limited", "--rate=2")
    assert post(service, key, pairs=202).status_code == 200
    refused = post(service, key)
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "rate_limited")
    assert 60 < int(refused.headers["retry-after"]) <= 100
    assert post(service, other).status_code == 200
    with stub(service) as rpc:
        trailers = dict(rpc.Pair.future(MESSAGE, metadata=metadata(key)).trailing_metadata())
    assert trailers["pairingd-error-code"] == "rate_limited"
    assert int(trailers["grpc-retry-pushback-ms"]) == 1000 * int(trailers["retry-after"])
    run(file, "keys", "limit", "limited", "--rate=1000")
    wait_for(lambda: post(service, key).status_code == 200, seconds=60)


def test_batches_sent_together_do_not_all_slip_past_the_rate(service, file):
    key = keygen(file, "bursty")
    run(file, "keys", "limit", "bursty", "--rate=1")
    body = {"curve": "bls12-381", **GOOD, "pairs": [{}] * 1000}
    with ExitStack() as stack:
        peers = [stack.enter_context(posted(service, body, key=key)) for _ in range(5)]
        assert sorted(read_reply(p.makefile("rb"))[0] for p in peers) == [200, 429, 429, 429, 429]


def test_a_rate_slows_a_stream(service, file):
    key = keygen(file, "steady")
    run(file, "keys", "limit", "steady", "--rate=100")
    message, began = PairRequest(curve="bls12-381", pairs=[raw(GOOD)] * 100), time.monotonic()
    with stub(service) as rpc:
        assert len(list(rpc.PairStream(iter([message] * 3), metadata=metadata(key)))) == 3
    assert time.monotonic() - began >= 1


def test_weights_divide_a_busy_pool_and_cancelled_work_is_billed(service, file):
    keys = {tenant: keygen(file, tenant) for tenant in ("heavy", "light")}
    run(file, "keys", "limit", "heavy", "--weight=3")
    before = service.devices()["cpu"]["answered"]
    with posted(service, LONG, key=keys["light"]), posted(service, LONG, key=keys["heavy"]):
        wait_for_batches(service, 2)
        start = service.devices()["cpu"]["answered"]
        wait_for(lambda: service.devices()["cpu"]["answered"] - start > 1500)
    wait_for_batches(service, 0)

    def is_all_billed():
        computed = service.devices()["cpu"]["answered"] - before
        return used(service, "heavy") + used(service, "light") == computed

    wait_for(is_all_billed, seconds=60)
    assert used(service, "heavy") > 1.7 * (used(service, "light") - (start - before)) > 0


def test_work_that_timed_out_is_billed_and_logged():
    with Service("--threads=1", "--admin-port=0") as service:
        service.answer("pairings", **ONE)
        assert service.post("pairings", **LONG, timeout_ms=2000).status_code == 504
        wait_for(lambda: 1 < used(service, "anonymous") == service.devices()["cpu"]["answered"])
        billed = used(service, "anonymous")
        service.process.terminate()
        service.process.wait(60)
        assert service.events("usage")[-1]["pairs"] >= billed
