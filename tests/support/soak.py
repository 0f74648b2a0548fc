"""The actors of the long soak. Each of them is cheap, since it runs many thousands of times."""

import http.client
import json
import random
import signal
import socket
import struct
import threading
import time
from collections import Counter
from contextlib import suppress

import grpc

from pairingd._proto import pairingd_pb2 as messages
from support.keys import bearer, keygen, metadata, revoke
from support.peers import GOOD, GT, ONE, connect, posted, read_reply, request
from support.rpc import raw, stub
from support.traffic import FIELDS, draw_items

RPCS = {
    "pairings": ("Pair", messages.PairRequest),
    "products": ("Product", messages.ProductRequest),
    "checks": ("Check", messages.CheckRequest),
}


class CardLog:
    """Follows the service's log, which tells of each card's state for less than polling would."""

    def __init__(self, service):
        self._file = service.open_log()
        self._lock = threading.Lock()
        self._rest = ""
        self._states = {}
        self._failures = Counter()

    def look(self, device):
        """The card's state, and how often it has left service."""
        with self._lock:
            *lines, self._rest = (self._rest + self._file.read()).split("\n")
            for event in (json.loads(line) for line in lines if '"event": "card"' in line):
                was_ready = self._states.get(event["device"]) == "ready"
                self._failures[event["device"]] += was_ready and event["state"] != "ready"
                self._states[event["device"]] = event["state"]
            return self._states.get(device), self._failures[device]


class Questions:
    """Items of every outcome on one curve, with the CPU's answers, and what came back so far."""

    def __init__(self, service, curve, seed):
        self.curve = curve
        self.items = draw_items(curve, random.Random(seed))
        self.expected = {
            route: [
                _outcome(result)
                for result in service.results(
                    route, curve=curve, backend="cpu", **{FIELDS[route]: items}
                )
            ]
            for route, items in self.items.items()
        }
        self.lock = threading.Lock()
        self.pairs = 0
        self.answers = Counter()


class Caller:
    """Asks by REST, by a gRPC call or by a stream, and compares every answer with the CPU's."""

    def __init__(self, service, rpc, key, questions, rng):
        self._port, self._rpc, self._key = service.port, rpc, key
        self._questions, self._rng = questions, rng

    def ask(self, more=0):
        """Asks for one or two items, and for `more` besides."""
        questions, rng = self._questions, self._rng
        way = rng.choice(["rest", "rest", "grpc", "stream"])
        route = "pairings" if way == "stream" else rng.choice(list(FIELDS))
        count = rng.choice([1, 1, 1, 2]) + more
        chosen = rng.choices(range(len(questions.items[route])), k=count)
        items = [questions.items[route][index] for index in chosen]
        results = getattr(self, f"_{way}")(route, items)
        for index, result in zip(chosen, results, strict=True):
            device = result.get("device") or "refused"
            assert _outcome(result) == questions.expected[route][index], f"from {device}, by {way}"
            with questions.lock:
                questions.answers[device] += 1
        with questions.lock:
            questions.pairs += sum(len(item.get("pairs", [item])) for item in items)

    def _rest(self, route, items):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=600)
        body = json.dumps({"curve": self._questions.curve, FIELDS[route]: items}).encode()
        connection.request("POST", f"/v1/{route}", body, bearer(self._key))
        reply = json.load(connection.getresponse())
        connection.close()
        assert "results" in reply, reply
        return reply["results"]

    def _grpc(self, route, items):
        call = getattr(self._rpc, RPCS[route][0])
        return _results([call(self._message(route, items), metadata=metadata(self._key))])

    def _stream(self, route, items):
        sent = (self._message(route, [item]) for item in items)
        return _results(self._rpc.PairStream(sent, metadata=metadata(self._key)))

    def _message(self, route, items):
        return RPCS[route][1](curve=self._questions.curve, **{FIELDS[route]: map(_binary, items)})


def _binary(item):
    if "pairs" in item:
        return {"pairs": [_binary(pair) for pair in item["pairs"]]}
    return item | raw({group: item[group] for group in ("g1", "g2")})


def _results(replies):
    def as_json(result):
        kind = result.WhichOneof("outcome")
        if kind == "error":
            return {"error": {"code": result.error.code}}
        return {kind: result.gt.hex() if kind == "gt" else result.ok, "device": result.device}

    return [as_json(result) for reply in replies for result in reply.results]


def _outcome(result):
    return result["error"]["code"] if "error" in result else result.get("gt", result.get("ok"))


class Nuisance:
    """Peers that are slow, stall or vanish, and an operator who keeps changing the keys."""

    def __init__(self, service, file, rng):
        self._service, self._file, self._rng = service, file, rng
        self._key = keygen(file, "nuisance")
        self.done = Counter()
        self.acts = [
            self.upload_slowly,
            self.stall_an_upload,
            self.vanish_in_an_upload,
            self.vanish_in_a_batch,
            self.stall_a_stream,
            self.cancel_a_call,
            self.change_the_key,
        ]

    def act(self):
        act = self.acts[self.done.total() % len(self.acts)]
        act()
        self.done[act.__name__] += 1

    def upload_slowly(self):
        data = request(ONE, key=self._key)
        with connect(self._service) as peer, peer.makefile("rb") as file:
            for start in range(0, len(data), 200):
                peer.sendall(data[start : start + 200])
                time.sleep(0.02)
            assert GT.encode() in read_reply(file)[2]

    def stall_an_upload(self):
        with posted(self._service, b"{", 99, self._key) as peer, peer.makefile("rb") as file:
            assert read_reply(file)[0] == 408

    def vanish_in_an_upload(self):
        self._vanish(b" " * 500_000, 1_000_000)

    def vanish_in_a_batch(self):
        self._vanish({"curve": "bls12-381", **GOOD, "pairs": [{}] * 2000}, None)

    def _vanish(self, body, length):
        with posted(self._service, body, length, self._key) as peer:
            time.sleep(self._rng.random() / 50)
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def stall_a_stream(self):
        wordy = messages.PairRequest(curve="bls12-381", pairs=[{"g1": b"\0"}] * 3000)
        with stub(self._service, options=[("grpc.http2.bdp_probe", 0)]) as rpc:
            stream = rpc.PairStream(iter([wordy]), metadata=metadata(self._key))
            assert stream.code() == grpc.StatusCode.UNAVAILABLE

    def cancel_a_call(self):
        batch = messages.PairRequest(curve="bls12-381", **raw(GOOD), pairs=[{}] * 2000)
        with stub(self._service) as rpc, suppress(grpc.RpcError):
            rpc.Pair(batch, metadata=metadata(self._key), timeout=0.03)

    def change_the_key(self):
        old, self._key = self._key, keygen(self._file, "nuisance", "--expires=2999-01-01")
        text = self._file.read_text()
        for broken in ("", text[:-9], text):
            self._file.write_text(broken)
            self._service.process.send_signal(signal.SIGHUP)
            assert self._status(old) == 200
        revoke(self._file, old)
        assert (self._status(old), self._status(self._key)) == (401, 200)

    def _status(self, key):
        with posted(self._service, ONE, key=key) as peer, peer.makefile("rb") as file:
            return read_reply(file)[0]
