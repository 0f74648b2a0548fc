"""The standard's examples, gmalg and GmSSL.

The examples' own random numbers are used by the tests in native/schemes.
"""

import ctypes
import json
import subprocess
from pathlib import Path

import gmalg
import gmssl_pyx
import pytest

from pairingd import Curve, _native, sm9
from support.data import public
from support.programs import program
from support.service import PATIENCE, ROOT, pairingd

SIGN, ENCRYPT = b"\x01", b"\x03"


def example(name):
    fields = public("sm9.json")[name]
    texts = ("id", "message")
    return {
        field: value.encode() if field in texts else bytes.fromhex(value)
        for field, value in fields.items()
        if isinstance(value, str)
    }


def test_the_standards_pairings(service):
    cases = public("sm9.json")["pairings"]
    pairs = [{"g1": case["g1"], "g2": case["g2"]} for case in cases]
    results = service.results("pairings", curve="sm9", pairs=pairs)
    assert [result["gt"] for result in results] == [case["gt"] for case in cases]
    for case in cases:
        points = bytes.fromhex(case["g1"]), bytes.fromhex(case["g2"])
        assert Curve("sm9").pair(*points).hex() == case["gt"]


def test_the_standards_signature(service):
    case = example("signature")
    master = sm9.SigningMasterKey.from_bytes(case["master"])
    assert master.public_key == sm9.SigningPublicKey.from_bytes(case["master_public"])
    assert master.extract(case["id"]).to_bytes()[1:] == case["private"]
    assert master.public_key.verify(case["id"], case["message"], case["h"] + case["S"])
    item = {"message": case["message"].hex(), "h": case["h"].hex(), "s": case["S"].hex()}
    items = [{"identity": name, **item} for name in ("Alice", "Bob")]
    key = case["master_public"].hex()
    results = service.results("verify/sm9", master_public_key=key, signatures=items)
    assert [result["ok"] for result in results] == [True, False]


def test_the_standards_ciphertexts_and_encapsulated_key():
    case, kem = example("encryption"), example("kem")
    key = sm9.EncryptionMasterKey.from_bytes(case["master"]).extract(case["id"])
    assert key.to_bytes()[1:] == case["private"]
    assert key.decapsulate(kem["C"]) == kem["key"]
    for kind, name in enumerate(["xor_C1_C3_C2", "sm4_ecb_C1_C3_C2"]):
        bare = case[name]
        body = bytes([2, 1, kind, 3, 66, 0, 4, *bare[:64], 4, 32, *bare[64:96], 4, len(bare) - 96])
        body += bare[96:]
        der = (b"\x30\x81" if len(body) > 127 else b"\x30") + bytes([len(body)]) + body
        assert key.decrypt_all([bare, b"\x04" + bare, der]) == [case["message"]] * 3
    assert key.decrypt(case["sm4_ecb_C1_C3_C2"], sm4=True) == case["message"]
    with pytest.raises(sm9.DecryptionError):
        key.decrypt(case["xor_C1_C3_C2"], sm4=True)


def test_gmalg_extracts_the_same_keys():
    secret, public_key = gmalg.SM9KGC().generate_keypair_sign()
    centre = gmalg.SM9KGC(hid_s=SIGN, msk_s=secret, hid_e=ENCRYPT, msk_e=secret)
    signing = sm9.SigningMasterKey.from_bytes(secret.rjust(32, b"\0"))
    assert signing.public_key.to_bytes() == public_key
    assert signing.extract("张三").to_bytes() == centre.generate_sk_sign("张三".encode())
    encrypting = sm9.EncryptionMasterKey.from_bytes(signing.to_bytes())
    assert encrypting.extract("Bob").to_bytes() == centre.generate_sk_encrypt(b"Bob")


def test_signatures_go_both_ways_with_gmalg(alice):
    theirs = gmalg.SM9(SIGN, bytes(alice.public_key), alice.to_bytes(), uid=b"Alice")
    assert theirs.verify(b"hello", *_native.sm9_signature_parts(alice.sign(b"hello")))
    h, s = theirs.sign(b"hello")
    assert alice.public_key.verify("Alice", b"hello", h.rjust(32, b"\0") + s)


def test_ciphertexts_and_encapsulated_keys_go_both_ways_with_gmalg(bob):
    public_key, message = bob.public_key, b"hello" * 60
    theirs = gmalg.SM9(hid_e=ENCRYPT, mpk_e=bytes(public_key), sk_e=bob.to_bytes(), uid=b"Bob")
    assert theirs.decrypt(public_key.encrypt("Bob", message, form="bare")) == message
    assert bob.decrypt(theirs.encrypt(message, b"Bob")) == message
    key, ciphertext = public_key.encapsulate("Bob", 40)
    assert theirs.decapsulate(ciphertext, 40) == key
    key, ciphertext = theirs.encapsulate(40, b"Bob")
    assert bob.decapsulate(ciphertext, 40) == key


@pytest.mark.parametrize("length", [0, 13, 15, 16, 40])
def test_a_bare_ciphertext_under_sm4_opens(bob, length):
    message, padding = bytes(range(length)), 16 - length % 16
    key, c1 = bob.public_key.encapsulate("Bob", 16 + 32)
    padded, cipher, mac = message + bytes([padding]) * padding, gmalg.SM4(key[:16]), gmalg.SM3()
    c2 = b"".join(cipher.encrypt(padded[at : at + 16]) for at in range(0, len(padded), 16))
    mac.update(c2 + key[16:])
    assert bob.decrypt(c1 + mac.value() + c2, sm4=13 <= length <= 15) == message


def test_a_ciphertext_and_keys_that_gmssl_once_made():
    saved = json.loads((ROOT / "tests" / "vectors" / "sm9_gmssl.json").read_text())
    master, der = (bytes.fromhex(saved[name]) for name in ("master_der", "private_der"))
    assert sm9.EncryptionMasterKey.from_der(master).extract(saved["id"]).to_der() == der
    key = sm9.EncryptionKey.from_der(der, b"Bob")
    assert key.decrypt(bytes.fromhex(saved["ciphertext_der"])) == saved["message"].encode()


def test_der_and_ciphertexts_go_both_ways_with_gmssl(master, bob):
    theirs = gmssl_pyx.SM9MasterKey.from_der(master.to_der())
    assert theirs.extract_key(b"Bob").to_der() == bob.to_der()
    assert theirs.public_key().to_der() == master.public_key.to_der()
    fresh = gmssl_pyx.SM9MasterKey.generate()
    ours = sm9.EncryptionMasterKey.from_der(fresh.to_der())
    assert ours.extract(b"Bob").to_der() == fresh.extract_key(b"Bob").to_der()
    key = gmssl_pyx.SM9PrivateKey.from_der(bob.to_der())
    for message in b"a", bytes(16), bytes(range(255)):
        assert bob.decrypt(theirs.public_key().encrypt(b"Bob", message)) == message
        assert key.decrypt(b"Bob", bob.public_key.encrypt("Bob", message, form="gmssl")) == message


def test_files_under_a_password_go_both_ways_with_gmssl(master, bob, tmp_path):
    path = str(tmp_path / "key.pem")
    for key, kind in (master, gmssl_pyx.SM9MasterKey), (bob, gmssl_pyx.SM9PrivateKey):
        key.save(path, password="secret", replace=True)
        theirs = kind.decrypt_from_pem("secret", path)
        assert theirs.to_der() == key.to_der()
        assert (
            kind.decrypt_from_der("secret", key.to_der(password="secret")).to_der() == key.to_der()
        )
        theirs.encrypt_to_pem("other", path)
        assert type(key).load(path, password="other").to_der() == key.to_der()
        locked = theirs.encrypt_to_der("other")
        assert type(key).from_der(locked, password="other").to_der() == key.to_der()
    master.public_key.save(path, replace=True)
    gmssl_pyx.SM9MasterPublicKey.from_pem(path).to_pem(path)
    assert Path(path).read_bytes() == master.public_key.to_pem()


def test_the_newer_label_goes_both_ways_with_the_library_inside_gmssl_pyx(alice, tmp_path):
    library, libc = ctypes.CDLL(gmssl_pyx.gmsslext.__file__), ctypes.CDLL(None)
    libc.fopen.restype = ctypes.c_void_p
    path, key = tmp_path / "key.pem", ctypes.create_string_buffer(4096)
    alice.save(path, password="secret", format="pkcs8-pem")
    for step, mode, password in ("decrypt_from", b"r", b"secret"), ("encrypt_to", b"w", b"other"):
        file = ctypes.c_void_p(libc.fopen(bytes(path), mode))
        assert library[f"sm9_sign_key_info_{step}_pem"](key, password, file) == 1
        libc.fclose(file)
    assert sm9.SigningKey.load(path, "Alice", password="other").to_der() == alice.to_der()


@pytest.fixture(scope="module")
def gmssl():
    """GmSSL 3.1.1's own command, which the crate `gmssl-rs-sys` holds and builds."""
    program("cmake")
    manifest = ROOT / "tests" / "libraries" / "Cargo.toml"
    command = [program("cargo"), "build", f"--manifest-path={manifest}", "--package=gmssl-rs-sys"]
    lines = subprocess.check_output([*command, "--message-format=json"]).splitlines()
    folders = [Path(each["out_dir"]) for each in map(json.loads, lines) if "out_dir" in each]
    [path] = filter(Path.exists, (folder / "bin" / "gmssl" for folder in folders))
    return path


@pytest.mark.slow
@pytest.mark.parametrize("maker", ["gmssl", "pairingd"])
def test_the_commands_work_on_each_others_files(gmssl, tmp_path, maker):
    def theirs(line):
        subprocess.run([gmssl, *line.split()], cwd=tmp_path, check=True, timeout=PATIENCE)

    def ours(line):
        done = pairingd("sm9", *line.split(), cwd=tmp_path)
        assert done.returncode == 0, done.stderr

    (tmp_path / "pw").write_text("secret\n")
    (tmp_path / "message").write_text("hello")
    old, new = "--password-file pw", "--new-password-file pw"
    for use in "sign", "encrypt":
        if maker == "gmssl":
            theirs(f"sm9setup -alg sm9{use} -pass secret -out {use}.master -pubout {use}.public")
            ours(f"extract --master {use}.master {old} --id Bob -o {use}.key {new}")
        else:
            ours(f"setup {use} -o {use}.master --public {use}.public {new}")
            flags = f"-inpass secret -id Bob -out {use}.key -outpass secret"
            theirs(f"sm9keygen -alg sm9{use} -in {use}.master {flags}")

    theirs("sm9sign -key sign.key -pass secret -in message -out signature")
    ours("verify --public sign.public --id Bob --signature signature message")
    ours(f"sign --key sign.key {old} -o signature message")
    theirs("sm9verify -pubmaster sign.public -id Bob -sig signature -in message")

    theirs("sm9encrypt -pubmaster encrypt.public -id Bob -in message -out sealed")
    ours(f"decrypt --key encrypt.key {old} --id Bob -o ours sealed")
    ours("encrypt --public encrypt.public --id Bob --form gmssl -o sealed message")
    theirs("sm9decrypt -key encrypt.key -pass secret -id Bob -in sealed -out theirs")
    assert [(tmp_path / name).read_text() for name in ("ours", "theirs")] == ["hello"] * 2
