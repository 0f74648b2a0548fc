"""Makes the allocators overwrite freed memory, and give it back to the system."""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from pairingd import _native

# From glibc's <malloc.h>.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_PERTURB = -1, -3, -6
# From <linux/prctl.h>.
_PR_SET_THP_DISABLE = 41
# Smaller blocks are reused, which spares an ordinary batch its page faults. Larger ones go back as
# they are freed. Left alone, glibc raises this to 32 MiB, and each thread keeps what it once used.
_LARGE_BYTES = 2 << 20
_TRIM_SECONDS = 0.5

_P = ParamSpec("_P")
_T = TypeVar("_T")


def wipe_freed_memory() -> None:
    """Has freed blocks overwritten, since they may hold keys. Call it before any thread starts."""
    _native.wipe_python_blocks()
    libc = ctypes.CDLL(None)
    if hasattr(libc, "mallopt"):
        libc.mallopt(_M_PERTURB, 0xFF)


class WipingExecutor(ThreadPoolExecutor):
    """For `asyncio.to_thread`, whose threads would keep the last points that they read."""

    def submit(self, fn: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        def run() -> _T:
            try:
                return fn(*args, **kwargs)
            finally:
                _native.wipe_thread()

        return super().submit(run)


def keep_small() -> None:
    """Only glibc has these calls, and only glibc needs them."""
    libc = ctypes.CDLL(None)
    if not hasattr(libc, "malloc_trim"):
        return
    # One live block would hold a whole huge page. mimalloc's own switch for this acts when the
    # module is loaded, and so would reach into every program that imports the client.
    libc.prctl(_PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _native.avoid_huge_pages()
    libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
    libc.mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_BYTES)

    def trim() -> None:
        while True:
            time.sleep(_TRIM_SECONDS)
            libc.malloc_trim(ctypes.c_size_t(0))
            _native.trim_small_blocks()

    threading.Thread(target=trim, name="trim", daemon=True).start()
