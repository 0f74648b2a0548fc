"""The life of a request, for REST, for a gRPC call and for each message of a stream.

`answer` identifies, admits, reserves, reads, identifies again and computes. `serve` is around it,
and sees that every request ends once, in a reply or a refusal, and is recorded.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Protocol

from pairingd._native import Permit, Route, Upload
from pairingd_server.requests.context import RequestContext
from pairingd_server.requests.errors import RequestError
from pairingd_server.requests.large_messages import convert
from pairingd_server.requests.memory import Lease
from pairingd_server.requests.replies import BytesReply, Reply
from pairingd_server.requests.service import Service


class Body(Protocol):
    """A body that is yet to be read."""

    async def announced_size(self) -> int:
        """0 if the caller did not say."""

    async def read(self, lease: Lease) -> Upload | bytes:
        """JSON comes as an upload, and Protocol Buffers as bytes. `lease` grows as they arrive."""


async def serve(
    service: Service,
    context: RequestContext,
    respond: Callable[[], Awaitable[None]],
    refuse: Callable[[RequestError], Awaitable[None]],
) -> None:
    """`respond` has ended, and so has any handler, before `refuse` tells the caller why."""
    context.task = asyncio.current_task()
    try:
        if context.is_gone or context.interruption:
            raise asyncio.CancelledError
        await respond()
        error = None
    except asyncio.CancelledError:
        cause = None if context.is_gone else context.interruption
        error = context.fail(cause) if cause else None
    except Exception as exception:
        error = context.fail(exception)
    if context.lease:
        context.lease.release()
    try:
        if error:
            with suppress(asyncio.CancelledError):
                await refuse(error)
    finally:
        context.task = None
        service.record(context)


async def answer(
    service: Service,
    context: RequestContext,
    route: Route,
    body: Body,
    lease: Lease,
    parameters: Mapping[str, str] = {},
    accepted: asyncio.Event | None = None,
) -> Reply:
    """Leaves `lease` holding the reply. `accepted` is set once the pool has taken a batch."""
    caller = service.identify(context)
    service.admit(context)

    handler, size = service.handlers.get(route.name), await body.announced_size()
    service.limits.check_bytes(size)
    if not handler:
        service.rates.check(caller)
        service.pool.check_room(caller.tenant, size)

    began = time.monotonic()
    content = await body.read(lease)
    context.read_seconds += time.monotonic() - began
    size = lease.in_transit
    lease.set_in_transit(0)

    service.identify(context)  # An upload may outlast its key.
    reply: Reply
    if not handler:
        submit = partial(_submit, service, context, route, content)
        computing = service.jobs.run(context, lease, submit, accepted=accepted)
        del content, submit  # The pool frees the body once it is parsed.
        reply = await computing
    else:
        if isinstance(content, Upload):
            lease.resize(2 * size)  # The text, and the message made from it.
            read = partial(route.to_message, content, service.limits, dict(parameters))
            message = await handler(context, await convert(size, read))
            message = await convert(len(message), partial(route.to_json, message, context.encoding))
        else:
            await convert(size, partial(route.check, content, service.limits))
            message = await handler(context, content)
        reply = BytesReply(message)
        # The handler may have changed the store, so it is too late to refuse.
        lease.permit.resize(reply.size)
    lease.set_in_transit(reply.size)
    return reply


def _submit(
    service: Service,
    context: RequestContext,
    route: Route,
    content: Upload | bytes,
    job: int,
    permit: Permit,
    weight: float,
    elapsed: float,
) -> None:
    tenant, limits = context.tenant, service.limits
    service.pool.submit(job, tenant, route.name, content, limits, permit, weight, elapsed)
