"""The keys that a running service accepts, kept in step with the key file."""

import logging
import math
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pairingd_server.auth import key_file
from pairingd_server.auth.rights import Right, Rights
from pairingd_server.process.errors import SetupError
from pairingd_server.requests.errors import RequestError
from pairingd_server.telemetry.logs import log

# Two writes this close together may leave a file with the same time stamps.
_STAMP_GRAIN_NS = 2_000_000_000
# A file that has not loaded for this long may hold a revocation that is being missed.
_GRACE_SECONDS = 300.0


class Caller(NamedTuple):
    tenant: str
    admin: bool
    rights: Rights | None = None
    """`None` for a key that may do all that its tenant may."""
    expires: float = math.inf
    """In seconds since the epoch."""
    rate: float | None = None
    weight: float = 1.0
    storage: int | None = None
    """The tenant's own quota, in bytes."""
    key_id: str | None = None
    label: str | None = None

    def check_scope(self, route: str) -> None:
        """Refuses a route that the key cannot use under any name, before its body is read."""
        if self.rights is not None and not self.rights.reach(route):
            raise self._forbidden()

    def may(self, right: Right, name: str) -> bool:
        """Whether it has a right on the index, or the archive, of this name."""
        return self.rights is None or self.rights.include(right, name)

    def check_right(self, right: Right, name: str) -> None:
        if not self.may(right, name):
            raise self._forbidden(f"needs {right}:{name}")

    def _forbidden(self, lack: str = "is not one that it may make") -> RequestError:
        return RequestError("forbidden", f"this key has only {self.rights}, and the request {lack}")

    def check_admin(self) -> None:
        if not self.admin:
            raise RequestError("forbidden", "this needs a key made with `pairingd keygen --admin`")


ANYONE = Caller("anonymous", admin=True)


class Keyring:
    """While the file cannot be loaded, `problem` says why. The earlier keys hold a while."""

    def __init__(self, path: Path) -> None:
        self.problem: str | None = None
        self._path = path
        self._trusted_until = math.inf
        self._stamp: tuple[int, ...] | None = None
        self._text = key_file.read_text(path)
        self._accept(key_file.parse(path, self._text))
        # Given up for a moment to read the file, so that a revocation needs no free descriptor.
        self._spare: int | None = os.open(os.devnull, os.O_RDONLY)

    def identify(self, authorization: str | None) -> Caller:
        """The owner of the key in an `Authorization` header."""
        scheme, _, key = (authorization or "").strip().partition(" ")
        if scheme.lower() != "bearer":
            raise RequestError("unauthenticated", "send a key, as `Authorization: Bearer KEY`")
        self.refresh()
        if self.problem and time.monotonic() > self._trusted_until:
            raise RequestError(
                "unauthenticated", "this service accepts no key until its key file loads again"
            )
        # The time of this look-up can tell only of hashes, which do not lead to keys.
        caller = self._callers.get(key_file.digest(key.strip()))
        if caller is None:
            raise RequestError("unauthenticated", "the key is not known, or was revoked")
        if caller.expires <= time.time():
            raise RequestError("unauthenticated", "the key has expired")
        return caller

    def tenants(self) -> dict[str, Caller]:
        """One caller of each tenant: that whose key lasts longest."""
        return self._tenants

    def _accept(self, file: key_file.KeyFile) -> None:
        self._callers = _callers(file)
        by_expiry = sorted(self._callers.values(), key=lambda caller: caller.expires)
        self._tenants = {caller.tenant: caller for caller in by_expiry}

    def refresh(self) -> None:
        """Loads the file if it may have changed."""
        try:
            status = os.stat(self._path)  # noqa: PTH116 (every request comes this way)
            stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        except OSError:
            stamp = None
        if stamp is None or stamp != self._stamp:
            was_read = self.reload()
            is_old = stamp and abs(time.time_ns() - stamp[-1]) > _STAMP_GRAIN_NS
            self._stamp = stamp if was_read and is_old else None

    def reload(self) -> bool:
        """Loads the file. Returns whether it could be read, be its text right or wrong."""
        text = None
        try:
            text = self._read()
            if text != self._text:
                self._accept(key_file.parse_update(self._path, text))
                self._text = text
            elif not self.problem:
                return True
        except SetupError as error:
            if not self.problem:
                self._trusted_until = time.monotonic() + _GRACE_SECONDS
            if str(error) != self.problem:
                self.problem = str(error)
                event = "keys not reloaded; the earlier ones hold for five minutes"
                log(logging.ERROR, event, reason=self.problem)
        else:
            self.problem = None
            log(logging.INFO, "keys reloaded", keys=len(self._callers))
        return text is not None

    def _read(self) -> str:
        if self._spare is not None:
            os.close(self._spare)
            self._spare = None
        try:
            return key_file.read_text(self._path)
        finally:
            with suppress(OSError):
                self._spare = os.open(os.devnull, os.O_RDONLY)


def _callers(file: key_file.KeyFile) -> dict[str, Caller]:
    """By the key's hash. Its first entry counts, but with any other's rights or earlier expiry."""
    callers: dict[str, Caller] = {}
    for key in file.keys:
        limits = file.limits_of(key.tenant)
        expires = key_file.parse_time(key.expires).timestamp() if key.expires else math.inf
        grants = ["add:*"] if key.scope else key.allow
        rights = None if grants is None else Rights(tuple(grants))
        tenants_own = limits.rate, limits.weight, limits.storage
        caller = Caller(key.tenant, key.admin, rights, expires, *tenants_own, key.id, key.label)
        first = callers.get(key.sha256.lower(), caller)
        rights = first.rights or rights
        callers[key.sha256.lower()] = first._replace(
            admin=first.admin and not rights, rights=rights, expires=min(first.expires, expires)
        )
    return callers
