"""A little use of an index, to show that a deployment has a store."""

import hashlib

from pairingd import Client, Curve, Document, Entry


def add_and_find(url, id):
    """Adds a document, and gives the ids of all that were ever added in this way."""
    curve = Curve("ss163")
    point = curve.g1.generator
    tag = hashlib.sha256(curve.pair(point, point)).digest()
    with Client(url) as client:
        client.create_index("test", curve.name, "g2", allow_broken_curve=True)
        assert client.add_documents("test", [Document(id, [Entry(g2=point, tag=tag)])]).added == 1
        return list(client.search_index("test", [point]).matches)
