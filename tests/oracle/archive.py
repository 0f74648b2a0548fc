"""Archives a second time, from docs/internals/archives.md. It shares no code with the product.

`python -m oracle.archive` prints tests/vectors/archive.json.
"""

import base64
import hashlib
import hmac
import io
import json
import struct
from collections import Counter
from dataclasses import dataclass

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from oracle import prime

PREFIX = b"pairingd/archive/v1/"
WEEK = 7 * 24 * 3600


class SlowCurve:
    """BLS12-381 by the oracle, with py_ecc's hash."""

    _curve = prime.CURVES["bls12-381"]

    def g1(self, scalar):
        return self._curve.encode_g1(self._curve.times(scalar, self._curve.g1))

    def g2(self, scalar, message):
        from py_ecc.bls.hash_to_curve import hash_to_G2
        from py_ecc.optimized_bls12_381 import normalize

        hashed = normalize(hash_to_G2(message, PREFIX + b"point", hashlib.sha256))
        point = tuple(tuple(map(int, coordinate.coeffs)) for coordinate in hashed)
        return self._curve.encode_g2(self._curve.times(scalar, point))

    def pair(self, g1, g2):
        x, y, x1, x0, y1, y0 = map(int.from_bytes, struct.unpack("48s" * 6, g1 + g2))
        return self._curve.encode_gt(self._curve.ate(((x, 0), (y, 0)), ((x0, x1), (y0, y1))))


def join(tag, *parts):
    return b"".join(len(part).to_bytes(8) + part for part in [PREFIX + tag.encode(), *parts])


def sha(tag, *parts):
    return hashlib.sha256(join(tag, *parts)).digest()


def mac(key, tag, *parts):
    return hmac.digest(key, join(tag, *parts), "sha256")


def sized(data):
    return len(data).to_bytes(4) + data


def padded(size, step):
    step = max(step, (1 << (size - 1).bit_length()) // 32)
    return -(-max(size, 1) // step) * step


def b64(data):
    return base64.b64encode(data).decode()


@dataclass
class Keys:
    curve: object
    first_epoch: int
    k: bytes
    s: int

    @classmethod
    def read(cls, curve, text):
        epoch, k, s, _ = struct.unpack(">I32s32s4s", bytes.fromhex(text.partition(":")[2]))
        return cls(curve, epoch, k, int.from_bytes(s))

    def public(self):
        point = self.curve.g1(self.s)
        is_larger = 2 * int.from_bytes(point[48:]) > prime.CURVES["bls12-381"].p
        return bytes([point[0] | 0x80 | 0x20 * is_larger]) + point[1:48]

    def text(self, role):
        label = f"pairingd-archive-{role}-1"
        own = self.s.to_bytes(32) if role == "owner" else self.public()
        body = self.first_epoch.to_bytes(4) + self.k + own
        return f"{label}:{(body + sha('check', label.encode(), body)[:4]).hex()}"

    def fingerprint(self):
        return mac(self.k, "fingerprint", self.first_epoch.to_bytes(4), self.public())

    def token(self):
        return mac(self.s.to_bytes(32), "token")

    def handle(self, id):
        return mac(self.k, "handle", id.encode())[:16]

    def trapdoor(self, epoch, term):
        """With no term, that of the records."""
        parts = (
            ("term", epoch.to_bytes(4), term.encode()) if term else ("records", epoch.to_bytes(4))
        )
        return self.curve.g2(self.s, mac(self.k, *parts))

    def segment_key(self, epoch, point, term):
        value = sha("value", self.curve.pair(point, self.trapdoor(epoch, term)))
        return mac(value, "list-key" if term else "record-key", point)


def plain_record(document):
    """Of a document whose text and fields are words in lower case, with spaces between."""
    id, text, note = document["id"].encode(), document["text"], document.get("note")
    fields = sorted(document.get("fields", {}).items())
    date = int(document.get("date", "0").replace("-", "")).to_bytes(4)
    has_note, note = bytes([note is not None]), (note or "").encode()
    named = [part.encode() for field in fields for part in field]
    content = sha("content", id, text.encode(), date, has_note, note, *named)[:16]
    lines = {f"{name}:{word}\n" for name, value in [("", text), *fields] for word in value.split()}
    plain = content + date + has_note + sized(id) + sized(note)
    plain += sized("".join(sorted(lines)).encode())
    dates = [f"date:{document['date'][:end]}" for end in (4, 7) if "date" in document]
    return plain.ljust(padded(len(plain), 64), b"\0"), sorted(map(str.strip, lines)) + dates


def slot(key, count):
    return int.from_bytes(mac(key, "posting", count.to_bytes(4))[:16])


def bucket_of(posting, buckets):
    return (posting >> 64) * buckets >> 64


@dataclass
class Segment:
    epoch: int
    point: bytes
    buckets: list
    records: list
    """Each a list of the position, the handle, the digest and the sealed bytes."""

    @classmethod
    def seal(cls, keys, epoch, u, documents, first_position=1):
        point, prepared = keys.curve.g1(u), list(map(plain_record, documents))
        terms = {term for _, own in prepared for term in own}
        key_of = {term: keys.segment_key(epoch, point, term) for term in [*terms, None]}
        postings, counts = [], Counter()
        for number, (_, own) in reversed(list(enumerate(prepared))):
            postings += [slot(key_of[term], counts[term]) ^ number for term in own]
            counts.update(own)
        while len(postings) < padded(len(postings), 16):
            # A writer draws these at random.
            postings.append(int.from_bytes(sha("padding", point, b"%d" % len(postings))[:16]))
        buckets = [b""] * -(-len(postings) // 48)
        for posting in sorted(postings):
            buckets[bucket_of(posting, len(buckets))] += posting.to_bytes(16)
        records = []
        for number, (document, (plain, _)) in enumerate(zip(documents, prepared, strict=True)):
            handle = document.get("handle") or keys.handle(document["id"])
            associated = join("record", epoch.to_bytes(4), point, handle)
            sealed = ChaCha20Poly1305(key_of[None]).encrypt(number.to_bytes(12), plain, associated)
            digest = mac(keys.k, "digest", plain[:16])[:16]
            records.append([first_position + number, handle, digest, sealed])
        return cls(epoch, point, buckets, records)

    def part(self, serial=0):
        counts = len(self.buckets), len(self.records), 0
        rows = (struct.pack(">Q16s16s", *record[:3]) + sized(record[3]) for record in self.records)
        header = struct.pack(">QI96sIII", serial, self.epoch, self.point, *counts)
        return b"".join([header, *map(sized, self.buckets), *rows])

    @classmethod
    def read(cls, part):
        """From a part that has the whole of it."""
        take = io.BytesIO(part).read
        _, epoch, point, buckets, records, _ = struct.unpack(">QI96sIII", take(120))
        return cls(
            epoch,
            point,
            [take(int.from_bytes(take(4))) for _ in range(buckets)],
            [
                [*struct.unpack(">Q16s16s", take(40)), take(int.from_bytes(take(4)))]
                for _ in range(records)
            ],
        )

    def numbers(self, keys, term):
        key, found = keys.segment_key(self.epoch, self.point, term), []
        while True:
            mask = slot(key, len(found))
            bucket = self.buckets[bucket_of(mask, len(self.buckets))]
            unmasked = [
                int.from_bytes(each) ^ mask for (each,) in struct.iter_unpack("16s", bucket)
            ]
            if min(unmasked, default=1 << 32) >> 32:
                return found
            found.append(min(unmasked))

    def open(self, keys, number):
        _, handle, _, sealed = self.records[number]
        associated = join("record", self.epoch.to_bytes(4), self.point, handle)
        cipher = ChaCha20Poly1305(keys.segment_key(self.epoch, self.point, None))
        return cipher.decrypt(number.to_bytes(12), sealed, associated)


def export(keys, segments, id=bytes(16)):
    position = segments[-1].records[-1][0]
    parts = [segment.part(serial) for serial, segment in enumerate(segments)]
    digest = hashlib.sha256(join("export", id, keys.fingerprint(), position.to_bytes(8)))
    digest.update(b"".join(len(part).to_bytes(8) + part for part in parts))
    header = {"pairingd_archive": 1, "id": b64(id), "fingerprint": b64(keys.fingerprint())}
    documents = sum(len(segment.records) for segment in segments)
    return [
        header | {"position": position},
        *({"part": b64(part)} for part in parts),
        {"end": {"documents": documents, "sha256": b64(digest.digest())}},
    ]


def vectors(curve):
    keys, epoch, u = Keys(curve, 2900, bytes(range(32)), 0x1234567), 2901, 0x89ABCDEF
    documents = [
        {"id": "1", "text": "lunch", "fields": {"from": "alice"}, "date": "2025-08-07"},
        {"id": "2", "text": "lunch noon", "note": "a note"},
    ]
    segment = Segment.seal(keys, epoch, u, documents)
    return {
        "owner_key": keys.text("owner"),
        "sender_key": keys.text("sender"),
        "fingerprint": keys.fingerprint().hex(),
        "token": keys.token().hex(),
        "epoch": epoch,
        "u": u,
        "documents": documents,
        "handles": [record[1].hex() for record in segment.records],
        "digests": [record[2].hex() for record in segment.records],
        "records": [plain_record(document)[0].hex() for document in documents],
        "term": ":lunch",
        "trapdoor": keys.trapdoor(epoch, ":lunch").hex(),
        "list_key": keys.segment_key(epoch, segment.point, ":lunch").hex(),
        "export": export(keys, [segment]),
    }


if __name__ == "__main__":
    print(json.dumps(vectors(SlowCurve()), indent=1))
