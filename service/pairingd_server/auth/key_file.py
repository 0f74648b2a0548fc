"""The key file: its versions, and edits that a reader never sees half made.

A key is 256 random bits, so a plain SHA-256 stores it as safely as a slow hash would.
"""

import fcntl
import hashlib
import json
import os
import secrets
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from pairingd_server.auth.rights import read_grant
from pairingd_server.process.errors import SetupError

ID_DIGITS = 12
# The pool's arithmetic of shares stays exact well beyond these.
MIN_WEIGHT, MAX_WEIGHT = 0.001, 1000.0
MAX_STORAGE = 1 << 60

_NEWEST_VERSION = 3
# Of a name in a message. A key that was pasted in as one is longer.
_QUOTED_CHARACTERS = 24
_LABEL_CHARACTERS = 64
_FIELDS_SINCE = {2: "expires, scope or tenants", 3: "label, allow or storage"}
_TENANT_RULE = "1 to 64 letters, digits or any of . _ @ -"

Tenant = Annotated[str, Field(pattern=r"^[\w.@-]{1,64}$")]


def digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def parse_time(text: str) -> datetime:
    """An ISO 8601 date or time, in UTC unless it says otherwise. A date means its first moment."""
    try:
        moment = datetime.fromisoformat(text.strip().upper())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError("write an ISO 8601 date or time, such as 2030-01-31T12:00Z") from None


def read_label(text: str) -> str:
    """A label goes into the log and into tables, so it is short and has no control characters."""
    label = text.strip()
    if not (0 < len(label) <= _LABEL_CHARACTERS and label.isprintable()):
        raise ValueError(f"a label is 1 to {_LABEL_CHARACTERS} printable characters")
    return label


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Key(_Strict):
    tenant: Tenant
    sha256: str = Field(pattern=r"^[0-9a-fA-F]{64}$")
    admin: bool = False
    created: str = ""
    expires: str | None = None
    scope: Literal["add"] | None = None
    label: str | None = None
    allow: list[Annotated[str, AfterValidator(read_grant)]] | None = None

    @field_validator("label")
    @classmethod
    def _is_one_line(cls, text: str | None) -> str | None:
        return None if text is None else read_label(text)

    @model_validator(mode="after")
    def _has_one_kind_of_limit(self) -> Self:
        if self.allow is not None and (self.scope or self.admin):
            raise ValueError("a key with allow has no scope, and is no admin")
        return self

    @field_validator("expires")
    @classmethod
    def _is_a_time(cls, text: str | None) -> str | None:
        return None if text is None else parse_time(text).isoformat()

    @property
    def id(self) -> str:
        return self.sha256[:ID_DIGITS].lower()


class TenantLimits(_Strict):
    rate: Annotated[float, Field(gt=0)] | None = None
    weight: Annotated[float, Field(ge=MIN_WEIGHT, le=MAX_WEIGHT)] = 1.0
    storage: Annotated[int, Field(ge=0, le=MAX_STORAGE)] | None = None
    """In bytes."""


class KeyFile(_Strict):
    version: Literal[1, 2, 3]
    keys: list[Key]
    tenants: dict[Tenant, TenantLimits] = {}

    def limits_of(self, tenant: str) -> TenantLimits:
        return self.tenants.get(tenant, TenantLimits())

    def needed_version(self) -> int:
        """The first version that had all the fields in use. No file may claim an earlier one."""
        if any(key.label or key.allow is not None for key in self.keys) or any(
            limits.storage is not None for limits in self.tenants.values()
        ):
            return 3
        limited = any(limits != TenantLimits() for limits in self.tenants.values())
        return 2 if limited or any(key.expires or key.scope for key in self.keys) else 1

    def warnings(self) -> Iterator[str]:
        """What loads, but may not be what was meant."""
        for tenant in sorted(self.tenants.keys() - {key.tenant for key in self.keys}):
            yield f"{tenant} has limits, but no key"
        for sha256, count in Counter(key.sha256.lower() for key in self.keys).items():
            if count > 1:
                yield f"key {sha256[:ID_DIGITS]} is listed more than once"

    def text(self) -> str:
        """In the newest version, whichever was read."""
        tenants = {name: each for name, each in self.tenants.items() if each != TenantLimits()}
        newest = self.model_copy(update={"version": _NEWEST_VERSION, "tenants": tenants})
        return newest.model_dump_json(indent=2, exclude_none=True) + "\n"


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SetupError(f"cannot read the key file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SetupError(f"the key file {path} is not UTF-8") from None


def parse(path: Path, text: str, is_update: bool = False) -> KeyFile:
    """An empty file has no keys. No message quotes a value, which could be a pasted key."""
    if not text.strip():
        return KeyFile(version=1, keys=[])
    try:
        keys = KeyFile.model_validate_json(text)
    except ValidationError as error:
        errors = error.errors()
        version = next((each["input"] for each in errors if each["loc"] == ("version",)), None)
        if isinstance(version, int) and version > _NEWEST_VERSION:
            raise SetupError(f"the key file {path} needs a newer release of pairingd") from None
        raise SetupError(f"the key file {path} {_describe(errors[0])}") from None
    if (needed := keys.needed_version()) > keys.version:
        raise SetupError(
            f'the key file {path} needs "version": {needed} for {_FIELDS_SINCE[needed]}'
        )
    # A stored file of version 1 has to open, and its last value counts.
    if is_update or keys.version > 1:
        _refuse_repeated_fields(path, text)
    return keys


def parse_update(path: Path, text: str) -> KeyFile:
    """As a running service reads it. An editor may empty a file for a moment while it saves."""
    if not text.strip():
        raise SetupError(f'the key file {path} is empty; to revoke every key, leave "keys": []')
    return parse(path, text, is_update=True)


def _describe(error: ErrorDetails) -> str:
    if error["type"] == "json_invalid":
        return f"is not JSON: {error['ctx']['error']}"
    steps = (
        f"[{step}]" if isinstance(step, int) else f".{step[:_QUOTED_CHARACTERS]}"
        for step in error["loc"]
    )
    cause = "no such field" if error["type"] == "extra_forbidden" else error["msg"]
    place = "".join(steps).removeprefix(".") or "its top"
    return f"is wrong at {place}: {cause.removeprefix('Value error, ')}"


def _refuse_repeated_fields(path: Path, text: str) -> None:
    """Only one of the two would count, and the other may be the revocation."""

    def check(fields: list[tuple[str, object]]) -> None:
        for name, count in Counter(name for name, _ in fields).items():
            if count > 1:
                quoted = json.dumps(name[:_QUOTED_CHARACTERS])
                raise SetupError(f"the key file {path} has {quoted} twice in one object")

    json.loads(text, object_pairs_hook=check)


def read(path: Path) -> KeyFile:
    return parse(path, read_text(path))


def add_key(
    path: Path,
    tenant: str,
    admin: bool,
    expires: datetime | None,
    scope: Literal["add"] | None,
    label: str | None = None,
    allow: list[str] | None = None,
) -> str:
    """Makes a key, and adds its hash to the file."""
    key = "pd_" + secrets.token_urlsafe(32)
    try:
        entry = Key(
            tenant=tenant,
            sha256=digest(key),
            admin=admin,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            expires=expires.isoformat() if expires else None,
            scope=scope,
            label=label,
            allow=allow,
        )
    except ValidationError:
        raise SetupError(f"a tenant's name is {_TENANT_RULE}") from None
    with editing(path, create=True) as file:
        file.keys.append(entry)
    return key


@contextmanager
def editing(path: Path, create: bool = False) -> Iterator[KeyFile]:
    """Gives the file's contents, and writes them back unless the block fails."""
    target = path.resolve()
    try:
        # The file is replaced, so it is its folder that two writers lock.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            keys = parse(path, "") if create and not target.exists() else read(path)
            yield keys
            _replace(target, keys.text())
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        raise SetupError(f"cannot write the key file {path}: {error.strerror}") from None


def _replace(path: Path, text: str) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file)
        if path.exists():
            before = path.stat()
            draft.chmod(before.st_mode)
            # Root may edit a file that the service reads as another user.
            os.chown(draft, before.st_uid if os.geteuid() == 0 else -1, before.st_gid)
        draft.replace(path)
