"""Pairs as JSON. Points pass through unread, for the service to judge."""

import json
import math
from typing import Any, NamedTuple

from pairingd._api.arguments import Pair, Verbatim
from pairingd._api.call import Item, Slot
from pairingd._commands.exit_status import CannotFinishError
from pairingd.errors import BadJsonError, BadRequestError

SIDES = ("g1", "g2")
FIELDS = (*SIDES, "id")


class Record(NamedTuple):
    """A pair or its error, with the id that its result will carry."""

    slot: Slot
    id: object = None


def read_line(line: str) -> Record:
    try:
        return read_value(parse(line))
    except json.JSONDecodeError as error:
        cause = (
            "cut short" if is_cut_short(error) else f"not JSON at column {error.colno}: {error.msg}"
        )
        return Record(BadJsonError(f"the line is {cause}"))


def read_document(document: object) -> tuple[list[Record], dict[str, Any]]:
    """A file's pairs and, if it is a whole request, its other fields."""
    options = {}
    if isinstance(document, _Repeating):
        raise CannotFinishError("the request has a field twice")
    if isinstance(document, dict) and "pairs" in document:
        options, document = document, document.pop("pairs")
    elif is_one_pair(document):
        document = [document]
    if not isinstance(document, list):
        raise CannotFinishError(
            'the file must be an array of pairs, or a request with one in "pairs"'
        )
    return list(map(read_value, document)), options


def read_value(value: object) -> Record:
    if isinstance(value, _Repeating):
        return Record(BadRequestError("the pair has a field twice"))
    if isinstance(value, list) and len(value) == len(SIDES):
        value = dict(zip(SIDES, value, strict=True))
    if not isinstance(value, dict):
        return Record(BadRequestError('a pair must be an object, {"g1", "g2"}, or [g1, g2]'))
    if isinstance(label := value.get("id"), dict | list):
        return Record(BadRequestError("the pair's id must be text or a number"))
    for name in value:
        if name not in FIELDS:
            message = f"the pair has an unknown field {shown(name)}; it may have g1, g2, id"
            return Record(BadRequestError(message), label)
    points: dict[str, Any] = {
        side: Verbatim(_shallow(value[side])) for side in SIDES if side in value
    }
    return Record(Item((Pair(**points),)), label)


def read_point(text: str) -> object:
    """A point in a flag or a cell: JSON, or hex or base64 with no quotes around it."""
    return _shallow(parse(text)) if text.lstrip().startswith(("[", "{", '"')) else text


def is_one_pair(value: object) -> bool:
    """Tells `[g1, g2]` from a list of two pairs, by a part that no pair could be."""
    match value:
        case dict():
            return value.keys() <= set(FIELDS)
        case [str() | {"x": _} | {"X": _} | [int(), *_] | [_, _, _], _]:
            return True
        case [[str(), str()], [list() | dict(), list() | dict()]]:  # Coordinates, as text.
            return True
    return False


def is_cut_short(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated string") or not error.doc[error.pos :].strip()


def shown(name: str) -> str:
    """A long name could be a point in the wrong place."""
    return json.dumps(name) if len(name) <= 20 else "(not shown)"


def parse(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None


def _shallow(value: object, depth: int = 2) -> object:
    """No point nests deeper than {"x": [c0, c1]}, and a deep one could fail its whole request."""
    if isinstance(value, dict):
        return {name: _shallow(part, depth - 1) for name, part in value.items()} if depth else []
    if isinstance(value, list):
        return [_shallow(part, depth - 1) for part in value] if depth else []
    return value


class _Repeating(list[object]):
    """An object that gives a field twice. As a point, it goes out as an array, and is refused."""


def _object(fields: list[tuple[str, object]]) -> object:
    unique = dict(fields)
    return unique if len(unique) == len(fields) else _Repeating()


def _integer(text: str) -> object:
    """No field element has so many digits, and Python refuses to read some numbers that do."""
    return int(text) if len(text) < 1000 else []


def _fraction(text: str) -> object:
    """NaN and infinity could not be written as JSON again."""
    return number if math.isfinite(number := float(text)) else []


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_fraction, parse_constant=_fraction
)
