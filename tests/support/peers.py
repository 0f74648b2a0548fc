"""Peers that do what no client library would: send half a request, or read at a set rate."""

import http.client
import json
import socket
import time
from contextlib import contextmanager

from support.data import generators
from support.service import wait_for

GOOD, GT = generators("bls12-381")
ONE = {"curve": "bls12-381", "pairs": [GOOD]}
# Tens of seconds of work.
LONG = {"curve": "ss1223", **generators("ss1223")[0], "pairs": [{}] * 65536}
# Megabytes of errors, for next to no work.
WORDY = {"curve": "bls12-381", "pairs": [{"g1": "00"}] * 65536}


def request(body, length=None, key="", headers=""):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    head = f"POST /v1/pairings HTTP/1.1\r\nhost: t\r\nauthorization: Bearer {key}\r\n{headers}"
    return f"{head}content-length: {length or len(content)}\r\n\r\n".encode() + content


def connect(service):
    return socket.create_connection(("127.0.0.1", service.port), timeout=60)


@contextmanager
def posted(service, body, length=None, key=""):
    """A request on a connection of its own, whose reply is left unread."""
    with connect(service) as peer:
        peer.sendall(request(body, length, key))
        yield peer


def read_reply(file):
    """The status, headers and body of the next reply in a socket's file."""
    status = int(file.readline().split()[1])
    headers = http.client.parse_headers(file)
    return status, headers, file.read(int(headers.get("content-length", 0)))


def paced(total, rate, step=16 << 10):
    """Yields the offsets of `total` bytes, at `rate` a second. After a delay it catches up."""
    began = time.monotonic()
    for offset in range(0, total, step):
        time.sleep(max(0, began + offset / rate - time.monotonic()))
        yield offset


def wait_for_batches(service, count):
    wait_for(lambda: service.metric("pairingd_queue_batches") == count, f"{count} batches", 60)


def wait_for_cut_offs(service, count):
    wait_for(
        lambda: service.metric("pairingd_refusals_total", code="slow_peer") >= count, seconds=90
    )
