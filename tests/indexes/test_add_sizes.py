"""An add holds no more memory than it has reserved, and what it stores can be restored."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pairingd import Client, Document, Entry, errors
from support.archives import keys_of, letters, new_archive, seal, upload
from support.clients import url_of
from support.indexes import Keywords, Routes, as_json
from support.service import Service

WORDS = Keywords(tag_bytes=8)
MIB = 1 << 20


def peak(service):
    status = Path(f"/proc/{service.process.pid}/status").read_text()
    return 1024 * int(re.search(r"VmHWM:\s+(\d+)", status)[1])


def with_tags(id, entries):
    tags = [random.Random(n).randbytes(8) for n in range(1024)]
    return Document(id, [Entry(g1=WORDS.point(2), tags=tags)] * entries)


@pytest.fixture
def budgeted():
    flags = f"--queue-bytes={128 * MIB}", f"--transfer-bytes={64 * MIB}"
    with Service("--threads=1", *flags) as service:
        yield service


def check_eight_at_once(service, send):
    before = peak(service)
    with ThreadPoolExecutor(8) as threads:
        statuses = {reply.status_code for reply in threads.map(lambda _: send(), range(8))}
    assert 200 in statuses
    assert statuses <= {200, 429}
    assert peak(service) - before < 192 * MIB


def test_adds_with_many_tags_stay_within_the_budget(budgeted):
    index = Routes(budgeted, "i", WORDS).create()
    body = json.dumps({"documents": [as_json(with_tags("a", 512))]}, separators=",:")
    assert len(body) > 9.5 * MIB
    check_eight_at_once(budgeted, lambda: index.request("POST", "/add", content=body))


def test_segments_with_many_small_rows_stay_within_the_budget(budgeted):
    with Client(budgeted.url) as client:
        archive = new_archive(client)
    segment, chance = seal(keys_of(archive), letters("x")), random.Random(0)
    segment.buckets = [chance.randbytes(16) for _ in range(100_000)]
    segment.records = [[n, n.to_bytes(16), bytes(16), bytes(80)] for n in range(1, 20_001)]
    check_eight_at_once(budgeted, lambda: upload(budgeted, archive, segment))


def test_a_small_add_does_not_read_the_large_documents_that_it_replaces(new_store):
    flags, ids = ("--threads=1", f"--store={new_store()}"), list(map(str, range(40)))
    with Service(*flags) as service, Client(url_of("grpc", service), batch_size=128) as client:
        WORDS.create(client, "i")
        entries = with_tags("", 128).entries
        client.add_documents("i", [Document(id, entries) for id in ids])
        Path(f"/proc/{service.process.pid}/clear_refs").write_text("5")  # Resets the peak.
        before = peak(service)
        assert client.add_documents("i", [WORDS.document(id) for id in ids]).added == 40
        assert peak(service) - before < 16 * MIB


def test_the_largest_document_that_can_be_added_can_be_restored():
    with (
        Service("--threads=1", "--max-body-bytes=200000") as service,
        Client(url_of("grpc", service)) as binary,
        Client(service.url) as text,
    ):
        for name in "original", "copy":
            WORDS.create(binary, name)
        with pytest.raises(errors.TooLargeError, match="to restore") as caught:
            binary.add_documents("original", [with_tags("\0" * n, n) for n in range(8, 13)])
        assert 0 < caught.value.result.added < 5
        restored = text.add_documents("copy", text.documents("original"))
        assert restored.added == caught.value.result.added
