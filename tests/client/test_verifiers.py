"""The three verifiers through both clients and protocols: published cases, and forgeries."""

import json

import pytest

from pairingd import Client, Curve, errors
from support.data import public, public_path
from support.schemes import (
    BLS,
    CURVE,
    Signer,
    groth16_key,
    groth16_proof,
    opening,
    outcomes,
    outside,
    snarkjs_form,
    snarkjs_point,
    tau_g2,
)
from support.service import Service

BAD_POINT = {"bad_encoding", "not_on_curve", "not_in_subgroup"}
BN254 = Curve("bn254")


def unhex(text):
    return bytes.fromhex(text.removeprefix("0x"))


@pytest.fixture
def rest(service):
    """For what does not depend on the protocol."""
    with Client(service.url) as connected:
        yield connected


def test_ethereums_signatures_get_their_published_verdicts(client):
    cases = public("ethereum_bls.json")["verify"]
    fields = ("signature", "pubkey", "message")
    items = [tuple(unhex(case["input"][name]) for name in fields) for case in cases]
    found = outcomes(client.verify_bls(items, scheme="pop"))
    for case, outcome in zip(cases, found, strict=True):
        # Most of the tampered signatures are no points of G2 at all.
        is_no_point = "tampered" in case["name"] and outcome in BAD_POINT
        assert outcome is case["output"] or is_no_point, case["name"]
    assert True not in outcomes(client.verify_bls(items, scheme="basic"))


def test_drands_beacons_are_valid_and_their_forgeries_are_not(client):
    beacons = [beacon for beacon in public("drand_beacons.json") if beacon["curve"] == BLS]
    assert len(beacons) == 4
    for beacon in beacons:
        signature, message = unhex(beacon["signature"]), unhex(beacon["message"])
        side = "g1" if len(signature) == 48 else "g2"
        group = getattr(CURVE, side)
        forged = [group.negate(signature), group.add(signature, group.generator), group.infinity]
        items = [(each, None, message) for each in [signature, *forged, outside(BLS, side)]]
        results = client.verify_bls(
            [*items, (signature, None, message[:-1])],
            scheme="basic",
            signature_group=side,
            public_key=unhex(beacon["public_key"]),
        )
        assert outcomes(results) == [True, False, False, False, "not_in_subgroup", False]


@pytest.mark.parametrize("group", ["g1", "g2"])
@pytest.mark.parametrize("scheme", ["basic", "pop"])
def test_aggregates_follow_the_scheme(client, scheme, group):
    signer = Signer(scheme, group)
    a, b, minus_a, nobody = map(signer.key, [3, 4, -3, 0])
    distinct, same = signer.sign((3, b"x"), (4, b"")), signer.sign((3, b"x"), (4, b"x"))
    infinity, pop = signer.signatures.infinity, scheme == "pop"
    one_message = (lambda verdict: verdict) if pop else (lambda _: "bad_encoding")
    cases = [
        ((distinct, [a, b], [b"x", b""]), True),
        ((distinct, [b, a], [b"x", b""]), False),
        ((distinct, [a], [b"x"]), False),
        ((same, [a, b], [b"x", b"x"]), pop),
        ((same, [a, b], b"x"), one_message(True)),
        ((same, [a, b, b], b"x"), one_message(False)),
        ((same, [a, b, nobody], b"x"), one_message(False)),
        ((infinity, [a, minus_a], b"x"), one_message(False)),
        ((distinct, [a, b, nobody], [b"x", b"", b"y"]), False),
        ((infinity, nobody, b"x"), False),
        ((signer.sign((3, b"")), a, b""), True),
        ((signer.sign((3, b"x")), [a], b"x"), True),
        ((distinct, [a, b], [b"x"]), "bad_encoding"),
        ((distinct, a, []), "bad_encoding"),
        ((distinct, [], b"x"), "empty"),
        ((distinct, None, b"x"), "empty"),
        (
            (distinct, [a, outside(BLS, "g1" if group == "g2" else "g2")], [b"x", b""]),
            "not_in_subgroup",
        ),
    ]
    results = client.verify_bls([item for item, _ in cases], **signer.options)
    assert outcomes(results) == [expected for _, expected in cases]
    assert results.errors[len(cases) - 1].message.startswith("public_keys[1] is on the curve")


def test_aggregates_that_are_cut_into_pieces(rest):
    signer = Signer("pop")
    keys = CURVE.g1.multiples(CURVE.g1.generator, range(1, 601))
    signed = [(secret, b"%d" % secret) for secret in range(1, 71)]
    messages, together = [message for _, message in signed], signer.sign((600 * 601 // 2, b"x"))
    items = [
        (together, keys, b"x"),
        (together, keys[1:], b"x"),
        (signer.sign(*signed), keys[:70], messages),
        (signer.sign(*signed), keys[:70], [*messages[:-1], b"other"]),
        (together, [*keys, b"oops"], b"x"),
    ]
    results = rest.verify_bls(items, scheme="pop")
    assert outcomes(results) == [True, False, True, False, "bad_encoding"]
    assert results.errors[4].message.startswith("public_keys[600] has 4 bytes")


def test_errors_that_cancel_in_a_plain_sum_are_found(rest):
    signer, g2 = Signer("basic"), CURVE.g2
    items = [(signer.sign((5, bytes([i]))), None, bytes([i])) for i in range(40)]
    for index, shift in (8, g2.generator), (9, g2.negate(g2.generator)):
        items[index] = (g2.add(items[index][0], shift), *items[index][1:])
    results = rest.verify_bls(items, scheme="basic", public_key=signer.key(5))
    assert results == [index not in (8, 9) for index in range(40)]


def test_what_refuses_a_whole_request_of_signatures(client):
    signer = Signer("pop")
    items = [(signer.sign((3, b"x")), signer.key(3), b"x")]
    for error, cause, options in [
        (errors.InfinityError, "public_key", {"public_key": signer.key(0)}),
        (errors.NotInSubgroupError, "public_key", {"public_key": outside(BLS, "g1")}),
        (errors.BadRequestError, "dst", {"dst": ""}),
        (errors.BadRequestError, "bls12-381", {"curve": "bn254"}),
        (errors.BadRequestError, "scheme", {"scheme": "aug"}),
    ]:
        with pytest.raises(error, match=cause):
            client.verify_bls(items, **{"scheme": "pop", **options})


def test_an_item_may_not_give_a_field_in_both_forms(service):
    signer = Signer("pop")
    key = signer.key(3).hex()
    good = {"signature": signer.sign((3, b"x")).hex(), "public_key": key, "message": "78"}
    items = [
        good,
        good | {"public_keys": [key]},
        good | {"messages": ["78"]},
        good | {"message": "x"},
    ]
    items.append({"public_key": key, "message": "78"})
    first, *bad = service.results("verify/bls", scheme="pop", public_key=key, signatures=items)
    assert first == {"ok": True, "device": "cpu"}
    assert [result["error"]["code"] for result in bad] == ["bad_encoding"] * 4


def snarkjs_files():
    names = ("verification_key", "proof", "public")
    return [public_path(f"groth16/{name}.json").read_text() for name in names]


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
        (errors.InfinityError, "vk_gamma_2", {"vk_gamma_2": infinity}),
        (errors.InfinityError, "vk_delta_2", {"vk_delta_2": infinity}),
        (errors.BadRequestError, "nPublic", {"nPublic": 2}),
        (errors.BadRequestError, "IC", {"IC": []}),
        (errors.BadRequestError, "8192", {"IC": key["IC"] * 4097, "nPublic": 8193}),
        (errors.BadRequestError, "groth16", {"protocol": "plonk"}),
    ]:
        with pytest.raises(error, match=cause):
            client.verify_groth16(key | change, [(groth16_proof("bn254", [8]), [8])])


def test_kzg_cases_get_their_published_verdicts_and_forgeries_are_refused(client):
    published = public("kzg.json")
    tau, cases = unhex(published["g2_monomial"][1]), published["cases"]
    items = [
        tuple(unhex(case[name]) for name in ("commitment", "z", "y", "proof")) for case in cases
    ]
    found = outcomes(client.verify_kzg(tau, items))
    assert [each if isinstance(each, bool) else None for each in found] == [
        case["output"] for case in cases
    ]

    valid = [item for item, case in zip(items, cases, strict=True) if case["output"]]
    r, g1 = CURVE.order, CURVE.g1
    forgeries = [(c, z, (int.from_bytes(y) + 1) % r, proof) for c, z, y, proof in valid]
    forgeries += [(c, z, y, g1.add(proof, g1.generator)) for c, z, y, proof in valid]
    assert client.verify_kzg(tau, forgeries) == [False] * len(forgeries)
    unreduced = [(c, int.from_bytes(z) + r, y, proof) for c, z, y, proof in valid]
    unreduced += [(c, z, int.from_bytes(y) + r, proof) for c, z, y, proof in valid]
    assert set(outcomes(client.verify_kzg(tau, unreduced))) == {"bad_scalar"}


def test_openings_under_a_known_setup(client):
    commitment, z, y, proof = opening(CURVE.order - 1, 7)
    cases = [
        ((commitment, z, y, proof), True),
        (opening(0, 0, quotient=0), True),
        ((commitment, z - 1, y, proof), False),
        ((commitment, z, b"\7", proof), "bad_encoding"),
        ((commitment, -1, y, proof), "bad_scalar"),
        ((commitment, z, CURVE.order, proof), "bad_scalar"),
        ((outside(BLS, "g1"), z, y, proof), "not_in_subgroup"),
        ((commitment, z, y, outside(BLS, "g1")), "not_in_subgroup"),
    ]
    results = client.verify_kzg(tau_g2(), [item for item, _ in cases])
    assert outcomes(results) == [expected for _, expected in cases]
    with pytest.raises(errors.InfinityError, match="tau_g2"):
        client.verify_kzg(CURVE.g2.infinity, [cases[0][0]])


def test_the_client_cuts_a_call_by_what_each_item_counts_as():
    signer = Signer("pop")
    item = signer.sign((3, b"x"), (4, b"x")), [signer.key(3), signer.key(4)], b"x"
    calls = [
        lambda client: client.verify_bls([item] * 7, scheme="pop"),
        lambda client: client.verify_kzg(tau_g2(), [opening(1, 2)] * 7),
        lambda client: client.verify_groth16(
            groth16_key(BLS, 8), [(groth16_proof(BLS, [1] * 8), [1] * 8)] * 7
        ),
    ]
    with Service("--threads=1", "--max-pairs=10") as small, Client(small.url) as client:
        assert [list(call(client)) for call in calls] == [[True] * 7] * 3
        assert small.metric("pairingd_refusals_total", code="too_large") == 0
