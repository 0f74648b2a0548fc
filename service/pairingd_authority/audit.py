"""Who got which key, and who was refused, as one JSON object a line.

Unlike the ordinary log it drops nothing: a key that cannot be recorded is not given.
"""

import asyncio
import json
import logging
import os
import stat
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path

from pairingd_authority.refusals import RefusalError
from pairingd_server.process.errors import SetupError
from pairingd_server.telemetry.logs import log


class AuditLog:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._writing = threading.Lock()
        try:
            os.close(self._open())
        except OSError as error:
            raise SetupError(f"cannot write the audit log {path}: {error.strerror}") from None

    async def record(self, event: str, **fields: object) -> None:
        """Returns once the line is written, and in a file, on the disk."""
        moment = datetime.now(UTC).isoformat(timespec="milliseconds")
        line = json.dumps({"time": moment, "level": "audit", "event": event, **fields}) + "\n"
        try:
            await asyncio.to_thread(self._append, line.encode())
        except OSError as error:
            log(logging.ERROR, "audit log not written", cause=error.strerror)
            raise RefusalError("unavailable", "this server cannot write its audit log") from None

    def _open(self) -> int:
        """For each line, so that the file can be rotated by renaming it."""
        if self._path is None:
            return os.dup(sys.stderr.fileno())
        return os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)

    def _append(self, line: bytes) -> None:
        with self._writing, os.fdopen(self._open(), "wb") as file:
            file.write(line)
            file.flush()
            if self._path and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                os.fsync(file)
