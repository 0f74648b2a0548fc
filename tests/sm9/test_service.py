"""`/v1/verify/sm9`, and decryption with the pairings done by services."""

import pytest

from pairingd import Client, Curve, _native, errors
from support.clients import KINDS, connect
from support.go_between import GoBetween
from support.schemes import outcomes, outside

CURVE = Curve("sm9")


@pytest.fixture(params=KINDS)
def client(request, service):
    with connect(request.param, service, batch_size=16) as connected:
        yield connected


def test_each_signature_gets_its_own_verdict_or_error(client, alice):
    signature = alice.sign(b"hello")
    h, s = _native.sm9_signature_parts(signature)
    minus_h = CURVE.g1.multiply(CURVE.g1.generator, CURVE.order - int.from_bytes(h))
    cases = [
        (("Alice", b"hello", signature), True),
        ((b"Alice", b"hello", h + s), True),
        (("Alice", b"hello", h, s[1:]), True),
        (("Alice", b"hello", h, CURVE.g1.compress(s)), True),
        (("Alice", b"", alice.sign(b"")), True),
        (("alice", b"hello", signature), False),
        (("Alice", b"hullo", signature), False),
        (("Alice", b"hello", h, CURVE.g1.negate(s)), False),
        (("Alice", b"hello", h, CURVE.g1.infinity), False),
        # S + hP1, which is one of the two points that are paired, is then infinity.
        (("Alice", b"hello", h, minus_h), False),
        (("", b"hello", signature), "empty"),
        ((b"\xff", b"hello", signature), "bad_encoding"),
        (("\ud800", b"hello", signature), "bad_encoding"),
        (("Alice", b"hello", signature[:-1]), "bad_encoding"),
        (("Alice", b"hello", b"\0" + h, s), "bad_encoding"),
        (("Alice", b"hello", bytes(32), s), "bad_scalar"),
        (("Alice", b"hello", CURVE.order.to_bytes(32), s), "bad_scalar"),
        (("Alice", b"hello", h, s[:-1] + bytes([s[-1] ^ 1])), "not_on_curve"),
    ]
    results = client.verify_sm9(alice.public_key, [item for item, _ in cases])
    assert outcomes(results) == [expected for _, expected in cases]


def test_a_bad_master_public_key_fails_the_request(client, alice):
    items = [("Alice", b"", alice.sign(b""))]
    for key, error in [
        (outside("sm9", "g2"), errors.NotInSubgroupError),
        (CURVE.g2.infinity, errors.InfinityError),
        (CURVE.g1.generator, errors.BadEncodingError),
        (CURVE.g2.generator, errors.BadRequestError),
    ]:
        with pytest.raises(error, match="master_public_key"):
            client.verify_sm9(key, items)


def test_an_identity_is_any_text_and_h_may_lack_its_leading_zeros(service, signing_master):
    name = 'Ｚ 张三 "\\\0'  # noqa: RUF001
    signatures = signing_master.extract(name).sign_all([b""] * 4000)
    h, s = next(each for each in map(_native.sm9_signature_parts, signatures) if not each[0][0])
    item = {"identity": name, "message": "", "h": h[1:].hex(), "s": s.hex()}
    items = [item, *({k: v for k, v in item.items() if k != left_out} for left_out in item)]
    body = {"master_public_key": bytes(signing_master.public_key).hex(), "signatures": items}
    whole, *lacking = service.results("verify/sm9", **body)
    assert whole["ok"] is True
    assert [each["error"]["message"].split()[0] for each in lacking] == list(item)
    assert service.post("verify/sm9", curve="bn254", **body).status_code == 422


@pytest.fixture(scope="module")
def sealed(master):
    return master.public_key.encrypt_all([("Bob", b"one"), ("Eve", b"two"), ("Bob", b"three")])


def test_two_services_decrypt_and_neither_sees_the_key(service, bob, sealed):
    with GoBetween(service) as first, GoBetween(service) as second:
        with Client(first.url) as client, Client(second.url) as other:
            results = bob.decrypt_all([b"", *sealed], client=client, split_with=other)
            assert bob.decrypt_all([], client=client, split_with=other) == []
            assert bob.decrypt_all(sealed[:1], client=client) == [b"one"]
            with pytest.raises(TypeError):
                bob.decrypt_all(sealed, split_with=other)
        [mine, blinded], [theirs] = first.requests, second.requests
    assert outcomes(results) == ["undecryptable", b"one", "undecryptable", b"three"]
    shares = [bytes.fromhex(request["g2"]) for request in (mine, theirs, blinded)]
    assert CURVE.g2.add(*shares[:2]) == bob.to_bytes()
    assert bob.to_bytes() not in shares


def test_a_wrong_pairing_is_not_taken_for_a_damaged_ciphertext(service, bob, sealed):
    def lie(_request, honest):
        answer = honest()
        answer["results"].reverse()
        return answer

    with (
        GoBetween(service, lie) as liar,
        Client(service.url) as client,
        Client(liar.url) as other,
        pytest.raises(errors.VerificationError),
    ):
        bob.decrypt_all(sealed, client=client, split_with=other)
