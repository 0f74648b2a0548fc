"""The exceptions of identity-based encryption. No message holds a secret."""

from collections.abc import Iterator
from contextlib import contextmanager

from pairingd import _native, errors
from pairingd.errors import BadKeyError as BadKeyError
from pairingd.errors import PairingdError


class BadNameError(PairingdError, ValueError):
    """A name cannot be encrypted to."""

    code = "bad_name"


class DecryptionError(PairingdError, ValueError):
    """A file does not open."""


class WrongKeyError(DecryptionError, errors.WrongKeyError):
    """The file is not for this key, or the part of its header that was has been altered."""

    code = "wrong_key"


class DamagedError(DecryptionError):
    """The file is damaged, cut short, or no age file."""

    code = "damaged"


class LoginError(PairingdError):
    """Too few of an authority's servers gave their part of a key."""

    code = "login_failed"


BY_CODE = {each.code: each for each in (BadNameError, BadKeyError, WrongKeyError, DamagedError)}


@contextmanager
def translated(prefix: str = "") -> Iterator[None]:
    """Turns the native module's refusals into the errors above."""
    try:
        yield
    except _native.Refused as refusal:
        raise BY_CODE[refusal.args[0]](prefix + refusal.args[1]) from None
    except UnicodeEncodeError:
        raise BadNameError(f"{prefix}a name or a URL is not valid Unicode") from None
