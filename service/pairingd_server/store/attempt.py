"""The tie between a step in a thread and the request that waits for it."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from pairingd_server.store.errors import StoreError


class Attempt:
    """By default, someone waits for it for ever."""

    def __init__(
        self, is_abandoned: Callable[[], bool] = lambda: False, deadline: float = math.inf
    ) -> None:
        self._is_abandoned = is_abandoned
        self._deadline = deadline
        self._stop: Callable[[], None] | None = None
        self._lock = Lock()

    def check(self) -> None:
        """Raises if its request has been answered, or its caller's deadline has passed."""
        if self._is_abandoned() or time.monotonic() > self._deadline:
            raise StoreError("deadline_exceeded", "the request's deadline passed")

    @contextmanager
    def stopped_by(self, stop: Callable[[], None]) -> Iterator[None]:
        """Inside this block, and never after it, `interrupt` calls `stop`."""
        self._stop = stop
        try:
            self.check()
            yield
        finally:
            with self._lock:
                self._stop = None

    def interrupt(self) -> None:
        """Gets the thread back from a database that does not answer."""
        with self._lock:
            if self._stop:
                self._stop()
