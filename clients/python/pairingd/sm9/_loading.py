"""The typed key for a file that may be of either purpose."""

from pairingd import _native
from pairingd.sm9._encryption import EncryptionMasterKey, EncryptionPublicKey
from pairingd.sm9._keys import wrong_kind
from pairingd.sm9._signing import SigningMasterKey, SigningPublicKey


def master_key(key: _native.Sm9Key, name: object) -> EncryptionMasterKey | SigningMasterKey:
    signing, role = key.kind
    if role != "master":
        raise wrong_kind(name, key, "a master key")
    return SigningMasterKey(key) if signing else EncryptionMasterKey(key)


def public_key(key: _native.Sm9Key, name: object) -> EncryptionPublicKey | SigningPublicKey:
    signing, role = key.kind
    if role != "public":
        raise wrong_kind(name, key, "a master public key")
    return SigningPublicKey(key) if signing else EncryptionPublicKey(key)
