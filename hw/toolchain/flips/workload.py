"""What a campaign needs to know of an engine and of the frame that it runs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from toolchain.profiles import Profile


class Flip(NamedTuple):
    cycle: int
    path: str
    word: int
    bit: int


@dataclass(frozen=True)
class Workload:
    profile: Profile
    image: Sequence[int]
    command: int
    payload: Sequence[int]
    memories: frozenset[str]
    """The signals that are not flip-flops."""
    places: Mapping[str, str]
    """A flip's place is the first of these whose pattern its path matches."""
    is_dormant: Callable[[Flip], bool] = lambda _: False
    """Whether a flip is likely to stay for long and do nothing. Such flips share a run."""

    def place_of(self, flip: Flip) -> str:
        return next(name for name, pattern in self.places.items() if re.search(pattern, flip.path))
