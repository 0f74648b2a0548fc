"""Logs, as one JSON object a line on standard error.

A thread does the writing, so a reader that falls behind costs lines and never holds up serving.
The standard library's queue makes a record for each line. With it, the event loop was counted to
run 23% more bytecodes for a request of one pair.
Nothing that a caller wrote is logged but a short request id, since even a path could hold a point.
"""

import json
import logging
import os
import select
import threading
import time
import traceback
from functools import cache, lru_cache

_STDERR = 2
_BACKLOG_BYTES = 1 << 20
# Lines gather for this long, so that a busy service does not wake the thread for each.
_GATHER_SECONDS = 0.01


class _Writer:
    def __init__(self) -> None:
        self.level = logging.CRITICAL
        self.dropped = 0
        self._reported = 0
        self._lines: list[str] = []
        self._backlog = 0
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)

    def put(self, line: str) -> None:
        with self._lock:
            if self._backlog + len(line) > _BACKLOG_BYTES:
                self.dropped += 1
                return
            if not self._backlog:
                self._changed.notify_all()
            self._lines.append(line)
            self._backlog += len(line)

    def flush(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._backlog, seconds)

    def run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines)
                text, self._lines = "".join(self._lines), []
            unwritten = _write(text.encode())
            with self._changed:
                self._backlog -= len(text)
                self.dropped += unwritten.count(b"\n")
                unreported = self.dropped - self._reported
                self._changed.notify_all()
            if unreported and not unwritten:
                self._reported += unreported
                log(logging.WARNING, "log lines dropped", lines=unreported)
            time.sleep(_GATHER_SECONDS)


def _write(data: bytes) -> bytes:
    """Returns what could not be written."""
    while data:
        try:
            data = data[os.write(_STDERR, data) :]
        except BlockingIOError:
            select.select([], [_STDERR], [])
        except OSError:
            break
    return data


_writer = _Writer()


def log(level: int, event: str, error: BaseException | None = None, **fields: object) -> None:
    if error:
        # An exception's own text may quote the input that caused it.
        fields["exception"] = type(error).__name__
        fields["traceback"] = "".join(traceback.format_tb(error.__traceback__))
    log_members(level, _members(event, fields))


def log_members(level: int, members: str) -> None:
    """For the line that every request has: `members` is the inside of a JSON object already."""
    if level >= _writer.level:
        _put(level, members)


def log_always(event: str, **fields: object) -> None:
    """An `info` line that no log level leaves out."""
    _put(logging.INFO, _members(event, fields))


def _members(event: str, fields: dict[str, object]) -> str:
    return json.dumps({"event": event, **fields})[1:-1]


def _put(level: int, members: str) -> None:
    second, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
    moment = f"{_iso_second(second)}.{milliseconds:03}+00:00"
    _writer.put(f'{{"time": "{moment}", "level": "{_level_name(level)}", {members}}}\n')


@lru_cache(maxsize=1)
def _iso_second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


@cache
def _level_name(level: int) -> str:
    return logging.getLevelName(level).lower()


class _Libraries(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        log(record.levelno, record.getMessage(), record.exc_info[1] if record.exc_info else None)


def configure(level: str) -> None:
    _writer.level = logging.getLevelNamesMapping()[level.upper()]
    threading.Thread(target=_writer.run, name="log", daemon=True).start()
    logging.basicConfig(level=logging.WARNING, handlers=[_Libraries()], force=True)
    logging.captureWarnings(True)


def dropped_lines() -> int:
    return _writer.dropped


def flush(seconds: float) -> None:
    """Waits, for so long at most, until every line is written."""
    _writer.flush(seconds)
