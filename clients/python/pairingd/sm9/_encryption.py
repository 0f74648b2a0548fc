"""The keys of encryption and key encapsulation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from pairingd._api.call import Answer
from pairingd._api.results import Results
from pairingd.errors import VerificationError
from pairingd.sm9._errors import DecryptionError, translated
from pairingd.sm9._keys import Identity, MasterKey, PublicKey, UserKey, encoded, encoded_all

if TYPE_CHECKING:
    from pairingd._api.clients import Client

Form: TypeAlias = Literal["der", "gmssl", "bare"]

_KEY_BYTES = 32


class Encapsulation(NamedTuple):
    key: bytes
    """The secret, which the sender keeps."""
    ciphertext: bytes
    """The point from which the recipient derives it."""

    def __repr__(self) -> str:
        return f"<Encapsulation of {len(self.key)} bytes>"


class EncryptionPublicKey(PublicKey):
    """All that a sender needs. Keep one: it grows quicker with use, and threads may share it."""

    _SIGNING = False

    def encrypt(self, identity: Identity, message: bytes, *, form: Form = "der") -> bytes:
        """A ciphertext: the standard's DER, GmSSL's variant of that, or bare C1 ‖ C3 ‖ C2."""
        return self.encrypt_all([(identity, message)], form=form)[0]

    def encrypt_all(
        self, messages: Iterable[tuple[Identity, bytes]], *, form: Form = "der"
    ) -> list[bytes]:
        """`encrypt` on each identity and its message."""
        items = [(encoded(identity), message) for identity, message in messages]
        with translated():
            return self._native.encrypt(items, form)

    def encapsulate(self, identity: Identity, length: int = _KEY_BYTES) -> Encapsulation:
        """A fresh key of `length` bytes, and the ciphertext that carries it to the identity."""
        return self.encapsulate_all([identity], length)[0]

    def encapsulate_all(
        self, identities: Iterable[Identity], length: int = _KEY_BYTES
    ) -> list[Encapsulation]:
        with translated():
            made = self._native.encapsulate(encoded_all(identities), length)
        return list(map(Encapsulation._make, made))


class EncryptionKey(UserKey[EncryptionPublicKey]):
    """What opens the ciphertexts for one identity. It must be given that identity to do so."""

    _SIGNING = False
    _PUBLIC = EncryptionPublicKey

    def decrypt(self, ciphertext: bytes, *, sm4: bool = False) -> bytes:
        """The message, from a ciphertext in any form. `sm4` says that a bare one is under SM4."""
        return _only(self.decrypt_all([ciphertext], sm4=sm4))

    def decrypt_all(
        self,
        ciphertexts: Iterable[bytes],
        *,
        sm4: bool = False,
        client: "Client | None" = None,
        split_with: "Client | None" = None,
    ) -> Results[bytes]:
        """The message of each. Reading that of one that does not open raises `DecryptionError`.

        The services of `client` and `split_with` each pair with a random share of the key, from
        which neither learns anything by itself. `client` alone gets the key blinded.
        """
        listed = list(ciphertexts)
        if client is None:
            if split_with is not None:
                raise TypeError("split_with needs client, for the key's other share")
            with translated():
                return _results(self._native.decrypt(listed, sm4, None))

        def pair(points: list[bytes]) -> list[bytes]:
            key = self.to_bytes()
            return list(client.pairings("sm9", points, g2=key, blind="g2", split_with=split_with))

        with translated():
            messages = self._native.decrypt(listed, sm4, pair)
        # A wrong pairing looks just like a damaged ciphertext, so those are tried again here.
        failed = [each for each, message in zip(listed, messages, strict=True) if message is None]
        if self._native.decrypt(failed, sm4, None) != [None] * len(failed):
            raise VerificationError("a service gave a wrong pairing")
        return _results(messages)

    def decapsulate(self, ciphertext: bytes, length: int = _KEY_BYTES) -> bytes:
        """The key that it carries. Any other point of the curve gives some other key."""
        return _only(self.decapsulate_all([ciphertext], length))

    def decapsulate_all(
        self, ciphertexts: Iterable[bytes], length: int = _KEY_BYTES
    ) -> Results[bytes]:
        with translated():
            return _results(self._native.decapsulate(list(ciphertexts), length))


class EncryptionMasterKey(MasterKey[EncryptionPublicKey, EncryptionKey]):
    """It makes every identity's encryption key, so its holder can read everything."""

    _SIGNING = False
    _PUBLIC = EncryptionPublicKey
    _USER = EncryptionKey


def _only(results: Results[bytes]) -> bytes:
    """Its error has no index, since the caller gave no list."""
    if error := results.errors.get(0):
        error.index = None
    return results[0]


def _results(opened: list[bytes | None]) -> Results[bytes]:
    cause = "the ciphertext is damaged, or is not for this key"
    return Results(
        [DecryptionError(cause) if each is None else Answer(each, ("local",)) for each in opened]
    )
