"""How REST reads a request, and how it refuses one."""

import json
import socket

import pytest

from support.conformance import outcomes
from support.data import CURVES, generators, vectors
from support.service import Service

GOOD, GT = generators("bls12-381")
BODY = {"curve": "bls12-381", "pairs": [GOOD]}
INFINITY = "c0" + "00" * 47


@pytest.fixture(scope="module")
def small():
    with Service("--max-pairs=4", "--max-body-bytes=10000") as running:
        yield running


def failure(response):
    error = response.json()["error"]
    assert GOOD["g1"][:24] not in response.text
    return response.status_code, error["code"], error["message"]


def test_the_answer_names_what_was_computed(service):
    assert service.answer("pairings", curve="BLS12_381", pairs=[GOOD]) == {
        "curve": "bls12-381",
        "pairing": "optimal_ate",
        "gt_format": "standard",
        "results": [{"gt": GT, "device": "cpu"}],
    }


@pytest.mark.parametrize("name", ["alt_bn128", "BN128", "bn-254", "Bn_254"])
def test_other_names_for_bn254(service, name):
    assert service.answer("pairings", curve=name, pairs=[])["curve"] == "bn254"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", [None, "application/x-www-form-urlencoded", "text/plain"])
def test_json_is_read_whatever_its_mark_or_content_type(service, codec, kind):
    body = json.dumps(BODY, indent="\t").replace("\n", "\r\n").encode(codec)
    response = service.http.post(
        "/v1/pairings", content=body, headers={"content-type": kind} if kind else {}
    )
    assert response.json()["results"][0]["gt"] == GT


def test_escapes_and_null_options_are_read(service):
    body = json.dumps({**BODY, "backend": None, "timeout_ms": 6e4}).replace("1", "\\u0031")
    assert service.http.post("/v1/pairings", content=body).json()["results"][0]["gt"] == GT


def test_a_body_may_come_a_byte_at_a_time(service):
    body = json.dumps({"curve": "ss163", "pairs": [{"g1": '\\"' + "[" * 99, "g2": "00"}]}).encode()
    response = service.http.post("/v1/pairings", content=(bytes([byte]) for byte in body))
    assert outcomes(response.json()["results"], "cpu") == ["bad_encoding"]


def test_a_long_reply_is_whole(service):
    results = service.results("pairings", curve="bls12-381", **GOOD, pairs=[{}] * 500)
    assert outcomes(results, "cpu") == [GT] * 500


@pytest.mark.parametrize(
    "point", ["", None, 5, True, [], {}, {"x": 1}, {"x": 1, "y": 2, "z": 2}, {"x": -1, "y": 2.5}]
)
def test_only_an_absent_point_inherits(service, point):
    results = service.results("pairings", curve="bls12-381", **GOOD, pairs=[{"g1": point}, {}])
    assert outcomes(results, "cpu") == ["bad_encoding", GT]
    assert results[0]["error"]["message"].startswith("g1 ")


def test_item_errors_name_the_point_and_the_cause(service):
    results = service.results(
        "pairings", curve="bls12-381", g2=GOOD["g2"], pairs=[{"g1": "zz"}, {}]
    )
    assert results[0] == {
        "error": {"code": "bad_encoding", "message": "g1 is not hexadecimal at position 0"}
    }
    assert results[1]["error"]["code"] == "missing_point"


def test_a_point_is_checked_even_beside_infinity(service):
    bad = vectors("bls12-381")["invalid"][-1]
    pairs = [{"g1": INFINITY, "g2": bad["point"]}]
    assert outcomes(service.results("pairings", curve="bls12-381", pairs=pairs), "cpu") == [
        "not_in_subgroup"
    ]


def test_infinity_can_be_rejected(service):
    body = {"curve": "bls12-381", "infinity": "reject", "pairs": [{**GOOD, "g1": INFINITY}, GOOD]}
    assert outcomes(service.results("pairings", **body), "cpu") == ["infinity", GT]
    assert failure(service.post("pairings", **body, g1=INFINITY))[:2] == (422, "infinity")


@pytest.mark.parametrize("curve", CURVES)
def test_a_bad_shared_point_fails_the_request(service, curve):
    for bad in vectors(curve)["invalid"]:
        group = bad.get("group", "g2")
        response = service.post("pairings", curve=curve, pairs=[], **{group: bad["point"]})
        status, code, message = failure(response)
        assert (status, code) == (422, bad["code"])
        assert message.startswith(f"the shared {group} ")
        assert bad["point"] not in message


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"curve": "bn256"}, "different"),
        ({"curve": "p256"}, "bls12-381"),
        ({"curve": GOOD["g1"]}, "bls12-381"),
        ({"curve": None}, "curve is missing"),
        ({"curve": 381}, "curve must be a string"),
        ({"pairing": "tate"}, "choose from optimal_ate"),
        ({"point_format": "gnark"}, "point_format on bls12-381"),
        ({"curve": "bn254", "gt_format": "blst"}, "gt_format on bn254"),
        ({"backend": "gpu"}, 'backend cannot be "gpu"; choose from auto, cpu, fpga'),
        ({"encoding": GOOD["g1"]}, "encoding cannot be (not shown)"),
        ({"timeout_ms": 0}, "timeout_ms must be"),
        ({"timeout_ms": "5"}, "timeout_ms must be"),
        ({"pair": []}, 'unknown field "pair"'),
        ({"compress": True}, 'unknown field "compress"'),
        ({"tag_bytes": 16}, "hash is missing"),
        ({"backend": ""}, 'backend cannot be ""'),
        ({GOOD["g1"]: 1}, "unknown field (not shown)"),
        ({"pairs": GOOD}, "pairs must be an array"),
        ({"pairs": [GOOD, GOOD["g1"]]}, "pairs[1] must be an object"),
        ({"pairs": [{"G1": GOOD["g1"]}]}, 'pairs[0] has an unknown field "G1"'),
    ],
)
def test_bad_requests(service, change, words):
    status, code, message = failure(service.post("pairings", **{**BODY, **change}))
    assert (status, code) == (422, "bad_request")
    assert words in message


def test_a_bad_negate_and_a_repeated_field_are_located(service):
    checks = [{"pairs": [GOOD, {**GOOD, "negate": "yes"}]}]
    message = failure(service.post("checks", curve="bls12-381", checks=checks))[2]
    assert message == "checks[0].pairs[1].negate must be true or false"
    twice = service.http.post("/v1/pairings", content='{"curve":"bn254","pairs":[],"pairs":[]}')
    assert failure(twice)[2] == 'the request has the field "pairs" twice'


@pytest.mark.parametrize(
    "body", [b"", b"{", b"curve=bn254", b"\xff\xff", b'{"a":1}x', json.dumps(BODY)[:-9].encode()]
)
def test_bad_json(service, body):
    assert failure(service.http.post("/v1/pairings", content=body))[:2] == (400, "bad_json")


def test_unknown_routes_and_methods(service):
    assert failure(service.http.get(f"/v1/{GOOD['g1']}"))[:2] == (404, "not_found")
    assert failure(service.http.get("/v1/pairings"))[:2] == (405, "method_not_allowed")
    assert failure(service.http.post("/v1/devices/card9/drain"))[:2] == (404, "not_found")
    assert failure(service.http.post("/v1/devices/cpu/drain"))[:2] == (422, "bad_request")


def test_fpga_never_falls_back(service):
    assert failure(service.post("pairings", **BODY, backend="fpga"))[:2] == (503, "no_device")


def test_pairs_are_limited_over_all_items(small):
    assert small.http.get("/v1/limits").json() == {"max_pairs": 4, "max_body_bytes": 10000}

    def status(*lengths):
        products = [{"pairs": [{}] * length} for length in lengths]
        return small.post("products", curve="bls12-381", **GOOD, products=products).status_code

    assert [status(4), status(2, 2), status(3, 2), status(0, 0, 0, 0, 0)] == [200, 200, 413, 413]


@pytest.mark.parametrize(
    ("start", "status"),
    [
        (b"content-length: 99999999999\r\n\r\n", b"413"),
        (b"transfer-encoding: chunked\r\n\r\nffffff\r\n" + b" " * 10001, b"413"),
        (b"content-length: 9000\r\n\r\n" + b"[" * 100, b"400"),
        (b'content-length: 9000\r\n\r\n{"pairs": [' + b"{}, " * 5, b"413"),
        (b"x-long: " + b"a" * 70000, b"400"),
    ],
    ids=["declared", "chunked", "nested", "pairs", "head"],
)
def test_a_limit_is_enforced_before_the_rest_is_sent(small, start, status):
    with socket.create_connection(("127.0.0.1", small.port), timeout=20) as peer:
        peer.sendall(b"POST /v1/pairings HTTP/1.1\r\nhost: test\r\n" + start)
        assert peer.recv(12) == b"HTTP/1.1 " + status


@pytest.mark.parametrize("depth", [1000, 500_000])
def test_deep_nesting_in_utf_16_is_refused_too(service, depth):
    body = '{"curve": "bn254", "pairs": [{}], "g1": ' + "[" * depth + "]" * depth + "}"
    reply = service.http.post("/v1/pairings", content=body.encode("utf-16"))
    assert reply.json()["error"]["code"] == "bad_encoding"


def test_curves_are_described(service):
    curves = {curve["name"]: curve for curve in service.http.get("/v1/curves").json()["curves"]}
    assert list(curves) == CURVES
    for name, curve in curves.items():
        assert curve["broken"] == name.startswith("ss")
        assert curve["generators"] == generators(name)[0]
        assert curve["order"] == vectors(name)["order"]
    assert curves["ss1223"]["pairings"] == ["eta_t", "tate"]
