"""A little use of an index and an archive, to show that a deployment has a store."""

import hashlib
import uuid

from pairingd import Archive, ArchiveKey, Client, Curve, Document, Entry


def add_and_find(url, id):
    """Adds a document, and gives the ids of all that were ever added in this way."""
    curve = Curve("ss163")
    point = curve.g1.generator
    tag = hashlib.sha256(curve.pair(point, point)).digest()
    with Client(url) as client:
        client.create_index("test", curve.name, "g2", allow_broken_curve=True)
        assert client.add_documents("test", [Document(id, [Entry(g2=point, tag=tag)])]).added == 1
        return list(client.search_index("test", [point]).matches)


def search_an_archive(url):
    key = ArchiveKey.from_text(ArchiveKey.generate().to_text())
    with Client(url) as client:
        archive = Archive.create(client, uuid.uuid4().hex, key)
        archive.add([{"id": "1", "text": "Lunch at noon?"}])
        assert [hit.id for hit in archive.search("lunch")] == ["1"]
