"""A user's key, from an authority's server."""

import base64
from typing import TYPE_CHECKING, overload

from pairingd.sm9._encryption import EncryptionKey, EncryptionPublicKey
from pairingd.sm9._signing import SigningKey, SigningPublicKey

if TYPE_CHECKING:
    from pairingd.ibe import Login

# An SM9 key cannot be put together from shares, so its authority has one server.
_SERVER = 1


@overload
def fetch_key(login: "Login", public_key: EncryptionPublicKey) -> EncryptionKey: ...
@overload
def fetch_key(login: "Login", public_key: SigningPublicKey) -> SigningKey: ...
def fetch_key(
    login: "Login", public_key: EncryptionPublicKey | SigningPublicKey
) -> EncryptionKey | SigningKey:
    """The key of the login's name under this master public key. It raises `ibe.LoginError`."""
    from pairingd.ibe import LoginError
    from pairingd.ibe._servers import Failure, Request

    servers, one_time_key = login._servers, login._one_time_key
    if list(servers.urls) != [_SERVER]:
        raise LoginError("only an authority with one server issues SM9 keys")
    body = {
        "master_public_key": bytes(public_key).hex(),
        "one_time_key": one_time_key.public_key().to_text(),
    }
    request = Request("/v1/sm9/key", body, login._tokens[_SERVER])
    reply = servers.ask({_SERVER: request}, bool)[_SERVER]
    if not isinstance(reply, Failure):
        try:
            point = one_time_key.decrypt(base64.b64decode(reply["key"])) or b""
            identity = str.encode(reply["name"])
            if isinstance(public_key, SigningPublicKey):
                return SigningKey.from_bytes(point, public_key, identity)
            return EncryptionKey.from_bytes(point, public_key, identity)
        except (KeyError, TypeError, ValueError):
            reply = Failure("lied", "gave a key that does not fit the master public key")
    raise LoginError(*servers.describe({_SERVER: reply}))
