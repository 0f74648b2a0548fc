"""The vectors in the repository, and other people's data beside it."""

import json
import os
from functools import cache
from pathlib import Path

import pytest

from support.service import ROOT

PRIME_CURVES = ["bls12-381", "bn254", "bn254a", "sm9"]
BINARY_CURVES = ["ss1223", "ss283", "ss163"]
CURVES = PRIME_CURVES + BINARY_CURVES


@cache
def vectors(curve):
    return json.loads((ROOT / "tests" / "vectors" / f"{curve}.json").read_text())


def default_pairing(curve):
    return "optimal_ate" if curve in PRIME_CURVES else "eta_t"


def pair(case, suffix=""):
    return {"g1": case["g1" + suffix], "g2": case["g2" + suffix]}


def generators(curve):
    """The generators as a pair, and their pairing."""
    case = vectors(curve)["cases"][0]
    return pair(case), case[default_pairing(curve)]


def public_path(name):
    """A file that may not be copied into the repository. The test is skipped without it."""
    path = Path(os.environ.get("PAIRINGD_SHARED", ROOT.parent / "shared"), "public", name)
    if not path.exists():
        pytest.skip(f"public/{name} is not there; PAIRINGD_SHARED names the folder above it")
    return path


def public(name):
    return json.loads(public_path(name).read_text())
