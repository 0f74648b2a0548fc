"""Logs, as one JSON object a line on standard error.

A thread does the writing, so a reader that falls behind costs lines and never holds up serving.
Nothing that a caller wrote is logged but a short request id, since even a path could hold a point.
"""

import json
import logging
import os
import queue
import select
import time
import traceback
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener

_STDERR = 2
_BACKLOG_LINES = 4096
# Lines gather for this long, so that a busy service does not wake the thread for each.
_GATHER_SECONDS = 0.01

_logger = logging.getLogger("pairingd")
_lines: queue.Queue[logging.LogRecord] = queue.Queue(_BACKLOG_LINES)


class _Enqueuer(QueueHandler):
    dropped = 0

    def prepare(self, record: logging.LogRecord) -> logging.LogRecord:
        if record.name != _logger.name:
            error = record.exc_info[1] if record.exc_info else None
            record.msg = _members(record.getMessage(), error, {})
            record.args = record.exc_info = None
        return record

    def handleError(self, record: logging.LogRecord) -> None:
        self.dropped += 1


_enqueuer = _Enqueuer(_lines)


class _Writer(QueueListener):
    _reported = 0

    def dequeue(self, block: bool) -> logging.LogRecord:
        if _lines.empty():
            time.sleep(_GATHER_SECONDS)
        return _lines.get(block)

    def handle(self, record: logging.LogRecord) -> None:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = f'{{"time": "{moment}", "level": "{record.levelname.lower()}", {record.msg}}}\n'
        if not _write(line.encode()):
            _enqueuer.dropped += 1
        elif _lines.empty() and (unreported := _enqueuer.dropped - self._reported):
            self._reported += unreported
            log(logging.WARNING, "log lines dropped", lines=unreported)


def _write(data: bytes) -> bool:
    """Python's own `stderr` has a lock, which a stuck thread would hold against the exit."""
    while data:
        try:
            data = data[os.write(_STDERR, data) :]
        except BlockingIOError:
            select.select([], [_STDERR], [])
        except OSError:
            return False
    return True


def log(level: int, event: str, error: BaseException | None = None, **fields: object) -> None:
    log_members(level, _members(event, error, fields))


def log_members(level: int, members: str) -> None:
    """For the line that every request has: `members` is the inside of a JSON object already."""
    if _logger.isEnabledFor(level):
        _put(level, members)


def log_always(event: str, **fields: object) -> None:
    """An `info` line that no log level leaves out."""
    _put(logging.INFO, _members(event, None, fields))


def _members(event: str, error: BaseException | None, fields: dict[str, object]) -> str:
    if error:
        # An exception's own text may quote the input that caused it.
        fields["exception"] = type(error).__name__
        fields["traceback"] = "".join(traceback.format_tb(error.__traceback__))
    return json.dumps({"event": event, **fields})[1:-1]


def _put(level: int, members: str) -> None:
    _enqueuer.emit(logging.LogRecord(_logger.name, level, "", 0, members, None, None))


def configure(level: str) -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[_enqueuer], force=True)
    logging.captureWarnings(True)
    _logger.setLevel(level.upper())
    _Writer(_lines).start()


def dropped_lines() -> int:
    return _enqueuer.dropped


def flush(seconds: float) -> None:
    """Waits, for so long at most, until every line is written."""
    with _lines.all_tasks_done:
        _lines.all_tasks_done.wait_for(lambda: not _lines.unfinished_tasks, seconds)
