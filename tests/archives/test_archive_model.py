"""Results equal those of a plain-text search, whatever has been done to the archive."""

import io
import random
import re
import unicodedata

import pytest

from pairingd import Archive, Client
from pairingd.errors import ConflictError
from support.archives import ids, new_archive, new_key, new_name
from support.clients import url_of

WORDS = [
    "lunch",
    "NOON",
    "Straße",
    "STRASSE",
    "café",
    "cafe\u0301",
    "\uff4f\uff52",
    "and",
    "42",
    "ΟΔΟΣ",
]
CHARACTERS = "東京都のカ"
DATES = ["2024-12-31", "2025-01-01", "2025-02-28", "2025-03-01", "2026-03-15", "1970-01-01"]


def fold(text):
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def has(text, word):
    if word[0] in CHARACTERS:
        return word in text
    return fold(word) in re.findall(rf"[^\W{CHARACTERS}]+", fold(text))


def draw_word(draw, longest):
    if draw.random() < 0.7:
        return draw.choice(WORDS)
    return "".join(draw.choices(CHARACTERS, k=draw.randint(1, longest)))


def draw_text(draw):
    words = (draw_word(draw, 6) for _ in range(draw.randint(0, 5)))
    return "".join(word + draw.choice([" ", ", ", "\n", "! ", "、"]) for word in words)


def draw_document(draw):
    document = {"id": str(draw.randrange(70)), "text": draw_text(draw), "note": draw_text(draw)}
    if draw.random() < 0.5:
        document["fields"] = {"from": draw_text(draw)}
    if draw.random() < 0.7:
        document["date"] = draw.choice(DATES)
    return document


def draw_query(draw, depth=3):
    """Its text, and its meaning."""
    kind = draw.choice(["word", "word", "field", "date", *["not", "and", "or", "and"][: 4 * depth]])
    word = draw_word(draw, 3)
    typed = f'"{word}"' if fold(word) in ("and", "or") else word
    if kind == "word":
        return typed, lambda document: has(document["text"], word)
    if kind == "field":
        return f"From:{typed}", lambda d: has(d.get("fields", {}).get("from", ""), word)
    if kind == "date":
        low, high = sorted(draw.sample(DATES, 2))
        low, high = low[: draw.choice([0, 4, 7, 10])], high[: draw.choice([4, 7, 10])]
        return f"date:{low}..{high}", lambda d: "date" in d and low <= d["date"] <= high + "~"
    (a, first), (b, second) = draw_query(draw, depth - 1), draw_query(draw, depth - 1)
    if kind == "not":
        return f"NOT {a}", lambda document: not first(document)
    if kind == "or":
        return f"({a} OR {b})", lambda document: first(document) or second(document)
    return f"({a} {draw.choice(['AND', ''])} {b})", lambda d: first(d) and second(d)


def add(draw, archive, model):
    documents = [draw_document(draw) for _ in range(draw.choice([1, 1, 2, 5, 40]))]
    documents += draw.sample(list(model.values()), min(len(model), draw.randint(0, 2)))
    replace, conflicts = draw.random() < 0.5, []
    for index, document in enumerate(documents):
        old = model.get(document["id"])
        if old and old != document and not replace:
            conflicts.append(index)
        elif old != document:
            model.pop(document["id"], None)
            model[document["id"]] = document
    try:
        errors = archive.add(documents, replace=replace).errors
    except ConflictError as error:
        errors = error.result.errors
    assert [error.index for error in errors] == conflicts


@pytest.mark.parametrize(("seed", "kind", "most"), [(1, "rest", 7), (2, "grpc", 50)])
def test_searches_agree_with_a_plain_one(stored, seed, kind, most):
    draw, model, hits = random.Random(seed), {}, 0
    with Client(url_of(kind, stored)) as client:
        archive = new_archive(client, segment_documents=most)
        for action in draw.choices(
            ["add", "remove", "merge", "rotate", "copy"], [12, 4, 2, 1, 1], k=40
        ):
            if action == "add":
                add(draw, archive, model)
            elif action == "remove":
                gone = [str(id) for id in draw.sample(range(70), draw.choice([1, 5, 40]))]
                assert archive.remove(gone) == sum(bool(model.pop(id, None)) for id in gone)
            elif action == "merge":
                archive.merge()
            elif action == "rotate":
                archive.rotate(new_key())
            else:
                archive.export(file := io.BytesIO())
                archive.delete()
                archive = Archive(client, new_name(), archive.key, segment_documents=most)
                assert archive.import_from(io.BytesIO(file.getvalue())) == len(model)
            assert archive.info().documents == len(model)
            for _ in range(3):
                (query, meaning), limit = draw_query(draw), draw.choice([None, None, 1, 3, 10])
                expected = [each for each in reversed(model.values()) if meaning(each)][:limit]
                found = archive.search(query, limit=limit)
                assert [hit[:3] for hit in found] == [
                    (each["id"], each.get("date"), each["note"]) for each in expected
                ], query
                hits += len(found)
    assert hits > 300


def test_long_lists_are_read_in_pages(client):
    archive = new_archive(client, segment_documents=7000)
    words = {"all": 1, "half": 2, "third": 3, "rare": 997}
    numbers = range(12_000)
    text = lambda n: " ".join(word for word, step in words.items() if n % step == 0)  # noqa: E731
    archive.add({"id": n, "text": text(n)} for n in numbers)
    for query, keep in {
        "all": lambda n: True,
        "half OR third": lambda n: n % 2 == 0 or n % 3 == 0,
        "all rare": lambda n: n % 997 == 0,
        "half NOT third": lambda n: n % 2 == 0 and n % 3,
        "NOT half": lambda n: n % 2,
    }.items():
        expected = [str(n) for n in reversed(numbers) if keep(n)]
        assert ids(archive.search(query)) == expected
        assert ids(archive.search(query, limit=700)) == expected[:700]
