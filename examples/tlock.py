"""Decrypts a drand timelock file, given the signature of the round that it was locked to.

    python examples/tlock.py FILE SIGNATURE > plaintext

FILE is what `tle` writes, armoured or not, for a chain that signs in G1, such as quicknet. The
signature is the round's identity-based private key. It is public by now, so it needs no blinding.
"""

import argparse
import base64
import hashlib
import hmac
import itertools
import re
import sys
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from pairingd import Client, Curve, errors

CURVE = Curve("bls12-381")
ARMOUR = re.compile(rb"-BEGIN AGE ENCRYPTED FILE-+([^-]*)-+END AGE ENCRYPTED FILE-")
AGE_FILE = re.compile(rb"(age-encryption\.org/v1\n.*?\n---) (\S+)\n(.{16})(.+)", re.DOTALL)
STANZA = re.compile(rb"\n-> tlock (\d+) \w+\n([^-]+)")
# age seals 64 KiB at a time, and adds a 16-byte tag to each piece.
CHUNK_BYTES = 65536 + 16


def decrypt(client: Client, file: bytes, signature: bytes) -> bytes:
    if not file.startswith(b"age-encryption.org/") and (armour := ARMOUR.search(file)):
        file = unbase64(armour[1])
    age_file = AGE_FILE.fullmatch(file)
    stanza = age_file and STANZA.search(age_file[1])
    if not age_file or not stanza:
        raise ValueError("this is not a whole age file with a tlock stanza")
    header, mac, nonce, payload = age_file.groups()
    file_key = unlock(client, unbase64(stanza[2]), signature)
    if file_key is None:
        raise ValueError(f"this is not the signature of round {int(stanza[1])} on the file's chain")
    expected = hmac.digest(derive(file_key, b"", b"header"), header, "sha256")
    if not hmac.compare_digest(unbase64(mac), expected):
        raise ValueError("the header has been changed")
    return open_payload(derive(file_key, nonce, b"payload"), payload)


def unlock(client: Client, ciphertext: bytes, signature: bytes) -> bytes | None:
    """Boneh-Franklin decryption, with the hashes and the GT bytes of drand's kyber library."""
    if len(ciphertext) != 128:
        raise ValueError("the file's chain does not sign in G1")
    u, v, w = ciphertext[:96], ciphertext[96:112], ciphertext[112:]
    [gt] = client.pairings(CURVE.name, [(signature, u)], gt_format="gnark")
    sigma = xor(v, sha256(b"IBE-H2" + gt))
    file_key = xor(w, sha256(b"IBE-H4" + sigma))

    seed = sha256(b"IBE-H3" + sigma + file_key)
    digests = (sha256(i.to_bytes(2, "little") + seed) for i in itertools.count(1))
    candidates = (bytes([digest[0] >> 1]) + digest[1:] for digest in digests)
    r = next(r for r in candidates if int.from_bytes(r) < CURVE.order)
    return file_key if CURVE.g2.compress(CURVE.g2.multiply(CURVE.g2.generator, r)) == u else None


def open_payload(key: bytes, payload: bytes) -> bytes:
    chunks = [payload[at : at + CHUNK_BYTES] for at in range(0, len(payload), CHUNK_BYTES)]
    nonces = (i.to_bytes(11) + bytes([i == len(chunks) - 1]) for i in range(len(chunks)))
    try:
        return b"".join(map(ChaCha20Poly1305(key).decrypt, nonces, chunks, itertools.repeat(None)))
    except InvalidTag:
        raise ValueError("the payload has been changed or cut short") from None


def derive(file_key: bytes, salt: bytes, purpose: bytes) -> bytes:
    return HKDF(SHA256(), 32, salt, purpose).derive(file_key)


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def xor(data: bytes, mask: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))


def unbase64(text: bytes) -> bytes:
    """In its header, age leaves out the padding."""
    return base64.b64decode(text + b"==")


def main() -> None:
    parser = argparse.ArgumentParser(description="Decrypt a drand timelock file.")
    parser.add_argument("file", type=Path)
    parser.add_argument("signature", type=bytes.fromhex, help="the round's, in hexadecimal")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    arguments = parser.parse_args()
    try:
        with Client(arguments.url) as client:
            plaintext = decrypt(client, arguments.file.read_bytes(), arguments.signature)
    except (OSError, ValueError, errors.PairingdError) as error:
        sys.exit(f"cannot decrypt: {error}")
    sys.stdout.buffer.write(plaintext)


if __name__ == "__main__":
    main()
