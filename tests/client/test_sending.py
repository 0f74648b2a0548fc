"""Cutting, concurrency and retries, with a go-between that refuses and delays."""

import asyncio
import itertools
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from pairingd import AsyncClient, errors
from pairingd._api.requester import wait_after
from pairingd_server.requests.errors import STATUSES
from support.clients import BLS, KINDS, connect, multiples, url_of
from support.go_between import GoBetween, Refusal
from support.service import Service, wait_for

G1S, Q, VALUES = multiples(12)
RETRIED = {
    "rate_limited",
    "slow_peer",
    "overloaded",
    "store_unavailable",
    "no_device",
    "shutting_down",
}
PATIENCE = 120


def refusing(*refusals):
    left = list(refusals)

    def answer(_request, honest):
        if left:
            raise left.pop(0)
        return honest()

    return answer


def sizes(between):
    return sorted(len(request["pairs"]) for request in between.requests)


def test_a_call_is_cut_to_the_limit_on_pairs(kind, service):
    with GoBetween(service, max_pairs=5) as between, connect(kind, between) as client:
        assert list(client.pairings(BLS, iter(G1S), g2=Q)) == VALUES
        assert sizes(between) == [2, 5, 5]
        between.requests.clear()
        results = client.products(BLS, [G1S[:2], G1S[:3], G1S[:6], [], G1S[:4], G1S[:1]], g2=Q)
        assert [len(request["products"]) for request in between.requests].count(2) == 2
        assert (results[:2], results[4:]) == ([VALUES[2], VALUES[5]], [VALUES[9], VALUES[0]])
        assert {i: e.code for i, e in results.errors.items()} == {2: "too_large", 3: "empty"}


def test_an_item_past_the_limit_on_bytes_fails_alone(kind, service):
    with GoBetween(service, max_body_bytes=1500) as between, connect(kind, between) as client:
        results = client.pairings(BLS, [*G1S, bytes(2000), G1S[0]], g2=Q)
    assert (results[:12], results[13]) == (VALUES, VALUES[0])
    assert isinstance(results.errors[12], errors.TooLargeError)
    assert sum(sizes(between)) == 13


def test_a_request_is_halved_for_a_replica_with_lower_limits(kind, service):
    def answer(request, honest):
        if len(request["pairs"]) > 4:
            raise Refusal("too_large")
        return honest()

    with GoBetween(service, answer) as between, connect(kind, between) as client:
        assert list(client.pairings(BLS, G1S, g2=Q)) == VALUES
    assert sizes(between) == [3, 3, 3, 3, 6, 6, 12]


def test_requests_overlap_up_to_the_bound_and_results_keep_their_order(kind, service):
    together, last_answered = threading.Barrier(3, timeout=PATIENCE), threading.Event()
    inside, crowds = set(), []

    def answer(request, honest):
        first = request["pairs"][0]["g1"]
        inside.add(first)
        crowds.append(len(inside))
        if first in (G1S[0].hex(), G1S[2].hex(), G1S[4].hex()):
            together.wait()
        if first == G1S[0].hex():
            assert last_answered.wait(PATIENCE)
        reply = honest()
        inside.remove(first)
        if first == G1S[10].hex():
            last_answered.set()
        return reply

    with GoBetween(service, answer) as between:
        with connect(kind, between, batch_size=2, concurrency=3, retries=0) as client:
            assert list(client.pairings(BLS, G1S, g2=Q)) == VALUES
        assert max(crowds) == 3


def test_a_failure_ends_a_call_whose_input_never_would(kind, service):
    def answer(_request, _honest):
        raise Refusal("internal")

    with GoBetween(service, answer) as between:
        with (
            connect(kind, between, batch_size=1, concurrency=2) as client,
            pytest.raises(errors.InternalError),
        ):
            client.pairings(BLS, itertools.cycle(G1S), g2=Q)
        assert len(between.requests) <= 4


def test_each_code_raises_its_exception_and_only_some_are_retried(kind, service):
    def answer(request, _honest):
        raise Refusal(request["curve"])

    with GoBetween(service, answer) as between, connect(kind, between, retries=1) as client:
        for code in STATUSES.keys() - {"too_large"}:
            between.requests.clear()
            with pytest.raises(errors.PairingdError) as caught:
                client.pairings(code, [(G1S[0], Q)])
            assert (type(caught.value).code, str(caught.value)) == (code, "refused")
            assert len(between.requests) == 1 + (code in RETRIED)


def test_a_code_from_a_newer_service_is_kept(kind, service):
    answer = refusing(Refusal("out_of_credit", status=402))
    with (
        GoBetween(service, answer) as between,
        connect(kind, between) as client,
        pytest.raises(errors.PairingdError) as caught,
    ):
        client.pairings(BLS, G1S, g2=Q)
    assert (type(caught.value), caught.value.code) == (errors.PairingdError, "out_of_credit")


def test_retry_after_is_waited_out(kind, service):
    answer = refusing(Refusal("overloaded", retry_after=1))
    with GoBetween(service, answer) as between, connect(kind, between) as client:
        began = time.monotonic()
        assert list(client.pairings(BLS, G1S, g2=Q)) == VALUES
        assert time.monotonic() - began >= 1


@pytest.mark.parametrize("kind", ["grpc", "grpc-async"])
@pytest.mark.parametrize(("pushback_ms", "seconds"), [(400_500, 400.5), (-1, None)])
def test_grpcs_pushback_comes_before_retry_after(kind, service, pushback_ms, seconds):
    answer = refusing(Refusal("overloaded", retry_after=1, pushback_ms=pushback_ms))
    with (
        GoBetween(service, answer) as between,
        connect(kind, between) as client,
        pytest.raises(errors.OverloadedError) as caught,
    ):
        client.pairings(BLS, G1S, g2=Q)
    assert (caught.value.retry_after, len(between.requests)) == (seconds, 1)


def test_a_very_long_retry_after_is_left_to_the_caller(service):
    answer = refusing(Refusal(status=503, retry_after=formatdate(time.time() + 7200, usegmt=True)))
    with (
        GoBetween(service, answer) as between,
        connect("rest", between) as client,
        pytest.raises(errors.UnreachableError) as caught,
    ):
        client.pairings(BLS, G1S, g2=Q)
    assert 3600 < caught.value.retry_after <= 7200


def test_the_wait_doubles_up_to_a_bound():
    error = errors.NoDeviceError("")
    for attempt, most in (0, 0.1), (1, 0.2), (3, 0.8), (7, 5), (5000, 5):
        assert most / 2 <= wait_after(error, attempt) <= most


def test_hang_ups_and_the_bare_statuses_of_a_balancer_are_retried(kind, service):
    for refusal in Refusal(), Refusal(status=502), Refusal(status=503), Refusal(status=504):
        with GoBetween(service, refusing(refusal)) as between, connect(kind, between) as client:
            assert list(client.pairings(BLS, G1S[:1], g2=Q)) == VALUES[:1]
        assert len(between.requests) == 2


def test_nothing_listening(kind):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{bound.getsockname()[1]}"
        nowhere = SimpleNamespace(url=f"http://{address}", grpc_address=address)
        with (
            connect(kind, nowhere, retries=1) as client,
            pytest.raises(errors.UnreachableError) as caught,
        ):
            client.pairings(BLS, G1S, g2=Q)
    assert f"cannot reach {address}" in str(caught.value)


def test_a_replica_killed_in_mid_call_loses_nothing():
    """Each client has requests in flight when it dies, and finishes on its successor."""
    killed, read = threading.Event(), dict.fromkeys(KINDS, 0)

    def until_the_kill(kind):
        while not killed.is_set():
            read[kind] += len(G1S)
            yield from G1S
        read[kind] += len(G1S)
        yield from G1S

    def work(kind):
        with connect(kind, first, batch_size=12, concurrency=2, retries=50) as client:
            return list(client.pairings(BLS, until_the_kill(kind), g2=Q))

    with Service() as first, ThreadPoolExecutor(4) as threads:
        try:
            calls = {kind: threads.submit(work, kind) for kind in KINDS}
            wait_for(lambda: min(read.values()) > 100, "every client to be at work", PATIENCE)
            first.process.kill()
            first.process.wait()
        finally:
            killed.set()
        grpc_port = first.grpc_address.rpartition(":")[2]
        with Service(f"--port={first.port}", f"--grpc-port={grpc_port}"):
            for kind, call in calls.items():
                assert call.result() == VALUES * (read[kind] // len(G1S))


def test_the_timeout(kind, service):
    released = threading.Event()

    def answer(_request, _honest):
        released.wait(PATIENCE)
        raise Refusal()

    with GoBetween(service, answer) as between, connect(kind, between, timeout=0.5) as client:
        try:
            with pytest.raises(errors.DeadlineExceededError):
                client.pairings(BLS, G1S, g2=Q)
        finally:
            released.set()
    assert len(between.requests) <= 1
    assert all(r["timeout_ms"] == 500 for r in between.requests if kind.startswith("rest"))


@pytest.mark.parametrize("protocol", ["rest", "grpc"])
def test_cancelling_a_call_leaves_no_task_behind(protocol, service):
    def answer(_request, _honest):
        raise Refusal("overloaded", retry_after=200)

    async def cancel(between):
        async with AsyncClient(url_of(protocol, between), batch_size=1, concurrency=2) as client:
            before = asyncio.all_tasks()
            call = asyncio.create_task(client.pairings(BLS, G1S, g2=Q))
            await asyncio.to_thread(wait_for, lambda: len(between.requests) == 2)
            call.cancel()
            await asyncio.wait([call])
            assert call.cancelled()
            if others := asyncio.all_tasks() - before:
                assert not (await asyncio.wait(others, timeout=PATIENCE))[1]

    with GoBetween(service, answer) as between:
        asyncio.run(cancel(between))
    assert len(between.requests) == 2


@pytest.mark.parametrize(
    ("route", "reply"),
    [
        ("pairings", b"<html>"),
        ("pairings", {"results": []}),
        ("pairings", {"results": [{"device": "cpu"}]}),
        ("checks", {"results": [{"ok": True, "device": "cpu"}] * 2}),
        ("search", {"matches": [1], "errors": [], "devices": []}),
    ],
)
def test_a_reply_that_does_not_fit_the_request(kind, service, route, reply):
    item = {"pairings": G1S[0], "checks": G1S[:1], "search": (G1S[0], bytes(32))}[route]
    with (
        GoBetween(service, lambda *_: reply) as between,
        connect(kind, between) as client,
        pytest.raises(errors.BadReplyError),
    ):
        getattr(client, route)(BLS, [item], g2=Q)


def test_a_verdict_must_be_a_boolean(service):
    reply = {"results": [{"ok": "false", "device": "cpu"}]}
    with (
        GoBetween(service, lambda *_: reply) as between,
        connect("rest", between) as client,
        pytest.raises(errors.BadReplyError),
    ):
        client.checks(BLS, [G1S[:1]], g2=Q)
