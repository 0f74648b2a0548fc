"""The flags and the files that `pairingd sm9` and `pairingd verify sm9` share."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

import click

from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.ibe_options import FILE, NEW_FILE

if TYPE_CHECKING:
    from pairingd._native import Sm9Key
    from pairingd.sm9._keys import Key

_Decorator = Callable[[Callable[..., None]], Callable[..., None]]

# Past this, the native module refuses to encrypt.
_LONGEST_MESSAGE_BYTES = 1 << 30
_LONGEST_HEADER_BYTES = 256


def _together(*decorators: _Decorator) -> _Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def read_password(path: Path | None) -> bytes | None:
    """The file's first line, without a byte-order mark."""
    if path is None:
        return None
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeError:
        raise CannotFinishError(f"{path} is not text") from None
    lines = text.encode(errors="surrogateescape").splitlines()
    if not (lines and lines[0]):
        raise CannotFinishError(f"{path} has no password in its first line")
    return lines[0]


def _password_option(flag: str, name: str, help: str) -> _Decorator:
    return click.option(
        flag, name, type=FILE, callback=lambda _c, _o, path: read_password(path), help=help
    )


def identity_option(help: str) -> _Decorator:
    """Its bytes are those that were typed, whatever the locale."""
    return click.option(
        "--id",
        "identity",
        required=True,
        callback=lambda _c, _o, text: os.fsencode(text),
        help=help,
    )


password_option = _password_option(
    "--password-file", "password", "The password of the key that is read. A terminal asks for it."
)
public_option = click.option("--public", type=FILE, required=True, help="The master public key.")
key_options = _together(
    click.option("--key", type=FILE, required=True, help="The user's private key."), password_option
)
new_key_options = _together(
    click.option("-o", "--output", type=NEW_FILE, required=True, help="The private key's file."),
    _password_option(
        "--new-password-file", "new_password", "A password for it, which GmSSL's commands need."
    ),
    click.option(
        "--format",
        "file_format",
        type=click.Choice(["pem", "pkcs8-pem", "der"], case_sensitive=False),
        default="pem",
        show_default=True,
        help="pkcs8-pem has the label that GmSSL 3.2 wants.",
    ),
)
signature_options = _together(
    public_option,
    identity_option("Who is said to have signed."),
    click.option("--signature", type=FILE, required=True, help="Its file: DER, or bare h and S."),
)


def load(path: Path, password: bytes | None) -> "Sm9Key":
    """A key of any kind."""
    from pairingd.sm9._errors import PasswordError
    from pairingd.sm9._keys import load_key

    try:
        return load_key(path, password)
    except PasswordError as error:
        if password is not None:
            raise
        if not sys.stderr.isatty():
            raise CannotFinishError(f"{error}; give --password-file") from None
    return load_key(path, click.prompt(f"The password of {path}", hide_input=True, err=True))


def refuse_existing(*paths: Path) -> None:
    for path in paths:
        if path.is_file():
            raise CannotFinishError(f"{path} exists, and is left as it is")


def save(key: "Key", output: Path, new_password: bytes | None, file_format: Any) -> None:
    refuse_existing(output)
    key.save(output, password=new_password, format=file_format)


def read_whole(source: BinaryIO) -> bytes:
    most = _LONGEST_MESSAGE_BYTES + _LONGEST_HEADER_BYTES
    data = bytearray()
    while chunk := source.read(1 << 20):
        data += chunk
        if len(data) > most:
            raise CannotFinishError(f"{source.name} has over 1 GiB")
    return bytes(data)


def read_signature(path: Path) -> bytes:
    from pairingd import _native

    with path.open("rb") as file:
        signature = file.read(_LONGEST_HEADER_BYTES)
    if _native.sm9_signature_parts(signature) is None:
        _invalid(f"{path} holds no SM9 signature, or is damaged")
    return signature


def print_verdict(valid: bool) -> None:
    if not valid:
        _invalid("the signature is not this identity's, for this message and master public key")
    click.echo("valid")


def _invalid(cause: str) -> NoReturn:
    click.echo(f"invalid: {cause}")
    raise SystemExit(1)
