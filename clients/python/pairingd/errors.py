"""The client's exceptions: one for each of the service's error codes, and three of its own."""

import typing as _typing


class PairingdError(Exception):
    """The root of them all, and the class of a code that is newer than this client."""

    code: str = "unknown"
    retryable: bool = False
    """Whether the same request may succeed later. The client has already tried, if so."""
    retry_after: float | None = None
    """The seconds that the service asked the client to wait, if it did."""
    index: int | None = None
    """The item at fault, by its place in the call; `None` if the whole call failed."""
    result: _typing.Any = None
    """What the call did all the same, where it can do part of its work."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return self.message if self.index is None else f"item {self.index}: {self.message}"


class ItemError(PairingdError, ValueError):
    """A bad item, a bad shared point, or a bad argument of a local group operation."""


# `make generate` writes the service's errors here.
class BadEncodingError(ItemError):
    """The type, text, length or flags are wrong, or a coordinate is out of range."""

    code = "bad_encoding"


class NotOnCurveError(ItemError):
    """The coordinates miss the curve, or a compressed x has no y."""

    code = "not_on_curve"


class NotInSubgroupError(ItemError):
    """The point or value is not in the group of prime order."""

    code = "not_in_subgroup"


class InfinityError(ItemError):
    """The point is at infinity, where that is rejected."""

    code = "infinity"


class MissingPointError(ItemError):
    """Neither the item nor the request gives the point."""

    code = "missing_point"


class EmptyError(ItemError):
    """A product or a check has no pairs, or a signature has no keys."""

    code = "empty"


class BadScalarError(ItemError):
    """A scalar or a public input is not below the group's order."""

    code = "bad_scalar"


class BadJsonError(PairingdError):
    """The body is not JSON, or is UTF-8 that nests more than 32 levels deep."""

    code = "bad_json"


class BadRequestError(PairingdError, ValueError):
    """A field is unknown, repeated, missing or of the wrong type, or an option is not known."""

    code = "bad_request"


class UnauthenticatedError(PairingdError):
    """The key is missing, unknown or expired."""

    code = "unauthenticated"


class ForbiddenError(PairingdError):
    """The key may not do this, or the call came from another site's page."""

    code = "forbidden"


class NotFoundError(PairingdError):
    """There is no such route, card, index or archive."""

    code = "not_found"


class MethodNotAllowedError(PairingdError):
    """The route takes another method, or gRPC has no such method."""

    code = "method_not_allowed"


class SlowPeerError(PairingdError):
    """The upload stalled."""

    code = "slow_peer"
    retryable = True


class TooLargeError(PairingdError):
    """The request, or one item by itself, is past a limit."""

    code = "too_large"


class OverloadedError(PairingdError):
    """The queue, or the tenant's share of it, is full."""

    code = "overloaded"
    retryable = True


class RateLimitedError(PairingdError):
    """The tenant has sent more pairs than its rate allows."""

    code = "rate_limited"
    retryable = True


class InternalError(PairingdError):
    """The service has a bug. Please report it."""

    code = "internal"


class NoDeviceError(PairingdError):
    """`backend` is `fpga`, and no card for the curve is ready."""

    code = "no_device"
    retryable = True


class ShuttingDownError(PairingdError):
    """This replica is stopping."""

    code = "shutting_down"
    retryable = True


class DeadlineExceededError(PairingdError):
    """The request took longer than its timeout."""

    code = "deadline_exceeded"


class ConflictError(PairingdError):
    """The name exists with other settings, or the id holds another document."""

    code = "conflict"


class StaleCursorError(PairingdError):
    """The index was restored or made again since the cursor was given. Start from the beginning."""

    code = "stale_cursor"


class QuotaExceededError(PairingdError):
    """The tenant stores as many bytes, entries or indexes as it may."""

    code = "quota_exceeded"


class StoreUnavailableError(PairingdError):
    """The service has no store, or cannot use it now."""

    code = "store_unavailable"
    retryable = True


class StoreDamagedError(PairingdError):
    """Something stored is no longer what was added. The message names it."""

    code = "store_damaged"


class WrongKeyError(PairingdError):
    """The key is not the archive's, a rotation has retired it, or it is only a sender's."""

    code = "wrong_key"


# End of the service's errors.


class BadQueryError(BadRequestError):
    """An archive's query cannot be read. The message says where it is wrong."""

    code = "bad_query"


class BadKeyError(PairingdError, ValueError):
    """A key, a share or an authority cannot be read or made."""

    code = "bad_key"


class BadExportError(PairingdError, ValueError):
    """A file is not a whole export of an archive. Nothing was imported."""

    code = "bad_export"


class UnreachableError(PairingdError):
    """The connection failed, or a balancer found no replica behind it."""

    code = "unreachable"
    retryable = True


class BadReplyError(PairingdError):
    """What came back is not a reply of pairingd's to this request."""

    code = "bad_reply"


class VerificationError(BadReplyError):
    """Under `blind` or `verify`, the service gave an answer that cannot be right."""

    code = "verification_failed"
