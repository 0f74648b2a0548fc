"""Keeps work on a handler's large messages off the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

# Going through more than this would hold up the event loop for longer than a thread takes to start.
_INLINE_BYTES = 16 << 10

_T = TypeVar("_T")


async def convert(size: int, step: Callable[[], _T]) -> _T:
    """Runs a step that reads or writes `size` bytes."""
    return step() if size <= _INLINE_BYTES else await asyncio.to_thread(step)
