"""A reply as both protocols write it: a segment at a time, as the peer reads."""

from typing import Protocol

_SEGMENT_BYTES = 256 << 10


class Reply(Protocol):
    @property
    def size(self) -> int: ...

    def read(self) -> tuple[bytes, bool]:
        """The next segment, and whether more follow."""


class BytesReply:
    def __init__(self, content: bytes) -> None:
        self.size = len(content)
        self._content = content
        self._offset = 0

    def read(self) -> tuple[bytes, bool]:
        start, self._offset = self._offset, self._offset + _SEGMENT_BYTES
        return self._content[start : self._offset], self._offset < self.size
