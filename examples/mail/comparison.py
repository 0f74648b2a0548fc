"""One search done twice, by the service and on this machine, with what each way costs."""

import time
from typing import NamedTuple

import httpx
import scheme

from pairingd import Client


class Cost(NamedTuple):
    ids: list[str]
    seconds: float
    bytes: int


def at_the_service(http: httpx.Client, index: str, trapdoor: bytes) -> Cost:
    """In plain HTTP, so that the bodies can be counted. `Client.search_index` does the same."""
    ids: list[str] = []
    began, moved, after, more = time.perf_counter(), 0, 0, True
    while more:
        request = {"trapdoors": [scheme.CURVE.g2.compress(trapdoor).hex()], "after": after}
        response = http.post(f"/v1/indexes/{index}/search", json=request).raise_for_status()
        moved += len(response.request.content) + len(response.content)
        answer = response.json()
        ids += [match["id"] for match in answer["matches"]]
        after, more = answer["position"], answer["more"]
    return Cost(ids, time.perf_counter() - began, moved)


def locally(client: Client, index: str, trapdoor: bytes) -> Cost:
    """The time is that of the pairings alone, on one thread, once the entries are here. The bytes
    are the least that fetching them could take: ids, compressed points and tags.
    """
    documents = list(client.documents(index))
    entries = [(document.id, entry) for document in documents for entry in document.entries]
    began = time.perf_counter()
    values = scheme.CURVE.pair_all([entry.g1 for _, entry in entries if entry.g1], g2=trapdoor)
    found = dict.fromkeys(
        id
        for (id, entry), value in zip(entries, values, strict=True)
        if scheme.derive(scheme.SEARCH_DST, value)[: scheme.TAG_BYTES] in (entry.tag, *entry.tags)
    )
    seconds = time.perf_counter() - began
    entry_bytes = len(scheme.CURVE.g1.compress(scheme.CURVE.g1.generator)) + scheme.TAG_BYTES
    moved = sum(len(document.id.encode()) for document in documents) + entry_bytes * len(entries)
    return Cost(list(found), seconds, moved)
