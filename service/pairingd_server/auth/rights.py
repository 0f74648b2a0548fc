"""What a key may do to its tenant's indexes and archives."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, TypeAlias

Right: TypeAlias = Literal["add", "search", "manage"]

_GRANT = re.compile(r"(add|search|manage)\s*:\s*([A-Za-z0-9_*-]{1,64})", re.IGNORECASE | re.ASCII)
# The right that each route of an index or an archive needs. `manage` includes the other two.
NEEDED_RIGHTS: dict[str, Right] = {
    "index_add": "add",
    "index_list": "search",
    "index_get": "search",
    "index_search": "search",
    "index_create": "manage",
    "index_delete": "manage",
    "index_remove": "manage",
    "index_documents": "manage",
    "archive_create": "manage",
    "archive_list": "search",
    "archive_get": "search",
    "archive_delete": "manage",
    "archive_compare": "add",
    "archive_add": "add",
    "archive_remove": "manage",
    "archive_search": "search",
    "archive_segments": "manage",
    "archive_rewrite": "manage",
    "archive_export": "manage",
}


def read_grant(text: str) -> str:
    if not (found := _GRANT.fullmatch(text.strip())):
        raise ValueError(
            "write add, search or manage, a colon, and a name in which * stands for anything, as "
            "in add:mail-*"
        )
    return f"{found[1].lower()}:{found[2]}"


@dataclass(frozen=True)
class Rights:
    grants: tuple[str, ...]
    """Each is a right and a name, as in `add:mail-*`."""

    def __str__(self) -> str:
        return ", ".join(self.grants) or "no rights"

    def include(self, right: Right, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self._patterns(right))

    def reach(self, route: str) -> bool:
        """Whether the route could serve this key. Its handler then checks the name."""
        return route in NEEDED_RIGHTS and bool(self._patterns(NEEDED_RIGHTS[route]))

    def _patterns(self, right: Right) -> list[str]:
        parts = (grant.partition(":") for grant in self.grants)
        return [pattern for given, _, pattern in parts if given in (right, "manage")]
