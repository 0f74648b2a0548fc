"""Three replicas behind HAProxy."""

import csv
import queue
import random
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from pairingd import Client
from pairingd._api import requester
from rig.commands import docker, wait_for
from rig.indexes import add_and_find
from rig.load import Load, batch, channel_to, over_grpc, over_rest
from rig.stack import Stack, get

REPLICAS = ["pairingd", "pairingd-2", "pairingd-3"]


@pytest.fixture(scope="module")
def running():
    with Stack("balancer", "prometheus", overrides=["replicas.yml"]) as stack:
        yield stack


@pytest.fixture
def stack(running):
    wait_for(lambda: set(balancer(running, "rest", "status").values()) == {"UP"}, "all replicas")
    return running


def balancer(stack, protocol, column):
    """A column of HAProxy's statistics, by replica."""
    rows = csv.DictReader(get(stack.address("balancer", 8404), "/;csv").text.splitlines())
    ours = (row for row in rows if row["# pxname"] == protocol and row["svname"] in REPLICAS)
    values = {row["svname"]: row[column] for row in ours}
    return values if column == "status" else Counter({k: int(v) for k, v in values.items()})


@contextmanager
def unfinished_rest(address):
    host, port = address.split(":")
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(b"POST /v1/pairings HTTP/1.1\r\nhost: a\r\ncontent-length: 9\r\n\r\n{")
        yield


@contextmanager
def unfinished_grpc(address):
    requests = queue.Queue()
    with channel_to(address) as channel:
        call = channel.stream_stream("/pairingd.v1.Pairings/PairStream")(iter(requests.get, None))
        try:
            yield
        finally:
            call.cancel()
            requests.put(None)


WAYS = {"rest": (8080, over_rest, unfinished_rest), "grpc": (50051, over_grpc, unfinished_grpc)}


@pytest.mark.parametrize("protocol", WAYS)
def test_each_request_goes_to_the_replica_with_the_fewest(stack, protocol):
    port, connect, unfinished = WAYS[protocol]
    address = stack.address("balancer", port)

    def spread(send):
        """How many of a run of requests each replica was given."""
        before = balancer(stack, protocol, "lbtot")
        for seed in range(12):
            # No card serves this curve, so it is quick.
            pairs, expected = batch("ss163", 2, random.Random(seed))
            assert [answer for answer, _ in send("ss163", pairs)] == expected
        return balancer(stack, protocol, "lbtot") - before

    with connect(address) as send, ExitStack() as held:
        assert spread(send).keys() == set(REPLICAS)
        for _ in range(2):
            held.enter_context(unfinished(address))
        wait_for(lambda: balancer(stack, protocol, "scur").total() == 2, "two requests to be held")
        (idle,) = (name for name, count in balancer(stack, protocol, "scur").items() if not count)
        # Taking turns would give 4. The slack is for requests that HAProxy is slow to count out.
        assert spread(send)[idle] >= 9


def test_every_replica_has_its_own_cards_and_is_scraped(stack):
    for replica in REPLICAS:
        stack.wait_for_cards(replica)

    def scraped():
        result = stack.prometheus("query", query="up == 1")["result"]
        return {series["metric"]["instance"].partition(":")[0] for series in result}

    wait_for(lambda: scraped() == set(REPLICAS), "Prometheus to scrape every replica")


def test_the_replicas_share_their_indexes(stack):
    for count, replica in enumerate(REPLICAS, 1):
        assert add_and_find(f"http://{stack.address(replica, 8081)}", replica) == REPLICAS[:count]


def test_no_request_fails_while_the_replicas_restart_one_by_one(stack):
    def serves(replica):
        return all(
            stack.metric("pairingd_requests_total", replica, protocol=protocol, code="ok")
            for protocol in WAYS
        )

    with Load(stack, "balancer") as load:
        for replica in REPLICAS:
            load.wait_until(lambda name=replica: serves(name), f"{replica} to serve")
            docker("stop", stack.container(replica))
            assert stack.state(replica)["ExitCode"] == 0
            stack.start(replica)
            load.wait_until(lambda name=replica: serves(name), f"{replica} to serve again")


@pytest.mark.parametrize(("protocol", "scheme"), [("rest", "http"), ("grpc", "grpc")])
def test_the_clients_retries_lose_nothing_when_a_replica_is_killed(
    stack, protocol, scheme, monkeypatch
):
    victim, curve = "pairingd-2", "bls12-381"
    pairs, expected = batch(curve, 2048, random.Random(0))
    points = [(bytes.fromhex(item["g1"]), bytes.fromhex(item["g2"])) for item in pairs]
    url = f"{scheme}://{stack.address('balancer', WAYS[protocol][0])}"
    retried, wait_after = [], requester.wait_after
    monkeypatch.setattr(
        requester, "wait_after", lambda *why: retried.append(why) or wait_after(*why)
    )

    def only_the_victim_has_work():
        return list(+balancer(stack, protocol, "scur")) == [victim]

    # These requests are too long for HAProxy to keep and send again.
    with Client(url, batch_size=128, concurrency=6) as client, ThreadPoolExecutor() as threads:
        # This leaves HAProxy connected to the victim. A failure to connect it would retry itself.
        client.pairings(curve, points, backend="cpu")
        wait_for(lambda: not balancer(stack, protocol, "scur").total(), "HAProxy to be idle")
        # Frozen first, so that it is sure to die with a request in its hands.
        docker("pause", stack.container(victim))
        call = threads.submit(client.pairings, curve, points, backend="cpu")
        wait_for(only_the_victim_has_work, "the call to wait for the victim alone")
        with stack.killed(victim):
            results = call.result()

    assert retried
    errors = {index: error.code for index, error in results.errors.items()}
    assert [errors.get(index) or results[index].hex() for index in range(len(results))] == expected
