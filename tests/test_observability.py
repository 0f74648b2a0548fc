"""Metrics and logs."""

import base64
import json
import socket
import subprocess

import pytest

from pairingd._proto.pairingd_pb2 import PairRequest
from support.data import pair, vectors
from support.programs import program
from support.rpc import failure, raw, stub
from support.service import Service, wait_for

CASE = vectors("ss163")["cases"][-1]
POINTS = pair(CASE)
SECRET = POINTS["g1"]


@pytest.fixture(scope="module")
def used():
    """A service that has been sent a secret point in every place that could take text."""
    with Service("--emulate=eta163", "--admin-port=0", "--log-level=debug") as service:
        service.wait_for_cards()
        body = {"curve": "ss163", "pairs": [POINTS, POINTS, {**POINTS, "g2": SECRET + "00"}]}
        service.answer("pairings", **body, backend="fpga")
        for misplaced in ({"curve": SECRET}, {SECRET: 1}, {"backend": SECRET}, {"pairs": [SECRET]}):
            assert service.post("pairings", **body | misplaced).status_code == 422
        service.http.post("/v1/pairings", content=json.dumps(body)[:-5])
        service.http.get(f"/{SECRET}?g1={SECRET}", headers={"x-request-id": SECRET})
        service.http.post(f"{service.admin_url}/v1/devices/{SECRET}/drain")
        with socket.create_connection(("127.0.0.1", service.port)) as peer:
            peer.sendall(f"{SECRET} / HTTP/1.1\r\n\r\n".encode())
            peer.recv(1)
        with stub(service) as rpc:
            rpc.Pair(PairRequest(curve="ss163", backend="cpu", pairs=[raw(POINTS)]))
            failure(rpc.Pair, PairRequest(curve=SECRET), metadata=[("x-request-id", SECRET)])
        yield service


def test_promtool_finds_nothing_wrong(used):
    text = used.http.get(f"{used.admin_url}/metrics").text
    check = [program("promtool"), "check", "metrics"]
    done = subprocess.run(check, input=text, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    assert all(line.startswith(("#", "pairingd_")) for line in text.splitlines())


@pytest.mark.parametrize(
    ("name", "labels", "value"),
    [
        ("pairings_total", {"curve": "ss163", "device": "card0", "outcome": "ok"}, 2),
        ("pairings_total", {"curve": "ss163", "device": "card0", "outcome": "invalid"}, 1),
        ("pairings_total", {"device": "cpu"}, 1),
        ("queue_duration_seconds_count", {}, 2),
        ("device_duration_seconds_count", {"device": "card0"}, 1),
        ("request_duration_seconds_count", {"protocol": "grpc", "route": "pairings"}, 2),
        ("requests_total", {"protocol": "rest", "code": "bad_json"}, 1),
        ("refusals_total", {"code": "bad_request"}, 5),
        ("card_state", {"device": "card0", "state": "ready"}, 1),
        ("card_state", {}, 1),
        ("card_info", {"profile": "eta163", "emulated": "true"}, 1),
    ],
)
def test_the_metrics_count_what_happened(used, name, labels, value):
    assert used.metric(f"pairingd_{name}", **labels) == value


def test_no_point_or_result_reaches_a_log_or_a_metric(used):
    said = used.log() + used.http.get(f"{used.admin_url}/metrics").text
    assert len(used.events("request")) > 10
    for secret in (*POINTS.values(), CASE["eta_t"]):
        for spelling in (secret, base64.b64encode(bytes.fromhex(secret)).decode()):
            windows = {spelling[i : i + 12] for i in range(len(spelling) - 11)}
            assert not [window for window in windows if window in said]


def test_error_series_start_at_zero(used):
    text = used.http.get(f"{used.admin_url}/metrics").text
    for series in (
        'requests_total{code="internal",protocol="rest",route="checks"}',
        'requests_total{code="overloaded",protocol="grpc",route="stream"}',
        'refusals_total{code="rate_limited"}',
        'pairings_total{curve="bn254",device="card0",outcome="invalid"}',
        'tenant_requests_total{code="overloaded",tenant="anonymous"}',
        'card_faults_total{device="card0",kind="audit"}',
        'card_needs_operator{device="card0"}',
        "log_lines_dropped_total",
    ):
        assert f"\npairingd_{series} 0.0\n" in text


def test_a_computed_reply_says_where_its_time_went(service):
    def parts(header):
        timings = (part.split(";dur=") for part in header.split(", "))
        return {name: float(milliseconds) for name, milliseconds in timings}

    response = service.post("pairings", curve="ss163", pairs=[POINTS] * 200)
    with stub(service) as rpc:
        _, call = rpc.Pair.with_call(PairRequest(curve="ss163", pairs=[raw(POINTS)] * 200))
    rest = parts(response.headers["server-timing"])
    assert sum(rest.values()) <= 1000 * response.elapsed.total_seconds()
    for timing in (rest, parts(dict(call.trailing_metadata())["server-timing"])):
        assert list(timing) == ["read", "queue", "compute"]
        assert min(timing["read"], timing["compute"]) > 0


def test_every_line_is_json(used):
    for line in used.log().splitlines():
        assert {"time", "level", "event"} <= json.loads(line).keys()


@pytest.mark.parametrize(("sent", "kept"), [("order-17", True), ('x" y', False), (None, False)])
def test_a_requests_id_comes_back_and_is_logged(used, sent, kept):
    response = used.http.get("/v1/nothing", headers={"x-request-id": sent} if sent else {})
    given = response.headers["x-request-id"]
    assert (given == sent) == kept
    [line] = wait_for(lambda: [e for e in used.events("request") if e["request_id"] == given])
    assert line["code"] == "not_found"
