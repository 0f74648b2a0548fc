"""A login at an authority, and the keys that it fetches."""

import base64
import hashlib
import json
import logging
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self
from urllib.parse import urlsplit

from pairingd import _native
from pairingd._local.files import StrPath
from pairingd._transport.cleartext import is_loopback
from pairingd.ibe._authority import Authority
from pairingd.ibe._errors import LoginError, translated
from pairingd.ibe._keys import PrivateKey
from pairingd.ibe._servers import Failure, Reply, Request, Servers, failures_among, printable

EPOCHS_IN_A_REQUEST = 1024

_JWT = re.compile(r"[\w-]+\.([\w-]+)\.[\w-]*", re.ASCII)
_LIED = Failure("lied", "lied: its part of the key is wrong")
_log = logging.getLogger("pairingd.ibe")


class _BadTokenError(LoginError):
    """A server found the token false, which may be the fault of the one that passed it on."""


class Login:
    """Tokens that an authority's servers take. They last as long as the provider says.

    A server that is down or lies, while enough others serve, is named in a warning to the logger
    `pairingd.ibe`.
    """

    def __init__(
        self,
        authority: Authority,
        servers: Servers,
        tokens: Mapping[int, str],
        one_time_key: _native.OneTimeKey,
    ) -> None:
        self.authority = authority
        self._servers = servers
        self._tokens = tokens
        self._one_time_key = one_time_key
        self._fetched: dict[tuple[int, ...], PrivateKey] = {}

    @classmethod
    def with_tokens(
        cls,
        authority: Authority,
        tokens: Iterable[str],
        *,
        ca_file: StrPath | None = None,
        allow_cleartext: bool = False,
    ) -> Self:
        """For a program. Each token goes only to the server whose URL is its sole audience."""
        servers = _servers_of(authority, ca_file, allow_cleartext)
        numbers = {url: number for number, url in servers.urls.items()}
        by_server = {}
        for place, token in enumerate(map(str.strip, tokens), 1):
            match _claims(token).get("aud"):
                case str(audience) | [str(audience)] if audience.rstrip("/") in numbers:
                    by_server[numbers[audience.rstrip("/")]] = token
                case _:
                    raise LoginError(
                        f"token {place} is not a JWT whose sole audience is a server's URL: "
                        + ", ".join(numbers)
                    )
        if len(by_server) < authority.threshold:
            raise LoginError(f"a key takes tokens for {authority.threshold} different servers")
        return cls(authority, servers, by_server, _native.OneTimeKey.generate())

    @classmethod
    def in_browser(
        cls,
        authority: Authority,
        *,
        port: int = 0,
        show: Callable[[str], object] | None = None,
        ca_file: StrPath | None = None,
        allow_cleartext: bool = False,
    ) -> Self:
        """For a person. `show` is given the URL to visit, in place of opening a browser."""
        from pairingd.ibe._browser import Browser, open_in_browser

        servers = _servers_of(authority, ca_file, allow_cleartext)
        endpoint, client_id, relays = _provider(servers, authority.threshold)
        one_time_key = _native.OneTimeKey.generate()
        nonce = one_time_key.public_key().nonce(bytes.fromhex(authority.fingerprint))
        parameters = {"response_type": "code", "scope": "openid email", "client_id": client_id}
        failures: dict[int, Failure] = {}
        with Browser(port, show or open_in_browser) as browser:
            # A code works once. If a server wastes it, the next is given a new one.
            for relay in relays:
                verifier = secrets.token_urlsafe()
                code = browser.authorize(endpoint, parameters | {"nonce": nonce} | _pkce(verifier))
                body = {"code": code, "verifier": verifier, "redirect_uri": browser.redirect_uri}
                match servers.ask({relay: Request("/v1/token", body)}, bool)[relay]:
                    case {"id_token": str(token)} if _claims(token).get("nonce") == nonce:
                        tokens = dict.fromkeys(servers.urls, token)
                        login = cls(authority, servers, tokens, one_time_key)
                    case Failure() as failure:
                        failures[relay] = failure
                        continue
                    case _:
                        failures[relay] = Failure("lied", "gave no token for this login")
                        continue
                try:
                    login.fetch_key()
                except _BadTokenError as error:
                    failures[relay] = Failure("bad_token", f"gave a token that fails: {error}")
                    continue
                _warn(servers, failures)
                return login
            raise _too_few("no server could finish the login", servers, failures)

    def fetch_key(self, epochs: Iterable[int] | None = None) -> PrivateKey:
        """The user's key for these epochs, or for the present one. See `Authority.epochs`."""
        wanted = (self.authority.epoch(),) if epochs is None else tuple(sorted(set(epochs)))
        if not wanted:
            raise ValueError("a key must have an epoch")
        if wanted not in self._fetched:
            starts = range(0, len(wanted), EPOCHS_IN_A_REQUEST)
            parts = [self._fetch(wanted[at : at + EPOCHS_IN_A_REQUEST]) for at in starts]
            self._fetched = {wanted: PrivateKey(_native.IbePrivateKey.merge(parts)[0])}
        return self._fetched[wanted]

    def _fetch(self, epochs: tuple[int, ...]) -> _native.IbePrivateKey:
        def combine(replies: Mapping[int, Reply]) -> tuple[_native.IbePrivateKey | None, list[int]]:
            answers = [(n, *_answer(each)) for n, each in replies.items() if type(each) is dict]
            with translated():
                return self.authority._native.combine(self._one_time_key, epochs, answers)

        threshold = self.authority.threshold
        body = {"epochs": epochs, "one_time_key": self._one_time_key.public_key().to_text()}
        requests = {n: Request("/v1/ibe/key", body, token) for n, token in self._tokens.items()}
        replies = self._servers.ask(requests, lambda got: len(got) >= threshold and combine(got)[0])
        key, liars = combine(replies)
        failures = failures_among(replies) | dict.fromkeys(liars, _LIED)
        if key is None:
            right = len(replies) - len(failures)
            summary = f"a key takes {threshold} right answers, and there were {right}"
            raise _too_few(summary, self._servers, failures)
        _warn(self._servers, failures)
        return key

    def __repr__(self) -> str:
        return f"<Login at the authority {self.authority.fingerprint}>"


def _servers_of(authority: Authority, ca_file: StrPath | None, allow_cleartext: bool) -> Servers:
    if len(authority.urls) < authority.threshold:
        raise LoginError("this authority has no servers to log in at; its keys are issued by hand")
    return Servers(authority.urls, ca_file, allow_cleartext)


def _provider(servers: Servers, threshold: int) -> tuple[str, str, list[int]]:
    """Where to log in and as which client, and the servers that say so.

    A threshold must agree, or one could send the user to a login that commits to its own key.
    """

    def claims(replies: Mapping[int, Reply]) -> dict[int, tuple[str, str]]:
        found = {}
        for number, reply in replies.items():
            match reply:
                case {"authorization_endpoint": str(endpoint), "client_id": str(client_id)}:
                    found[number] = endpoint, client_id
        return found

    def agreed(replies: Mapping[int, Reply]) -> tuple[str, str] | None:
        counts = Counter(claims(replies).values()).most_common(1)
        return counts[0][0] if counts and counts[0][1] >= threshold else None

    replies = servers.ask(dict.fromkeys(servers.urls, Request("/v1/login")), agreed)
    provider, said = agreed(replies), claims(replies)
    if provider is None:
        failures = {n: Failure("", f"names {printable(each)}") for n, each in said.items()}
        summary = f"{threshold} servers must agree on where to log in"
        raise _too_few(summary, servers, failures | failures_among(replies))
    url = urlsplit(provider[0])
    is_local = url.scheme == "http" and (servers.allow_cleartext or is_loopback(url.hostname or ""))
    if not (url.scheme == "https" or is_local):
        raise LoginError(f"the provider's page {printable(provider[0])} is not on https")
    other = Failure("lied", "names another login than the rest")
    _warn(servers, {number: other for number in said if said[number] != provider})
    return *provider, [number for number in said if said[number] == provider]


def _pkce(verifier: str) -> dict[str, str]:
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
    return {"code_challenge": challenge.decode().rstrip("="), "code_challenge_method": "S256"}


def _claims(token: str) -> dict[str, Any]:
    """Unverified, since it is the servers that judge a token. Empty if this is no JWT."""
    parts = _JWT.fullmatch(token)
    try:
        claims = parts and json.loads(base64.urlsafe_b64decode(parts[1] + "=="))
    except (ValueError, RecursionError):
        return {}
    return claims if isinstance(claims, dict) else {}


def _answer(reply: Mapping[str, Any]) -> tuple[str, bytes]:
    try:
        return str.encode(reply["name"]).decode(), base64.b64decode(reply["parts"])
    except (KeyError, TypeError, ValueError):
        return "", b""


def _warn(servers: Servers, failures: Mapping[int, Failure]) -> None:
    for line in servers.describe(failures):
        _log.warning("%s", line)


def _too_few(summary: str, servers: Servers, failures: Mapping[int, Failure]) -> LoginError:
    is_false = any(failure.code == "bad_token" for failure in failures.values())
    kind = _BadTokenError if is_false else LoginError
    return kind("\n  ".join([summary, *servers.describe(failures)]))
