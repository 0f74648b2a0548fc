"""Verifies drand's BLS12-381 beacons, all in one call.

    python examples/drand_beacons.py CHAIN < beacons.jsonl

Each line is a beacon as drand's HTTP API gives it: {"round": ..., "signature": ...}, with a
"previous_signature" on the default chain. Its "randomness", if it has one, must be the signature's
hash. The verdicts on the signatures are the service's word: use a service that you trust.
"""

import argparse
import hashlib
import json
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from pairingd import Client, Curve, Pair, errors

CURVE = Curve("bls12-381")


class Chain(NamedTuple):
    public_key: str
    signs_in_g1: bool
    chained: bool
    """Whether each round also signs the signature before it."""


CHAINS = {
    "quicknet": Chain(
        "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
        "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a",
        signs_in_g1=True,
        chained=False,
    ),
    "default": Chain(
        "868f005eb8e6e4ca0a47c8a77ceaa5309a47978a7c71bc5cce96366b5d7a569937c529eeda66c7293784a9402801af31",
        signs_in_g1=False,
        chained=True,
    ),
}


def check(chain: Chain, beacon: dict[str, Any]) -> list[Pair]:
    """A BLS signature holds when e(signature, generator) = e(hashed message, public key)."""
    if type(beacon["round"]) is not int or not 0 <= beacon["round"] < 2**64:
        raise ValueError("a round must be a whole number")
    previous = bytes.fromhex(beacon["previous_signature"]) if chain.chained else b""
    message = hashlib.sha256(previous + beacon["round"].to_bytes(8)).digest()
    signature, key = bytes.fromhex(beacon["signature"]), bytes.fromhex(chain.public_key)
    if chain.signs_in_g1:
        hashed = CURVE.g1.hash(message, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_")
        return [Pair(signature, CURVE.g2.generator), Pair(hashed, key, negate=True)]
    hashed = CURVE.g2.hash(message, b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_")
    return [Pair(CURVE.g1.generator, signature), Pair(key, hashed, negate=True)]


def has_its_randomness(chain: Chain, beacon: dict[str, Any]) -> bool:
    """Only the compressed signature counts, or its other forms would give other randomness."""
    signature = bytes.fromhex(beacon["signature"])
    expected = hashlib.sha256(signature).hexdigest()
    is_compressed = len(signature) == (48 if chain.signs_in_g1 else 96)
    return is_compressed and str(beacon.get("randomness", expected)).lower() == expected


def verify(client: Client, chain: Chain, beacons: Sequence[dict[str, Any]]) -> list[bool]:
    checks = (check(chain, beacon) for beacon in beacons)
    verdicts = client.checks(CURVE.name, checks, infinity="reject")
    return [
        i not in verdicts.errors and verdicts[i] and has_its_randomness(chain, beacon)
        for i, beacon in enumerate(beacons)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Verify drand beacons from standard input.")
    parser.add_argument("chain", choices=CHAINS)
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    arguments = parser.parse_args()
    try:
        beacons = [json.loads(line) for line in sys.stdin.buffer if line.strip()]
        if not beacons:
            raise ValueError("there are no beacons")
        with Client(arguments.url) as client:
            verdicts = verify(client, CHAINS[arguments.chain], beacons)
    except KeyError as field:
        sys.exit(f"a beacon of the {arguments.chain} chain needs the field {field}")
    except (TypeError, ValueError, errors.PairingdError) as error:
        sys.exit(f"cannot verify: {error}")
    for beacon, valid in zip(beacons, verdicts, strict=True):
        print(f"round {beacon['round']}: {'valid' if valid else 'INVALID'}")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
