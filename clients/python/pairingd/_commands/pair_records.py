"""One pair of a file. Its fields pass through unread, for the service to judge."""

from collections.abc import Collection
from typing import NamedTuple

from pairingd._api.call import Item, Slot
from pairingd._commands.input_file import Repeating, Unreadable, parse, shallow, unknown_fields
from pairingd.errors import BadEncodingError, BadJsonError, BadRequestError

SIDES = ("g1", "g2")
# A wrong type in one of these would fail its whole request.
_TYPES = {"g1_message": (str,), "g2_message": (str,), "scalar": (str, int)}
FIELDS = (*SIDES, *_TYPES, "id")


class Record(NamedTuple):
    """A pair or its error, with the id that its result will carry."""

    slot: Slot
    id: object = None


def read_record(value: object, ignored: Collection[str] = ()) -> Record:
    if isinstance(value, Unreadable):
        return Record(BadJsonError(value.message))
    if isinstance(value, Repeating):
        return Record(BadRequestError("the pair has a field twice"))
    if isinstance(value, list) and len(value) == len(SIDES):
        value = dict(zip(SIDES, value, strict=True))
    if not isinstance(value, dict):
        return Record(BadRequestError('a pair must be an object, {"g1", "g2"}, or [g1, g2]'))
    fields = {name: shallow(part) for name, part in value.items() if name not in ignored}
    if isinstance(label := fields.pop("id", None), dict | list):
        return Record(BadRequestError("the pair's id must be text or a number"))
    if fault := unknown_fields(fields, FIELDS):
        return Record(BadRequestError(f"the pair {fault}"), label)
    for name in fields.keys() & _TYPES.keys():
        if type(fields[name]) not in _TYPES[name]:
            return Record(BadEncodingError(f"{name} must be text"), label)
    return Record(Item((), fields=fields), label)


def read_point(text: str) -> object:
    """A point in a flag or a cell: JSON, or hex or base64 with no quotes around it."""
    return shallow(parse(text)) if text.lstrip().startswith(("[", "{", '"')) else text
