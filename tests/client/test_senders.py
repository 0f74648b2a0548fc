"""Messages, scalars, tags and `/v1/points`, against RFC 9380 and the local operations."""

import hashlib

import pytest

from pairingd import Curve, Message, Multiple, Pair, errors
from support.data import CURVES, public
from support.schemes import BLS, CURVE, outcomes, outside

DST = "pairingd tests"
G1, G2, GT = CURVE.g1, CURVE.g2, CURVE.gt
P, Q = G1.generator, G2.generator


@pytest.fixture(params=["rest", "grpc-async"])
def kind(request):
    return request.param


@pytest.mark.parametrize("group", ["g1", "g2"])
def test_messages_are_hashed_by_rfc_9380(client, group):
    suite = public(f"rfc9380/bls12-381-{group}.json")

    def standard(point):
        numbers = [number for name in "xy" for number in reversed(point[name].split(","))]
        return b"".join(int(number, 16).to_bytes(48) for number in numbers)

    messages = [vector["msg"].encode() for vector in suite["vectors"]]
    expected = [standard(vector["P"]) for vector in suite["vectors"]]
    assert client.points(BLS, group, map(Message, messages), dst=suite["dst"]) == expected
    assert getattr(CURVE, group).hash_all(messages, suite["dst"]) == expected


def test_seals_pairing_and_points_take_only_calls(client):
    seal = public("ibe/seal.json")
    identity = Message(b"SUI-SEAL-IBE-BLS12381-00" + bytes.fromhex(seal["id"]))
    dst = "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
    [gid] = client.points(BLS, "g1", [identity], dst=dst, compress=True)
    [nonce] = client.points(BLS, "g2", [Multiple(Q, seal["scalar"])], compress=True)
    [gt] = client.pairings(BLS, [(Multiple(P, seal["scalar"]), Q)], gt_format="blst")
    assert [gid.hex(), nonce.hex(), gt.hex()] == [seal["gid"], seal["nonce"], seal["gt"]]


@pytest.mark.parametrize("name", CURVES)
def test_a_scalar_multiplies_a_point_and_raises_a_pairing(client, name):
    curve = Curve(name)
    p, q, scalars = (
        curve.g1.generator,
        curve.g2.generator,
        [0, 1, curve.order - 1, b"\0" * 200 + b"\5"],
    )
    numbers = [k if isinstance(k, int) else int.from_bytes(k) for k in scalars]
    powers = [curve.gt.power(curve.pair(p, q), number) for number in numbers]
    assert client.pairings(name, [Multiple(p, k) for k in scalars], g2=q) == powers
    assert client.pairings(name, [(None, Multiple(q, k)) for k in scalars], g1=p) == powers
    multiples = client.points(name, "g2", [Multiple(None, k) for k in scalars], g2=q)
    assert [curve.pair(p, point) for point in multiples] == powers

    bad = [Multiple(p, k) for k in (curve.order, curve.order + 1, 1 << 2000, -1)]
    assert outcomes(client.pairings(name, [*bad, p], g2=q)) == [*["bad_scalar"] * 4, powers[1]]
    assert outcomes(client.points(name, "g1", bad)) == ["bad_scalar"] * 4


@pytest.mark.parametrize("hash_name", ["sha256", "sha3-256"])
def test_entries_made_by_the_service_are_found_by_their_trapdoor(client, hash_name):
    secret, words = CURVE.random_scalar(), [b"word %d" % (i % 20) for i in range(60)]
    scalars = [CURVE.random_scalar() for _ in words]
    form = {"hash": hash_name, "prefix": b"tag", "tag_bytes": 16}
    pairs = [Multiple(Message(word), k) for word, k in zip(words, scalars, strict=True)]
    tags = client.tags(BLS, pairs, g2=G2.multiply(Q, secret), dst=DST, **form)
    points = client.points(BLS, "g2", [Multiple(None, k) for k in scalars], g2=Q, compress=True)
    assert points == [G2.compress(G2.multiply(Q, k)) for k in scalars]

    trapdoor = G1.multiply(G1.hash(b"word 3", DST), secret)
    digest = hashlib.new(hash_name.replace("-", "_"), b"tag" + CURVE.pair(trapdoor, points[3]))
    assert tags[3] == digest.digest()[:16]
    found = client.search(BLS, zip(points, tags, strict=True), g1=trapdoor, **form)
    assert found.indices == [3, 23, 43]


def test_products_and_checks_mix_messages_scalars_and_points(client):
    h1, h2 = G1.hash(b"one", DST), G2.hash(b"", DST)
    product = [
        (Multiple(Message(b"one"), 3), Message(b"")),
        Pair(Multiple(P, 2), Q, negate=True),
        (P, h2),
    ]
    value = GT.combine([(CURVE.pair(h1, h2), 3), (CURVE.pair(P, Q), -2), (CURVE.pair(P, h2), 1)])
    assert client.products(BLS, [product, product * 30], dst=DST) == [value, GT.power(value, 30)]
    assert client.product_tags(BLS, [product], dst=DST) == [hashlib.sha256(value).digest()]

    checks = [
        [(G1.multiply(h1, 5), Q), Pair(Multiple(Message(b"one"), k), Q, True)] for k in range(1, 9)
    ]
    assert client.checks(BLS, checks, dst=DST) == [k == 5 for k in range(1, 9)]


def test_a_bad_item_names_its_field_and_fails_alone(client):
    good = (Multiple(P, 2), Q)
    products = [
        [good],
        [good] * 70 + [(Multiple(P, CURVE.order), Q)],
        [good, (Multiple(outside(BLS, "g1"), 0), Q)],
        [good, (outside(BLS, "g1"), Message(b""))],
        [(Multiple(P, 0), outside(BLS, "g2"))],
        [(Multiple(None, 2), Q)],
        [],
    ]
    results = client.products(BLS, products, dst=DST, infinity="allow")
    assert results[0] == GT.power(CURVE.pair(P, Q), 2)
    assert [(error.code, error.message.split()[0]) for error in results.errors.values()][:5] == [
        ("bad_scalar", "pairs[70].scalar"),
        ("not_in_subgroup", "pairs[1].g1"),
        ("not_in_subgroup", "pairs[1].g1"),
        ("not_in_subgroup", "pairs[0].g2"),
        ("missing_point", "pairs[0].g1"),
    ]
    assert results.errors[6].code == "empty"


def test_what_refuses_a_whole_request(client):
    message, bn254 = Message(b"secret"), Curve("bn254")
    for cause, call in [
        ("dst", lambda: client.pairings(BLS, [(message, Q)])),
        ("dst", lambda: client.points(BLS, "g1", [message], dst="")),
        ("bls12-381", lambda: client.points("bn254", "g1", [message], dst=DST)),
        ("compress", lambda: client.points("bn254", "g1", [bn254.g1.generator], compress=True)),
        ("hidden", lambda: client.pairings(BLS, [(message, Q)], dst=DST, blind="g1")),
        ("verified", lambda: client.pairings(BLS, [message], g2=Q, dst=DST, verify=True)),
    ]:
        with pytest.raises(errors.BadRequestError, match=cause):
            call()
    with pytest.raises(errors.NotInSubgroupError, match="the shared g2"):
        client.points(BLS, "g2", [Multiple(None, 1)], g2=outside(BLS, "g2"))


def test_points_and_pairs_keep_the_requests_format(client):
    curve = Curve("bn254", point_format="arkworks")
    p, q, options = curve.g1.generator, curve.g2.generator, {"point_format": "arkworks"}
    [point] = client.points("bn254", "g1", [Multiple(p, 9)], compress=True, **options)
    assert point == curve.g1.compress(curve.g1.multiply(p, 9))
    assert client.pairings("bn254", [(Multiple(p, 9), q)], **options) == [curve.pair(point, q)]


def test_an_item_of_points_is_one_point(service):
    p, q = P.hex(), Q.hex()
    items = [
        {"g1": p, "scalar": "2"},
        {"g2": q, "scalar": "0x00"},
        {"g1": p, "g2": q},
        {"g1": p, "g1_message": ""},
        {"g1_message": "xy"},
        {"g1": p, "scalar": "two"},
        {"scalar": "2"},
    ]
    results = service.results("points", curve=BLS, dst=DST, g1=p, g2=q, points=items)
    assert results[:2] == [{"point": G1.add(P, P).hex()}, {"point": G2.infinity.hex()}]
    assert [each["error"]["code"] for each in results[2:]] == [
        *["bad_encoding"] * 4,
        "missing_point",
    ]


def test_secrets_show_in_no_error_log_or_repr(client, service):
    scalar, message = CURVE.order + 0xC0FFEE, b"attack at dawn"
    item = Multiple(Message(message), scalar)
    results = client.tags(BLS, [item], g2=Q, dst=DST)
    shown = f"{results.errors[0]} {item} {item.point} {service.log()}"
    for secret in (str(scalar), f"{scalar:x}", message.decode(), message.hex()):
        assert secret not in shown
