"""Pairings as a service. These names are the client's; docs/clients.md describes them.

Each is loaded when it is first used, so that a command pays only for those that it needs.
"""

import importlib as _importlib
import typing as _typing

from pairingd import errors

if _typing.TYPE_CHECKING:
    from pairingd import ibe, sm9
    from pairingd._api.arguments import Message, Multiple, Pair
    from pairingd._api.clients import AsyncClient, Client
    from pairingd._api.index_records import Added, Document, Entry, Found, Index
    from pairingd._api.results import Matches, Results
    from pairingd._archives.archive import Archive, AsyncArchive
    from pairingd._archives.key import ArchiveKey
    from pairingd._archives.results import Archived, ArchiveInfo, Hit, Hits, Rewritten
    from pairingd._local.groups import Curve, Group, Point, TargetGroup

__all__ = [
    "Added",
    "Archive",
    "ArchiveInfo",
    "ArchiveKey",
    "Archived",
    "AsyncArchive",
    "AsyncClient",
    "Client",
    "Curve",
    "Document",
    "Entry",
    "Found",
    "Group",
    "Hit",
    "Hits",
    "Index",
    "Matches",
    "Message",
    "Multiple",
    "Pair",
    "Point",
    "Results",
    "Rewritten",
    "TargetGroup",
    "errors",
    "ibe",
    "sm9",
]

_HOMES = {
    "Added": "_api.index_records",
    "Archive": "_archives.archive",
    "ArchiveInfo": "_archives.results",
    "ArchiveKey": "_archives.key",
    "Archived": "_archives.results",
    "AsyncArchive": "_archives.archive",
    "AsyncClient": "_api.clients",
    "Client": "_api.clients",
    "Curve": "_local.groups",
    "Document": "_api.index_records",
    "Entry": "_api.index_records",
    "Found": "_api.index_records",
    "Group": "_local.groups",
    "Hit": "_archives.results",
    "Hits": "_archives.results",
    "Index": "_api.index_records",
    "Matches": "_api.results",
    "Message": "_api.arguments",
    "Multiple": "_api.arguments",
    "Pair": "_api.arguments",
    "Point": "_local.groups",
    "Results": "_api.results",
    "Rewritten": "_archives.results",
    "TargetGroup": "_local.groups",
}

# A type checker that saw this would accept any misspelt name.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES and name in __all__:
            return _importlib.import_module(f"pairingd.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_importlib.import_module(f"pairingd.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
