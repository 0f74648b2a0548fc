"""An authority, as its public file describes it."""

import time
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from typing import BinaryIO, Self

from pairingd import _native
from pairingd._local.files import StrPath, output_file
from pairingd._local.key_files import read_text
from pairingd.ibe._errors import BadKeyError, translated
from pairingd.ibe._keys import PrivateKey, Share

MOST_SHARES = 255
MOST_EPOCH_DAYS = 65535
_MOST_EPOCHS = 1 << 16

Names = str | Iterable[str]


class Authority:
    """All that a sender needs. Keep one: it grows quicker with use, and threads may share it."""

    def __init__(self, json: str) -> None:
        """From the text of its file."""
        with translated():
            self._native = _native.IbeAuthority(json)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        try:
            return cls(read_text(path))
        except BadKeyError as error:
            raise BadKeyError(f"{path}: {error}") from None

    @classmethod
    def create(
        cls,
        shares: int = 1,
        threshold: int | None = None,
        *,
        epoch_days: int = 7,
        urls: Sequence[str] = (),
    ) -> tuple[Self, list[Share]]:
        """A new authority and its shares. The threshold is a majority, unless it is given."""
        threshold = shares // 2 + 1 if threshold is None else threshold
        if not 1 <= threshold <= shares <= MOST_SHARES:
            raise BadKeyError(
                f"there are 1 to {MOST_SHARES} shares, and the threshold is from 1 to their number"
            )
        if not 1 <= epoch_days <= MOST_EPOCH_DAYS:
            raise BadKeyError(f"an epoch has from 1 to {MOST_EPOCH_DAYS} days")
        if urls and len(urls) != shares:
            raise BadKeyError(f"give a URL for each of the {shares} shares, or none")
        with translated():
            native, dealt = _native.IbeAuthority.deal(
                urls or [None] * shares, threshold, epoch_days
            )
        return cls(native.to_json()), list(map(Share, dealt))

    def to_json(self) -> str:
        return self._native.to_json()

    def save(self, path: StrPath) -> None:
        """Writes a new file, which is public."""
        with output_file(path, replace=False, private=False, durable=True) as file:
            file.write(self.to_json().encode())

    @property
    def fingerprint(self) -> str:
        """How files and keys name it."""
        return self._native.fingerprint

    @property
    def threshold(self) -> int:
        return self._native.threshold

    @property
    def urls(self) -> dict[int, str]:
        """Those of the servers that have one, by the numbers of their shares."""
        return {number: url for number, url in enumerate(self._native.urls, 1) if url}

    def epoch(self, when: date | None = None) -> int:
        """The epoch that holds a `datetime`, a day in UTC, or the present."""
        if when is None:
            return self._native.epoch_at(int(time.time()))
        if not isinstance(when, date):
            raise TypeError("a day is a datetime.date, or a datetime")
        if not isinstance(when, datetime):
            when = datetime(when.year, when.month, when.day, tzinfo=UTC)
        return self._native.epoch_at(max(0, int(when.timestamp())))

    def epochs(self, since: date | None = None, until: date | None = None) -> range:
        """The epochs from one day to another, each of which is the present unless it is given."""
        epochs = range(self.epoch(since), self.epoch(until) + 1)
        if not epochs:
            raise BadKeyError("since is later than until; each is today unless it is given")
        if len(epochs) > _MOST_EPOCHS:
            raise BadKeyError(f"a key has at most {_MOST_EPOCHS} epochs")
        return epochs

    def recipient(self, name: str) -> str:
        """What `age -r` takes."""
        with translated():
            return self._native.recipient(name)

    def encrypt(
        self, message: bytes, to: Names, *, armor: bool = False, epoch: int | None = None
    ) -> bytes:
        """An age file that each of the names can open, with its key for the present epoch."""
        return self.encrypt_all([(message, to)], armor=armor, epoch=epoch)[0]

    def encrypt_all(
        self,
        messages: Iterable[tuple[bytes, Names]],
        *,
        armor: bool = False,
        epoch: int | None = None,
    ) -> list[bytes]:
        """`encrypt` on each message and its names, several times as quickly."""
        listed = [(message, _listed(to)) for message, to in messages]
        with translated():
            return self._native.encrypt_all(listed, self.epoch() if epoch is None else epoch, armor)

    def encrypt_stream(
        self, source: BinaryIO, sink: BinaryIO, to: Names, *, armor: bool = False
    ) -> None:
        """`encrypt` on a file of any size."""
        with translated():
            self._native.encrypt_stream(source, sink, _listed(to), self.epoch(), armor)

    def issue(
        self,
        name: str,
        shares: Iterable[Share],
        *,
        since: date | None = None,
        until: date | None = None,
    ) -> PrivateKey:
        """A name's key for the `epochs` of those days, from a threshold of shares."""
        return self.issue_all([name], shares, since=since, until=until)[0]

    def issue_all(
        self,
        names: Iterable[str],
        shares: Iterable[Share],
        *,
        since: date | None = None,
        until: date | None = None,
    ) -> list[PrivateKey]:
        """`issue` for each name, several times as quickly."""
        natives = [share._native for share in shares]
        with translated():
            keys = self._native.issue_all(natives, _listed(names), self.epochs(since, until))
        return list(map(PrivateKey, keys))

    def __repr__(self) -> str:
        return f"<Authority {self.fingerprint}>"


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
