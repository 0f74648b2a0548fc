"""The request bodies of the verifiers' and senders' rows. They are the same in every run."""

import json
import random
from functools import cache

from pairingd import Curve, Group
from speed_batches import BLS, Batch

CIPHERSUITE = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"


def signatures(one_key: bool, share_false: float, items: int) -> Batch:
    """Compressed BLS signatures in G2, each on a message of its own."""
    curve, verdicts = Curve(BLS), _verdicts(share_false, items)
    secrets = _scalars(BLS, "keys", 1) * items if one_key else _scalars(BLS, "keys", items)
    messages = [scalar.to_bytes(32) for scalar in _scalars(BLS, "messages", items)]
    signers = [secret + (not valid) for secret, valid in zip(secrets, verdicts, strict=True)]
    signed = curve.g2.multiply_all(curve.g2.hash_all(messages, CIPHERSUITE), signers)
    listed = [
        {"signature": signature, "message": message.hex()}
        for signature, message in zip(_compressed(curve.g2, signed), messages, strict=True)
    ]
    keys = _multiples(curve.g1, secrets)
    body = {"scheme": "pop", "dst": CIPHERSUITE, "signatures": listed}
    if one_key:
        return _batch("verify/bls", {"public_key": keys[0], **body}, verdicts)
    for item, key in zip(listed, keys, strict=True):
        item["public_key"] = key
    return _batch("verify/bls", body, verdicts)


def proofs(share_false: float, items: int) -> Batch:
    """Groth16 proofs on BN254 with one public input, made from the setup's secrets."""
    curve, verdicts = Curve("bn254"), _verdicts(share_false, items)
    alpha, beta, gamma, delta, constant, factor = _scalars("bn254", "setup", 6)
    a, b, x = (_scalars("bn254", name, items) for name in "abx")
    inverse = pow(delta, -1, curve.order)
    c = [
        (a[i] * b[i] - alpha * beta - gamma * (constant + factor * x[i])) * inverse + (not valid)
        for i, valid in enumerate(verdicts)
    ]

    def snarkjs(group: Group, scalars: list[int]) -> list[object]:
        points = group.multiples(group.generator, scalars)
        split = ([str(int.from_bytes(p[i : i + 32])) for i in range(0, len(p), 32)] for p in points)
        if group is curve.g1:
            return [[*numbers, "1"] for numbers in split]
        return [[[x0, x1], [y0, y1], ["1", "0"]] for x1, x0, y1, y0 in split]

    in_g2 = snarkjs(curve.g2, [beta, gamma, delta])
    key = {
        "protocol": "groth16",
        "curve": "bn128",
        "vk_alpha_1": snarkjs(curve.g1, [alpha])[0],
        **dict(zip(["vk_beta_2", "vk_gamma_2", "vk_delta_2"], in_g2, strict=True)),
        "IC": snarkjs(curve.g1, [constant, factor]),
    }
    columns = snarkjs(curve.g1, a), snarkjs(curve.g2, b), snarkjs(curve.g1, c), x
    listed = [
        {"proof": {"pi_a": pi_a, "pi_b": pi_b, "pi_c": pi_c}, "public": [str(public)]}
        for pi_a, pi_b, pi_c, public in zip(*columns, strict=True)
    ]
    return _batch("verify/groth16", {"verification_key": key, "proofs": listed}, verdicts)


def openings(share_false: float, items: int) -> Batch:
    """KZG openings of different commitments, made from the setup's secret."""
    curve, verdicts = Curve(BLS), _verdicts(share_false, items)
    [tau] = _scalars(BLS, "setup", 1)
    z, y, quotient = (_scalars(BLS, name, items) for name in "zyq")
    values = [quotient[i] * (tau - z[i]) + y[i] + (not valid) for i, valid in enumerate(verdicts)]
    columns = _multiples(curve.g1, values), z, y, _multiples(curve.g1, quotient)
    listed = [
        {"commitment": commitment, "z": f"{at:064x}", "y": f"{value:064x}", "proof": proof}
        for commitment, at, value, proof in zip(*columns, strict=True)
    ]
    body = {"tau_g2": _multiples(curve.g2, [tau])[0], "openings": listed}
    return _batch("verify/kzg", body, verdicts)


def entries(items: int) -> tuple[Batch, Batch]:
    """The two requests that make keyword entries: for their points, and for their tags."""
    g2 = Curve(BLS).g2
    scalars = [{"scalar": f"0x{scalar:064x}"} for scalar in _scalars(BLS, "entries", items)]
    points = {"curve": BLS, "g2": g2.generator.hex(), "compress": True, "points": scalars}
    pairs = [{"g1_message": (b"word %d" % i).hex(), **each} for i, each in enumerate(scalars)]
    [key] = _multiples(g2, _scalars(BLS, "keys", 1))
    tags = {"curve": BLS, "g2": key, "dst": "keywords", "hash": "sha256", "gt_format": "blst"}
    return _batch("points", points), _batch("pairings", {**tags, "pairs": pairs})


@cache
def _scalars(curve: str, name: str, count: int) -> list[int]:
    chance, order = random.Random(name), Curve(curve).order
    return [chance.randrange(1, order) for _ in range(count)]


def _verdicts(share_false: float, items: int) -> list[bool]:
    false = set(random.Random(0).sample(range(items), round(share_false * items)))
    return [index not in false for index in range(items)]


def _multiples(group: Group, scalars: list[int]) -> list[str]:
    return _compressed(group, group.multiples(group.generator, scalars))


def _compressed(group: Group, points: list[bytes]) -> list[str]:
    return [group.compress(point).hex() for point in group.decode_all(points)]


def _batch(route: str, body: object, verdicts: list[bool] | None = None) -> Batch:
    return Batch(route, json.dumps(body).encode(), verdicts)
