"""SM9's encryption, key encapsulation and signatures. docs/sm9.md describes them."""

from pairingd.sm9._encryption import (
    Encapsulation,
    EncryptionKey,
    EncryptionMasterKey,
    EncryptionPublicKey,
)
from pairingd.sm9._errors import BadArgumentError, BadKeyError, DecryptionError, PasswordError
from pairingd.sm9._fetching import fetch_key
from pairingd.sm9._signing import SigningKey, SigningMasterKey, SigningPublicKey

__all__ = [
    "BadArgumentError",
    "BadKeyError",
    "DecryptionError",
    "Encapsulation",
    "EncryptionKey",
    "EncryptionMasterKey",
    "EncryptionPublicKey",
    "PasswordError",
    "SigningKey",
    "SigningMasterKey",
    "SigningPublicKey",
    "fetch_key",
]
