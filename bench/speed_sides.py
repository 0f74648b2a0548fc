"""The two sides of the speed benchmark: the service behind REST, and the peers' program."""

import json
import math
import selectors
import socket
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import httptools

from pairingd import Curve
from running import Running, post
from speed_batches import Batch

CALLERS = 64


@dataclass(frozen=True)
class Round:
    seconds: float
    results: list[str | bool] | None
    """Each value in hex, or each verdict. None from a peer that only stands in for the work."""


def through_rest(service: Running, batch: Batch) -> Round:
    """The clock runs from before connecting until the last byte of the answer."""
    start = time.perf_counter()
    with closing(service.connect()) as connection:
        status, body = post(connection, batch.route, batch.body)
    seconds = time.perf_counter() - start
    if status != 200:
        sys.exit(f"the service answered {status}: {body.decode()}")
    answer = json.loads(body)
    if batch.route == "search":
        matches = set(answer["matches"])
        return Round(seconds, [index in matches for index in range(len(batch.verdicts or ()))])
    results = answer["results"]
    field = next(name for name in ("gt", "ok", "tag", "point") if name in results[0])
    return Round(seconds, [each[field] for each in results])


def one_by_one(service: Running, batch: Batch) -> Round:
    """A request for each pair, on one connection. Each counts as the median of their times."""
    request = json.loads(batch.body)
    times, results = [], []
    with closing(service.connect()) as connection:
        for pair in request["pairs"]:
            body = json.dumps(request | {"pairs": [pair]}).encode()
            start = time.perf_counter()
            _, answer = post(connection, batch.route, body)
            times.append(time.perf_counter() - start)
            results.append(json.loads(answer)["results"][0]["gt"])
    return Round(statistics.median(times) * len(times), results)


class _Caller:
    """One connection, with one request in flight. It is light, so many can keep a core busy."""

    def __init__(self, connection: socket.socket, answers: dict[int, bytes]) -> None:
        self.connection, self._answers = connection, answers
        self._parser = httptools.HttpResponseParser(self)
        self._index, self._body = 0, b""
        self.waiting = False

    def send(self, index: int, request: bytes) -> None:
        self._index, self._body, self.waiting = index, b"", True
        self.connection.sendall(request)

    def receive(self) -> None:
        self._parser.feed_data(self.connection.recv(1 << 16) or sys.exit("the service hung up"))

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        if self._parser.get_status_code() != 200:
            sys.exit(f"the service refused a caller: {self._body.decode()}")
        self._answers[self._index], self.waiting = self._body, False


def many_callers(service: Running, batch: Batch) -> Round:
    """A request for each pair, from many connections. It counts as the service's CPU time."""
    request = json.loads(batch.body)
    head = b"POST /v1/%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    bodies = [json.dumps(request | {"pairs": [pair]}).encode() for pair in request["pairs"]]
    unsent = enumerate([head % (batch.route.encode(), len(body)) + body for body in bodies])
    answers: dict[int, bytes] = {}
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        callers = []
        for _ in range(CALLERS):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", service.port)))
            callers.append(_Caller(connection, answers))
            selector.register(connection, selectors.EVENT_READ, callers[-1])
        start = service.cpu_seconds()
        while len(answers) < len(bodies):
            idle = (caller for caller in callers if not caller.waiting)
            for caller, (index, message) in zip(idle, unsent, strict=False):
                caller.send(index, message)
            for key, _ in selector.select():
                key.data.receive()
        seconds = service.cpu_seconds() - start
    return Round(seconds, [json.loads(answers[i])["results"][0]["gt"] for i in range(len(bodies))])


def in_threads(threads: int, batch: Batch) -> Round:
    """With no service, each thread computes an equal part. This is what the machine can give."""
    request = json.loads(batch.body)
    pairs = [(bytes.fromhex(pair["g1"]), bytes.fromhex(pair["g2"])) for pair in request["pairs"]]
    size = math.ceil(len(pairs) / threads)
    parts = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        values = list(pool.map(Curve(request["curve"]).pair_all, parts))
        seconds = time.perf_counter() - start
    return Round(seconds, [value.hex() for part in values for value in part])


class Peers:
    """The two programs in native/peers, which time themselves. Each is built when first needed."""

    def answer(self, library: str, batch: Batch) -> Round:
        pairs = batch.route in ("pairings", "checks") and library != "blst-entries"
        program = built("pairingd-peers" if pairs else "pairingd-scheme-peers")
        return Round(**json.loads(subprocess.check_output([program, library], input=batch.body)))


@cache
def built(package: str) -> Path:
    folder = Path(__file__).resolve().parents[1] / "native" / "peers"
    command = ["cargo", "build", "--release", "--quiet", "--target-dir=target", "-p", package]
    if subprocess.run(command, cwd=folder).returncode:
        sys.exit("the peers did not build; they need CMake, a C++ compiler and libssl-dev")
    return folder / "target" / "release" / package
