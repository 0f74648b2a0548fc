"""`pairingd keygen` and `pairingd keys`."""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import click

from pairingd_server.auth.rights import read_grant
from pairingd_server.process.errors import SetupError
from pairingd_server.process.flags import checked

_PATH = click.Path(dir_okay=False, path_type=Path)
_SIZE = re.compile(r"\d+(\.\d+)? *([KMGTP]i?B|B)?", re.IGNORECASE | re.ASCII)
_file_option = click.option("--file", type=_PATH, required=True, help="The key file.")


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise click.ClickException(str(error)) from None


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}.", err=True)


def _moment(_context: object, _option: object, text: str | None) -> datetime | None:
    from pairingd_server.auth.key_file import parse_time

    try:
        return None if text is None else parse_time(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _rate(_context: object, _option: object, text: str | None) -> float | None:
    if text is None:
        return None
    if text.strip().lower() == "none":
        return math.inf
    rate = click.FLOAT(text)
    if not 0 < rate < math.inf:
        raise click.BadParameter("give a number above 0, or `none` for no limit")
    return float(rate)


def _label(text: str | None) -> str | None:
    from pairingd_server.auth.key_file import read_label

    return None if text is None else read_label(text)


def _grants(texts: tuple[str, ...]) -> list[str] | None:
    return [read_grant(each) for text in texts for each in text.split(",")] or None


def _storage(text: str | None) -> int | Literal["default"] | None:
    from pydantic import ByteSize, TypeAdapter

    from pairingd_server.auth.key_file import MAX_STORAGE

    if text is None:
        return None
    if text.strip().lower() == "default":
        return "default"
    # Pydantic would read the start of any text, and so take 1,000 for 1.
    if _SIZE.fullmatch(text.strip()):
        size = int(TypeAdapter(ByteSize).validate_python(text.strip()))
        if size <= MAX_STORAGE:
            return size
    raise ValueError("give a size such as 500MB or 20GiB, a number of bytes, or `default`")


@click.command()
@click.argument("tenant")
@click.option(
    "--file", type=_PATH, required=True, help="The key file, which is made if it is not there."
)
@click.option("--admin", is_flag=True, help="Let the key drain and resume cards, and see tenants.")
@click.option(
    "--expires",
    callback=_moment,
    metavar="WHEN",
    help="An ISO 8601 date or time at which the key stops working; UTC unless it says otherwise.",
)
@click.option(
    "--scope",
    type=click.Choice(["add"]),
    help="Make a sender's key, which can add documents and no more: the same as --allow 'add:*'.",
)
@click.option(
    "--label", callback=checked(_label), help="Whose key it is, for `keys list` and the log."
)
@click.option(
    "--allow",
    multiple=True,
    callback=checked(_grants),
    metavar="RIGHT:NAME",
    help="Give the key only this right: add, search or manage, on the indexes and archives whose "
    "names match. * stands for anything. It may be repeated.",
)
def keygen(
    tenant: str,
    file: Path,
    admin: bool,
    expires: datetime | None,
    scope: Literal["add"] | None,
    label: str | None,
    allow: list[str] | None,
) -> None:
    """Print a new key for TENANT, and add its hash to the key file.

    The key is not stored, and cannot be shown again. A running service accepts it at once.
    """
    from pairingd_server.auth.key_file import add_key, read_text

    kinds = {"--admin": admin, "--scope": scope, "--allow": allow}
    if len(given := [flag for flag, value in kinds.items() if value]) > 1:
        raise click.UsageError(f"{' and '.join(given)} contradict each other")
    with _reporting():
        exists = os.path.exists(file)  # noqa: PTH110 (Path's raises on a folder that is closed)
        was_empty = exists and not read_text(file).strip()
        click.echo(add_key(file, tenant, admin, expires, scope, label, allow))
    if was_empty:
        _warn([f"{file} was empty, so this is the only key that a service will accept"])
    if expires and expires <= datetime.now(UTC):
        _warn([f"this key expired at {expires.isoformat()}"])


@click.group()
def keys() -> None:
    """List, revoke and limit the keys in a key file."""


@keys.command("list")
@_file_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list instead of a table.")
def list_keys(file: Path, as_json: bool) -> None:
    """Show each key's id and tenant, and what limits it."""
    from pairingd_server.auth.key_file import parse_time, read

    with _reporting():
        contents = read(file)
    rows = [
        {"id": key.id}
        | key.model_dump(exclude={"sha256"})
        | contents.limits_of(key.tenant).model_dump()
        for key in contents.keys
    ]
    if as_json:
        click.echo(json.dumps(rows, indent=2))
        return
    for row in rows:
        if row["expires"] and parse_time(row["expires"]) <= datetime.now(UTC):
            row["expires"] += " (expired)"
    names = ["id", "tenant", "admin", "created", "expires", "scope", "rate", "weight"]
    names += ["storage", "label", "allow"]
    table = [[name.upper() for name in names], *([_cell(row[n]) for n in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ",".join(value) or "nothing"
    if isinstance(value, float):
        return f"{value:.10g}"
    return "-" if value in (None, "") else str(value)


@keys.command()
@click.argument("key_id", metavar="ID")
@_file_option
def revoke(key_id: str, file: Path) -> None:
    """Remove the key that `keys list` calls ID. A running service refuses it at once."""
    from pairingd_server.auth.key_file import ID_DIGITS, editing

    start = key_id.strip().lower()
    if len(start) < ID_DIGITS:
        raise click.UsageError(
            f"an id has {ID_DIGITS} hexadecimal characters; `pairingd keys list` shows each key's"
        )
    with _reporting(), editing(file) as contents:
        found = [key for key in contents.keys if key.sha256.lower().startswith(start)]
        if not found:
            raise click.ClickException(f"no key in {file} has that id; see `pairingd keys list`")
        if len({key.sha256.lower() for key in found}) > 1:
            raise click.ClickException("several keys have that id; give the whole sha256")
        contents.keys = [key for key in contents.keys if key not in found]
    click.echo(f"Revoked key {found[0].id} of {found[0].tenant}.")
    _warn(contents.warnings())


@keys.command()
@_file_option
def check(file: Path) -> None:
    """Say whether a running service could load the key file."""
    from pairingd_server.auth.key_file import parse_update, read_text

    with _reporting():
        contents = parse_update(file, read_text(file))
    click.echo(f"{file} loads: version {contents.version}, keys: {len(contents.keys)}.")
    _warn(contents.warnings())


@keys.command()
@click.argument("tenant")
@_file_option
@click.option(
    "--rate", callback=_rate, metavar="N", help="Pairs a second on each replica, or `none`."
)
@click.option("--weight", type=float, metavar="W", help="Its share of a busy pool; 1 by default.")
@click.option(
    "--storage",
    callback=checked(_storage),
    metavar="SIZE",
    help="What it may store, such as 20GiB; or `default`, for the service's --max-tenant-bytes.",
)
def limit(
    tenant: str,
    file: Path,
    rate: float | None,
    weight: float | None,
    storage: int | Literal["default"] | None,
) -> None:
    """Set TENANT's rate, weight and quota, and print them. What is not given stays as it is."""
    from pairingd_server.auth.key_file import MAX_WEIGHT, MIN_WEIGHT, editing

    if weight is not None and not MIN_WEIGHT <= weight <= MAX_WEIGHT:
        raise click.UsageError(f"--weight goes from {MIN_WEIGHT:g} to {MAX_WEIGHT:g}")
    with _reporting(), editing(file) as contents:
        if tenant not in {*contents.tenants, *(key.tenant for key in contents.keys)}:
            raise click.ClickException(f"that tenant has no key in {file}")
        limits = contents.tenants[tenant] = contents.limits_of(tenant)
        if rate is not None:
            limits.rate = None if rate == math.inf else rate
        if weight is not None:
            limits.weight = weight
        if storage is not None:
            limits.storage = None if storage == "default" else storage
    shares = f"rate {_cell(limits.rate or 'none')}, weight {_cell(limits.weight)}"
    quota = "" if limits.storage is None else f", storage {limits.storage} bytes"
    click.echo(f"{tenant}: {shares}{quota}")
