"""The failures of a whole request, and their statuses in both protocols."""

from typing import NamedTuple

from grpc import StatusCode

from pairingd._native import Refused

ITEM_CODES = (
    "bad_encoding",
    "not_on_curve",
    "not_in_subgroup",
    "infinity",
    "missing_point",
    "empty",
    "bad_scalar",
)


class Statuses(NamedTuple):
    http: int
    grpc: StatusCode


STATUSES = {
    "bad_json": Statuses(400, StatusCode.INVALID_ARGUMENT),
    "bad_request": Statuses(422, StatusCode.INVALID_ARGUMENT),
    **dict.fromkeys(ITEM_CODES, Statuses(422, StatusCode.INVALID_ARGUMENT)),
    "unauthenticated": Statuses(401, StatusCode.UNAUTHENTICATED),
    "forbidden": Statuses(403, StatusCode.PERMISSION_DENIED),
    "not_found": Statuses(404, StatusCode.NOT_FOUND),
    "method_not_allowed": Statuses(405, StatusCode.UNIMPLEMENTED),
    "slow_peer": Statuses(408, StatusCode.UNAVAILABLE),
    "too_large": Statuses(413, StatusCode.INVALID_ARGUMENT),
    "overloaded": Statuses(429, StatusCode.RESOURCE_EXHAUSTED),
    "rate_limited": Statuses(429, StatusCode.RESOURCE_EXHAUSTED),
    "internal": Statuses(500, StatusCode.INTERNAL),
    "no_device": Statuses(503, StatusCode.UNAVAILABLE),
    "shutting_down": Statuses(503, StatusCode.UNAVAILABLE),
    "conflict": Statuses(409, StatusCode.ALREADY_EXISTS),
    "stale_cursor": Statuses(409, StatusCode.FAILED_PRECONDITION),
    "quota_exceeded": Statuses(403, StatusCode.FAILED_PRECONDITION),
    "store_unavailable": Statuses(503, StatusCode.UNAVAILABLE),
    "store_damaged": Statuses(500, StatusCode.DATA_LOSS),
    "deadline_exceeded": Statuses(504, StatusCode.DEADLINE_EXCEEDED),
}


class RequestError(Exception):
    """A failure to tell the caller of. Its message never holds a point."""

    def __init__(
        self,
        code: str,
        message: str,
        retry_after: int | None = None,
        grpc_status: StatusCode | None = None,
    ) -> None:
        """`grpc_status` is for a fault to which gRPC's specification gives a status of its own."""
        super().__init__(message)
        self.code = code
        self.message = message
        self.retry_after = retry_after
        self.statuses = Statuses(STATUSES[code].http, grpc_status or STATUSES[code].grpc)

    def as_json(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message}}

    @classmethod
    def of(cls, error: Exception) -> "RequestError":
        """What the caller may know of any exception.

        It is always a new one, since a traceback would keep a request's points alive.
        """
        if isinstance(error, RequestError):
            return cls(error.code, error.message, error.retry_after, error.statuses.grpc)
        if isinstance(error, Refused):
            return cls(*error.args)
        return cls("internal", "the service ran into a bug; its log has this request's id")


def slow_peer() -> RequestError:
    return RequestError("slow_peer", "the transfer stalled, and was cut off")


def shutting_down() -> RequestError:
    return RequestError("shutting_down", "this replica is shutting down; try another", 1)
