"""The log's record of who made, removed, exported or deleted what."""

from typing import Literal

from pairingd_server.requests.context import RequestContext
from pairingd_server.telemetry.logs import log_always


def audit(
    context: RequestContext,
    action: str,
    kind: Literal["index", "archive"],
    name: str,
    **details: object,
) -> None:
    """Call it before the work, which may commit even if the request fails.

    The `request` line with the same id says how it ended.
    """
    assert context.caller
    log_always(
        "audit",
        request_id=context.id,
        action=action,
        kind=kind,
        name=name,
        tenant=context.tenant,
        key=context.caller.key_id,
        label=context.caller.label,
        **details,
    )
