"""The cryptography: Boneh and Franklin's FullIdent for mail, and Boneh, Di Crescenzo, Ostrovsky and
Persiano's keyword search, both on BLS12-381.

The two are built from one step. For a name and a random r, the sender publishes the point rP, and
derives a secret from e(rS, H(name)), where S = sP is a public key. The private key sH(name) derives
the same secret from e(rP, sH(name)).

So a trapdoor is the private key of its keyword, and the service gets it in the clear. Mail and
search therefore have a master key and a `dst` each. If they shared them, the trapdoor for the word
"bob@example.com" would open Bob's mail.
"""

import hashlib
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from pairingd import Client, Curve, Entry, Message, Multiple

CURVE = Curve("bls12-381")
MAIL_DST = "PAIRINGD-EXAMPLE-MAIL-V01-with-BLS12381G2_XMD:SHA-256_SSWU_RO_"
SEARCH_DST = "PAIRINGD-EXAMPLE-SEARCH-V01-with-BLS12381G2_XMD:SHA-256_SSWU_RO_"
TAG_BYTES = 16
SIGMA_BYTES = 32


class Ciphertext(NamedTuple):
    u: bytes
    v: bytes
    w: bytes


def make_keys() -> tuple[bytes, bytes]:
    """A master key, and the public key that senders use."""
    master_key = CURVE.random_scalar()
    return master_key, CURVE.g1.multiply(CURVE.g1.generator, master_key)


def extract(master_key: bytes, dst: str, name: str) -> bytes:
    """The private key of an address, or the trapdoor of a keyword."""
    return CURVE.g2.multiply(CURVE.g2.hash(name.encode(), dst.encode()), master_key)


def derive(dst: str, value: bytes) -> bytes:
    """The secret that a pairing's value gives. The service computes the same as a tag."""
    return hashlib.sha256(dst.encode() + value).digest()


def encapsulate(
    helper: Client | None, public_key: bytes, dst: str, names: Sequence[str], rs: Sequence[bytes]
) -> list[tuple[bytes, bytes]]:
    """For each name and its r, the point and the secret.

    A `helper` does the arithmetic, and so learns the names and the secrets. Without one it is done
    here, and the service learns neither.
    """
    g1, encoded = CURVE.g1, [name.encode() for name in names]
    if helper:
        multiples = [Multiple(None, r) for r in rs]
        points = list(helper.points(CURVE.name, "g1", multiples, g1=g1.generator, compress=True))
        pairs = zip(multiples, map(Message, encoded), strict=True)
        keys = list(helper.tags(CURVE.name, pairs, g1=public_key, dst=dst, prefix=dst.encode()))
    else:
        points = [g1.compress(point) for point in g1.multiples(g1.generator, rs)]
        hashes = CURVE.g2.hash_all(encoded, dst)
        values = CURVE.pair_all(zip(g1.multiples(public_key, rs), hashes, strict=True))
        keys = [derive(dst, value) for value in values]
    return list(zip(points, keys, strict=True))


def tag(helper: Client | None, public_key: bytes, keywords: Sequence[str]) -> list[Entry]:
    """An entry for each keyword."""
    rs = [CURVE.random_scalar() for _ in keywords]
    made = encapsulate(helper, public_key, SEARCH_DST, keywords, rs)
    return [Entry(g1=point, tag=secret[:TAG_BYTES]) for point, secret in made]


def encrypt(
    helper: Client | None, public_key: bytes, address: str, texts: Sequence[bytes]
) -> list[Ciphertext]:
    sigmas = [secrets.token_bytes(SIGMA_BYTES) for _ in texts]
    rs = list(map(_commit, sigmas, texts))
    made = encapsulate(helper, public_key, MAIL_DST, [address] * len(texts), rs)
    return [
        Ciphertext(u, _mask(b"H2", secret, sigma), _mask(b"H4", sigma, text))
        for (u, secret), sigma, text in zip(made, sigmas, texts, strict=True)
    ]


def decrypt(
    client: Client, second: Client | None, private_key: bytes, inbox: Sequence[Ciphertext]
) -> list[bytes | None]:
    """Opens messages without showing the key. One that is damaged or misaddressed gives None.

    With a `second` service, each gets a random share of the key. With one, the key is blinded,
    which costs the reader more.
    """
    points = [message.u for message in inbox]
    if second:
        values = client.pairings(CURVE.name, points, g2=private_key, blind="g2", split_with=second)
    else:
        values = client.pairings(CURVE.name, points, g2=private_key, blind="g2")
    return [None if n in values.errors else _open(each, values[n]) for n, each in enumerate(inbox)]


def _open(message: Ciphertext, value: bytes) -> bytes | None:
    sigma = _mask(b"H2", derive(MAIL_DST, value), message.v)
    text = _mask(b"H4", sigma, message.w)
    # Encrypting again must give the same point. This also catches a service that lies.
    u = CURVE.g1.compress(CURVE.g1.multiply(CURVE.g1.generator, _commit(sigma, text)))
    return text if len(sigma) == SIGMA_BYTES and secrets.compare_digest(u, message.u) else None


def _commit(sigma: bytes, text: bytes) -> bytes:
    """FullIdent's r. It starts 128 bits longer than the order, so that it is uniform."""
    wide = hashlib.shake_256(MAIL_DST.encode() + b"H3" + sigma + text).digest(48)
    return CURVE.invert_scalar(CURVE.reduce_scalar(wide))


def _mask(label: bytes, secret: bytes, data: bytes) -> bytes:
    stream = hashlib.shake_256(MAIL_DST.encode() + label + secret).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, stream, strict=True))
