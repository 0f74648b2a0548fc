"""What the two clients share: cutting a call into requests, retrying them, reading the replies."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Protocol, cast

from pairingd._api.call import Call, Item, Outcome, Slot
from pairingd._api.script import Script, Stage, T, forward
from pairingd._transport.endpoint import Endpoint
from pairingd._transport.protocol import MALFORMED, Limits, Send, Wire
from pairingd.errors import BadReplyError, PairingdError, TooLargeError

_FIRST_WAIT_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 5.0
# Asked to stay away for longer, the client leaves the decision to its caller.
_LONGEST_RETRY_AFTER_SECONDS = 300.0


class Requester:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.wire = _wire_for(endpoint)
        self._limits: Limits | None = None

    def limits(self) -> Script[Limits]:
        """Asks once. Should the limits fall later, the refused requests are halved."""
        if self._limits is None:
            reply = yield from self.insist(Send("limits", b""))
            self._limits = _understood(partial(self.wire.read_limits, reply))
        return self._limits

    def parts(self, limits: Limits, slots: Iterable[Slot]) -> Iterator[list[Slot]]:
        """Cuts a call's items into those of each request."""
        most = min(self.endpoint.batch_size, limits.max_pairs)
        part: list[Slot] = []
        pairs = 0
        for slot in slots:
            size = _pairs(slot)
            if part and pairs + size > most:
                yield part
                part, pairs = [], 0
            part.append(slot)
            pairs += size
        if part:
            yield part

    def compute(
        self, call: Call, part: Sequence[Slot], second: "SecondService | None" = None
    ) -> Script[list[Outcome]]:
        """What is verified is what the service saw if blinded, and the joined answer if split."""
        stage: Stage = self._request
        # These three load the native module, which a plain call does not need.
        if second:
            from pairingd._api.splitting import split

            stage = partial(split, stage, second.requester._request, second.transport)
        if call.verify:
            from pairingd._api.verification import verified

            stage = partial(verified, stage)
        if call.blind and not second:
            from pairingd._api.blinding import blinded

            stage = partial(blinded, stage)
        return forward(stage, call, part)

    def read(self, call: Call, count: int, reply: bytes) -> list[Outcome]:
        outcomes = _understood(partial(self.wire.read, call, count, reply))
        if len(outcomes) != count:
            raise BadReplyError(
                f"the reply is about {len(outcomes)} items, and not the {count} sent"
            )
        return outcomes

    def _request(self, call: Call, items: Sequence[Item]) -> Script[list[Outcome]]:
        limits = yield from self.limits()
        body = self.wire.write(call, items)
        try:
            _check_size(sum(map(_pairs, items)), limits.max_pairs, "pairs")
            _check_size(len(body), limits.max_body_bytes, "bytes")
            reply = yield from self.insist(Send(call.route, body))
        except TooLargeError as error:
            if len(items) == 1:
                return [error]
        else:
            return self.read(call, len(items), reply)
        half = len(items) // 2
        first = yield from self._request(call, items[:half])
        return first + (yield from self._request(call, items[half:]))

    def insist(self, request: Send) -> Script[bytes]:
        """Sends until there is an answer. A request that arrives twice changes nothing more."""
        for attempt in range(self.endpoint.retries):
            try:
                return cast(bytes, (yield request))
            except PairingdError as error:
                wait = wait_after(error, attempt)
                if wait is None:
                    raise
            yield wait
        return cast(bytes, (yield request))


class SecondService(Protocol):
    """The driver of the client that gets the other share of each secret point."""

    @property
    def requester(self) -> Requester: ...

    @property
    def transport(self) -> object: ...


def wait_after(error: PairingdError, attempt: int) -> float | None:
    """The seconds before the next try, if there should be one. Jitter keeps clients out of step."""
    asked = error.retry_after or 0.0
    if not error.retryable or asked > _LONGEST_RETRY_AFTER_SECONDS:
        return None
    backoff = min(_FIRST_WAIT_SECONDS * 2.0 ** min(attempt, 32), _LONGEST_WAIT_SECONDS)
    return asked + backoff * random.uniform(0.5, 1)


def _wire_for(endpoint: Endpoint) -> Wire:
    """Loads only the protocol in use, since each takes a tenth of a second."""
    if endpoint.is_grpc:
        from pairingd._transport.grpc import Grpc

        return Grpc(endpoint)
    from pairingd._transport.rest import Rest

    return Rest(endpoint)


def _pairs(slot: Slot) -> int:
    return len(slot.pairs) or slot.weight if isinstance(slot, Item) else 1


def _check_size(size: int, most: int, unit: str) -> None:
    if size > most:
        raise TooLargeError(f"it needs a request of {size} {unit}, and the service takes {most}")


def _understood(read: Callable[[], T]) -> T:
    try:
        return read()
    except MALFORMED:
        raise BadReplyError("the reply is not in pairingd's format; is the URL right?") from None
