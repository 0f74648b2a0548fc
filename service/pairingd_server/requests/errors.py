"""The failures of a whole request, and their statuses in both protocols."""

from typing import NamedTuple

from grpc import StatusCode

from pairingd._native import Refused
from pairingd._tables import ERROR_CODES

ITEM_CODES = tuple(code for code, facts in ERROR_CODES.items() if facts.is_items)


class Statuses(NamedTuple):
    http: int
    grpc: StatusCode


STATUSES = {code: Statuses(http, StatusCode[grpc]) for code, (http, grpc, _) in ERROR_CODES.items()}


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
