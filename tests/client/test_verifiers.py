"""The verifiers through both clients and protocols: published cases, and forgeries."""

import re

import pytest

from pairingd import Client, errors
from support.data import public
from support.schemes import (
    BLS,
    CURVE,
    Signer,
    groth16_key,
    groth16_proof,
    opening,
    outcomes,
    outside,
    tau_g2,
)
from support.service import Service

BAD_POINT = {"bad_encoding", "not_on_curve", "not_in_subgroup"}


def unhex(text):
    return bytes.fromhex(text.removeprefix("0x"))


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
@pytest.mark.parametrize("scheme", ["basic", "aug", "pop"])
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
        ((same, [a, b], [b"x", b"x"]), scheme != "basic"),
        ((infinity, [a, minus_a], [b"x", b"x"]), False),
        ((signer.sign((4, b"y")), [a, b, minus_a], [b"x", b"y", b"x"]), False),
        (
            (
                signer.sign((3, b"x"), (4, b"y"), (-3, b"x"), (4, b"x")),
                [a, b, minus_a, b],
                [b"x", b"y", b"x", b"x"],
            ),
            scheme != "basic",
        ),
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


def test_keys_that_cancel_on_one_message_are_found_across_pieces(rest):
    signer = Signer("pop")
    cancelling = [signer.key(3)] * 400 + [signer.key(-3)] * 400
    keys, messages = [signer.key(4), *cancelling], [b"y"] + [b"x"] * 800
    items = [
        (signer.sign((4, b"y")), keys, messages),
        (signer.sign((4, b"y"), (5, b"x")), [*keys, signer.key(5)], [*messages, b"x"]),
        (signer.signatures.infinity, cancelling, b"x"),
    ]
    assert rest.verify_bls(items, scheme="pop") == [False, True, False]


@pytest.mark.parametrize("group", ["g1", "g2"])
def test_aug_signs_the_compressed_key_however_it_is_given(rest, group):
    signer = Signer("aug", group)
    whole = signer.keys.uncompress(signer.key(3))
    good, plain = signer.sign((3, b"x")), Signer("pop", group).sign((3, b"x"))
    items = [(good, None, b"x"), (good, whole, b"x"), (plain, None, b"x"), (good, None, b"y")]
    assert rest.verify_bls(items, public_key=whole, **signer.options) == [True, True, False, False]


def test_a_key_in_der_is_named(rest):
    """The Internet Computer's root key has this header."""
    header = "308182301d060d2b0601040182dc7c0503010201060c2b0601040182dc7c05030201036100"
    signer = Signer("basic", "g1")
    items = [(signer.sign((3, b"x")), bytes.fromhex(header) + signer.key(3), b"x")]
    hint = "wrapped in DER; send only its last 96 bytes"
    assert rest.verify_bls(items, **signer.options).errors[0].message.endswith(hint)
    with pytest.raises(errors.BadEncodingError, match=f"{hint}; then .* signature_group to g1"):
        rest.verify_bls(items, scheme="basic", public_key=items[0][1])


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
        (errors.BadRequestError, "scheme", {"scheme": "short"}),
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
    for known in CURVE.g2.generator, CURVE.g2.negate(CURVE.g2.generator):
        with pytest.raises(errors.BadRequestError, match="tau_g2 is the generator"):
            client.verify_kzg(known, [cases[0][0]])


def test_the_files_of_users_reports_get_their_verdicts(service):
    reports = [each for each in public("reports.json") if "/verify/" in each.get("route", "")]
    assert len(reports) >= 5
    for report in reports:
        reply = service.post(report["route"].removeprefix("POST /v1/"), **report["request"])
        if says := report["expect"].get("says"):
            assert reply.status_code == 422
            assert re.search(says, reply.text)
        else:
            assert reply.json()["results"] == [{"ok": True, "device": "cpu"}], report["name"]


@pytest.mark.parametrize(
    ("route", "options", "pair"),
    [
        ("pairings", {"hash": "sha256"}, {"g2": "G2"}),
        ("products", {"hash": "sha256"}, {"g2": "G2"}),
        ("pairings", {"dst": "TAG"}, {"g2_message": "00"}),
        ("products", {"dst": "TAG"}, {"g2_message": "00"}),
        ("checks", {"dst": "TAG"}, {"g2_message": "00"}),
    ],
)
def test_infinity_is_refused_by_default_beside_a_hash(service, route, options, pair):
    pair = {"g2": CURVE.g2.generator.hex()} if "g2" in pair else pair
    pairs = [
        pair | {"g1": CURVE.g1.infinity.hex()},
        pair | {"g1": CURVE.g1.generator.hex(), "scalar": "0"},
    ]
    items = {"pairs": pairs} if route == "pairings" else {route: [{"pairs": [p]} for p in pairs]}
    refused = service.results(route, curve=BLS, **options, **items)
    assert [result["error"]["code"] for result in refused] == ["infinity"] * 2
    allowed = service.results(route, curve=BLS, infinity="allow", **options, **items)
    assert ["error" in result for result in allowed] == [False] * 2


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
