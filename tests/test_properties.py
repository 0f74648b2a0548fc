"""Seeded properties of the whole service."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairingd._proto.pairingd_pb2 import SearchRequest
from support.conformance import ORACLES, decode_gt, gt_product, outcomes
from support.data import CURVES, PRIME_CURVES, default_pairing, generators, pair, vectors

FIELDS = sorted({*SearchRequest.DESCRIPTOR.fields_by_name, "pairs", "products", "checks"})

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["x", "y", "g1", "g2", "pairs", "tag"]) | st.text(), inner
        )
    ),
    max_leaves=8,
)


def multiples(curve, a, b):
    oracle = ORACLES[curve]
    if curve in PRIME_CURVES:
        g1 = oracle.encode_g1(oracle.times(a, oracle.g1))
        g2 = oracle.encode_g2(oracle.times(b, oracle.g2))
    else:
        g1, g2 = (oracle.encode_point(oracle.times(k, oracle.generator)) for k in (a, b))
    return {"g1": g1.hex(), "g2": g2.hex()}


@pytest.mark.parametrize("curve", CURVES)
def test_bilinearity(service, curve):
    rng, oracle = random.Random(curve), ORACLES[curve]
    scalars = [(rng.getrandbits(48), rng.getrandbits(48)) for _ in range(4)]
    results = service.results(
        "pairings", curve=curve, pairs=[multiples(curve, *s) for s in scalars]
    )
    base = decode_gt(curve, generators(curve)[1])
    expected = [oracle.encode_gt(oracle.gt_pow(base, a * b)).hex() for a, b in scalars]
    assert outcomes(results, "cpu") == expected


@pytest.mark.parametrize("curve", ["bls12-381", "bn254", "ss163"])
def test_a_long_product_is_cut_and_joined(service, curve):
    cases = random.Random(1).choices(vectors(curve)["cases"], k=150)
    pairs = [pair(case) for case in cases]
    undone = pairs + [{**each, "negate": True} for each in pairs]
    items = [{"pairs": pairs}, {"pairs": pairs[:1]}, {"pairs": undone}]
    values = [case[default_pairing(curve)] for case in cases]
    expected = [gt_product(curve, values), values[0], gt_product(curve, [])]
    assert outcomes(service.results("products", curve=curve, products=items), "cpu") == expected
    verdicts = outcomes(service.results("checks", curve=curve, checks=items), "cpu")
    assert verdicts == [value == expected[2] for value in expected]


def test_a_cut_product_fails_as_it_would_whole(service):
    good = generators("bls12-381")[0]
    bad = {each["code"]: each for each in vectors("bls12-381")["invalid"]}

    def error(length, **places):
        pairs = [good] * length
        for code, place in places.items():
            pairs[place] = {**good, bad[code]["group"]: bad[code]["point"]}
        [result] = service.results("products", curve="bls12-381", products=[{"pairs": pairs}])
        return result["error"]["code"], result["error"]["message"].partition(".")[0]

    assert error(9, not_in_subgroup=1, not_on_curve=8) == ("not_on_curve", "pairs[8]")
    assert error(200, not_in_subgroup=1, not_on_curve=180) == ("not_on_curve", "pairs[180]")
    assert error(200, not_in_subgroup=130) == ("not_in_subgroup", "pairs[130]")


@settings(max_examples=150)
@given(data=st.data(), curve=st.sampled_from(CURVES), group=st.sampled_from(["g1", "g2"]))
def test_a_damaged_point_costs_only_its_own_item(service, data, curve, group):
    good, gt = generators(curve)
    raw = bytearray.fromhex(good[group])
    raw[data.draw(st.integers(0, len(raw) - 1))] ^= data.draw(st.integers(1, 255))
    damaged = data.draw(st.just(raw.hex()) | st.binary(max_size=300).map(bytes.hex) | anything)
    body = {"curve": curve, "pairs": [good, {**good, group: damaged}, good]}
    response = service.http.post("/v1/pairings", content=json.dumps(body))
    if response.status_code == 400:
        assert "NaN" in json.dumps(body) or "Infinity" in json.dumps(body)
        return
    first, middle, last = response.json()["results"]
    assert first["gt"] == last["gt"] == gt
    assert middle.get("gt") != gt
    assert raw.hex()[8:40] not in response.text


@settings(max_examples=300)
@given(
    route=st.sampled_from(["pairings", "products", "checks", "search"]),
    fields=st.dictionaries(
        st.sampled_from(FIELDS),
        anything,
        max_size=3,
    ),
)
def test_no_body_gives_a_500(service, route, fields):
    items = {"pairings": "pairs", "search": "entries"}.get(route, route)
    body = json.dumps({"curve": "ss163", items: [{}], **fields})
    response = service.http.post(f"/v1/{route}", content=body)
    assert response.status_code in (200, 400, 422, 504)
    assert response.is_success or set(response.json()["error"]) == {"code", "message"}
