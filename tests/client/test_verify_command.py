"""`pairingd verify groth16`, on a proof made from known exponents."""

import json

import pytest
from click.testing import CliRunner

from pairingd import Curve
from pairingd._commands import main

CURVE = Curve("bn254")


def g1(exponent):
    point = CURVE.g1.multiply(CURVE.g1.generator, exponent)
    return [str(int.from_bytes(point[:32])), str(int.from_bytes(point[32:])), "1"]


def g2(exponent):
    point = CURVE.g2.multiply(CURVE.g2.generator, exponent)
    x1, x0, y1, y0 = (str(int.from_bytes(point[at : at + 32])) for at in range(0, 128, 32))
    return [[x0, x1], [y0, y1], ["1", "0"]]


KIND = {"protocol": "groth16", "curve": "bn128"}
KEY = {"vk_alpha_1": g1(2), "vk_beta_2": g2(3), "vk_gamma_2": g2(5), "vk_delta_2": g2(7)}
KEY |= {**KIND, "nPublic": 1, "IC": [g1(1), g1(2)]}
# With the input 4: 29 * 2 = 2 * 3 + (1 + 4 * 2) * 5 + 1 * 7.
PROOF = {**KIND, "pi_a": g1(29), "pi_b": g2(2), "pi_c": g1(1)}


@pytest.fixture
def verify(service, tmp_path):
    def verify(*documents, encoding="utf-8"):
        paths = [tmp_path / name for name in ("key.json", "public.json", "proof.json")]
        for path, document in zip(paths, documents, strict=True):
            text = document if isinstance(document, str) else json.dumps(document, indent=1)
            path.write_text(text, encoding, newline="\r\n")
        command = ["verify", "groth16", *map(str, paths), "--url", service.url]
        finished = CliRunner().invoke(main, command, catch_exceptions=False)
        return finished.exit_code, finished.output

    return verify


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_valid_proof(verify, encoding):
    assert verify(KEY, ["4"], PROOF, encoding=encoding) == (0, "valid\n")


def test_rapidsnarks_files_and_soliditys_numbers(verify):
    status, output = verify(KEY, '["4"]\0\0', json.dumps(PROOF) + "\0" * 40)
    assert (status, output.splitlines()[-1]) == (0, "valid")
    assert "proof.json ends in NUL bytes" in output
    key = KEY | {"nPublic": 0, "IC": [g1(9)]}
    assert verify(key, "null", PROOF) == (0, "valid\n")
    [x, y, _], a, c = PROOF["pi_b"], PROOF["pi_a"][:2], PROOF["pi_c"][:2]
    assert verify(KEY, ["4"], [*a, *x[::-1], *y[::-1], *c]) == (0, "valid\n")


@pytest.mark.parametrize(
    ("documents", "status", "message"),
    [
        ((KEY, ["5"], PROOF), 1, "invalid: the proof does not hold"),
        ((KEY, [str(4 + CURVE.order)], PROOF), 1, "order"),
        ((KEY, ["4", "0"], PROOF), 1, "invalid: public"),
        ((KEY, PROOF, ["4"]), 2, "public.json is not a list of public inputs; the order is"),
        ((PROOF, ["4"], KEY), 2, "key.json is not a verification key"),
        ((KEY, "", PROOF), 2, "public.json is empty"),
        ((KEY, ["4"], json.dumps(PROOF)[:-9]), 2, "cut short"),
        (({**KEY, "protocol": "plonk"}, ["4"], PROOF), 2, "another protocol"),
        (({**KEY, "vk_delta_2": g2(5)}, ["4"], PROOF), 2, "zkey contribute"),
        (
            ({**KEY, "vk_delta_2": [["0", "0"], ["1", "0"], ["0", "0"]]}, ["4"], PROOF),
            2,
            "infinity",
        ),
    ],
)
def test_anything_else_says_why(verify, documents, status, message):
    code, output = verify(*documents)
    assert code == status
    assert message in output
