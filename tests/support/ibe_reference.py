"""docs/internals/encryption-formats.md a second time, sharing no code with the product.

Run as a module, it prints tests/vectors/ibe.json.
"""

import base64
import hashlib
import hmac
import json

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from py_ecc.bls import g2_primitives as codec
from py_ecc.bls.hash_to_curve import hash_to_G2
from py_ecc.optimized_bls12_381 import G1, curve_order, multiply, normalize

from oracle.prime import CURVES

PREFIX = "pairingd/ibe/v1"


def join(tag, *parts):
    parts = (f"{PREFIX}/{tag}".encode(), *parts)
    return b"".join(len(part).to_bytes(8) + part for part in parts)


def sha256(tag, *parts):
    return hashlib.sha256(join(tag, *parts)).digest()


def xor(data, mask):
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))


def times_g(scalar):
    return bytes(codec.G1_to_pubkey(multiply(G1, scalar)))


def pair(p, q):
    p = tuple((int(coordinate), 0) for coordinate in normalize(p))
    q = tuple(tuple(map(int, coordinate.coeffs)) for coordinate in normalize(q))
    return CURVES["bls12-381"].encode_gt(CURVES["bls12-381"].ate(p, q))


def fingerprint(public_key):
    return sha256("fingerprint", public_key)[:16]


def identity(public_key, epoch, name):
    return join("identity", public_key, epoch.to_bytes(4), name.encode())


def hash_identity(id):
    return hash_to_G2(id, f"{PREFIX}/identity".encode(), hashlib.sha256)


def scalar(seed, file_key, id):
    wide = hashlib.sha512(join("scalar", seed, file_key, id)).digest()
    return int.from_bytes(wide) % (curve_order - 1) + 1


def wrap(public_key, id, seed, file_key):
    r = scalar(seed, file_key, id)
    u, value = times_g(r), pair(multiply(codec.pubkey_to_G1(public_key), r), hash_identity(id))
    return (
        u + xor(seed, sha256("seed-mask", value, u, id)) + xor(file_key, sha256("key-mask", seed))
    )


def unwrap(private_key, id, body):
    u = body[:48]
    value = pair(codec.pubkey_to_G1(u), codec.signature_to_G2(private_key))
    seed = xor(body[48:80], sha256("seed-mask", value, u, id))
    file_key = xor(body[80:], sha256("key-mask", seed))
    return file_key if times_g(scalar(seed, file_key, id)) == u else None


def bech32(prefix, data):
    """BIP 173, with no limit on the length."""
    bits = "".join(f"{byte:08b}" for byte in data)
    words = [int(bits[at : at + 5].ljust(5, "0"), 2) for at in range(0, len(bits), 5)]
    check = 1
    for word in (
        [ord(c) >> 5 for c in prefix] + [0] + [ord(c) & 31 for c in prefix] + words + [0] * 6
    ):
        top, check = check >> 25, (check & 0x1FFFFFF) << 5 ^ word
        for bit, term in enumerate([0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3]):
            check ^= term * (top >> bit & 1)
    words += [(check ^ 1) >> shift & 31 for shift in range(25, -1, -5)]
    return prefix + "1" + "".join("qpzry9x8gf2tvdw0s3jn54khce6mua7l"[word] for word in words)


def hkdf(key, salt, info):
    return hmac.digest(hmac.digest(salt, key, "sha256"), info + b"\1", "sha256")


def age_file(arguments, body, file_key, nonce, plaintext):
    """Of one stanza of ours, and one chunk."""
    text = base64.b64encode(body).decode()
    lines = ["age-encryption.org/v1", f"-> {PREFIX} {arguments}", text[:64], text[64:], "", "---"]
    header = "\n".join(lines).encode()
    mac = base64.b64encode(hmac.digest(hkdf(file_key, b"", b"header"), header, "sha256"))
    cipher = ChaCha20Poly1305(hkdf(file_key, nonce, b"payload"))
    chunk = cipher.encrypt(bytes(11) + b"\1", plaintext, None)
    return header + b" " + mac.rstrip(b"=") + b"\n" + nonce + chunk


def decrypt(private_key, id, file):
    """A file of one chunk, whose first stanza is for this key."""
    header, rest = file.split(b"\n--- ", 1)
    file_key = unwrap(private_key, id, base64.b64decode(b"".join(header.split(b"\n")[2:4])))
    payload = rest.split(b"\n", 1)[1]
    cipher = ChaCha20Poly1305(hkdf(file_key, payload[:16], b"payload"))
    return cipher.decrypt(bytes(11) + b"\1", payload[16:], None)


def vectors():
    secret, slope = (int.from_bytes(hashlib.sha256(x).digest()) % curve_order for x in (b"s", b"a"))
    shares = [(secret + slope * number) % curve_order for number in (1, 2, 3)]
    public_key, name, epoch, days = times_g(secret), "zoë@example.com", 2900, 7
    id, short = identity(public_key, epoch, name), fingerprint(public_key)
    private_key = bytes(codec.G2_to_signature(multiply(hash_identity(id), secret)))
    seed, file_key, nonce = bytes(range(32)), bytes(range(32, 48)), bytes(range(48, 64))
    body = wrap(public_key, id, seed, file_key)
    named = b"\1" + public_key + days.to_bytes(2) + bytes([len(name.encode())]) + name.encode()
    values = {
        "secret": secret.to_bytes(32),
        "authority": {
            "format": "pairingd-authority",
            "version": 1,
            "public_key": public_key.hex(),
            "epoch_days": days,
            "threshold": 2,
            "servers": [{"public_key": times_g(share).hex(), "url": None} for share in shares],
        },
        "fingerprint": short,
        "shares": [
            bech32("pairingd-share-", b"\1" + short + bytes([number]) + share.to_bytes(32)).upper()
            for number, share in enumerate(shares, 1)
        ],
        "name": name,
        "epoch": epoch,
        "id": id,
        "d": private_key,
        "recipient": bech32("age1pairingd", named),
        "private_key": bech32(
            "age-plugin-pairingd-", named + epoch.to_bytes(4) + private_key
        ).upper(),
        "seed": seed,
        "file_key": file_key,
        "r": scalar(seed, file_key, id).to_bytes(32),
        "stanza_body": body,
        "plaintext": "Meet me at noon.",
        "file": age_file(f"{short.hex()} {epoch}", body, file_key, nonce, b"Meet me at noon."),
    }
    return json.dumps(values, indent=2, default=bytes.hex) + "\n"


if __name__ == "__main__":
    print(vectors(), end="")
