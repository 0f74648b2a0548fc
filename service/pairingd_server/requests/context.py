"""One request's record: who asked, for what, and how it ended."""

import asyncio
import json
import logging
import math
import random
import re
import time
from functools import lru_cache

from pairingd_server.auth.keys import Caller
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.memory import Lease
from pairingd_server.telemetry.logs import log

# Room for a UUID, but not for the shortest point.
_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,36}")
# A client's own timer cancels a call a moment before the service's would.
_EARLY_SECONDS = 0.05

_quoted = lru_cache(maxsize=1024)(json.dumps)


class RequestContext:
    route = "other"
    caller: Caller | None = None
    lease: Lease | None = None
    deadline = math.inf
    """When the caller stops waiting, on the monotonic clock, if its protocol says."""
    encoding = "hex"
    """Of the bytes in a handler's reply, when that is JSON."""
    task: asyncio.Task[None] | None = None
    interruption: RequestError | None = None
    """Why its task was cancelled, unless that is because the caller has gone."""
    is_gone = False
    is_routine = False
    """Whether it only asks about the service, and so is counted only if it fails."""
    is_poll = False
    """Whether the status page repeats it, with any key or none. Such a refusal is not counted."""
    code = "ok"
    curve: str | None = None
    jobs = 0
    pairs = 0
    read_seconds = 0.0
    queue_seconds = 0.0
    compute_seconds = 0.0

    def __init__(self, protocol: str, headers: dict[str, str]) -> None:
        self.protocol = protocol
        self.headers = headers
        request_id = headers.get("x-request-id")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = f"{random.getrandbits(64):016x}"
        self.id = request_id
        self.began = time.monotonic()

    @property
    def tenant(self) -> str:
        assert self.caller, "work is accepted only from a caller who was identified"
        return self.caller.tenant

    def reserve(self, size: int) -> None:
        """Grows the request's permit to `size` bytes, or raises `overloaded`."""
        assert self.lease, "a handler runs under a lease"
        self.lease.resize(max(size, self.lease.permit.size))

    def reserve_more(self, size: int) -> None:
        """The same, by `size` bytes. A store's thread may call it while the request waits."""
        assert self.lease, "a handler runs under a lease"
        self.lease.resize(self.lease.permit.size + size)

    def interrupt(self, error: RequestError) -> None:
        """Ends the request with this error, whatever it is doing."""
        if not self.interruption:
            self.interruption = error
            if self.task:
                self.task.cancel()

    def abandon(self, stalled: bool) -> None:
        """Ends a request that can no longer be answered."""
        if self.code == "ok":
            is_late = self.deadline - time.monotonic() < _EARLY_SECONDS
            self.code = "slow_peer" if stalled else "deadline_exceeded" if is_late else "cancelled"
        self.is_gone = True
        if self.task:
            self.task.cancel()

    def fail(self, exception: Exception) -> RequestError:
        """Records an exception, and returns what the caller may know of it."""
        error = RequestError.of(exception)
        self.code = error.code
        if error.code == "internal":
            log(logging.ERROR, "bug", exception, request_id=self.id)
        return error

    def server_timing(self) -> str:
        """As the header of that name has it, in milliseconds."""
        return (
            f"read;dur={1000 * self.read_seconds:.3f}, queue;dur={1000 * self.queue_seconds:.3f}, "
            f"compute;dur={1000 * self.compute_seconds:.3f}"
        )

    def log_members(self, seconds: float) -> str:
        """The id, the protocol, the route and the code have nothing in them to escape."""
        tenant = _quoted(self.caller.tenant if self.caller else None)
        return (
            f'"event": "request", "request_id": "{self.id}", "protocol": "{self.protocol}", '
            f'"route": "{self.route}", "tenant": {tenant}, "curve": {_quoted(self.curve)}, '
            f'"pairs": {self.pairs}, "code": "{self.code}", "seconds": {seconds:.6f}'
        )
