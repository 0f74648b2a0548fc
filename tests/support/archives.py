"""What the tests of archives share."""

import io
import itertools
import json
import os
import time
from contextlib import contextmanager, suppress

from oracle import archive as oracle
from pairingd import Archive, ArchiveKey, Curve
from pairingd.errors import WrongKeyError

_NAMES = itertools.count()


class QuickCurve:
    """What the second implementation needs, by the product's arithmetic, for making test data."""

    _curve = Curve("bls12-381")

    def g1(self, scalar):
        return self._curve.g1.multiply(self._curve.g1.generator, scalar)

    def g2(self, scalar, message):
        group = self._curve.g2
        return group.multiply(group.hash(message, oracle.PREFIX + b"point"), scalar)

    def pair(self, g1, g2):
        return self._curve.pair(g1, g2)


def new_key():
    """One that counts as saved."""
    return ArchiveKey.from_text(ArchiveKey.generate().to_text())


def new_name():
    return f"archive-{next(_NAMES)}"


def new_archive(client, **options):
    made = Archive.create(client, new_name(), new_key())
    return Archive(client, made.name, made.key, **options)


def letters(*texts, first=0):
    return [{"id": str(number), "text": text} for number, text in enumerate(texts, first)]


def ids(hits):
    return [hit.id for hit in hits]


def found_by_either(client, name, *keys):
    for key in keys:
        with suppress(WrongKeyError):
            return ids(Archive(client, name, key).search("x"))
    return None


def this_week():
    return int(time.time()) // oracle.WEEK


def keys_of(archive):
    return oracle.Keys.read(QuickCurve(), archive.key.to_text())


def seal(keys, documents, epoch=None, first_position=1):
    u = int.from_bytes(os.urandom(16))
    return oracle.Segment.seal(keys, epoch or this_week(), u, documents, first_position)


def as_file(lines):
    return io.BytesIO("".join(json.dumps(line) + "\n" for line in lines).encode())


def post(service, archive, action, **fields):
    """One request by the owner, in hexadecimal."""
    keys = keys_of(archive)
    body = {"fingerprint": keys.fingerprint(), "token": keys.token(), **fields}
    content = json.dumps({k: v for k, v in body.items() if v is not None}, default=bytes.hex)
    return service.http.post(f"/v1/archives/{archive.name}/{action}", content=content)


def upload(service, archive, segment, **fields):
    """Adds a segment as a sender with a client of its own would."""
    fields = {"upload": os.urandom(16), "parts": [segment.part()], "commit": True, **fields}
    return post(service, archive, "add", token=None, **fields)


def failure(response):
    return response.status_code, response.json()["error"]["code"]


@contextmanager
def tapped(client, between):
    """`between(request, send)` stands in for each request of a blocking client to an archive."""
    transport = client._driver.transport
    send = transport.send

    def tap(request):
        is_ours = request.route.startswith("archive_")
        return between(request, lambda: send(request)) if is_ours else send(request)

    transport.send = tap
    try:
        yield
    finally:
        del transport.send


@contextmanager
def recorded(client):
    requests = []
    with tapped(client, lambda request, send: (requests.append(request), send())[1]):
        yield requests


@contextmanager
def meanwhile(client, route, act, times=1, skip=0):
    """Calls `act` before some of the requests to a route."""
    count = itertools.count()

    def between(request, send):
        if request.route == route and skip <= next(count) < skip + times:
            act()
        return send()

    with tapped(client, between):
        yield
    assert next(count) > skip, f"there were too few requests to {route}"
