"""Bounds the requests that are open at once, since even an idle one takes memory."""

from collections import Counter

from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError

# Of streams, and again of other requests, so that idle streams keep no call out.
MOST_OPEN = 4096
# What a tenant may open even when others hold all of those.
_TENANT_SHARE = 16


class OpenRequests:
    """Callers of the services that need no key count as one tenant."""

    def __init__(self) -> None:
        self._places: dict[RequestContext, tuple[bool, str | None]] = {}
        self._totals = {False: 0, True: 0}
        self._by_tenant: Counter[tuple[bool, str | None]] = Counter()

    def add(self, context: RequestContext, is_stream: bool) -> None:
        place = is_stream, context.caller.tenant if context.caller else None
        if self._totals[is_stream] >= MOST_OPEN and self._by_tenant[place] >= _TENANT_SHARE:
            kind = "streams" if is_stream else "requests"
            raise RequestError("overloaded", f"this replica has {MOST_OPEN} {kind} open", 1)
        self._places[context] = place
        self._totals[is_stream] += 1
        self._by_tenant[place] += 1

    def discard(self, context: RequestContext) -> None:
        if place := self._places.pop(context, None):
            self._totals[place[0]] -= 1
            self._by_tenant[place] -= 1
