"""Sends what `pairingd index import` has read."""

import sys
from collections.abc import Iterator
from typing import Any

from pairingd._api.clients import Client
from pairingd._api.index_records import Document
from pairingd._commands.connection import explained
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.index_file import Source, from_hex
from pairingd._transport.endpoint import Endpoint
from pairingd.errors import NotFoundError, PairingdError

_Batch = list[tuple[str, Document | str]]


def run(
    client: Client,
    name: str,
    source: Source,
    flags: dict[str, Any],
    point_format: str | None,
    bar: Any,
) -> tuple[int, int, int]:
    """Gives the numbers of documents that were added, unchanged and refused."""
    if settings := source.settings | flags:
        _create(client, name, settings)
    added = unchanged = refused = 0
    for batch in _batches(source):
        good = {n: each for n, (_, each) in enumerate(batch) if isinstance(each, Document)}
        try:
            result = client.add_documents(name, good.values(), point_format=point_format)
        except NotFoundError as error:
            raise CannotFinishError(f"{error}; to make it, give --curve and --group") from None
        except PairingdError as error:
            where = f"stopped at {batch[0][0]}: " if batch else ""
            raise CannotFinishError(f"{where}{explained(error)}") from None
        causes = {n: each for n, (_, each) in enumerate(batch) if isinstance(each, str)}
        sent = list(good)
        causes.update({sent[place]: error.message for place, error in result.errors.items()})
        for n, cause in sorted(causes.items()):
            bar.write(f"{batch[n][0]}: {cause}", sys.stderr)
        added, unchanged = added + result.added, unchanged + result.unchanged
        refused += len(causes)
        bar.update(len(batch))
    return added, unchanged, refused


def _create(client: Client, name: str, settings: dict[str, Any]) -> None:
    if not {"curve", "group"} <= settings.keys():
        raise CannotFinishError("to make the index, give both --curve and --group")
    try:
        prefix = from_hex("the prefix", settings.pop("prefix", ""))
        client.create_index(name, prefix=prefix, **settings)
    except (TypeError, ValueError) as error:
        raise CannotFinishError(f"the index's settings are wrong: {error}") from None


def _batches(source: Source) -> Iterator[_Batch]:
    """About a request's worth at a time. An empty file gives one, to learn if the index exists."""
    batch: _Batch = []
    entries = 0
    for place, document in source.items:
        size = len(document.entries) or 1 if isinstance(document, Document) else 1
        if batch and entries + size > Endpoint.batch_size:
            yield batch
            batch, entries = [], 0
        batch.append((place, document))
        entries += size
    yield batch
