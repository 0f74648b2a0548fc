"""A cache of build products, keyed by what went into them and shared between processes."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from .errors import EmulatorError


def cache_root() -> Path:
    if chosen := os.environ.get("PAIRINGD_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pairingd"
    except RuntimeError as error:
        raise EmulatorError("this user has no home folder; set PAIRINGD_CACHE_DIR") from error


def cached(name: str, inputs: Iterable[str], make: Callable[[Path], None]) -> Path:
    """The folder that `make` filled for these inputs. It runs once, however many ask at once."""
    digest = hashlib.sha256(repr(list(inputs)).encode()).hexdigest()[:16]
    folder = cache_root() / f"{name}-{digest}"
    if folder.is_dir():  # No lock, so that a filled cache may be read-only.
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with Path(f"{folder}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                _fill(folder, make)
    except OSError as error:
        raise EmulatorError(
            f"cannot build in {folder.parent} ({error}); set PAIRINGD_CACHE_DIR to another folder"
        ) from error
    return folder


def _fill(folder: Path, make: Callable[[Path], None]) -> None:
    partial = Path(f"{folder}.partial")
    shutil.rmtree(partial, ignore_errors=True)  # Left by a build that was killed.
    partial.mkdir()
    try:
        make(partial)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
