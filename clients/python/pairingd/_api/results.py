"""What a call returns. Values may be secrets, so no `repr` shows one."""

import copy
from collections.abc import Iterator, Sequence
from typing import TypeVar, overload

from pairingd._api.call import Answer, Outcome
from pairingd.errors import PairingdError

_T = TypeVar("_T")


class Results(Sequence[_T]):
    """One result for each item, in order. Reading that of a bad item raises its error."""

    errors: dict[int, PairingdError]
    """The bad items, by index."""
    devices: list[str | None]
    """The device that finished each item; `None` for a bad one."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes = outcomes
        self.errors = _errors(outcomes)
        self.devices = [each.devices[0] if isinstance(each, Answer) else None for each in outcomes]

    def __len__(self) -> int:
        return len(self._outcomes)

    def __bool__(self) -> bool:
        # `if client.checks(...)` would otherwise accept every forged signature.
        raise TypeError("results are neither true nor false; use all(), any() or len()")

    @overload
    def __getitem__(self, index: int) -> _T: ...
    @overload
    def __getitem__(self, index: slice) -> list[_T]: ...
    def __getitem__(self, index: int | slice) -> _T | list[_T]:
        if isinstance(index, slice):
            return list(map(self._read, self._outcomes[index]))
        return self._read(self._outcomes[index])

    def __iter__(self) -> Iterator[_T]:
        return map(self._read, self._outcomes)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | Results) else NotImplemented

    def __repr__(self) -> str:
        return f"<Results of {len(self)} items, {len(self.errors)} bad>"

    def _read(self, outcome: Outcome) -> _T:
        if isinstance(outcome, PairingdError):
            raise outcome.with_traceback(None)
        value: _T = outcome.value
        return value


class Matches:
    """What a search found. An entry in `errors` was not tested, and is not known to be a miss."""

    errors: dict[int, PairingdError]
    """The bad entries, by index."""
    devices: list[str]
    """The devices that took part."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._indices = [
            i for i, each in enumerate(outcomes) if isinstance(each, Answer) and each.value
        ]
        self.errors = _errors(outcomes)
        lists = {each.devices for each in outcomes if isinstance(each, Answer)}
        self.devices = sorted(set().union(*lists))

    @property
    def indices(self) -> list[int]:
        """The entries that match, in order.

        If an entry was bad, this raises its error, whose `result` has the matches among the rest.
        """
        return whole(self._indices, self.errors)

    def __bool__(self) -> bool:
        return bool(self.indices)

    def __repr__(self) -> str:
        return f"<Matches: {len(self._indices)} found, {len(self.errors)} bad>"


def whole(result: _T, errors: dict[int, PairingdError]) -> _T:
    """The result, unless an item was bad. Then the first one's error is raised, and carries it."""
    if not errors:
        return result
    error = copy.copy(errors[min(errors)])
    error.result = result
    if len(errors) > 1:
        error.add_note(f"{len(errors) - 1} more items failed too")
    raise error


def _errors(outcomes: Sequence[Outcome]) -> dict[int, PairingdError]:
    errors = {i: each for i, each in enumerate(outcomes) if isinstance(each, PairingdError)}
    for index, error in errors.items():
        error.index = index
    return errors
