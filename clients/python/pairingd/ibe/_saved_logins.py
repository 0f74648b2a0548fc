"""What `pairingd login` keeps for `pairingd decrypt`: a login, and the keys fetched under it.

They are found by the authority's fingerprint, and hold its URLs, so a token goes only where the
user logged in, whatever a file names.
"""

import json
from pathlib import Path

import platformdirs

from pairingd import _native
from pairingd._local.files import write_secret
from pairingd.ibe._authority import Authority
from pairingd.ibe._errors import LoginError
from pairingd.ibe._keys import PrivateKey, load_all
from pairingd.ibe._login import Login
from pairingd.ibe._servers import Servers

_VERSION = 1


def folder() -> Path:
    return platformdirs.user_state_path("pairingd") / "logins"


def save(login: Login, key: PrivateKey) -> None:
    """Takes the place of an earlier login, and of its keys if they were someone else's."""
    servers = login._servers
    saved = {
        "version": _VERSION,
        "authority": json.loads(login.authority.to_json()),
        "tokens": login._tokens,
        "one_time_key": login._one_time_key.to_text(),
        "ca_file": servers.ca_file and str(Path(servers.ca_file).absolute()),
        "allow_cleartext": servers.allow_cleartext,
    }
    folder().mkdir(0o700, parents=True, exist_ok=True)
    keep(key)
    write_secret(folder() / f"{key.authority}.json", json.dumps(saved).encode(), replace=True)


def load(fingerprint: str) -> Login | None:
    path = folder() / f"{fingerprint}.json"
    if not path.exists():
        return None
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] != _VERSION:
            raise ValueError
        authority = Authority(json.dumps(saved["authority"]))
        servers = Servers(authority.urls, saved["ca_file"], saved["allow_cleartext"])
        tokens = {number: saved["tokens"].get(str(number)) for number in authority.urls}
        tokens = {number: token for number, token in tokens.items() if token}
        return Login(authority, servers, tokens, _native.OneTimeKey(saved["one_time_key"]))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise LoginError(f"the login in {path} cannot be read") from None


def kept(fingerprint: str) -> list[_native.IbePrivateKey]:
    """They can be fetched again, so a damaged file counts as none."""
    try:
        return load_all(folder() / f"{fingerprint}.key")
    except (FileNotFoundError, ValueError):
        return []


def keep(key: PrivateKey) -> None:
    earlier = [each for each in kept(key.authority) if each.name == key.name]
    [merged] = _native.IbePrivateKey.merge([key._native, *earlier])
    PrivateKey(merged).save(folder() / f"{key.authority}.key", replace=True)


def forget(fingerprint: str = "*") -> None:
    for path in folder().glob(f"{fingerprint}.*"):
        path.unlink()
