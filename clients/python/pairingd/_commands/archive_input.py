"""The documents of `pairingd archive add`, and the reports on those that are refused."""

import sys
from array import array
from collections.abc import Collection, Iterator
from io import BufferedReader
from typing import Any

from pairingd import mbox
from pairingd._archives.archive import Archive
from pairingd._archives.results import Archived
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.input_file import (
    Place,
    Repeating,
    Unreadable,
    json_values,
    text_of,
    unknown_fields,
)
from pairingd._commands.progress import progress_bar
from pairingd.errors import PairingdError

_MEMBERS = "id", "text", "fields", "date", "note"
_HINT = "; for mail, give --format mbox"


class Input:
    def __init__(self, file: BufferedReader, kind: str, ignored: Collection[str]) -> None:
        if kind == "csv":
            raise CannotFinishError("documents must be JSON or mbox; if they are, give --format")
        self._file, self._ignored = file, ignored
        # Mail programs keep a folder in a file with no suffix.
        self._is_mbox = kind == "mbox" or file.peek(5).startswith(b"From ")
        # Each document's line, and its place in an array or -1.
        self._places = array("q")
        self.refused = 0

    def add_to(self, archive: Archive, replace: bool, progress: bool | None) -> Archived:
        with progress_bar(progress, None, "documents") as bar:

            def documents() -> Iterator[dict[str, Any]]:
                for place, document in self._letters() if self._is_mbox else self._objects():
                    self._places.extend([place.line or 0, -1 if place[1] is None else place[1]])
                    bar.update()
                    yield document

            try:
                return archive.add(documents(), replace=replace)
            except PairingdError as error:
                if not isinstance(result := error.result, Archived):
                    raise
        for each in result.errors:
            start = 2 * (each.index or 0)
            line, position = self._places[start : start + 2]
            advice = "; the owner can give --replace" if each.code == "conflict" else ""
            self._refuse(Place(line, None if position < 0 else position), each.message + advice)
        return result

    def _refuse(self, place: Place, message: str) -> None:
        self.refused += 1
        print(f"{place.text('documents')}: {message}", file=sys.stderr)

    def _letters(self) -> Iterator[tuple[Place, dict[str, Any]]]:
        try:
            for line, letter in mbox.letters(self._file):
                try:
                    yield Place(line), mbox.document(letter)
                # Python's parser of mail raises errors of many kinds at what spammers send.
                except Exception as error:
                    self._refuse(Place(line), f"the letter is malformed ({type(error).__name__})")
        except ValueError as error:
            raise CannotFinishError(str(error)) from None

    def _objects(self) -> Iterator[tuple[Place, dict[str, Any]]]:
        for line, value in json_values(text_of(self._file), hint=_HINT):
            is_array = type(value) is list
            for position, item in enumerate(value if is_array else [value]):
                place = Place(line, position if is_array else None)
                if fault := self._fault(item):
                    self._refuse(place, fault)
                else:
                    yield place, {name: item[name] for name in item if name not in self._ignored}

    def _fault(self, item: object) -> str | None:
        if isinstance(item, Unreadable):
            return item.message
        if isinstance(item, Repeating):
            return "the document has a field twice"
        if not isinstance(item, dict):
            return "a document is an object with id and text"
        unknown = unknown_fields(item, _MEMBERS, self._ignored)
        return unknown and f"the document {unknown}"
