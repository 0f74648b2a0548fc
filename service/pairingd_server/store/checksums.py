"""What tells a damaged row from a good one. These functions are part of the stored format."""

import hashlib
from zlib import crc32


def checksum(*values: object) -> int:
    """The CRC-32 of a row's values, each with its type and length.

    It takes any value, since in a damaged SQLite file any column may hold any type.
    """
    total = 0
    for value in values:
        kind, data = (b"b", value) if isinstance(value, bytes) else (b"a", ascii(value).encode())
        total = crc32(data, crc32(b"%b%d:" % (kind, len(data)), total))
    return total


def fingerprint(name: bytes) -> int:
    """A second way to look a row up, for when its name is damaged. It fits a `BigInteger`."""
    return int.from_bytes(hashlib.blake2b(name, digest_size=8).digest(), signed=True)
