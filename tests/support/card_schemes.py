"""What a client must get from a card for the verifiers and for a sender's pairs."""

from pairingd import Curve, Message, Multiple, sm9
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
    tau_g2,
)


def check_signatures(client):
    signer = Signer("pop")
    a, b = signer.key(3), signer.key(4)
    items = [
        (signer.sign((3, b"x")), None, b"x"),
        (signer.sign((3, b"x")), b, b"x"),
        (signer.sign((3, b"x"), (4, b"x")), [a, b], b"x"),
        (outside(BLS, "g2"), a, b"x"),
    ]
    results = client.verify_bls(items, scheme="pop", public_key=a, backend="fpga")
    assert outcomes(results) == [True, False, True, "not_in_subgroup"]
    assert results.devices[:3] == ["card0"] * 3


def check_proofs(client):
    proof, outsider = groth16_proof(BLS, [8]), snarkjs_form(BLS, "g2", outside(BLS, "g2"))
    proofs = [(proof, [8]), (proof, [9]), (proof | {"pi_b": outsider}, [8])]
    results = client.verify_groth16(groth16_key(BLS, 1), proofs, backend="fpga")
    assert outcomes(results) == [True, False, "not_in_subgroup"]
    assert results.devices[:2] == ["card0"] * 2
    assert results.errors[2].message.startswith("proof.pi_b ")


def check_openings(client):
    commitment, z, y, proof = opening(3, 4)
    openings = [(commitment, z, y, proof), (commitment, z, y + 1, proof), opening(5, 6, quotient=0)]
    results = client.verify_kzg(tau_g2(), openings, backend="fpga")
    assert (results, results.devices) == ([True, False, True], ["card0"] * 3)


def check_sm9_signatures(client):
    key = sm9.SigningMasterKey.generate().extract("Alice")
    signature, curve = key.sign(b"x"), Curve("sm9")
    h, minus_h = (5).to_bytes(32), curve.g1.multiply(curve.g1.generator, curve.order - 5)
    items = [("Alice", b"x", signature), ("Bob", b"x", signature), ("Alice", b"x", h, minus_h)]
    items += [("Alice", b"x", bytes(32), minus_h), items[0]]
    results = client.verify_sm9(key.public_key, items, backend="fpga")
    assert outcomes(results) == [True, False, False, "bad_scalar", True]
    assert results.devices == ["card0", "card0", "card0", None, "card0"]


def check_sm9_tags(client):
    curve = Curve("sm9")
    pairs = [(curve.g1.generator, curve.g2.generator)]
    card, cpu = (client.tags("sm9", pairs, prefix=b"x", backend=each) for each in ("fpga", "cpu"))
    assert (card, card.devices) == (cpu, ["card0"])


def check_tags_of_messages_and_scalars(client):
    pairs = [(Multiple(Message(b"word"), 7), q) for q in (CURVE.g2.generator, outside(BLS, "g2"))]
    pairs.append((Multiple(CURVE.g1.generator, CURVE.order), Message(b"")))
    card, cpu = (client.tags(BLS, pairs, dst="tag", backend=each) for each in ("fpga", "cpu"))
    assert outcomes(card) == [cpu[0], "not_in_subgroup", "bad_scalar"]
    assert card.devices[0] == "card0"


SCHEME_CHECKS = [
    check_signatures,
    check_proofs,
    check_openings,
    check_sm9_signatures,
    check_sm9_tags,
    check_tags_of_messages_and_scalars,
]
