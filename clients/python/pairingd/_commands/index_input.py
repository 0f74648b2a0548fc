"""The files of `pairingd index import` and `search`."""

import io
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pairingd._api.index_records import Index
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.index_export import SETTINGS, unsealed
from pairingd._commands.index_values import read_bytes, read_encoding, read_point
from pairingd._commands.input_file import (
    Place,
    Repeating,
    Unreadable,
    json_values,
    named,
    text_of,
    unknown_fields,
)

_FORMATS = ("encoding", "point_format")
# A request, a reply or an index's description has these too, and they say nothing of documents.
_INCIDENTAL = ("name", "timeout_ms", "documents", "entries", "position", "cursor", "more")
_SEARCH_OPTIONS = ("match", "after", "until", "cursor", "backend", *_FORMATS)


class Header(NamedTuple):
    """What a file says beside its documents. The formats hold until the next one."""

    settings: dict[str, Any]
    formats: dict[str, Any]
    is_partial: bool
    """Whether the documents are one page of a longer listing."""


class Given(NamedTuple):
    """What should be a document, as yet unread."""

    place: Place
    value: object


def read_documents(
    lines: Iterable[str], flags: dict[str, Any], ignored: Collection[str], partial: bool
) -> Iterator[Header | Given]:
    """`flags` override the file's formats."""
    values = json_values(lines, vital=["documents", "index", "curve", *_FORMATS])
    for count, (line, value) in enumerate(unsealed(values, partial)):
        if _is_header(value):
            try:
                yield _header(value, flags, ignored)
            except ValueError as error:
                raise CannotFinishError(f"line {line}: {error}") from None
            value = value["documents"] if type(value.get("documents")) is list else []
        if type(value) is not list:
            yield Given(Place(line), value)
            continue
        for index, document in enumerate(value):
            yield Given(Place(line if count else None, index), document)


def _is_header(value: object) -> bool:
    telling = ("documents", "index", *SETTINGS, *_FORMATS)
    if not isinstance(value, dict) or "id" in value or isinstance(value.get("entries"), list):
        return False
    return not value.keys().isdisjoint(telling)


def _header(value: dict[str, Any], flags: dict[str, Any], ignored: Collection[str]) -> Header:
    """Settings may stand beside `documents`, or under `index`, which may also be just a name."""
    inner = value.get("index")
    if not isinstance(inner, dict | str | None):
        raise ValueError('"index" must be an object of settings, each given once')
    if type(value.get("documents", 0)) not in (list, int):
        raise ValueError('"documents" must be a list')
    fields: dict[str, Any] = {}
    for part in value, inner if isinstance(inner, dict) else {}:
        if fault := unknown_fields(part, ("index", *SETTINGS, *_FORMATS, *_INCIDENTAL), ignored):
            raise ValueError(f"the file {fault}")
        for name in (*SETTINGS, *_FORMATS):
            given = None if name in ignored else part.get(name)
            if given is not None and fields.setdefault(name, given) != given:
                raise ValueError(f"the file gives {name} twice, with different values")
    formats = {name: fields.pop(name, None) for name in _FORMATS} | flags
    formats["encoding"] = read_encoding(formats["encoding"])
    if "prefix" in fields:
        fields["prefix"] = read_bytes("the prefix", fields["prefix"], formats["encoding"])
    return Header(fields, formats, value.get("more") is True)


def read_search(
    file: io.BufferedReader, index: Index, flags: dict[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    """The trapdoors, and the options of a whole request, which `flags` override."""
    options: dict[str, Any] = {}
    given: list[tuple[str, object]] = []
    values = list(json_values(text_of(file), vital=["trapdoors"], words=True))
    try:
        for line, value in values:
            if isinstance(value, Unreadable):
                raise ValueError(f"line {line}: {value.message}")
            if isinstance(value, Repeating):
                raise ValueError(f"line {line} has a field twice")
            if isinstance(value, dict) and "trapdoors" in value:
                options = _search_options(value, alone=len(values) == 1)
                value = value["trapdoors"]
            elif not isinstance(value, list) or _is_one_point(value, index, flags):
                given.append((f"line {line}", value))
                continue
            given += [(f"trapdoors[{n}]", each) for n, each in enumerate(value)]
        options |= flags
        encoding = read_encoding(options.pop("encoding", None))
        trapdoors = [read_point(what, value, encoding) for what, value in given]
    except ValueError as error:
        raise CannotFinishError(str(error)) from None
    if not trapdoors:
        raise CannotFinishError("the input has no trapdoors")
    return trapdoors, options


def _search_options(request: dict[str, Any], alone: bool) -> dict[str, Any]:
    known = ("trapdoors", "name", "timeout_ms", *_SEARCH_OPTIONS)
    if unknown := request.keys() - known:
        raise ValueError(f"the request has unknown fields: {named(sorted(unknown))}")
    if not alone or type(request["trapdoors"]) is not list:
        raise ValueError('a request must be alone in its file, with a list in "trapdoors"')
    options = {name: request[name] for name in _SEARCH_OPTIONS if request.get(name) is not None}
    for name, value in options.items():
        if name not in ("after", "until"):
            if not isinstance(value, str):
                raise ValueError(f"{name} must be text")
        elif type(value) in (int, float) and value == int(value) >= 0:
            options[name] = int(value)
        else:
            raise ValueError(f"{name} must be a position, which is a whole number")
    return options


def _is_one_point(value: list[Any], index: Index, flags: dict[str, Any]) -> bool:
    """Tells a point's coordinates, or its bytes, from a list of trapdoors."""
    match value:
        case [int(), *_] | [{"c0": _} | {"A0": _}, *_]:
            return True
        case [[int() | str(), int() | str()], _] | [[int() | str(), int() | str()], _, _]:
            # Only G2 of a prime curve has two numbers in a coordinate.
            return index.group == "g1" and index.pairing not in ("eta_t", "tate")
        case [str(first), _] | [str(first), _, _]:
            return first.isdecimal() or (
                first.startswith("0x") and not _is_trapdoor(first, index, flags)
            )
    return False


def _is_trapdoor(text: str, index: Index, flags: dict[str, Any]) -> bool:
    from pairingd._local.groups import Curve

    curve = Curve(index.curve, point_format=flags.get("point_format"))
    with suppress(ValueError):
        (curve.g2 if index.group == "g1" else curve.g1).decode(read_bytes("", text, "hex"))
        return True
    return False
