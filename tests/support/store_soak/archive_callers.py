"""The callers of an archive: its owner, and someone who searches it meanwhile."""

import io
import math
import time
from contextlib import contextmanager, suppress

from sqlalchemy import select

from pairingd import Archive, Client
from pairingd.errors import ConflictError
from pairingd_server.archives.rows import NUMBER_BITS
from pairingd_server.store.errors import StoreError
from pairingd_server.store.schema import (
    archive_buckets,
    archive_records,
    archive_segments,
    archives,
)
from support.archives import new_key
from support.store_soak.caller import Caller, FailedError
from support.store_soak.history import ABSENT, Listing, Search, Write

_NAME = "mail"
_IDS = [f"m{n}" for n in range(6)]
# Every document matches both. The first goes by the lists, and the second reads every record.
_QUERIES = "always", "NOT never"


class _ArchiveCaller(Caller):
    """The product's own client, whose requests go through `send`."""

    KIND = "archive"
    EXCUSED = (*Caller.EXCUSED, "wrong_key", "not_found")

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._client = Client(self.soak.cluster.replicas[0].url, retries=0, concurrency=1)
        self._client._driver.transport.send = self._carry
        self._requests_to_live = math.inf

    def close(self):
        super().close()
        self._client.close()

    def _carry(self, request):
        reply = self.send(*request.target.split(" "), request.body or None)
        self._requests_to_live -= 1
        if not self._requests_to_live:
            self.soak.count(self.soak.faults, "kill_client")
            raise FailedError("killed", "")
        return reply

    def _find_all(self, opened):
        """In the middle of a rotation, one of two keys is right."""
        query = self.chance.choice(_QUERIES)
        for archive in opened[:-1]:
            with _excusing("wrong_key"):
                return archive.search(query)
        return opened[-1].search(query)


class Owner(_ArchiveCaller):
    """It never removes its first id. `upheavals` is odd while it mends what may have lost that."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.opened = [Archive(self._client, _NAME, new_key(), segment_documents=4)]
        self.upheavals = 0

    def failed(self, code, message):
        is_excused = {"wrong_key": len(self.opened) > 1, "not_found": self.upheavals % 2}
        assert is_excused.get(code, True), f"{code}: {message}"
        return super().failed(code, message)

    def begin(self):
        self.insist(Archive.create, self._client, _NAME, self.opened[0].key)
        self.insist(self._write, {_IDS[0]: next(self.versions)})

    def act(self):
        time.sleep(self.chance.uniform(0, 0.1))
        steps = [self._change, self._list, self._merge, self._rotate, self._damage]
        self.chance.choices(steps, [8, 2, 2, 1, 4])[0]()

    def end(self):
        assert len(self._settle()) == self.opened[0].info().documents

    @contextmanager
    def _mortal(self, requests):
        """The client may die after one of so many requests, before it has read the reply."""
        self._requests_to_live = self.chance.randint(1, 2 * requests)
        try:
            yield
        finally:
            self._requests_to_live = math.inf

    def _change(self):
        ids = self.chance.sample(_IDS, self.chance.randint(1, 3))
        with self._mortal(2):
            if self.chance.random() < 0.3 and ids != _IDS[:1]:
                self._write(dict.fromkeys(set(ids) - {_IDS[0]}, ABSENT))
            else:
                self._write({id: next(self.versions) for id in ids})

    def _write(self, versions):
        def add():
            result = self.opened[0].add(map(_document, versions.items()), replace=True)
            assert result.added + result.unchanged == len(versions), result

        if ABSENT in versions.values():
            self.record(versions, lambda: self.opened[0].remove(list(versions)))
        else:
            self.record(versions, add)

    def _list(self):
        found = self._read()
        self.history.append(Listing(found))
        return found

    def _read(self):
        hits = self._find_all(self.opened)
        found = {hit.id: int(hit.note) for hit in hits}
        assert (len(found), hits.rubbish) == (len(hits), []), hits
        return found

    def _settle(self):
        """After this, no failed write can land."""
        self._write({_IDS[0]: next(self.versions)})
        return self._list()

    def _merge(self):
        # Another tenant's damaged segment may have strayed into this archive for a moment.
        with suppress(FailedError, ConflictError), self._mortal(3):
            self.opened[0].merge()
        self._list()

    def _rotate(self):
        old, key = self.opened[0].key, new_key()
        self.opened = [*self.opened, Archive(self._client, _NAME, key, segment_documents=4)]

        def rotate():
            Archive(self._client, _NAME, old, segment_documents=4).rotate(key)

        with suppress(FailedError), self._mortal(4):
            rotate()
        with suppress(FailedError):
            self._list()
        self.insist(rotate)
        self.opened = self.opened[1:]

    def _damage(self):
        """One row of an archive at a time is damaged, in the whole store."""
        if not self.soak.damaging[self.KIND].acquire(blocking=False):
            return
        try:
            tables = [archive_records, archive_buckets, archive_segments, archives]
            [table] = self.chance.choices(tables, [3, 2, 3, 1])
            before = set(self._settle())
            if table is archives:
                self._damage_and_restore()
            else:
                self._damage_and_repair(table, before)
        finally:
            self.soak.damaging[self.KIND].release()

    def _damage_and_repair(self, table, before):
        own, chosen = select(archives.c.id).where(*self._own_row()).scalar_subquery(), [0]

        def find_row(transaction):
            live = archive_segments.c.archive_id == own, archive_segments.c.state == "live"
            ids = select(archive_segments.c.id).where(*live)
            if table is not archive_segments:
                ids = select(table.c.id).where(table.c.id.op(">>")(NUMBER_BITS).in_(ids))
            chosen.append(self.chance.choice(sorted(transaction.execute(ids).scalars())))
            return [table.c.id == chosen[-1]]

        self.flip(list(table.c)[1:], find_row)
        with suppress(FailedError):
            self._list()
        with suppress(FailedError):
            id = self.chance.choice(_IDS[1:])
            before.discard(id)
            self._write({id: self.chance.choice([ABSENT, next(self.versions)])})
            self._list()
        if table is archive_segments:
            # One that has strayed into another tenant's archive would need a repair there too.
            strayed = table.delete().where(table.c.id == chosen[-1], table.c.archive_id != own)
            self.insist(self._execute, strayed)
        self._repair(before)

    def _execute(self, statement):
        try:
            self.soak.cluster.stores[self.tenant].execute(statement)
        except StoreError as error:
            raise self.failed(error.code, error.message) from None

    def _repair(self, before):
        """It may give up documents, but must count each, and must change no other."""
        counts = []

        def repair():
            counts.append(math.inf)  # A try that fails may still have committed.
            counts[-1] = self.opened[0].merge(repair=True).lost

        self.upheavals += 1
        self.insist(repair)
        found = self.insist(self._read)
        lost = before - found.keys()
        assert len(lost) <= sum(counts), f"a repair lost {lost}, and counted {counts}"
        self.history.append(Write(dict.fromkeys(_IDS, ABSENT), acknowledged=False))
        self.history.append(Listing(found))
        self.insist(self._settle)
        self.upheavals += 1

    def _damage_and_restore(self):
        """All that can be done for an archive whose own row is damaged is to import it again."""
        archive, export = self.opened[0], io.BytesIO()
        archive.export(export)

        def delete():
            with _excusing("not_found"):
                archive.delete()

        self.upheavals += 1
        columns = [each for each in archives.c if each.name not in ("id", "tenant", "name")]
        self.flip(columns, lambda _: self._own_row())
        with suppress(FailedError):
            self._list()
        self.insist(delete)
        self.insist(lambda: archive.import_from(io.BytesIO(export.getvalue())))
        self.upheavals += 1
        self._list()

    def _own_row(self):
        return archives.c.tenant == self.tenant, archives.c.name == _NAME


class Searcher(_ArchiveCaller):
    """Whatever the owner merges, rotates or replaces, this must find the owner's first id."""

    def __init__(self, owner, name):
        super().__init__(owner.soak, owner.tenant, name)
        self._owner = owner

    def begin(self):
        self.end()

    def act(self):
        time.sleep(self.chance.uniform(0, 0.3))
        with suppress(ConflictError):  # The archive was deleted and imported meanwhile.
            self.end()

    def end(self):
        upheavals = self._owner.upheavals
        hits = self._find_all([Archive(self._client, _NAME, a.key) for a in self._owner.opened])
        if upheavals % 2 == 0 and upheavals == self._owner.upheavals:
            lacking = {_IDS[0]} - {hit.id for hit in hits}
            self.history.append(Search(frozenset(), frozenset(lacking)))


def _document(id_and_version):
    """One in four is large enough to need new pages."""
    id, version = id_and_version
    note = f"{version:<{4000 if version % 4 == 0 else 0}}"
    return {"id": id, "text": f"always {version}", "note": note}


@contextmanager
def _excusing(code):
    try:
        yield
    except FailedError as error:
        if error.args[0] != code:
            raise
