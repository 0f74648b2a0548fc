"""The rows of docs/api.md, against the libraries themselves."""

import json
import subprocess

import pytest

from support.conformance import outcomes
from support.data import public
from support.programs import program
from support.service import ROOT


@pytest.fixture(scope="module")
def rows():
    program("cmake")
    manifest = ROOT / "tests" / "libraries" / "Cargo.toml"
    command = [program("cargo"), "run", "--quiet", f"--manifest-path={manifest}"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.slow
@pytest.mark.parametrize("library", ["arkworks", "blst", "mcl", "halo2curves"])
def test_a_library_saves_what_the_service_reads_and_writes(service, rows, library):
    own = [row for row in rows if row["library"] == library]
    assert own
    for row in own:
        results = service.results("pairings", **row["options"], pairs=row["pairs"])
        assert outcomes(results, "cpu") == row["gt"], row["options"]


@pytest.mark.slow
def test_no_hint_leads_mcl_points_astray(service, rows):
    """Whichever other formats a hint names, it names the right one, and warns of the choice."""
    for row in rows:
        if row["options"].get("point_format") != "mcl":
            continue
        curve = row["options"]["curve"]
        for group in ("g1", "g2"):
            points = [{group: pair[group]} for pair in row["pairs"][1:]]
            for result in service.results("points", curve=curve, points=points):
                message = result["error"]["message"]
                assert "point_format mcl" in message
                assert message.count("point_format") == 1 or "different points" in message


@pytest.mark.slow
@pytest.mark.parametrize(("curve", "module"), [("bn254", "bn128"), ("bls12-381", "bls12_381")])
def test_py_ecc_tuples(service, curve, module):
    ecc = pytest.importorskip(f"py_ecc.{module}")
    optimized = pytest.importorskip(f"py_ecc.optimized_{module}")

    def numbers(point):
        return [[int(c) for c in n.coeffs] if hasattr(n, "coeffs") else int(n) for n in point]

    for group, name in (("g1", "G1"), ("g2", "G2")):
        generator, projective = getattr(ecc, name), optimized.multiply(getattr(optimized, name), 5)
        points = [
            {group: numbers(generator), "scalar": 5},
            {group: numbers(ecc.multiply(generator, 5))},
            {group: numbers(optimized.normalize(projective))},
            {group: numbers(projective)},
        ]
        expected, plain, normalized, refused = service.results("points", curve=curve, points=points)
        assert "point" in expected
        assert plain == normalized == expected
        assert "z must be 1" in refused["error"]["message"]


def test_a_key_that_snarkjs_saved(service):
    key = public("groth16/verification_key.json")
    pairs = [{"g1": key["vk_alpha_1"], "g2": key["vk_beta_2"]}]
    numbers = [number for half in key["vk_alphabeta_12"] for pair in half for number in pair]
    results = service.results("pairings", curve=key["curve"], pairs=pairs)
    assert outcomes(results, "cpu") == ["".join(f"{int(number):064x}" for number in numbers)]
