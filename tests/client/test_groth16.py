"""Groth16 through both clients and protocols: the forms of its files, forgeries and bad keys."""

import json

import pytest

from pairingd import Curve, errors
from support.data import public_path
from support.schemes import (
    BLS,
    groth16_key,
    groth16_proof,
    outcomes,
    outside,
    snarkjs_form,
    snarkjs_point,
)

BN254 = Curve("bn254")


def published_files():
    names = ("verification_key", "proof", "public")
    return [public_path(f"groth16/{name}.json").read_text() for name in names]


def snarkjs_files():
    """The published files, with the contribution that their key lacks: delta * 7 and C / 7."""
    key, proof, inputs = map(json.loads, published_files())
    c = b"".join(int(number).to_bytes(32) for number in proof["pi_c"][:2])
    key["vk_delta_2"] = snarkjs_point("bn254", "g2", 7)
    proof["pi_c"] = snarkjs_form("bn254", "g1", BN254.g1.multiply(c, pow(7, -1, BN254.order)))
    return [json.dumps(each, indent=1) for each in (key, proof, inputs)]


def test_the_published_key_lacks_a_contribution(client):
    key, proof, inputs = published_files()
    with pytest.raises(errors.BadRequestError, match=r"gamma.*delta.*zkey contribute"):
        client.verify_groth16(key, [(proof, inputs)])


def test_snarkjs_files_are_taken_as_text_or_parsed(client):
    key, proof, inputs = snarkjs_files()
    forms = [
        (proof, inputs),
        (proof.encode("utf-8-sig"), [int(json.loads(inputs)[0])]),
        ("{", inputs),
    ]
    assert outcomes(client.verify_groth16(key, forms)) == [True, True, "bad_encoding"]


def test_forgeries_of_the_published_proof_are_refused(client):
    key, proof, [x] = map(json.loads, snarkjs_files())
    x, r = int(x), BN254.order
    outsider = snarkjs_form("bn254", "g2", outside("bn254", "g2"))
    infinity = snarkjs_point("bn254", "g1", 0)
    cases = [
        ({}, [x], True),
        ({}, [x + 1], False),
        ({}, [r - 1], False),
        ({}, [x + r], "bad_scalar"),
        ({}, [r], "bad_scalar"),
        ({}, [x + 2**256], "bad_scalar"),
        ({}, [x - r], "bad_scalar"),
        ({}, ["1.5"], "bad_encoding"),
        ({}, [], "bad_encoding"),
        ({}, [x, 0], "bad_encoding"),
        ({"pi_a": proof["pi_c"], "pi_c": proof["pi_a"]}, [x], False),
        ({"pi_b": key["vk_delta_2"]}, [x], False),
        ({"pi_a": infinity, "pi_c": infinity}, [x], False),
        ({"pi_a": [proof["pi_a"][0], "2", "1"]}, [x], "not_on_curve"),
        ({"pi_b": outsider}, [x], "not_in_subgroup"),
        ({"pi_a": infinity, "pi_b": outsider}, [x], "not_in_subgroup"),
        ({"curve": "bls12381"}, [x], "bad_encoding"),
    ]
    key["vk_alphabeta_12"] = "ignored"
    results = client.verify_groth16(key, [(proof | change, given) for change, given, _ in cases])
    assert outcomes(results) == [expected for *_, expected in cases]


@pytest.mark.parametrize("inputs", [0, 1, 20])
@pytest.mark.parametrize("curve", [BLS, "bn254"])
def test_proofs_on_both_curves(rest, curve, inputs):
    order = Curve(curve).order
    publics = [[(-seed) ** (3 * i) % order for i in range(1, inputs + 1)] for seed in range(10)]
    proofs = [groth16_proof(curve, given, a=50 + i) for i, given in enumerate(publics)]
    proofs[4]["pi_c"] = proofs[5]["pi_c"]
    results = rest.verify_groth16(groth16_key(curve, inputs), zip(proofs, publics, strict=True))
    assert results == [index != 4 for index in range(10)]


def test_every_point_on_bls12_381_is_checked_for_its_subgroup(rest):
    key, proof = groth16_key(BLS, 1), groth16_proof(BLS, [8])
    g1, g2 = (snarkjs_form(BLS, group, outside(BLS, group)) for group in ("g1", "g2"))
    proofs = [(proof | change, [8]) for change in ({"pi_a": g1}, {"pi_b": g2}, {"pi_c": g1})]
    assert outcomes(rest.verify_groth16(key, proofs)) == ["not_in_subgroup"] * 3
    in_g2 = dict.fromkeys(["vk_beta_2", "vk_gamma_2", "vk_delta_2"], g2)
    for name, point in {"vk_alpha_1": g1, "IC": [key["IC"][0], g1], **in_g2}.items():
        with pytest.raises(errors.NotInSubgroupError, match=name):
            rest.verify_groth16(key | {name: point}, [(proof, [8])])


def test_a_bad_key_refuses_the_request(client):
    key, infinity = groth16_key("bn254", 1), snarkjs_point("bn254", "g2", 0)
    for error, cause, change in [
        (errors.InfinityError, "vk_alpha_1", {"vk_alpha_1": snarkjs_point("bn254", "g1", 0)}),
        (errors.InfinityError, "vk_beta_2", {"vk_beta_2": infinity}),
        (errors.InfinityError, "vk_gamma_2", {"vk_gamma_2": infinity}),
        (errors.InfinityError, "vk_delta_2", {"vk_delta_2": infinity}),
        (errors.BadRequestError, "nPublic", {"nPublic": 2}),
        (errors.BadRequestError, "IC", {"IC": []}),
        (errors.BadRequestError, "8192", {"IC": key["IC"] * 4097, "nPublic": 8193}),
        (errors.BadRequestError, "groth16", {"protocol": "plonk"}),
    ]:
        with pytest.raises(error, match=cause):
            client.verify_groth16(key | change, [(groth16_proof("bn254", [8]), [8])])


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("curve", [BLS, "bn254"])
@pytest.mark.parametrize(
    ("name", "secret", "cause"),
    [
        ("vk_delta_2", 5, "vk_gamma_2 equals vk_delta_2.*phase 2.*zkey contribute"),
        ("vk_delta_2", 1, "vk_delta_2 equals the generator.*phase 2"),
        ("vk_alpha_1", 1, "vk_alpha_1 equals the generator.*phase 1.*powersoftau contribute"),
        ("vk_beta_2", 1, "vk_beta_2 equals the generator.*phase 1"),
        ("vk_beta_2", 5, "vk_beta_2 equals vk_gamma_2"),
        ("vk_beta_2", 7, "vk_beta_2 equals vk_delta_2"),
    ],
)
def test_a_key_that_lets_anyone_forge_is_refused(rest, curve, sign, name, secret, cause):
    key = groth16_key(curve, 0) | {name: snarkjs_point(curve, f"g{name[-1]}", sign * secret)}
    with pytest.raises(errors.BadRequestError, match=cause):
        rest.verify_groth16(key, [(groth16_proof(curve, []), [])])


def gnark_point(point):
    halves = [{"A0": each[0], "A1": each[1]} if isinstance(each, list) else each for each in point]
    return {"X": halves[0], "Y": halves[1]}


@pytest.mark.parametrize("curve", [BLS, "bn254"])
def test_gnarks_json_needs_no_curve_and_may_have_no_commitments(client, curve):
    given, made = groth16_key(curve, 1), groth16_proof(curve, [8])
    key = {
        "G1": {"Alpha": gnark_point(given["vk_alpha_1"]), "K": [*map(gnark_point, given["IC"])]},
        "G2": {n: gnark_point(given[f"vk_{n.lower()}_2"]) for n in ("Beta", "Gamma", "Delta")},
        "CommitmentKeys": [],
    }
    proof = dict(zip(["Ar", "Bs", "Krs"], map(gnark_point, made.values()), strict=True))
    changes = [{"Commitments": None}, {"Commitments": [proof["Ar"]]}, {"Krs": {"X": 1, "Y": 1}}]
    items = [(proof | change, [8]) for change in changes] + [(proof, [9]), (proof, {"X": 8})]
    results = client.verify_groth16(key, items)
    assert outcomes(results) == [True, "bad_encoding", "not_on_curve", False, "bad_encoding"]
    assert "commitments" in results.errors[1].message
    assert results.errors[2].message.startswith("proof.Krs ")
    assert "order of the circuit's fields" in results.errors[4].message
    with pytest.raises(errors.BadRequestError, match="commitments"):
        client.verify_groth16(key | {"PublicAndCommitmentCommitted": [[]]}, items)
    key["G2"]["Delta"] = key["G2"]["Gamma"]
    with pytest.raises(errors.BadRequestError, match=r"G2\.Gamma equals G2\.Delta"):
        client.verify_groth16(key, items)


@pytest.mark.parametrize("point_format", [None, "arkworks"])
def test_soliditys_forms(client, point_format):
    a, b, c = (point[:2] for point in groth16_proof("bn254", [8]).values())
    numbers = [*a, *b[0][::-1], *b[1][::-1], *c]
    packed = b"".join(int(number).to_bytes(32) for number in numbers)
    good = [numbers, [*map(int, numbers)], [a, [b[0][::-1], b[1][::-1]], c], packed, [*packed]]
    good += [packed.hex(), f"0x{packed.hex()}\n", json.dumps(f"0x{packed.hex()}")]
    bad = [[*a, *b[0], *b[1], *c], numbers[:7], packed.hex()[2:], [*numbers[:7], "x"]]
    items = [(proof, [8]) for proof in good + bad]
    results = client.verify_groth16(groth16_key("bn254", 1), items, point_format=point_format)
    assert outcomes(results) == [True] * len(good) + ["not_on_curve"] + ["bad_encoding"] * 3
    assert "halves of its coordinates are swapped" in results.errors[len(good)].message
    assert "on bn254" in client.verify_groth16(groth16_key(BLS, 1), items).errors[0].message


def test_rapidsnarks_null_and_trailing_nuls(client, service):
    key, proof = groth16_key("bn254", 0), groth16_proof("bn254", [])
    items = [(proof, None), (proof, "null"), (json.dumps(proof).encode() + bytes(9), b"null\0\0")]
    assert client.verify_groth16(key, items) == [True] * 3
    proofs = [{"proof": proof, "public": None}]
    assert service.results("verify/groth16", verification_key=key, proofs=proofs)[0]["ok"]
    assert outcomes(client.verify_groth16(groth16_key("bn254", 1), items[:1])) == ["bad_encoding"]


def test_a_proof_with_many_inputs_is_cut_and_keeps_its_verdict(rest):
    count = 1100
    key, public = groth16_key(BLS, 0), [*range(count)]
    points = Curve(BLS).g1.multiples(Curve(BLS).g1.generator, range(11, 12 + count))
    key |= {"IC": [point.hex() for point in points], "nPublic": count}
    proof = groth16_proof(BLS, public)
    inputs = [public, [*public[:-1], 0], [*public[:-1], -1], public[:-1]]
    results = rest.verify_groth16(key, [(proof, each) for each in inputs])
    assert outcomes(results) == [True, False, "bad_scalar", "bad_encoding"]
    key["IC"][-1] = outside(BLS, "g1").hex()
    refusal = rest.verify_groth16(key, [(proof, public)]).errors[0]
    assert refusal.message.startswith("verification_key.IC[1100] is on the curve, but not in")
