"""Reading a key's file, as any editor or shell saves it."""

import errno
import json
import re
from pathlib import Path

from pairingd._local.files import StrPath
from pairingd.errors import BadKeyError

# A daily key for 179 years has 11 MB.
_LONGEST_FILE_BYTES = 16 << 20
_KEY = re.compile(
    r"^\s*(PAIRINGD-SHARE-1|AGE-PLUGIN-|AGE-SECRET-KEY-|pairingd-archive-(owner|sender)-"
    r'|-----BEGIN [A-Z0-9 ]*KEY-----|"format": "pairingd-authority")',
    re.MULTILINE,
)


def read_text(path: StrPath) -> str:
    with Path(path).open("rb") as file:
        data = file.read(_LONGEST_FILE_BYTES + 1)
    if len(data) > _LONGEST_FILE_BYTES:
        raise BadKeyError(f"{path} is too large to be a key or an authority's file")
    return data.decode(json.detect_encoding(data), "replace")


def refuse_to_replace_key(path: StrPath) -> None:
    """Raises `FileExistsError` if a mistyped output would destroy what cannot be made again."""
    is_small_file = Path(path).is_file() and Path(path).stat().st_size <= _LONGEST_FILE_BYTES
    if is_small_file and _KEY.search(read_text(path), 0, 4096):
        cause = "the output would replace a key; choose another name, or delete that file first"
        raise FileExistsError(errno.EEXIST, cause, str(path))
