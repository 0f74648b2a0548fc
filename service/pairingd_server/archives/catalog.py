"""An archive's own row: its key, its counts and its quota."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from pairingd_server.archives.metrics import TenantArchives
from pairingd_server.store.checksums import checksum
from pairingd_server.store.errors import StoreError, damaged, over_quota
from pairingd_server.store.schema import archives
from pairingd_server.store.transaction import Transaction

MAX_TENANT_ARCHIVES = 10_000
# JavaScript's numbers are exact up to here.
_INCARNATION_BITS = 53


class Credentials(NamedTuple):
    fingerprint: bytes
    token: bytes | None
    """`None` in a request that a sender may make."""


@dataclass(slots=True)
class Archive:
    id: int
    tenant: str
    name: str
    deleted: bool
    fingerprint: bytes
    token_hash: bytes
    incarnation: int
    position: int = 0
    replaced_position: int = 0
    rewrites: int = 0
    documents: int = 0
    segments: int = 0
    set_aside: int = 0
    upload: bytes = b""
    """Of the last rewrite that began."""
    upload_committed: bool = False
    kept_bytes: int = 0
    """Of everything but that rewrite's segments."""
    rewrite_bytes: int = 0
    bytes: int = 0
    """What counts towards the quota, as last saved."""

    def set_key(self, key: Credentials) -> None:
        assert key.token, "only an owner sets a key"
        self.fingerprint, self.token_hash = key.fingerprint, _hash(key.token)

    def accepts(self, credentials: Credentials) -> bool:
        fingerprint, token = credentials
        return hmac.compare_digest(self.fingerprint, fingerprint) and (
            token is None or hmac.compare_digest(self.token_hash, _hash(token))
        )


_NAMES = [field.name for field in fields(Archive)]
_values = attrgetter(*_NAMES)
_OF_TENANT = select(*archives.c[*_NAMES], archives.c.checksum).where(
    archives.c.tenant == bindparam("tenant")
)
_NAMED = _OF_TENANT.where(archives.c.name == bindparam("name"))
_UPDATE = archives.update().where(archives.c.id == bindparam("row"))


def _hash(token: bytes) -> bytes:
    return hashlib.sha256(token).digest()


def no_such_archive(name: str) -> StoreError:
    return StoreError("not_found", f"there is no archive called {name}")


def find(tx: Transaction, name: str, credentials: Credentials | None) -> Archive:
    archive, intact = find_unchecked(tx, name)
    if archive and not intact:
        raise _damaged(name)
    if not archive or archive.deleted:
        raise no_such_archive(name)
    if credentials:
        check_key(archive, credentials)
    return archive


def find_unchecked(tx: Transaction, name: str) -> tuple[Archive | None, bool]:
    """The row, even that of a deleted archive, and whether it is intact."""
    row = tx.execute(_NAMED, {"tenant": tx.tenant, "name": name}).first()
    return (Archive(*row[:-1]), checksum(*row[:-1]) == row[-1]) if row else (None, True)


def find_all(tx: Transaction) -> list[Archive]:
    found = []
    for *values, stored in tx.execute(_OF_TENANT, {"tenant": tx.tenant}):
        archive = Archive(*values)
        if checksum(*values) != stored:
            raise _damaged(archive.name)
        if not archive.deleted:
            found.append(archive)
    return sorted(found, key=attrgetter("name"))


def sizes(tx: Transaction) -> list[TenantArchives]:
    """Of every tenant that has an archive."""
    sums = func.sum(archives.c.documents), func.sum(archives.c.segments)
    query = select(archives.c.tenant, func.count(), *sums, func.max(archives.c.segments))
    found = tx.execute(query.where(~archives.c.deleted).group_by(archives.c.tenant))
    return [
        TenantArchives.model_validate(dict(zip(TenantArchives.model_fields, row, strict=True)))
        for row in sorted(map(tuple, found))
    ]


def check_key(archive: Archive, credentials: Credentials) -> None:
    if not archive.accepts(credentials):
        message = f"this is not the key of the archive {archive.name}, or a rotation has retired it"
        raise StoreError("wrong_key", message)


def create(tx: Transaction, name: str, key: Credentials) -> Archive:
    old, intact = find_unchecked(tx, name)
    if old and not intact:
        raise _damaged(name)
    if old and not old.deleted:
        if not old.accepts(key):
            raise StoreError("conflict", f"the archive {name} exists, with another key")
        return old
    count = select(func.count()).where(archives.c.tenant == tx.tenant, ~archives.c.deleted)
    if tx.execute(count).scalar_one() >= MAX_TENANT_ARCHIVES:
        message = f"a tenant may have {MAX_TENANT_ARCHIVES} archives; delete one first"
        raise StoreError("quota_exceeded", message)
    incarnation = secrets.randbits(_INCARNATION_BITS)
    archive = Archive(0, tx.tenant, name, False, b"", b"", incarnation)
    archive.set_key(key)
    if old:
        archive.id = old.id
    else:
        values = dict(zip(_NAMES[1:], _values(archive)[1:], strict=True), checksum=0)
        archive.id = tx.insert_one(archives, values)
    save(tx, archive)
    return archive


def mark_deleted(tx: Transaction, archive: Archive) -> None:
    """The row stays until its segments have been swept."""
    save(tx, Archive(archive.id, tx.tenant, archive.name, True, b"", b"", 0))


def save(tx: Transaction, archive: Archive, leeway: int = 0) -> None:
    """Refuses growth that passes the tenant's quota by more than `leeway`."""
    # A rewrite's copy is free up to twice the original, so that a full archive can be merged.
    size = archive.kept_bytes + max(0, archive.rewrite_bytes - 2 * archive.kept_bytes)
    if size > archive.bytes and size - archive.bytes > tx.room() + leeway:
        raise over_quota(tx.quota)
    archive.bytes = size
    values = _values(archive)
    changes = dict(zip(_NAMES[1:], values[1:], strict=True))
    tx.run(_UPDATE, {**changes, "checksum": checksum(*values), "row": archive.id})


def _damaged(name: str) -> StoreError:
    return damaged(f"the archive {name} is damaged; delete it, and import it or add to it again")
