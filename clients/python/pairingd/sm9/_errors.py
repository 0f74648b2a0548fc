"""The exceptions of SM9. No message holds a secret."""

from collections.abc import Iterator
from contextlib import contextmanager

from pairingd import _native
from pairingd.errors import PairingdError


class BadKeyError(PairingdError, ValueError):
    """A key cannot be read, is of another kind, or is not the identity's."""

    code = "bad_key"


class PasswordError(BadKeyError):
    """A key is under a password, which is missing or wrong."""

    code = "bad_password"


class BadArgumentError(PairingdError, ValueError):
    """An identity, a message, a length or a new password is out of bounds."""

    code = "bad_argument"


class DecryptionError(PairingdError, ValueError):
    """Whatever is wrong with a ciphertext. The message is always the same."""

    code = "undecryptable"


_BY_CODE = {each.code: each for each in (BadKeyError, PasswordError, BadArgumentError)}


@contextmanager
def translated(prefix: str = "") -> Iterator[None]:
    """Turns the native module's refusals into the errors above."""
    try:
        yield
    except _native.Refused as refusal:
        raise _BY_CODE[refusal.args[0]](prefix + refusal.args[1]) from None
