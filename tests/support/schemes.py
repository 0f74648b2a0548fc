"""Signatures, proofs and openings made from known secrets, so that their verdicts are known."""

from pairingd import Curve
from support.data import vectors

BLS = "bls12-381"
CURVE = Curve(BLS)
TAU = 0x1234567


def outside(curve, group):
    """A point of the curve that is not in the subgroup."""
    bad = vectors(curve)["invalid"]
    return next(
        bytes.fromhex(each["point"])
        for each in bad
        if (each["group"], each["code"]) == (group, "not_in_subgroup")
    )


class Signer:
    """Signs under the ciphersuite of a scheme, with signatures in `group`."""

    def __init__(self, scheme, group="g2"):
        self.options = {"scheme": scheme, "signature_group": group}
        tag = {"basic": "NUL", "aug": "AUG", "pop": "POP"}[scheme]
        self.dst = f"BLS_SIG_BLS12381{group.upper()}_XMD:SHA-256_SSWU_RO_{tag}_"
        self.signatures = getattr(CURVE, group)
        self.keys = CURVE.g1 if group == "g2" else CURVE.g2

    def key(self, secret):
        return self.keys.compress(self.keys.multiply(self.keys.generator, secret))

    def sign(self, *signed):
        """The aggregate signature of each (secret, message)."""
        if self.options["scheme"] == "aug":
            signed = [(secret, self.key(secret) + message) for secret, message in signed]
        terms = [(self.signatures.hash(message, self.dst), secret) for secret, message in signed]
        return self.signatures.compress(self.signatures.combine(terms))


def snarkjs_point(curve, group, scalar):
    points = getattr(Curve(curve), group)
    return snarkjs_form(curve, group, points.multiply(points.generator, scalar))


def snarkjs_form(curve, group, point):
    if point == getattr(Curve(curve), group).infinity:
        return ["0", "1", "0"] if group == "g1" else [["0", "0"], ["1", "0"], ["0", "0"]]
    size = 48 if curve == BLS else 32
    numbers = [str(int.from_bytes(point[i : i + size])) for i in range(0, len(point), size)]
    # The standard bytes of G2 have c1 first.
    return [*numbers, "1"] if group == "g1" else [numbers[1::-1], numbers[:1:-1], ["1", "0"]]


def groth16_key(curve, inputs):
    """Alpha, beta, gamma and delta are 2, 3, 5 and 7 times the generators, and IC 11, 12, …"""
    return {
        "protocol": "groth16",
        "curve": "bls12381" if curve == BLS else "bn128",
        "nPublic": inputs,
        "vk_alpha_1": snarkjs_point(curve, "g1", 2),
        "vk_beta_2": snarkjs_point(curve, "g2", 3),
        "vk_gamma_2": snarkjs_point(curve, "g2", 5),
        "vk_delta_2": snarkjs_point(curve, "g2", 7),
        "IC": [snarkjs_point(curve, "g1", 11 + i) for i in range(inputs + 1)],
    }


def groth16_proof(curve, public, a=1001, b=1003):
    inputs = sum((11 + i) * x for i, x in enumerate([1, *public]))
    c = (a * b - 2 * 3 - 5 * inputs) * pow(7, -1, Curve(curve).order)
    points = {"pi_a": ("g1", a), "pi_b": ("g2", b), "pi_c": ("g1", c)}
    return {name: snarkjs_point(curve, *point) for name, point in points.items()}


def tau_g2():
    return CURVE.g2.compress(CURVE.g2.multiply(CURVE.g2.generator, TAU))


def opening(z, y, quotient=99):
    points = CURVE.g1.multiples(CURVE.g1.generator, [quotient * (TAU - z) + y, quotient])
    commitment, proof = map(CURVE.g1.compress, points)
    return commitment, z, y, proof


def outcomes(results):
    """Each answer, or the code of its error."""
    return [
        results.errors[i].code if i in results.errors else results[i] for i in range(len(results))
    ]
