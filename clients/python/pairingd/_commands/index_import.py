"""Sends what `pairingd index import` has read."""

import io
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from pairingd._api.clients import Client
from pairingd._api.index_records import Document
from pairingd._commands.connection import explained
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.index_export import SETTINGS
from pairingd._commands.index_input import Given, Header, read_documents
from pairingd._commands.index_values import read_document, require_carried
from pairingd._commands.input_file import Place, text_of
from pairingd._commands.progress import progress_bar
from pairingd._transport.endpoint import Endpoint
from pairingd.errors import ConflictError, NotFoundError, PairingdError

# They bound a batch's memory, as its entries alone would not.
_BATCH_TAGS = 32768


class Import:
    """`settings` and `formats` are those of the flags."""

    def __init__(
        self,
        client: Client,
        name: str,
        settings: dict[str, Any],
        formats: dict[str, Any],
        ignored: Collection[str],
    ) -> None:
        self.counts = Counter(added=0, unchanged=0, refused=0)
        self._client, self._name, self._ignored = client, name, ignored
        self._settings, self._flags = settings, formats
        self._formats: dict[str, Any] = {"encoding": "hex", "point_format": None} | formats
        self._made: list[dict[str, Any]] = []

    def run(self, file: io.BufferedReader, partial: bool, progress: bool | None) -> None:
        text, total = text_of(file), None

        def parts() -> Iterator[Header | Given]:
            return read_documents(text, self._flags, self._ignored, partial)

        if text.seekable():
            start = text.tell()
            total = self._survey(parts())
            text.seek(start)
        with progress_bar(progress, total, "documents") as bar:
            for batch in self._batches(parts()):
                self._add(batch, lambda message: bar.write(message, sys.stderr))
                bar.update(len(batch))

    def _survey(self, parts: Iterable[Header | Given]) -> int:
        """Nothing is stored before the file is known to be whole, and to fit the index."""
        total, settings = 0, []
        for part in parts:
            if isinstance(part, Given):
                total += 1
            elif part.settings:
                settings.append(part.settings)
        for each in settings:
            self._make_index(each)
        return total

    def _batches(
        self, parts: Iterable[Header | Given]
    ) -> Iterator[list[tuple[Place, Document | str]]]:
        """About a request's worth at a time. An empty last one still shows if the index exists."""
        batch: list[tuple[Place, Document | str]] = []
        entries = tags = 0
        for part in parts:
            if batch and (
                isinstance(part, Header) or entries >= Endpoint.batch_size or tags >= _BATCH_TAGS
            ):
                yield batch
                batch, entries, tags = [], 0, 0
            if isinstance(part, Header):
                self._take(part)
                continue
            try:
                document = read_document(part.value, self._formats["encoding"], self._ignored)
            except ValueError as error:
                batch.append((part.place, str(error)))
                entries += 1
            else:
                batch.append((part.place, document))
                entries += len(document.entries) or 1
                tags += sum(len(entry.tags) for entry in document.entries)
        yield batch

    def _take(self, header: Header) -> None:
        self._formats = header.formats
        if header.settings:
            self._make_index(header.settings)
        if header.is_partial:
            print('the file says "more": true, so it holds only part of an index', file=sys.stderr)

    def _make_index(self, own: dict[str, Any]) -> None:
        """The file's `own` settings made its tags, so the index and the flags must agree."""
        if own in self._made:
            return
        settings = self._settings | own
        if self._made or not {"curve", "group"} <= settings.keys():
            try:
                index = self._client.get_index(self._name)
            except NotFoundError:
                raise CannotFinishError(
                    "to make the index, give both --curve and --group"
                ) from None
            settings = {name: vars(index)[name] for name in SETTINGS} | settings
        # The service knows which spellings mean the same, so it is the one to compare them.
        settings["allow_broken_curve"] = "curve" in own
        self._create(settings, "the index is there with other settings")
        if settings | self._settings != settings:
            self._create(settings | self._settings, "the flags contradict the file's settings")
        self._made.append(own)

    def _create(self, settings: dict[str, Any], conflict: str) -> None:
        try:
            self._client.create_index(self._name, **settings)
        except ConflictError as error:
            raise CannotFinishError(f"{conflict}: {error}") from None
        except (TypeError, ValueError) as error:
            raise CannotFinishError(f"the index's settings are wrong: {error}") from None

    def _add(
        self, batch: list[tuple[Place, Document | str]], report: Callable[[str], None]
    ) -> None:
        if self._settings and not self._made:
            self._make_index({})
        good = {n: each for n, (_, each) in enumerate(batch) if isinstance(each, Document)}
        entries = (entry for document in good.values() for entry in document.entries)
        require_carried(self._client._driver.requester.endpoint, (e.g1 or e.g2 for e in entries))
        point_format = self._formats["point_format"]
        try:
            result = self._client.add_documents(
                self._name, good.values(), point_format=point_format
            )
        except NotFoundError as error:
            raise CannotFinishError(f"{error}; to make it, give --curve and --group") from None
        except PairingdError as error:
            if error.index is None:
                where = f"stopped at {batch[0][0].text('documents')}: " if batch else ""
                raise CannotFinishError(f"{where}{explained(error)}") from None
            result = error.result
        causes = {n: each for n, (_, each) in enumerate(batch) if isinstance(each, str)}
        sent = list(good)
        causes.update({sent[place]: error.message for place, error in result.errors.items()})
        for n, cause in sorted(causes.items()):
            report(f"{batch[n][0].text('documents')}: {cause}")
        self.counts.update(added=result.added, unchanged=result.unchanged, refused=len(causes))
