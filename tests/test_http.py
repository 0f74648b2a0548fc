"""HTTP as real clients speak it."""

import gzip
import itertools
import json
import re
import socket
import subprocess
import threading
import time
import urllib.error
import urllib.request
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.peers import (
    GT,
    LONG,
    ONE,
    WORDY,
    connect,
    paced,
    posted,
    read_reply,
    request,
    wait_for_batches,
)
from support.programs import program
from support.service import Service

CALLERS = Path(__file__).parent / "callers"
MAX_BODY = 2_000_000
PEER_TIMEOUT = 1
LEAST_RATE = (64 << 10) / PEER_TIMEOUT
UPGRADE = "connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AA\r\n"


@pytest.fixture(scope="module")
def small():
    with Service("--threads=1", f"--max-body-bytes={MAX_BODY}") as service:
        yield service


def value(reply):
    return json.loads(reply)["results"][0]["gt"]


def curl(url, files):
    command = [program("curl")]
    for file in files:
        command += ["--http2", "-sS", "-w", "\n%{http_code}\n", "--data-binary", f"@{file}", url]
        command.append("--next")
    return command[:-1]


@pytest.mark.parametrize(
    "caller",
    [
        pytest.param(curl, id="curl"),
        pytest.param(lambda u, f: [program("java"), CALLERS / "Post.java", u, *f], id="java"),
        pytest.param(lambda u, f: [program("node"), CALLERS / "post.mjs", u, *f], id="node"),
        pytest.param(
            lambda u, f: [program("go"), "run", CALLERS / "post.go", u, *f],
            id="go",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_real_client_gets_answers_and_refusals(small, caller, tmp_path):
    files = [tmp_path / name for name in ("short", "long", "too-long", "again")]
    for file, length in zip(files, (0, MAX_BODY, 10 * MAX_BODY, 0), strict=True):
        file.write_text(json.dumps(ONE).ljust(length))
    command = caller(f"{small.url}/v1/pairings", files)
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    lines = done.stdout.splitlines()
    assert lines[1::2] == ["200", "200", "413", "200"], done.stderr
    assert [value(lines[index]) for index in (0, 2, 6)] == [GT] * 3


@settings(max_examples=25)
@given(st.lists(st.integers(0, 2500), max_size=6))
def test_pipelined_requests_are_answered_in_order_wherever_they_are_cut(small, cuts):
    body = json.dumps(ONE).encode()
    head = f"POST /v1/pairings HTTP/1.1\r\nhost: t\r\n{UPGRADE}transfer-encoding: chunked\r\n\r\n"
    chunked = head.encode() + b"%x\r\n%s\r\n0\r\nx-trailer: 1\r\n\r\n" % (len(body), body)
    data = request(ONE, headers=UPGRADE) + request(b"[" * 99) + chunked + request(b"{}")
    ends = [0, *sorted(cuts), len(data)]
    with connect(small) as peer, peer.makefile("rb") as file:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start, end in itertools.pairwise(ends):
            peer.sendall(data[start:end])
            time.sleep(0.002)
        replies = [read_reply(file) for _ in range(4)]
    assert [status for status, _, _ in replies] == [200, 400, 200, 422]
    assert value(replies[0][2]) == value(replies[2][2]) == GT


def test_a_long_pipeline_loses_nothing(small):
    with connect(small) as peer, peer.makefile("rb") as file:
        for _ in range(2):
            peer.sendall(b"GET /healthz HTTP/1.1\r\nhost: t\r\n\r\n" * 150)
            assert {read_reply(file)[0] for _ in range(150)} == {200}


@pytest.mark.parametrize("followers", [1, 200])
def test_a_batch_is_dropped_when_its_caller_leaves_a_pipeline(small, followers):
    before = small.devices()["cpu"]["answered"]
    with connect(small) as peer:
        peer.sendall(request(LONG) + b"GET /healthz HTTP/1.1\r\nhost: t\r\n\r\n" * followers)
        wait_for_batches(small, 1)
    wait_for_batches(small, 0)
    assert small.devices()["cpu"]["answered"] - before < len(LONG["pairs"])


def test_an_early_refusal_reaches_a_client_that_will_close(small):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError) as caught:
        opener.open(f"{small.url}/v1/pairings", b" " * (40 << 20))
    assert json.load(caught.value)["error"]["code"] == "too_large"


@pytest.mark.parametrize(("length", "first"), [(None, 100), (MAX_BODY + 1, 413)])
def test_a_client_is_told_to_continue_only_if_it_may(small, length, first):
    head, _, body = request(ONE, length, headers="expect: 100-continue\r\n").partition(b"\r\n\r\n")
    with connect(small) as peer, peer.makefile("rb") as file:
        peer.sendall(head + b"\r\n\r\n")
        assert read_reply(file)[0] == first
        if first == 100:
            peer.sendall(body)
            assert value(read_reply(file)[2]) == GT
        else:
            assert file.read() == b""


def test_too_many_pairs_are_refused_before_the_rest_is_sent(small):
    start = b'{"curve": "bn254", "pairs": [' + b"{}," * 65540
    with connect(small) as peer, peer.makefile("rb") as file:
        peer.sendall(request(start, length=MAX_BODY))
        assert read_reply(file)[0] == 413


TEXT = json.dumps(ONE).encode()


@pytest.mark.parametrize(
    ("encoding", "body", "words"),
    [
        ("gzip", gzip.compress(TEXT), GT),
        ("GZIP", gzip.compress(TEXT[:9]) + gzip.compress(TEXT[9:].ljust(1_500_000)), GT),
        ("deflate", zlib.compress(TEXT.ljust(1_500_000)), GT),
        ("identity", TEXT, GT),
        ("gzip", gzip.compress(TEXT.ljust(MAX_BODY + 1)), "too_large"),
        ("gzip", gzip.compress(TEXT)[:-5], "cut short"),
        ("deflate", zlib.compress(TEXT)[:-5], "cut short"),
        ("gzip", TEXT, "is not gzip"),
        ("identity", gzip.compress(TEXT), "Content-Encoding: gzip"),
        ("br", b"\x1b", "compressed with br"),
    ],
    ids=lambda each: each[:12] if isinstance(each, str) else "",
)
def test_a_compressed_body_is_read_or_the_cause_is_named(small, encoding, body, words):
    headers = {"content-encoding": encoding}
    assert words in small.http.post("/v1/pairings", content=body, headers=headers).text


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/v1/curves", "/"])
def test_head_is_get_without_the_body(small, path):
    head, get = small.http.head(path), small.http.get(path)
    assert (head.status_code, head.content) == (200, b"")
    assert int(head.headers["content-length"]) == len(get.content)


@pytest.mark.parametrize(
    "data",
    [
        b"CONNECT localhost:1 HTTP/1.1\r\n\r\n",
        b"GET / HTTP/1.1\r\nx: " + b"y" * 200_000,
        b"POST /v1/pairings HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n1\r\n{\r\nzz\r\n",
    ],
    ids=["proxying", "an endless head", "a bad chunk"],
)
def test_what_is_not_a_request_gets_400_and_the_end(small, data):
    with connect(small) as peer, peer.makefile("rb") as file:
        peer.sendall(data)
        assert (read_reply(file)[0], file.read()) == (400, b"")


def test_a_wrong_method_is_told_all_the_right_ones(small):
    response = small.http.post("/v1/indexes/mail")
    assert (response.status_code, response.headers["allow"]) == (405, "PUT, GET, DELETE")


def test_peers_that_keep_to_the_rate_are_never_cut():
    one_at_a_time, wordy = threading.Lock(), json.dumps(WORDY).encode()

    def read(head_start, rate):
        """A fast start makes the kernel's buffers grow, and they hide the reader's progress."""
        with ExitStack() as stack:
            with one_at_a_time:  # The queue would not take them all at once.
                peer = stack.enter_context(posted(service, wordy))
                file = stack.enter_context(peer.makefile("rb"))
                received = file.read(head_start)
            for _ in paced(int(6 * PEER_TIMEOUT * rate), rate):
                received += file.read(16 << 10)
            head, _, body = received.partition(b"\r\n\r\n")
            length = int(re.search(rb"content-length: (\d+)", head)[1])
            return len(json.loads(body + file.read(length - len(body)))["results"])

    def upload():
        data = request(TEXT.ljust(int(6 * PEER_TIMEOUT * LEAST_RATE)))
        with connect(service) as peer, peer.makefile("rb") as file:
            for offset in paced(len(data), 1.1 * LEAST_RATE):
                peer.sendall(data[offset : offset + (16 << 10)])
            return value(read_reply(file)[2])

    with Service(f"--peer-timeout={PEER_TIMEOUT}") as service, ThreadPoolExecutor(8) as threads:
        cases = itertools.product((1, 1 << 20), (1.1 * LEAST_RATE, 4 * LEAST_RATE))
        readers, uploader = [threads.submit(read, *case) for case in cases], threads.submit(upload)
        assert [reader.result() for reader in readers] == [len(WORDY["pairs"])] * 4
        assert uploader.result() == GT
