"""The keys of signatures."""

from collections.abc import Iterable

from pairingd._api.call import Answer
from pairingd._api.results import Results
from pairingd.sm9._keys import Identity, MasterKey, PublicKey, UserKey, encoded


class SigningPublicKey(PublicKey):
    """All that a verifier needs. Threads may share it."""

    _SIGNING = True

    def verify(self, identity: Identity, message: bytes, signature: bytes) -> bool:
        """Whether the identity signed the message. The signature is DER, or bare h ‖ S."""
        return self._native.verify([(encoded(identity), message, signature)])[0]

    def verify_all(self, signatures: Iterable[tuple[Identity, bytes, bytes]]) -> Results[bool]:
        """`verify` on each identity, message and signature. A malformed signature is false."""
        items = [(encoded(identity), message, each) for identity, message, each in signatures]
        return Results([Answer(verdict, ("local",)) for verdict in self._native.verify(items)])


class SigningKey(UserKey[SigningPublicKey]):
    """What signs in one identity's name. Keep one: it grows quicker with use."""

    _SIGNING = True
    _PUBLIC = SigningPublicKey

    def sign(self, message: bytes) -> bytes:
        """A signature, in the standard's DER."""
        return self.sign_all([message])[0]

    def sign_all(self, messages: Iterable[bytes]) -> list[bytes]:
        return self._native.sign(list(messages))


class SigningMasterKey(MasterKey[SigningPublicKey, SigningKey]):
    """It makes every identity's signing key, so its holder can sign in any name."""

    _SIGNING = True
    _PUBLIC = SigningPublicKey
    _USER = SigningKey
