"""The client's logic does no input or output. It is written as scripts, which a driver plays.

A script is a generator. It yields a request, and is resumed with the reply's body or with the
error; or it yields a number of seconds, and is resumed after them; or it yields two scripts, and is
resumed with what both returned.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from pairingd._api.call import Call, Item, Outcome, Slot
from pairingd._transport.protocol import Send
from pairingd.errors import PairingdError

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Both:
    """Two scripts to play side by side, the second over another client's transport."""

    first: "Script[Any]"
    second: "Script[Any]"
    transport: Any


Step: TypeAlias = Send | Both | float
Script: TypeAlias = Generator[Step, Any, T]
# One step on the way to the service. It gives an outcome for each item.
Stage: TypeAlias = Callable[[Call, Sequence[Item]], Script[list[Outcome]]]


@dataclass(frozen=True, repr=False)
class Done(Generic[T]):
    value: T


def advance(script: Script[T], event: object) -> Step | Done[T]:
    """Tells a script what came of its last step, and gives its next."""
    try:
        if event is None:
            return next(script)
        return script.throw(event) if isinstance(event, PairingdError) else script.send(event)
    except StopIteration as stop:
        return Done(stop.value)


def forward(stage: Stage, call: Call, slots: Sequence[Slot]) -> Script[list[Outcome]]:
    """Passes the items on, and leaves those that have failed already in their places."""
    items = [slot for slot in slots if isinstance(slot, Item)]
    outcomes = iter((yield from stage(call, items)) if items else [])
    return [next(outcomes) if isinstance(slot, Item) else slot for slot in slots]
