"""What the caller asks for, checked and brought to one shape for all the computing routes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from pairingd._api.arguments import (
    Message,
    Multiple,
    Pair,
    PointLike,
    Side,
    as_bytes,
    read_argument,
    read_pair,
)
from pairingd.errors import BadRequestError, BadScalarError, PairingdError

Route: TypeAlias = Literal[
    "pairings",
    "products",
    "checks",
    "search",
    "tags",
    "product_tags",
    "points",
    "verify_bls",
    "verify_groth16",
    "verify_kzg",
    "verify_sm9",
]


class BackendOptions(TypedDict, total=False):
    backend: str | None


class VerifierOptions(BackendOptions, total=False):
    curve: str | None
    point_format: str | None


class BlsOptions(VerifierOptions, total=False):
    signature_group: Side | None
    dst: str | bytes | None
    public_key: PointLike | None


class _SharedOptions(BackendOptions, total=False):
    g1: PointLike | None
    g2: PointLike | None
    infinity: str | None
    point_format: str | None


class PointOptions(_SharedOptions, total=False):
    dst: str | bytes | None
    compress: bool


class Options(_SharedOptions, total=False):
    pairing: str | None
    gt_format: str | None


class CheckOptions(Options, total=False):
    dst: str | bytes | None


class ProductOptions(CheckOptions, total=False):
    blind: Side | None


class PairingOptions(ProductOptions, total=False):
    verify: bool


class SearchOptions(Options, total=False):
    hash: str | None
    prefix: bytes | None
    tag_bytes: int | None


class TagOptions(SearchOptions, CheckOptions, total=False):
    pass


class Item(NamedTuple):
    pairs: tuple[Pair, ...]
    tag: bytes | None = None
    fields: Mapping[str, Any] | None = None
    """In place of pairs: a verifier's item, or a pair as a file has it."""
    weight: int = 1
    """How many pairs the service counts an item as, if it has none."""


class Answer(NamedTuple):
    value: Any
    """Bytes of GT, of a tag or of a point; a verdict; or whether an entry matches."""
    devices: tuple[str, ...]
    """The one that finished the item. A search names only those of its whole request."""


Outcome: TypeAlias = Answer | PairingdError
# An item that is known to be bad keeps its place in the order, and is never sent.
Slot: TypeAlias = Item | PairingdError

_OPTIONS: dict[Route, frozenset[str]] = {
    "pairings": PairingOptions.__optional_keys__,
    "products": ProductOptions.__optional_keys__,
    "checks": CheckOptions.__optional_keys__,
    "search": SearchOptions.__optional_keys__,
    "tags": TagOptions.__optional_keys__,
    "product_tags": TagOptions.__optional_keys__,
    "points": PointOptions.__optional_keys__,
    "verify_bls": BlsOptions.__optional_keys__ | {"scheme"},
    "verify_groth16": VerifierOptions.__optional_keys__ | {"verification_key"},
    "verify_kzg": VerifierOptions.__optional_keys__ | {"tau_g2"},
    "verify_sm9": BackendOptions.__optional_keys__ | {"master_public_key"},
}
_REFUSALS = {
    ("blind", "search"): "the service hashes each value, so the blinding could not be undone",
    ("blind", "checks"): "checks are for public points; blind a product, and compare it with 1",
    ("split_with", "search"): "each service would hash only its share of a value",
    ("split_with", "checks"): "checks are for public points; split a product, and compare it",
    ("verify", "search"): "it returns no values to combine",
    ("verify", "checks"): "they return no values to combine",
    ("verify", "products"): "only single pairings with one shared point can be verified",
}
_TYPES = {
    **dict.fromkeys(["g1", "g2", "prefix", "public_key", "tau_g2", "master_public_key"], bytes),
    "tag_bytes": int,
    "compress": bool,
    "verification_key": dict,
}


@dataclass(frozen=True)
class Call:
    route: Route
    fields: Mapping[str, Any] = field(repr=False)
    """The top of each request: the curve, the service's options and the shared points."""
    blind: Side | None = None
    """The side of the secret points, which are blinded, or split if there is a second service."""
    verify: bool = False

    @classmethod
    def of(cls, route: Route, curve: str | None, options: Mapping[str, Any]) -> "Call":
        fields: dict[str, Any] = {} if curve is None else {"curve": curve}
        for name, value in options.items():
            if value is None or value is False:
                continue
            if reason := _REFUSALS.get((name, route)):
                raise BadRequestError(f"{route} cannot take {name}: {reason}")
            if name not in _OPTIONS[route]:
                raise TypeError(f"{route}() got an unexpected keyword argument {name!r}")
            fields[name] = value
        if route in ("tags", "product_tags"):
            fields.setdefault("hash", "sha256")
        blind = fields.pop("blind", None)
        if blind not in (None, "g1", "g2"):
            raise BadRequestError('blind names the secret point: "g1" or "g2"')
        verify = bool(fields.pop("verify", False))
        typed = {name: _typed(name, value) for name, value in fields.items()}
        call = cls(route, typed, blind, verify)
        if (verify or route == "search") and call.own_side is None:
            needy = "verify" if verify else "search"
            raise BadRequestError(f"{needy} needs one shared point: g1 or g2, and not both")
        return call

    @property
    def own_side(self) -> Side | None:
        """Where just one point is shared, the other, which each item brings."""
        if ("g1" in self.fields) == ("g2" in self.fields):
            return None
        return "g2" if "g1" in self.fields else "g1"

    @property
    def rejects_infinity(self) -> bool:
        """As the service does for pairings and products: by default, where there is a `dst`."""
        default = "reject" if "dst" in self.fields else "allow"
        return str(self.fields.get("infinity", default)).strip().lower() == "reject"

    def items(self, given: Iterable[Any]) -> Iterator[Slot]:
        """Reads the caller's pairs, lists of pairs or entries as they are needed."""
        side = self.own_side
        for item in given:
            if self.route in ("pairings", "tags"):
                pair = read_pair(item, side)
                if pair.negate:
                    raise BadRequestError("negate is for the pairs of a product or a check")
                yield self._slot((pair,))
            elif self.route == "search":
                if not isinstance(item, tuple | list) or len(item) != 2:
                    raise TypeError("an entry is (point, tag)")
                pair = read_pair(as_bytes("a point", item[0]), side)
                yield Item((pair,), as_bytes("a tag", item[1]))
            else:
                yield self._slot(tuple(read_pair(pair, side) for pair in item))

    def points(self, side: Side, given: Iterable[Any]) -> Iterator[Slot]:
        """Reads the items of a call for points, each as a pair with one side."""
        if side not in ("g1", "g2"):
            raise BadRequestError('the group of the points is "g1" or "g2"')
        if self.fields.keys() & {"g1", "g2"} - {side}:
            raise BadRequestError(f"the points are in {side}, so only {side} can be shared")
        for item in given:
            point = read_argument(side, item)
            yield self._slot((Pair(point, None) if side == "g1" else Pair(None, point),))

    def _slot(self, pairs: tuple[Pair, ...]) -> Slot:
        for pair in pairs:
            for side, point in ("g1", pair.g1), ("g2", pair.g2):
                if not isinstance(point, (Message, Multiple)):
                    continue
                if self.verify or side == self.blind:
                    cause = "verified" if self.verify else "hidden"
                    raise BadRequestError(f"a Message or Multiple cannot be {cause}; give a point")
                scalar = getattr(point, "scalar", 0)
                if isinstance(scalar, int) and scalar < 0:
                    return BadScalarError("scalar is negative")
                if scalar == b"":
                    return BadScalarError("scalar is empty")
        return Item(pairs)


def _typed(name: str, value: object) -> object:
    kind = _TYPES.get(name, str)
    if kind is bytes:
        return as_bytes(name, value)
    if name == "dst" and isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            raise BadRequestError("dst travels as text, so its bytes must be UTF-8") from None
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {kind.__name__}, not {type(value).__name__}")
    return value
