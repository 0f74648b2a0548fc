"""Pairings as a service. These names are the client's; docs/client.md describes them.

Each is loaded when it is first used, so that the commands and the gateware's tools, which share
this package, pay for none of them.
"""

import importlib as _importlib
import typing as _typing

from pairingd import errors

if _typing.TYPE_CHECKING:
    from pairingd._client.arguments import Message, Multiple, Pair
    from pairingd._client.clients import AsyncClient, Client
    from pairingd._client.groups import Curve, Group, Point, TargetGroup
    from pairingd._client.index_records import Added, Document, Entry, Found, Index
    from pairingd._client.results import Matches, Results

__all__ = [
    "Added",
    "AsyncClient",
    "Client",
    "Curve",
    "Document",
    "Entry",
    "Found",
    "Group",
    "Index",
    "Matches",
    "Message",
    "Multiple",
    "Pair",
    "Point",
    "Results",
    "TargetGroup",
    "errors",
]

_HOMES = {
    "Added": "index_records",
    "AsyncClient": "clients",
    "Client": "clients",
    "Curve": "groups",
    "Document": "index_records",
    "Entry": "index_records",
    "Found": "index_records",
    "Group": "groups",
    "Index": "index_records",
    "Matches": "results",
    "Message": "arguments",
    "Multiple": "arguments",
    "Pair": "arguments",
    "Point": "groups",
    "Results": "results",
    "TargetGroup": "groups",
}

# A type checker that saw this would accept any misspelt name.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_importlib.import_module(f"pairingd._client.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
