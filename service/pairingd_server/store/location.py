"""Where the database is: the meaning of `--store`."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from platformdirs import user_data_path

from pairingd_server.store.errors import UnavailableError


@dataclass(frozen=True)
class SqliteFile:
    path: Path

    def is_made(self) -> bool:
        """False if the file is yet to be made. It is an error if it never could be."""
        try:
            nearest = next(each for each in (self.path, *self.path.parents) if each.exists())
        except OSError as error:
            raise UnavailableError("its file cannot be reached", str(error)) from None
        if nearest == self.path:
            return True
        if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
            detail = f"{nearest} is not a folder that this user can write to; see --store"
            raise UnavailableError("its file cannot be made", detail)
        return False


@dataclass(frozen=True)
class PostgresUrl:
    url: str = field(repr=False)
    """As libpq reads it. It may hold a password."""


Location: TypeAlias = SqliteFile | PostgresUrl | None


def locate(text: str | None) -> Location:
    """Reads `--store`. A mistake is a `ValueError`, which never quotes a URL."""
    text = (text or "").strip()
    if not text:
        try:
            return SqliteFile(user_data_path("pairingd") / "indexes.db")
        except RuntimeError:  # A container's user may have no home.
            return None
    if text.lower() == "none":
        return None
    scheme, _, rest = text.partition("://")
    if scheme.lower() in ("postgresql", "postgres"):
        return PostgresUrl(f"postgresql://{rest}")
    if scheme.lower() == "sqlite" and rest.startswith("/") and rest not in ("/", "/:memory:"):
        return SqliteFile(Path(rest[1:]).expanduser().absolute())
    raise ValueError(
        "it must be sqlite:///PATH (with four slashes if the path is absolute), "
        "postgresql://USER@HOST/DATABASE, or none"
    )
