"""From an error's code to its exception."""

from pairingd import errors
from pairingd.errors import PairingdError

_CLASSES: dict[str, type[PairingdError]] = {
    kind.code: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, PairingdError) and "code" in vars(kind)
}


def error_of(code: str, message: str, retry_after: float | None = None) -> PairingdError:
    error = _CLASSES.get(code, PairingdError)(message)
    error.code = code
    error.retry_after = retry_after
    return error


def unreachable(address: str, cause: str) -> PairingdError:
    error = errors.UnreachableError(f"cannot reach {address}: {cause}")
    # OpenSSL's name for it, which both transports pass on. Waiting does not mend a certificate.
    error.retryable = "CERTIFICATE_VERIFY_FAILED" not in cause
    return error
