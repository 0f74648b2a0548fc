"""Files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]

_OWNER_ONLY = 0o600
_AS_UMASK_ALLOWS = 0o666


def write_secret(path: StrPath, data: bytes, *, replace: bool = False) -> None:
    """Writes a file that only its owner can read, and that is on the disk when this returns.

    Raises `FileExistsError` if there is one already, unless `replace` is set.
    """
    with output_file(path, replace=replace, durable=True) as file:
        file.write(data)


@contextmanager
def output_file(
    path: StrPath, *, replace: bool = True, private: bool = True, durable: bool = False
) -> Iterator[BinaryIO]:
    """Gives a file that takes the name `path` only if the block succeeds.

    A device or a pipe is written directly. A `durable` file is on the disk when the block ends.
    """
    path = Path(path)
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    draft = target.with_name(f".pairingd-{secrets.token_hex(8)}.part")
    mode = _OWNER_ONLY if private else _AS_UMASK_ALLOWS
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file)
        if replace:
            draft.replace(target)
        else:
            # Unlike a rename, a link fails if the name is taken.
            target.hardlink_to(draft)
    except OSError as error:
        if error.filename in (draft, str(draft)):
            raise type(error)(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)
    if durable:
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
