"""One person's mailbox. Its keywords are in an index, and its keys and ciphertexts in a folder."""

import itertools
import json
import secrets
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import scheme

from pairingd import Client, Document


class Letter(NamedTuple):
    text: str
    keywords: Sequence[str]


def keyword(word: str) -> str:
    """Sender and reader must spell a keyword alike, to the byte."""
    return unicodedata.normalize("NFKC", word).casefold().strip()


class Account:
    """Senders need only `public.json`. The reader alone has `private.json`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._public = json.loads((folder / "public.json").read_text())
        self.index: str = self._public["index"]

    @classmethod
    def create(cls, folder: Path, client: Client, address: str, index: str) -> Self:
        client.create_index(
            index,
            scheme.CURVE.name,
            "g1",
            prefix=scheme.SEARCH_DST.encode(),
            tag_bytes=scheme.TAG_BYTES,
        )
        # A real authority would keep the mail's master key, to extract other people's keys too.
        mail_master, mail_public = scheme.make_keys()
        search_master, search_public = scheme.make_keys()
        mail_key = scheme.extract(mail_master, scheme.MAIL_DST, address)
        folder.mkdir(mode=0o700, parents=True)
        (folder / "inbox").mkdir()
        public = {"address": address, "index": index, "mail": mail_public, "search": search_public}
        private = {"mail": mail_key, "search": search_master}
        for name, fields in ("private.json", private), ("public.json", public):
            (folder / name).write_text(json.dumps(fields, default=bytes.hex, indent=2))
        return cls(folder)

    def send(self, client: Client, helper: Client | None, letters: Sequence[Letter]) -> list[str]:
        """Delivers letters, and gives their ids. The client's key need only be able to add."""
        mail_key, search_key = self.public_key("mail"), self.public_key("search")
        texts = [letter.text.encode() for letter in letters]
        sealed = scheme.encrypt(helper, mail_key, self._public["address"], texts)
        words = [keyword(word) for letter in letters for word in letter.keywords]
        entries = iter(scheme.tag(helper, search_key, words))
        documents = []
        for letter, message in zip(letters, sealed, strict=True):
            id = secrets.token_hex(8)
            (self.folder / "inbox" / id).write_text(json.dumps(message, default=bytes.hex))
            documents.append(Document(id, list(itertools.islice(entries, len(letter.keywords)))))
        client.add_documents(self.index, documents)
        return [document.id for document in documents]

    def public_key(self, use: str) -> bytes:
        return bytes.fromhex(self._public[use])

    def trapdoor(self, word: str) -> bytes:
        return scheme.extract(self._private("search"), scheme.SEARCH_DST, keyword(word))

    def read(self, client: Client, second: Client | None, ids: Iterable[str]) -> list[bytes | None]:
        """Each letter's text, or None if it is missing, damaged or meant for someone else."""
        inbox = list(map(self._ciphertext, ids))
        return scheme.decrypt(client, second, self._private("mail"), inbox)

    def _ciphertext(self, id: str) -> scheme.Ciphertext:
        try:
            # A sender chose the id, so it must not lead out of the folder.
            path = self.folder / "inbox" / bytes.fromhex(id).hex()
            return scheme.Ciphertext(*map(bytes.fromhex, json.loads(path.read_text())))
        except (OSError, ValueError, TypeError):
            return scheme.Ciphertext(b"", b"", b"")

    def _private(self, use: str) -> bytes:
        return bytes.fromhex(json.loads((self.folder / "private.json").read_text())[use])
