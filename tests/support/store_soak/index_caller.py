"""A caller of a stored index. It also brings about timeouts and flipped bits."""

import itertools
import json
import random
from contextlib import suppress
from functools import cache

from sqlalchemy import select

from pairingd_server.indexes.rows import BLOCK, key_prefix
from pairingd_server.store import schema
from support.indexes import Keywords
from support.store_soak.caller import Caller, FailedError
from support.store_soak.history import ABSENT, Follow, Listing, Search


@cache
def constants():
    words = Keywords(tag_bytes=8)
    return words.point(2).hex(), words.tag("w", 2).hex(), words.trapdoor("w").hex()


def document(id, version):
    """Its second tag is its version. One in four is large enough to need new pages."""
    point, tag, _ = constants()
    filler = random.Random(version).randbytes(8 * 400 * (version % 4 == 0)).hex(" ", 8).split()
    return {"id": id, "entries": [{"g1": point, "tags": [tag, f"{version:016x}", *filler]}]}


class IndexCaller(Caller):
    """Two of these share each tenant's index. Neither ever removes its first id."""

    KIND, NAMES = "index", "ab"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._ids = [f"{self.name}{n}" for n in range(5)]
        self._last_versions = {}
        self._cursor = ""
        self._add_ms = 10

    def begin(self):
        self.insist(self._create)
        self.insist(self._write, {self._ids[0]: next(self.versions)})
        self._index_id = self.soak.cluster.stores[self.tenant].find().id

    def act(self):
        reads = [self._list, self._search, self._follow]
        steps = [self._change, self._race, self._damage, *reads]
        self.chance.choices(steps, [1, 3, 8, 1, 1, 1])[0]()

    def end(self):
        """With the faults over, all must be readable."""
        self._write({self._ids[0]: next(self.versions)})
        for _ in self.soak.cluster.replicas:
            self._search()
            self._follow()
            found, index = self._list(), self._ask("GET", "")
            assert (index["documents"], index["entries"]) == (len(found), len(found))

    def _change(self):
        ids = self.chance.sample(self._ids, self.chance.randint(1, 3))
        if self.chance.random() < 0.3:
            self._write(dict.fromkeys(set(ids) - {self._ids[0]}, ABSENT))
        else:
            self._write({id: next(self.versions) for id in ids})

    def _race(self):
        """An add that is likely to time out, and then a write to its id on the other replica."""
        id = self.chance.choice(self._ids)
        # The timeout follows the time that an add takes, so that many strike close to the commit.
        timeout_ms = max(1, round(self._add_ms * self.chance.uniform(0.4, 1.1)))
        try:
            self._write({id: next(self.versions)}, timeout_ms=timeout_ms)
            self._add_ms *= 0.8
        except FailedError:
            self._add_ms = min(100, 1.1 * self._add_ms)
            if self.chance.random() < 0.7:
                self._write({id: self._next_or_absent(id)})
                self._list()

    def _damage(self):
        """One row of an index at a time is damaged, in the whole store."""
        if not self.soak.damaging[self.KIND].acquire(blocking=False):
            return
        try:
            self._damage_and_repair(self.chance.choice(list(self._last_versions)))
        finally:
            self.soak.damaging[self.KIND].release()

    def _damage_and_repair(self, id):
        documents, indexes, positions = schema.documents, schema.indexes, schema.positions
        own = documents.c.key == key_prefix(self._index_id) + id.encode()

        def block(transaction):
            position = transaction.execute(select(documents.c.position).where(own)).scalar()
            number = -1 if position is None else position // BLOCK
            return positions.c.index_id == self._index_id, positions.c.block == number

        table = self.chance.choices([documents, indexes, positions], [8, 1, 1])[0]
        version = self._next_or_absent(id)
        if table is documents:
            self.flip(list(documents.c)[1:], lambda _: [own])
            version = self.chance.choice([version, self._last_versions[id]])
        elif table is indexes:
            self.flip(list(indexes.c)[1:], lambda _: [indexes.c.id == self._index_id])
        else:
            self.flip([positions.c.bits, positions.c.checksum], block)
        with suppress(FailedError):
            self.chance.choice([self._list, self._search, self._follow])()
        if table is indexes:
            self.insist(self._create)
        elif table is documents and version == self._last_versions[id]:
            self.insist(self._write, {id: version})
            # If that changed nothing, the damage was harmless, but is still there.
            self.insist(self._write, {id: next(self.versions)})
        else:
            self.insist(self._write, {id: version})

    def _next_or_absent(self, id):
        is_removed = id != self._ids[0] and self.chance.random() < 0.4
        return ABSENT if is_removed else next(self.versions)

    def _create(self):
        settings = {"curve": "ss163", "group": "g1", "tag_bytes": 8, "prefix": ""}
        self._ask("PUT", "", settings | {"allow_broken_curve": True})

    def _write(self, versions, **options):
        def add():
            body = {"documents": list(itertools.starmap(document, versions.items())), **options}
            reply = self._ask("POST", "/add", body)
            assert reply["added"] + reply["unchanged"] == len(versions), reply

        if ABSENT in versions.values():
            self.record(versions, lambda: self._ask("POST", "/remove", {"ids": list(versions)}))
        else:
            self._last_versions |= versions
            self.record(versions, add)

    def _list(self):
        found, page = {}, {"cursor": "", "more": True}
        while page["more"]:
            page = self._ask("GET", f"/documents?cursor={page['cursor']}")
            for each in page["documents"]:
                found[each["id"]] = version = int(each["entries"][0]["tags"][1], 16)
                assert each == document(each["id"], version), "a damaged document was given out"
        self.history.append(Listing({id: found[id] for id in self._ids if id in found}))
        return found

    def _search(self):
        found = set().union(*(ids for ids, _ in self._replies("")))
        lacking = {f"{name}0" for name in self.NAMES} - found
        self.history.append(Search(frozenset(found & set(self._ids)), frozenset(lacking)))

    def _follow(self):
        for ids, reply in self._replies(self._cursor):
            self._cursor = reply["cursor"]
            self.history.append(Follow(frozenset(ids & set(self._ids)), reply["more"]))

    def _replies(self, cursor):
        reply = {"cursor": cursor, "more": True}
        while reply["more"]:
            body = {"trapdoors": [constants()[2]], "cursor": reply["cursor"]}
            reply = self._ask("POST", "/search", body)
            yield {match["id"] for match in reply["matches"]}, reply

    def _ask(self, method, path, body=None):
        text = body and json.dumps(body).encode()
        return json.loads(self.send(method, f"/v1/indexes/i{path}", text))
