"""Identity-based encryption: age files for names. docs/encryption.md describes it."""

from pairingd.ibe._authority import Authority
from pairingd.ibe._errors import (
    BadKeyError,
    BadNameError,
    DamagedError,
    DecryptionError,
    LoginError,
    WrongKeyError,
)
from pairingd.ibe._keys import PrivateKey, Share
from pairingd.ibe._login import Login

__all__ = [
    "Authority",
    "BadKeyError",
    "BadNameError",
    "DamagedError",
    "DecryptionError",
    "Login",
    "LoginError",
    "PrivateKey",
    "Share",
    "WrongKeyError",
]
