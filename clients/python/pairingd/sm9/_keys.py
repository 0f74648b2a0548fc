"""What the six kinds of key share: their bytes, their files and their identities."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar

from pairingd import _native
from pairingd._local.files import StrPath, output_file
from pairingd.sm9._errors import BadArgumentError, BadKeyError, translated

# Text stands for its UTF-8 bytes, exactly as they are.
Identity: TypeAlias = bytes | str
Password: TypeAlias = bytes | str | None
FileFormat: TypeAlias = Literal["pem", "pkcs8-pem", "der"]

_LONGEST_FILE_BYTES = 1 << 16
_DER_SEQUENCE = b"\x30"
_KIND_NAMES = {
    (False, "master"): "an encryption master key",
    (False, "public"): "an encryption master public key",
    (False, "user"): "a user's encryption key",
    (True, "master"): "a signing master key",
    (True, "public"): "a signing master public key",
    (True, "user"): "a user's signing key",
}


def encoded(text: bytes | str) -> bytes:
    try:
        return text.encode() if isinstance(text, str) else text
    except UnicodeEncodeError:
        raise BadArgumentError("an identity or a password is not valid Unicode") from None


def encoded_all(identities: Iterable[Identity]) -> list[bytes]:
    if isinstance(identities, str | bytes):
        raise TypeError("this takes a list of identities, not one")
    return list(map(encoded, identities))


def read_key(data: bytes | str, password: Password, prefix: str = "") -> _native.Sm9Key:
    """A key of any kind, from DER, or from PEM in any of Unicode's encodings."""
    if isinstance(data, str):
        data = data.encode(errors="replace")
    elif not data.startswith(_DER_SEQUENCE):
        data = data.decode(json.detect_encoding(data), "replace").encode()
    with translated(prefix):
        return _native.Sm9Key.read(data, None if password is None else encoded(password))


def load_key(path: StrPath, password: Password) -> _native.Sm9Key:
    with Path(path).open("rb") as file:
        data = file.read(_LONGEST_FILE_BYTES + 1)
    if len(data) > _LONGEST_FILE_BYTES:
        raise BadKeyError(f"{path} is too large to be a key")
    return read_key(data, password, f"{path}: ")


def wrong_kind(name: object, key: _native.Sm9Key, wanted: str) -> BadKeyError:
    return BadKeyError(f"{name} is {_KIND_NAMES[key.kind]}, but {wanted} is needed")


class Key:
    """No key can be pickled, and printing one shows no secret."""

    _SIGNING: ClassVar[bool]
    _ROLE: ClassVar[str]

    def __init__(self, native: _native.Sm9Key, name: object = "it") -> None:
        if native.kind != (self._SIGNING, self._ROLE):
            raise wrong_kind(name, native, _KIND_NAMES[self._SIGNING, self._ROLE])
        self._native = native

    def to_bytes(self) -> bytes:
        """A master key's 32 bytes, or another key's uncompressed point."""
        return self._native.to_bytes()

    def to_der(self, *, password: Password = None) -> bytes:
        """The key's own SEQUENCE or, with a password, its PKCS #8 under that."""
        return self._file("der", password)

    def to_pem(self, *, password: Password = None) -> bytes:
        """GmSSL reads a private key's PEM only if it has a password."""
        return self._file("pem", password)

    def save(
        self,
        path: StrPath,
        *,
        password: Password = None,
        format: FileFormat = "pem",
        replace: bool = False,
    ) -> None:
        """Writes a new file. Only its owner can read that of a private key."""
        data, private = self._file(format, password), self._ROLE != "public"
        with output_file(path, replace=replace, private=private, durable=True) as file:
            file.write(data)

    def _file(self, format: FileFormat, password: Password) -> bytes:
        secret = None if password is None else encoded(password)
        with translated():
            match format:
                case "der":
                    return self._native.to_der(secret)
                case "pem" | "pkcs8-pem":
                    return self._native.to_pem(secret, format == "pkcs8-pem")
        raise BadArgumentError("format is pem, pkcs8-pem or der")

    def __repr__(self) -> str:
        return f"<sm9.{type(self).__name__}>"


class PublicKey(Key):
    _ROLE = "public"

    @classmethod
    def from_bytes(cls, point: bytes) -> Self:
        """From its point, in any of the standard's forms."""
        with translated():
            return cls(_native.Sm9Key.public(cls._SIGNING, point))

    @classmethod
    def from_der(cls, data: bytes | str) -> Self:
        """From the contents of a file, in DER or PEM."""
        return cls(read_key(data, None))

    from_pem = from_der

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(load_key(path, None), path)

    def __bytes__(self) -> bytes:
        return self.to_bytes()

    def __eq__(self, other: object) -> bool:
        return bytes(self) == bytes(other) if isinstance(other, PublicKey) else NotImplemented

    def __hash__(self) -> int:
        return hash(bytes(self))


_Public = TypeVar("_Public", bound=PublicKey)


class _PrivateKey(Key, Generic[_Public]):
    _PUBLIC: type[_Public]

    @property
    def public_key(self) -> _Public:
        """The master public key."""
        return self._PUBLIC(self._native.public_key())


class UserKey(_PrivateKey[_Public]):
    """A key's file does not say whose it is. An identity that is given is checked by a pairing."""

    _ROLE = "user"

    @classmethod
    def from_bytes(
        cls, point: bytes, public_key: _Public, identity: Identity | None = None
    ) -> Self:
        with translated():
            return cls(public_key._native.user(point))._of(identity)

    @classmethod
    def from_der(
        cls, data: bytes | str, identity: Identity | None = None, *, password: Password = None
    ) -> Self:
        """From the contents of a file, in DER or PEM."""
        return cls(read_key(data, password))._of(identity)

    from_pem = from_der

    @classmethod
    def load(
        cls, path: StrPath, identity: Identity | None = None, *, password: Password = None
    ) -> Self:
        return cls(load_key(path, password), path)._of(identity)

    @property
    def identity(self) -> bytes | None:
        return self._native.identity

    def _of(self, identity: Identity | None) -> Self:
        if identity is None:
            return self
        with translated():
            return type(self)(self._native.with_identity(encoded(identity)))


_User = TypeVar("_User", bound=UserKey[Any])


class MasterKey(_PrivateKey[_Public], Generic[_Public, _User]):
    _ROLE = "master"
    _USER: type[_User]

    @classmethod
    def generate(cls) -> Self:
        return cls(_native.Sm9Key.master(cls._SIGNING, None))

    @classmethod
    def from_bytes(cls, secret: bytes) -> Self:
        with translated():
            return cls(_native.Sm9Key.master(cls._SIGNING, secret))

    @classmethod
    def from_der(cls, data: bytes | str, *, password: Password = None) -> Self:
        """From the contents of a file, in DER or PEM."""
        return cls(read_key(data, password))

    from_pem = from_der

    @classmethod
    def load(cls, path: StrPath, *, password: Password = None) -> Self:
        return cls(load_key(path, password), path)

    def extract(self, identity: Identity) -> _User:
        """The identity's private key."""
        return self.extract_all([identity])[0]

    def extract_all(self, identities: Iterable[Identity]) -> list[_User]:
        with translated():
            return list(map(self._USER, self._native.extract(encoded_all(identities))))
