"""Each example against a live service, on other people's ciphertexts where there are any."""

import base64
import hashlib
import json
import random
import runpy
import subprocess
import sys
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from pairingd import Client, Curve
from support.clients import BLS
from support.data import public
from support.programs import program
from support.service import PATIENCE, ROOT, Service, environment, wait_for


def run(name, *arguments, **options):
    command = [sys.executable, ROOT / "examples" / f"{name}.py", *arguments]
    options = {"env": environment(), "text": True, "timeout": PATIENCE, **options}
    return subprocess.run(command, capture_output=True, **options)


def load(name):
    return SimpleNamespace(**runpy.run_path(str(ROOT / "examples" / f"{name}.py")))


def test_tlock_opens_a_real_file(service, tmp_path):
    real, path = public("ibe/tlock.json"), tmp_path / "message.age"
    path.write_text(real["ciphertext"], newline="\r\n")
    finished = run("tlock", path, real["signature"], "--url", service.url)
    assert (finished.returncode, finished.stdout) == (0, real["plaintext"])
    other_round = public("drand_beacons.json")[0]["signature"]
    finished = run("tlock", path, other_round, "--url", service.url)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert f"not the signature of round {real['round']}" in finished.stderr


def test_tlock_opens_a_long_file_and_refuses_a_changed_one(service):
    real, tlock = public("ibe/tlock.json"), load("tlock")
    _, *body, _ = real["ciphertext"].splitlines()
    binary = base64.b64decode("".join(body))
    header = binary[: binary.index(b"\n", binary.index(b"\n---") + 1) + 1]
    nonce, text = bytes(16), random.Random(0).randbytes(70_000)
    seal = ChaCha20Poly1305(
        tlock.derive(bytes.fromhex(real["file_key"]), nonce, b"payload")
    ).encrypt
    chunks = seal(bytes(12), text[:65536], None), seal(bytes(10) + b"\1\1", text[65536:], None)

    def decrypt(*parts):
        with Client(service.url) as client:
            return tlock.decrypt(client, b"".join(parts), bytes.fromhex(real["signature"]))

    assert decrypt(header, nonce, *chunks) == text
    for parts, message in [
        ((header, nonce, chunks[0]), "cut short"),
        ((header.replace(b" 52db", b" 52dc"), nonce, *chunks), "header has been changed"),
        ((header.replace(b"tlock", b"X25519"), nonce, *chunks), "tlock stanza"),
    ]:
        with pytest.raises(ValueError, match=message):
            decrypt(*parts)


def test_the_key_of_seal_is_reproduced(client):
    seal, curve = public("ibe/seal.json"), Curve(BLS)
    nonce = curve.g2.compress(curve.g2.multiply(curve.g2.generator, seal["scalar"]))
    [gt] = client.pairings(BLS, [nonce], g1=curve.g1.generator, gt_format="blst", blind="g1")
    identity = b"SUI-SEAL-IBE-BLS12381-00" + bytes.fromhex(seal["id"])
    hashed = curve.g1.compress(
        curve.g1.hash(identity, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_")
    )
    parts = gt, nonce, hashed, bytes.fromhex(seal["object_id"]), bytes([seal["index"]])
    key = hashlib.sha3_256(b"SUI-SEAL-IBE-BLS12381-H2-00" + b"".join(parts))
    assert key.hexdigest() == seal["key"]


@pytest.mark.parametrize("chain", ["quicknet", "default"])
def test_drand_beacons(service, chain):
    names = "round", "signature", "previous_signature"
    beacons = [beacon for beacon in public("drand_beacons.json") if beacon["network"] == chain]
    one, other = ({name: beacon[name] for name in names if name in beacon} for beacon in beacons)

    def verify(*beacons):
        lines = "\n".join(map(json.dumps, beacons))
        finished = run("drand_beacons", chain, "--url", service.url, input=lines)
        return finished.returncode, [line.split()[-1] for line in finished.stdout.splitlines()]

    one["randomness"] = hashlib.sha256(bytes.fromhex(one["signature"])).hexdigest()
    assert verify(one, other) == (0, ["valid", "valid"])
    group = Curve(BLS).g1 if chain == "quicknet" else Curve(BLS).g2
    longer = group.uncompress(bytes.fromhex(one["signature"]))
    infinity = "c0".ljust(len(one["signature"]), "0")
    forged = [
        {"round": one["round"] + 1},
        {"signature": other["signature"]},
        {"signature": infinity},
        {"randomness": "00" * 32},
        {"signature": longer.hex(), "randomness": hashlib.sha256(longer).hexdigest()},
    ]
    assert verify(*(one | change for change in forged), one) == (1, ["INVALID"] * 5 + ["valid"])


def test_sakai_kasahara_on_the_card():
    program("verilator")
    with Service("--emulate=eta1223") as service:
        before = service.wait_for_cards().devices()["card0"]["pairings"]
        finished = run("sakai_kasahara", service.url)
        assert finished.stdout.splitlines() == [
            "35 of 35 private keys are well formed",
            "35 of 35 shared keys agree",
            "105 pairings on card0",
        ]
        assert finished.returncode == 0
        # The gateware's own counter, which the service reads now and then.
        wait_for(lambda: service.devices()["card0"]["pairings"] >= before + 105, "the counter", 120)
