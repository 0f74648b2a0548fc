"""Points as libraries save them, and the hints for those that are refused."""

import base64
import json
import random

import pytest

from oracle import prime
from support.conformance import outcomes
from support.data import generators, vectors
from support.service import ROOT

SAVED = json.loads((ROOT / "tests" / "vectors" / "saved_points.json").read_text())
# For each thing that a refusal must mention, the words that do.
WORDS = {
    "that z must be 1, since projective and Jacobian coordinates look alike": (
        "z must be 1, or 0 at infinity, since projective and Jacobian coordinates look alike"
    ),
    "the swapped halves": "halves of its coordinates are swapped",
    "the leading byte": "leading byte",
    "how infinity is written": "infinity is written as 40, then zeros",
    "that it holds a g1 and a g2": "holds a g1 and a g2",
}
CURVES = ["bls12-381", "bn254"]


def multiples(service, curve, group, **options):
    """Twenty points, as bytes in the form that the options choose."""
    rng = random.Random(1)
    points = [{"scalar": rng.getrandbits(250)} for _ in range(20)]
    generator = {group: coordinates(curve, group, bytes.fromhex(generators(curve)[0][group]))}
    results = service.results("points", curve=curve, points=points, **generator, **options)
    return [bytes.fromhex(result["point"]) for result in results]


def numbers_of(curve, point):
    size = prime.CURVES[curve].size
    return [point[i : i + size] for i in range(0, len(point), size)]


def coordinates(curve, group, point, order="big"):
    numbers = [int.from_bytes(number, order) for number in numbers_of(curve, point)]
    return numbers if group == "g1" else [numbers[1::-1], numbers[:1:-1]]


def messages(service, curve, group, points, **options):
    points = [{group: point.hex() if isinstance(point, bytes) else point} for point in points]
    partner = "g2" if group == "g1" else "g1"
    shared = {partner: coordinates(curve, partner, bytes.fromhex(generators(curve)[0][partner]))}
    results = service.results("pairings", curve=curve, pairs=points, **shared, **options)
    return [result["error"]["message"] for result in results]


@pytest.mark.parametrize("case", SAVED, ids=lambda case: case["name"])
def test_reported_requests(service, case):
    [result] = service.results("pairings", **case["request"])
    if "gt" in case:
        assert result["gt"] == case["gt"]
    else:
        assert WORDS.get(case["message_names"], case["message_names"]) in result["error"]["message"]


@pytest.mark.parametrize("group", ["g1", "g2"])
@pytest.mark.parametrize("curve", CURVES)
def test_mcl_marks_an_odd_y(service, curve, group):
    saved = multiples(service, curve, group, point_format="mcl", compress=True)
    plain = multiples(service, curve, group)
    for bytes_, point in zip(saved, plain, strict=True):
        x, y = ([c] if group == "g1" else c for c in coordinates(curve, group, point))
        expected = sum(c << 8 * prime.CURVES[curve].size * i for i, c in enumerate(x))
        assert int.from_bytes(bytes_, "little") == expected | (y[0] & 1) << (8 * len(bytes_) - 1)
    partner = "g2" if group == "g1" else "g1"
    other = coordinates(curve, partner, bytes.fromhex(generators(curve)[0][partner]))
    checks = [
        {"pairs": [{group: a.hex()}, {group: coordinates(curve, group, b), "negate": True}]}
        for a, b in zip(saved, plain, strict=True)
    ]
    options = {"curve": curve, "point_format": "mcl", partner: other}
    assert outcomes(service.results("checks", **options, checks=checks), "cpu") == [True] * 20


@pytest.mark.parametrize("group", ["g1", "g2"])
@pytest.mark.parametrize("curve", CURVES)
def test_a_hint_names_every_format_that_fits(service, curve, group):
    saved = multiples(service, curve, group, point_format="mcl", compress=True)
    for message in messages(service, curve, group, saved):
        assert "point_format mcl" in message
        if curve == "bn254":
            assert "point_format arkworks" in message
            assert "can give different points" in message


@pytest.mark.parametrize("group", ["g1", "g2"])
@pytest.mark.parametrize("curve", CURVES)
def test_little_endian_coordinates(service, curve, group):
    points = multiples(service, curve, group)
    as_bytes = [b"".join(n[::-1] for n in numbers_of(curve, point)) for point in points]
    as_numbers = [coordinates(curve, group, point, "little") for point in points]
    for message in messages(service, curve, group, as_bytes + as_numbers):
        assert "little-endian" in message


@pytest.mark.parametrize(
    ("curve", "point_format", "flags"), [("bls12-381", "standard", 0xE0), ("bn254", "gnark", 0xC0)]
)
def test_a_compressed_g2_point_with_its_halves_swapped(service, curve, point_format, flags):
    swapped = []
    for point in multiples(service, curve, "g2", point_format=point_format, compress=True):
        c1, c0 = numbers_of(curve, point)
        reflagged = bytes([c0[0] | c1[0] & flags]) + c0[1:] + bytes([c1[0] & ~flags]) + c1[1:]
        swapped += [c0 + c1, reflagged]
    for message in messages(service, curve, "g2", swapped, point_format=point_format):
        assert "swapped: this form wants c1 before c0" in message


def test_base64_together_with_another_format(service):
    points = multiples(service, "bn254", "g2", point_format="arkworks")
    for message in messages(service, "bn254", "g2", [base64.b64encode(p).decode() for p in points]):
        assert "set encoding to base64; then it reads as point_format arkworks" in message


def test_a_tag_in_base64(service):
    points = generators("bn254")[0]
    entries = [{"g1": points["g1"], "tag": base64.b64encode(bytes(range(32))).decode()}]
    [error] = service.answer("search", curve="bn254", g2=points["g2"], entries=entries)["errors"]
    assert error["message"].endswith("it reads as base64, so set encoding to base64")


def test_a_point_outside_the_subgroup_gets_no_false_hint(service):
    bad = vectors("bls12-381")["invalid"][-1]
    [message] = messages(service, "bls12-381", "g2", [bad["point"]])
    assert message == "g2 is on the curve, but not in the subgroup of prime order"
