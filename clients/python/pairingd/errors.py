"""The client's exceptions: one for each of the service's error codes, and three of its own."""

from typing import Any


class PairingdError(Exception):
    """The root of them all, and the class of a code that is newer than this client."""

    code: str = "unknown"
    retryable: bool = False
    """Whether the same request may succeed later. The client has already tried, if so."""
    retry_after: float | None = None
    """The seconds that the service asked the client to wait, if it did."""
    index: int | None = None
    """The item at fault, by its place in the call; `None` if the whole call failed."""
    result: Any = None
    """What the call did all the same, where it can do part of its work."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return self.message if self.index is None else f"item {self.index}: {self.message}"


class ItemError(PairingdError, ValueError):
    """A bad item, a bad shared point, or a bad argument of a local group operation."""


class BadEncodingError(ItemError):
    """The bytes are not the encoding of a point, a tag or a value."""

    code = "bad_encoding"


class NotOnCurveError(ItemError):
    """The coordinates do not satisfy the curve's equation."""

    code = "not_on_curve"


class NotInSubgroupError(ItemError):
    """The point or value is outside the subgroup of prime order."""

    code = "not_in_subgroup"


class InfinityError(ItemError):
    """The point at infinity, in a call that rejects it."""

    code = "infinity"


class MissingPointError(ItemError):
    """A pair leaves out a point that the call does not share."""

    code = "missing_point"


class EmptyError(ItemError):
    """A product or check with no pairs."""

    code = "empty"


class BadScalarError(ItemError):
    """A scalar or a public input that is not below the group's order."""

    code = "bad_scalar"


class BadJsonError(PairingdError):
    """The request's body was not JSON."""

    code = "bad_json"


class BadRequestError(PairingdError, ValueError):
    """An unknown curve or option, or options that do not go together."""

    code = "bad_request"


class UnauthenticatedError(PairingdError):
    """The service needs a key, and got no valid one."""

    code = "unauthenticated"


class ForbiddenError(PairingdError):
    """The key may not do this."""

    code = "forbidden"


class NotFoundError(PairingdError):
    """There is no such route at this URL."""

    code = "not_found"


class MethodNotAllowedError(PairingdError):
    """The route does not take this method."""

    code = "method_not_allowed"


class SlowPeerError(PairingdError):
    """The service tired of waiting for the request to arrive."""

    code = "slow_peer"
    retryable = True


class TooLargeError(PairingdError):
    """One item is past the service's limits by itself."""

    code = "too_large"


class OverloadedError(PairingdError):
    """The queue, or this tenant's share of it, is full."""

    code = "overloaded"
    retryable = True


class RateLimitedError(PairingdError):
    """The tenant has sent more pairs than its rate allows."""

    code = "rate_limited"
    retryable = True


class InternalError(PairingdError):
    """The service ran into a bug."""

    code = "internal"


class NoDeviceError(PairingdError):
    """The call asked for a card, and no ready one has the curve."""

    code = "no_device"
    retryable = True


class ShuttingDownError(PairingdError):
    """The replica is stopping."""

    code = "shutting_down"
    retryable = True


class DeadlineExceededError(PairingdError):
    """A request took longer than the client's `timeout`."""

    code = "deadline_exceeded"


class ConflictError(PairingdError):
    """The index exists with other settings; or, for a key that only adds, the id is taken."""

    code = "conflict"


class StaleCursorError(PairingdError):
    """The index was restored or made again since the cursor was given. Start from the beginning."""

    code = "stale_cursor"


class QuotaExceededError(PairingdError):
    """The tenant stores as many bytes, entries or indexes as it may."""

    code = "quota_exceeded"


class StoreUnavailableError(PairingdError):
    """The service has no store for indexes, or cannot use it now."""

    code = "store_unavailable"
    retryable = True


class StoreDamagedError(PairingdError):
    """A stored document is no longer what was added. The message names it."""

    code = "store_damaged"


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
