"""Requests that work as they stand, for the OpenAPI document and the status page."""

from typing import Any

from pairingd import Curve, _native

# The first 16 bytes of SHA-256 over the pairing of BLS12-381's generators.
_GENERATORS_TAG = "06fa588b89fdfb034dbc1c163ecb3dfa"
_HELLO_SIGNATURE = (
    "8dbf4d3c426badac1e66421c7d65dc017c05fb7631833f3c9a72f531bedf7995"
    "f2309d2fd6831018c83de0c27b6a10c810946937ad15674b2f3976d10f50ae5a"
    "66a07f5da23a4f177870702d0dbf8463225a493a8c221032e15d445afeac748a"
)
_SM9_H = "57c45de56485bd8f47ef756aa572d0730fccf71395fffbf6153909b2f2d2988d"
_SM9_S = "0299f5d33a473fdb60cdf403c5bf424dc4f60658c0c81efe3747700796112a3025"


def _multiple(curve: str, side: str, scalar: int) -> str:
    group = Curve(curve).g1 if side == "g1" else Curve(curve).g2
    return group.multiply(group.generator, scalar).hex()


def examples() -> dict[str, dict[str, Any]]:
    """For each route that has a body, its examples by name."""
    curves = {curve["name"]: curve for curve in _native.curves()}
    g1, g2 = curves["bls12-381"]["g1"].hex(), curves["bls12-381"]["g2"].hex()
    binary = curves["ss1223"]["g1"].hex()
    bls = {"curve": "bls12-381", "g2": g2}
    return {
        "pairings": {
            "BLS12-381, with a shared point": {**bls, "pairs": [{"g1": g1}]},
            "BN254, by coordinates": {
                "curve": "bn254",
                "pairs": [{"g1": {"x": 1, "y": 2}, "g2": curves["bn254"]["g2"].hex()}],
            },
            "eta_T on ss1223": {"curve": "ss1223", "pairs": [{"g1": binary, "g2": binary}]},
        },
        "products": {"A square": {**bls, "products": [{"pairs": [{"g1": g1}, {"g1": g1}]}]}},
        "checks": {
            "One true and one false": {
                **bls,
                "g1": g1,
                "checks": [{"pairs": [{}, {"negate": True}]}, {"pairs": [{}, {}]}],
            }
        },
        "points": {
            "Twice the generator, and a hashed identity": {
                "curve": "bls12-381",
                "dst": "MY-APPLICATION-V1",
                "compress": True,
                "points": [{"g1": g1, "scalar": "2"}, {"g2_message": b"alice@example.com".hex()}],
            }
        },
        "verify_bls": {
            "The signature of `hello` under the private key 1": {
                "scheme": "basic",
                "signatures": [
                    {"public_key": g1, "message": b"hello".hex(), "signature": _HELLO_SIGNATURE}
                ],
            }
        },
        "verify_groth16": {
            "A toy key, whose secrets are known, with no public inputs": {
                "verification_key": {
                    "protocol": "groth16",
                    "curve": "bn128",
                    "vk_alpha_1": _multiple("bn254", "g1", 2),
                    "vk_beta_2": _multiple("bn254", "g2", 3),
                    "vk_gamma_2": _multiple("bn254", "g2", 5),
                    "vk_delta_2": _multiple("bn254", "g2", 7),
                    "IC": [_multiple("bn254", "g1", 1)],
                },
                # 9 * 2 = 2 * 3 + 1 * 5 + 1 * 7
                "proofs": [
                    {
                        "proof": {
                            "pi_a": _multiple("bn254", "g1", 9),
                            "pi_b": _multiple("bn254", "g2", 2),
                            "pi_c": _multiple("bn254", "g1", 1),
                        },
                        "public": [],
                    }
                ],
            }
        },
        "verify_kzg": {
            "The constant 1, under a toy setup": {
                "tau_g2": _multiple("bls12-381", "g2", 1234567),
                "openings": [
                    {
                        "commitment": g1,
                        "z": f"{5:064x}",
                        "y": f"{1:064x}",
                        "proof": "c0" + "00" * 47,
                    }
                ],
            }
        },
        "verify_sm9": {
            "Alice's signature of `hello`, under the master key 2": {
                "master_public_key": _multiple("sm9", "g2", 2),
                "signatures": [
                    {"identity": "Alice", "message": b"hello".hex(), "h": _SM9_H, "s": _SM9_S}
                ],
            }
        },
        "index_create": {"Entries in G1": {"curve": "bls12-381", "group": "g1", "tag_bytes": 16}},
        "index_add": {
            "One document": {
                "documents": [{"id": "mail-1", "entries": [{"g1": g1, "tag": _GENERATORS_TAG}]}]
            }
        },
        "index_search": {"A trapdoor that finds that document": {"trapdoors": [g2]}},
        "index_remove": {"That document": {"ids": ["mail-1"]}},
        "search": {
            "The second entry matches": {
                **bls,
                "tag_bytes": 16,
                "entries": [{"g1": g1, "tag": "00" * 16}, {"g1": g1, "tag": _GENERATORS_TAG}],
            }
        },
    }
