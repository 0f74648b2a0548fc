"""Entries and trapdoors for made-up keywords, and the index routes in plain HTTP."""

import hashlib
from functools import cache

from pairingd import Curve, Document, Entry


class Keywords:
    """A keyword's trapdoor is a multiple of the generator. Its tags are computed here."""

    def __init__(
        self, curve="ss163", group="g1", hash="sha256", prefix=b"", tag_bytes=32, **formats
    ):
        self.curve, self.group = Curve(curve, **formats), group
        self.options = {"hash": hash, "prefix": prefix, "tag_bytes": tag_bytes, **formats}
        self.options["allow_broken_curve"] = True  # The smallest curve is the quickest.
        self.own = getattr(self.curve, group)
        self.other = self.curve.g2 if group == "g1" else self.curve.g1
        self.tag, self.point = cache(self._tag), cache(self._point)

    def create(self, client, name):
        return client.create_index(name, self.curve.name, self.group, **self.options)

    def trapdoor(self, word):
        return self.other.multiply(
            self.other.generator, int.from_bytes(hashlib.sha256(word.encode()).digest())
        )

    def _point(self, r):
        return self.own.multiply(self.own.generator, r)

    def _tag(self, word, r):
        points = self.point(r), self.trapdoor(word)
        value = self.curve.pair(*(points if self.group == "g1" else reversed(points)))
        digest = hashlib.new(self.options["hash"].replace("-", "_"), self.options["prefix"] + value)
        return digest.digest()[: self.options["tag_bytes"]]

    def entry(self, words, r=2):
        """Words that are joined by `+` share a point."""
        tags = tuple(self.tag(word, r) for word in words.split("+"))
        given = {"tags": tags} if len(tags) > 1 else {"tag": tags[0]}
        return Entry(**{self.group: self.point(r)}, **given)

    def document(self, id, words="w"):
        return Document(id, [self.entry(each, 2 + n % 5) for n, each in enumerate(words.split())])


def as_json(document):
    def fields(entry):
        given = {name: value for name, value in vars(entry).items() if value}
        return {k: v.hex() if k != "tags" else [t.hex() for t in v] for k, v in given.items()}

    return {"id": document.id, "entries": list(map(fields, document.entries))}


def failure(response):
    return response.status_code, response.json()["error"]["code"]


class Routes:
    """One index of a `Service`, over REST."""

    def __init__(self, service, name, words, key=None):
        self._http, self._path, self.words = service.http, f"/v1/indexes/{name}", words
        self._headers = {"authorization": f"Bearer {key}"} if key else {}

    def request(self, method, suffix="", **options):
        return self._http.request(method, self._path + suffix, headers=self._headers, **options)

    def answer(self, method, suffix="", **options):
        response = self.request(method, suffix, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def create(self):
        options = self.words.options | {"prefix": self.words.options["prefix"].hex()}
        self.answer(
            "PUT", json={"curve": self.words.curve.name, "group": self.words.group, **options}
        )
        return self

    def add_body(self, documents):
        """`documents` maps each id to its words."""
        return {"documents": [as_json(self.words.document(*each)) for each in documents.items()]}

    def add(self, documents):
        return self.answer("POST", "/add", json=self.add_body(documents))

    def search_body(self, words="w", **options):
        return {"trapdoors": [self.words.trapdoor(word).hex() for word in words.split()], **options}

    def search(self, words="w", **options):
        return self.answer("POST", "/search", json=self.search_body(words, **options))

    def ids(self, words="w", **options):
        return [match["id"] for match in self.search(words, **options)["matches"]]

    def every_request(self):
        """One that is well formed for each route."""
        yield "GET", "", {}
        yield "GET", "/documents", {}
        yield "POST", "/search", {"json": self.search_body()}
        yield "POST", "/remove", {"json": {"ids": ["a"]}}
        yield "POST", "/add", {"json": self.add_body({"a": "w"})}
        yield "DELETE", "", {}
