"""Private keys and shares. Neither can be printed or pickled, and only `save` writes one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO, Self

from pairingd import _native
from pairingd._local.files import StrPath, write_secret
from pairingd._local.key_files import read_text
from pairingd.errors import BadKeyError, VerificationError
from pairingd.ibe._errors import BY_CODE, translated

if TYPE_CHECKING:
    from pairingd._api.clients import Client
    from pairingd._api.results import Results


class Share:
    """One server's share of an authority's secret."""

    def __init__(self, native: _native.IbeShare) -> None:
        self._native = native

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with translated(f"{path}: "):
            return cls(_native.IbeShare(read_text(path)))

    def save(self, path: StrPath) -> None:
        """Writes a new file that only its owner can read."""
        write_secret(path, self._native.to_text().encode())

    @property
    def number(self) -> int:
        """Its server's place in the authority's list, from 1."""
        return self._native.number

    def __repr__(self) -> str:
        return f"<Share {self.number} of the authority {self._native.authority}>"


class PrivateKey:
    """What opens the files that were sent to one name, in some epochs."""

    def __init__(self, native: _native.IbePrivateKey) -> None:
        self._native = native

    @classmethod
    def load(cls, path: StrPath) -> Self:
        keys = load_all(path)
        if len(keys) > 1:
            raise BadKeyError(f"{path} has the keys of several names or authorities")
        return cls(keys[0])

    def save(self, path: StrPath, *, replace: bool = False) -> None:
        """Writes a file that only its owner can read, which `age -i` takes too."""
        write_secret(path, self._native.to_text().encode(), replace=replace)

    @property
    def name(self) -> str:
        return self._native.name

    @property
    def authority(self) -> str:
        """The fingerprint of the authority that issued it."""
        return self._native.authority

    @property
    def epochs(self) -> list[int]:
        return self._native.epochs

    def decrypt(self, encrypted: bytes | str) -> bytes:
        """The plaintext of an age file, binary or armoured."""
        [outcome] = _native.ibe_decrypt_all([self._native], [_as_bytes(encrypted)], None)
        if isinstance(outcome, tuple):
            raise BY_CODE[outcome[0]](outcome[1])
        return outcome

    def decrypt_stream(self, source: BinaryIO, sink: BinaryIO) -> None:
        """Decrypts a file of any size. After an error, `sink` may hold the plaintext's start."""
        with translated():
            _native.IbeFile(source).decrypt([self._native], sink)

    def decrypt_all(
        self,
        files: Iterable[bytes | str],
        *,
        client: "Client | None" = None,
        split_with: "Client | None" = None,
    ) -> "Results[bytes]":
        """The plaintext of each file. Reading that of one that does not open raises its error.

        `client` and `split_with` are two operators' services, which then do the pairings. Each gets
        a random share of the key, so neither learns it or any plaintext unless they collude.
        `client` alone gets the key blinded.
        """
        from pairingd._api.call import Answer
        from pairingd._api.results import Results

        if client is None and split_with is not None:
            raise TypeError("split_with needs client, for the key's other share")
        if isinstance(files, bytes | str):
            raise TypeError("decrypt_all takes a list of files, not one")
        keys, given = [self._native], list(map(_as_bytes, files))

        def pair(points: list[bytes], key: bytes) -> list[bytes]:
            assert client is not None
            return list(
                client.pairings("bls12-381", points, g2=key, blind="g2", split_with=split_with)
            )

        outcomes = _native.ibe_decrypt_all(keys, given, None if client is None else pair)
        if client is not None:
            # A wrong pairing looks just like a file that is for someone else.
            shut = [file for file, each in zip(given, outcomes, strict=True) if type(each) is tuple]
            if any(type(each) is bytes for each in _native.ibe_decrypt_all(keys, shut, None)):
                raise VerificationError("a service gave a wrong pairing")
        return Results(
            [
                BY_CODE[each[0]](each[1]) if isinstance(each, tuple) else Answer(each, ("local",))
                for each in outcomes
            ]
        )

    def __repr__(self) -> str:
        return f"<PrivateKey of {self.name}, for {len(self.epochs)} epochs>"


def _as_bytes(file: bytes | str) -> bytes:
    return file.encode(errors="replace") if isinstance(file, str) else file


def load_all(path: StrPath) -> list[_native.IbePrivateKey]:
    """The keys in a file, which may be several files joined."""
    with translated(f"{path}: "):
        return _native.IbePrivateKey.read_all(read_text(path))
