from datetime import timedelta
from typing import Literal, Self, TypeAlias, TypedDict, final, type_check_only

__all__ = [
    "Arithmetic",
    "Limits",
    "Memory",
    "Permit",
    "Points",
    "Pool",
    "Refused",
    "Reply",
    "Upload",
    "card_address",
    "curves",
    "discover_cards",
]

_CardState: TypeAlias = Literal["starting", "ready", "draining", "quarantined", "offline"]

@type_check_only
class CurveFacts(TypedDict):
    name: str
    pairings: list[str]
    broken: bool
    security_bits: int | None
    order: bytes
    g1: bytes
    g2: bytes
    gt_bytes: int
    point_formats: list[str]
    gt_formats: list[str]

@type_check_only
class CardStatus(TypedDict):
    id: str
    address: str
    state: _CardState
    needs_operator: bool
    open: bool
    fault: str | None
    profile: str | None
    emulated: bool
    curves: list[str]
    busy_cycles: int
    pairings: int
    utilisation: float
    answered: int
    requeued: int
    faults: dict[str, int]
    audits_passed: int
    audits_failed: int
    audit_seconds: float

@type_check_only
class PoolStatus(TypedDict):
    threads: int
    cpu_answered: int
    cards: list[CardStatus]
    batches: int
    waiting_pairs: int
    fullness: float
    fallback_pairs: int

def curves() -> list[CurveFacts]: ...
def card_address(text: str) -> str: ...
def discover_cards() -> list[str]: ...

class Refused(Exception):
    args: tuple[str, str, int | None]

@final
class Limits:
    def __new__(cls, max_pairs: int, max_body_bytes: int) -> Self: ...
    def check_bytes(self, size: int) -> None: ...

@final
class Upload:
    def __new__(cls, limits: Limits) -> Self: ...
    def feed(self, data: bytes) -> None: ...

@final
class Memory:
    def __new__(cls, limit: int) -> Self: ...
    @property
    def held(self) -> int: ...
    def permit(self) -> Permit: ...

@final
class Permit:
    @property
    def size(self) -> int: ...
    def resize(self, size: int) -> bool: ...
    def release(self) -> None: ...

@final
class Reply:
    @property
    def size(self) -> int: ...
    @property
    def parse_seconds(self) -> float: ...
    @property
    def queue_seconds(self) -> float: ...
    @property
    def compute_seconds(self) -> float: ...
    def read(self) -> tuple[bytes, bool]: ...
    def take(self) -> bytes: ...

@final
class Pool:
    def __new__(
        cls,
        *,
        threads: int,
        cards: list[str],
        cards_first: bool,
        queue_seconds: float,
        queue_bytes: int,
        audit_rate: float,
        probe_interval: timedelta,
    ) -> Self: ...
    def fileno(self) -> int: ...
    def events(
        self,
    ) -> tuple[
        list[tuple[int, str, int]],
        list[tuple[int, Reply | Exception]],
        list[tuple[str, str, str, int, int, float]],
        list[tuple[str, _CardState, str | None]],
    ]: ...
    def check_room(self, tenant: str, size: int) -> None: ...
    def submit(
        self,
        job: int,
        tenant: str,
        route: str,
        body: Upload | bytes,
        limits: Limits,
        permit: Permit,
        weight: float = 1.0,
        elapsed: float = 0.0,
    ) -> None: ...
    def cancel(self, job: int) -> None: ...
    def start_card(self, index: int) -> None: ...
    def give_up_card(self, index: int, reason: str) -> None: ...
    def drain(self, index: int) -> None: ...
    def resume(self, index: int) -> None: ...
    def status(self) -> PoolStatus: ...
    def close(self) -> None: ...

@final
class Arithmetic:
    def __new__(
        cls, curve: str, pairing: str | None, point_format: str | None, gt_format: str | None
    ) -> Self: ...
    @property
    def curve(self) -> str: ...
    @property
    def order(self) -> bytes: ...
    def points(self, group: str) -> Points: ...
    def invert_scalar(self, scalar: bytes) -> bytes: ...
    def pair(self, g1: bytes, g2: bytes) -> bytes: ...
    def in_gt(self, value: bytes) -> bool: ...
    def gt_multiply(self, a: bytes, b: bytes) -> bytes: ...
    def gt_combine(self, terms: list[tuple[bytes, bytes]]) -> bytes: ...

@final
class Points:
    def generator(self) -> bytes: ...
    def hash(self, message: bytes, dst: bytes) -> bytes: ...
    def add(self, a: bytes, b: bytes) -> bytes: ...
    def negate(self, point: bytes) -> bytes: ...
    def combine(self, terms: list[tuple[bytes, bytes]]) -> bytes: ...
    def rewrite(self, point: bytes, compressed: bool) -> bytes: ...
