"""A company's mail, in three roles. Each has a folder, which would be a machine of its own.

    authority/   issues the keys that open letters, to those who work here
    server/      takes mail in. It can encrypt and index letters, but not read or search them
    people/      each person's keys

The pairing service holds the archives, and has none of these keys.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from email.utils import getaddresses
from itertools import islice
from pathlib import Path
from typing import Any

from pairingd import Archive, ArchiveKey, Client, ibe, mbox

LETTERS_AT_ONCE = 5000


def archive_name(address: str) -> str:
    return "mail-" + re.sub("[^a-z0-9]", "-", address)


class Company:
    def __init__(self, folder: Path, client: Client) -> None:
        self.client = client
        self.public = folder / "authority.json"
        self.share = folder / "authority" / "share.key"
        self.staff = folder / "authority" / "staff"
        self.senders = folder / "server" / "keys"
        self.letters = folder / "server" / "letters"
        self.people = folder / "people"

    def found(self) -> None:
        if not self.public.exists():
            for folder in self.staff, self.senders, self.letters:
                folder.mkdir(parents=True, exist_ok=True)
            authority, [share] = ibe.Authority.create()
            share.save(self.share)
            authority.save(self.public)

    def hire(self, address: str) -> None:
        key = self._own_key(address, address)
        Archive.create(self.client, archive_name(address), key)
        key.for_senders().save(self.senders / address)
        if not (self.staff / address).exists():
            (self.staff / address).write_text(datetime.now(UTC).date().isoformat())

    def deliver(self, lines: Iterable[bytes]) -> Iterator[tuple[str, int]]:
        """Stores each letter for those of the staff whom it names. Gives how many each one got."""
        authority, unread = ibe.Authority.load(self.public), mbox.letters(lines)
        staff = {path.name for path in self.senders.iterdir()}
        while letters := [letter for _, letter in islice(unread, LETTERS_AT_ONCE)]:
            mailboxes: dict[str, list[dict[str, Any]]] = defaultdict(list)
            new: dict[Path, tuple[bytes, list[str]]] = {}
            for letter in letters:
                document, name = mbox.document(letter), hashlib.sha256(letter).hexdigest()
                readers = sorted(staff & _addresses(document))
                if readers and not (self.letters / name).exists():
                    new[self.letters / name] = letter, readers
                for address in readers:
                    mailboxes[address].append(document | {"id": name})
            for path, encrypted in zip(new, authority.encrypt_all(new.values()), strict=True):
                path.write_bytes(encrypted)
            for address, documents in mailboxes.items():
                key = ArchiveKey.load(self.senders / address)
                yield address, Archive(self.client, archive_name(address), key).add(documents).added

    def search(self, person: str, mailbox: str, query: str, limit: int) -> list[bytes]:
        """The letters that match, in a mailbox whose keys the person has."""
        folder = self.people / person / mailbox
        if not folder.exists():
            raise ValueError(f"{person} has no keys to the mailbox of {mailbox}")
        if person == mailbox and (self.staff / person).exists():
            self._issue(person, folder)
        archive = Archive(
            self.client, archive_name(mailbox), ArchiveKey.load(folder / "archive.key")
        )
        hits = archive.search(query, limit=limit)
        encrypted = [(self.letters / Path(hit.id).name).read_bytes() for hit in hits]
        return list(ibe.PrivateKey.load(folder / "letters.key").decrypt_all(encrypted))

    def leave(self, address: str, successor: str) -> int:
        """Gives a mailbox to a successor, and counts its letters. The old key stops working."""
        if address == successor or not all((self.staff / x).exists() for x in (address, successor)):
            raise ValueError("name two different people who work here")
        (self.senders / address).unlink(missing_ok=True)
        old = ArchiveKey.load(self.people / address / address / "archive.key")
        archive = Archive(self.client, archive_name(address), old)
        archive.rotate(self._own_key(successor, address))
        self._issue(address, self.people / successor / address)
        (self.staff / address).unlink()
        return archive.info().documents

    def _own_key(self, person: str, mailbox: str) -> ArchiveKey:
        path = self.people / person / mailbox / "archive.key"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            ArchiveKey.generate().save(path)
        return ArchiveKey.load(path)

    def _issue(self, address: str, folder: Path) -> None:
        """A real authority does this at `pairingd login`, for as long as the login works."""
        since = date.fromisoformat((self.staff / address).read_text())
        key = ibe.Authority.load(self.public).issue(
            address, [ibe.Share.load(self.share)], since=since
        )
        key.save(folder / "letters.key", replace=True)


def _addresses(document: dict[str, Any]) -> set[str]:
    headers = [each for name in ("from", "to", "cc", "bcc") for each in document["fields"][name]]
    return {address.lower() for header in headers for _, address in getaddresses([header])}
