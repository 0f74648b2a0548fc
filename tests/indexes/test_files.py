"""The readers of `pairingd index`, fuzzed."""

import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairingd import Document, Entry
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.index_file import document_line, read_documents, read_trapdoors

WORDS = ["id", "entries", "documents", "index", "g1", "g2", "tag", "tags", "ab", "0xAB", "a"]
PIECES = st.sampled_from([*'[]{}",:\n\r\0\ufeff', "1", "1e999", *map(json.dumps, WORDS)])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=8,
)
TEXTS = st.lists(PIECES | st.text(max_size=2) | VALUES.map(json.dumps)).map("".join)


def file(content):
    return io.BufferedReader(io.BytesIO(content))


@settings(max_examples=300)
@given(TEXTS, st.binary(max_size=2))
def test_the_readers_take_any_bytes(text, tail):
    with suppress(CannotFinishError):
        source = read_documents(file(text.encode() + tail))
        items = [item for _, item in source.items]
        assert len(items) == source.total
        assert all(isinstance(item, Document | str) for item in items)
    with suppress(CannotFinishError):
        assert read_trapdoors(file(text.encode() + tail))


@given(
    st.lists(st.text(), min_size=1, max_size=3), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
)
def test_any_id_comes_back_from_a_file(ids, encoding):
    documents = [Document(id, [Entry(g1=b"\x01", tags=[b"\x02", b"\x03"])]) for id in ids]
    text = "\r\n".join(map(document_line, documents))
    assert [item for _, item in read_documents(file(text.encode(encoding))).items] == documents


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n"])
def test_an_empty_file_does_not_pass_for_an_empty_index(content):
    with pytest.raises(CannotFinishError, match="the file is empty"):
        read_documents(file(content))
