"""An archive's keys."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pairingd import _native
from pairingd._api.codes import error_of
from pairingd._local.files import StrPath, write_secret
from pairingd._local.key_files import read_text
from pairingd.errors import BadKeyError


@contextmanager
def native_errors() -> Iterator[None]:
    try:
        yield
    except _native.Refused as refusal:
        raise error_of(*refusal.args) from None


class ArchiveKey:
    """The owner's key to an archive, or a sender's, which can only add.

    Both are secrets. Nothing can be found without the owner's, so keep a copy of it.
    """

    def __init__(self, native: _native.ArchiveKey, *, saved: bool) -> None:
        self._native = native
        self._saved = saved

    @classmethod
    def generate(cls) -> Self:
        """A new owner's key."""
        return cls(_native.ArchiveKey.generate(int(time.time())), saved=False)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Reads a file that `save` wrote."""
        text = read_text(path)
        try:
            return cls.from_text(text)
        except BadKeyError as error:
            raise BadKeyError(f"{path}: {error}") from None

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Reads what `to_text` gave."""
        with native_errors():
            return cls(_native.ArchiveKey.from_text(text), saved=True)

    def save(self, path: StrPath) -> None:
        """Writes a file that only you can read. It raises `FileExistsError` over any other file."""
        text = (self._native.to_text() + "\n").encode()
        try:
            write_secret(path, text)
        except FileExistsError:
            if Path(path).read_bytes() != text:
                raise
        self._saved = True

    def to_text(self) -> str:
        """One line, for a store of secrets."""
        self._saved = True
        return self._native.to_text()

    def for_senders(self) -> Self:
        """A key that can add documents, but cannot search, remove or replace them."""
        return type(self)(self._native.for_senders(), saved=False)

    @property
    def is_owner(self) -> bool:
        """Whether it can do more than add."""
        return self._native.is_owner()

    @property
    def fingerprint(self) -> bytes:
        """What the service knows it by. An owner's key and its senders' have the same."""
        return self._native.fingerprint()

    def __repr__(self) -> str:
        return f"<ArchiveKey of {'the owner' if self.is_owner else 'a sender'}>"
