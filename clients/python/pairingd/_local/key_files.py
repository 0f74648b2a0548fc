"""Reading a key's file, as any editor or shell saves it."""

import json
from pathlib import Path

from pairingd._local.files import StrPath
from pairingd.errors import BadKeyError

# A daily key for 179 years has 11 MB.
_LONGEST_FILE_BYTES = 16 << 20


def read_text(path: StrPath) -> str:
    with Path(path).open("rb") as file:
        data = file.read(_LONGEST_FILE_BYTES + 1)
    if len(data) > _LONGEST_FILE_BYTES:
        raise BadKeyError(f"{path} is too large to be a key or an authority's file")
    return data.decode(json.detect_encoding(data), "replace")
