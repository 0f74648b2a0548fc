"""The OpenID Connect provider: its endpoints, its signing keys, and the tokens that it signs."""

import asyncio
import logging
import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
from joserfc import jwt
from joserfc.errors import BadSignatureError, ClaimError, InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from pairingd._transport.cleartext import httpx_options
from pairingd_authority.refusals import RefusalError
from pairingd_server.process.errors import SetupError
from pairingd_server.telemetry.logs import log

# Only those with a public key: HMAC's would be the published one, and `none` has no key.
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_REGISTRY = JWSRegistry(algorithms=[*_ALGORITHMS, "EdDSA", "Ed25519"], strict_check_header=False)
# A key that the provider withdraws is trusted this much longer,
_FRESH_SECONDS = 300
# or this much, while the provider cannot be reached.
_STALE_SECONDS = 3600
# Forged tokens cannot make us call the provider more often than this.
_PAUSE_SECONDS = 1
_PATIENCE_SECONDS = 10
# How far the provider's clock may be ahead of ours.
_SKEW_SECONDS = 60


@dataclass(frozen=True)
class Metadata:
    issuer: str
    authorization_endpoint: str | None
    token_endpoint: str | None
    auth_methods: list[str] | None
    keys: KeySet
    fetched: float


class Provider:
    def __init__(
        self, issuer: str, client_id: str, secret: str | None, ca_file: Path | None
    ) -> None:
        if not issuer.startswith(("https://", "http://")):
            raise SetupError("--issuer is a URL that begins with https://")
        try:
            httpx_options(issuer, ca_file)
        except (ValueError, OSError) as error:
            cause = "it needs https://" if isinstance(error, ValueError) else error
            raise SetupError(f"cannot trust signing keys from {issuer}: {cause}") from None
        self.client_id = client_id
        self._issuer, self._secret, self._ca_file = issuer.rstrip("/"), secret, ca_file
        self._metadata: Metadata | None = None
        self._tried = -math.inf
        self._fetching = asyncio.Lock()

    async def metadata(self) -> Metadata:
        if self._age() > _FRESH_SECONDS and not (self._metadata and self._fetching.locked()):
            await self._refresh()
        if self._metadata is None or self._age() > _STALE_SECONDS:
            raise RefusalError("unavailable", "this server cannot reach its login provider")
        return self._metadata

    async def verify(self, token: str) -> dict[str, Any]:
        """The claims of a token that this provider signed, and that is in date."""
        try:
            metadata = await self.metadata()
            try:
                claims = jwt.decode(token, metadata.keys, registry=_REGISTRY).claims
            except (InvalidKeyIdError, BadSignatureError):
                # The provider may have rotated its keys.
                await self._refresh()
                metadata = await self.metadata()
                claims = jwt.decode(token, metadata.keys, registry=_REGISTRY).claims
        except (JoseError, ValueError, TypeError, RecursionError):
            raise RefusalError("bad_token", "the provider did not sign this token") from None
        needed: jwt.ClaimsOption = {"essential": True}
        expiry = claims.get("exp")
        if isinstance(expiry, int | float) and expiry <= time.time():
            raise RefusalError("expired_token", "the login has expired")
        try:
            jwt.JWTClaimsRegistry(
                leeway=_SKEW_SECONDS,
                iss={"essential": True, "value": metadata.issuer},
                sub=needed,
                aud=needed,
                exp=needed,
                iat=needed,
            ).validate(claims)
        except ClaimError as error:
            message = f"the token's {error.claim} is missing or wrong"
            raise RefusalError("bad_token", message) from None
        return claims

    async def redeem(self, code: str, verifier: str, redirect_uri: str) -> str:
        """The ID token for an authorization code."""
        metadata, auth = await self.metadata(), None
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
        form |= {"redirect_uri": redirect_uri, "client_id": self.client_id}
        methods = metadata.auth_methods
        if self._secret and methods and "client_secret_basic" not in methods:
            form["client_secret"] = self._secret
        elif self._secret or methods is None:
            # A provider that lists no methods takes only this one (OpenID Connect Discovery,
            # section 3), even if, as those for development do, it then takes any secret.
            auth = quote(self.client_id, safe=""), quote(self._secret or "none", safe="")
        try:
            reply = await self._call("POST", str(metadata.token_endpoint), data=form, auth=auth)
            token = reply.json().get("id_token")
        except (httpx.HTTPError, TimeoutError, ValueError, AttributeError) as error:
            log(logging.WARNING, "code not redeemed", cause=type(error).__name__)
            raise RefusalError("unavailable", "this server cannot reach its provider") from None
        if not isinstance(token, str):
            is_ours = reply.json().get("error") in ("invalid_client", "unauthorized_client")
            what = "this server's client id or secret" if is_ours else "the login's code"
            raise RefusalError("forbidden", f"the provider refused {what}")
        return token

    def _age(self) -> float:
        return time.monotonic() - self._metadata.fetched if self._metadata else math.inf

    async def _refresh(self) -> None:
        """Returns once a fetch has been tried that began after this call did."""
        asked = time.monotonic()
        async with self._fetching:
            if self._tried > asked:
                return
            await asyncio.sleep(self._tried + _PAUSE_SECONDS - time.monotonic())
            self._tried = time.monotonic()
            try:
                self._metadata = await self._fetch()
            except (httpx.HTTPError, OSError, JoseError, ValueError, KeyError, TypeError) as error:
                log(logging.WARNING, "provider not reached", issuer=self._issuer, cause=repr(error))

    async def _fetch(self) -> Metadata:
        async def get(url: str) -> Any:
            return (await self._call("GET", url)).raise_for_status().json()

        document = await get(f"{self._issuer}/.well-known/openid-configuration")
        if document["issuer"] not in (self._issuer, self._issuer + "/"):
            raise ValueError(f"it calls itself {document['issuer']}")
        return Metadata(
            issuer=document["issuer"],
            authorization_endpoint=document.get("authorization_endpoint"),
            token_endpoint=document.get("token_endpoint"),
            auth_methods=document.get("token_endpoint_auth_methods_supported"),
            keys=KeySet.import_key_set(await get(document["jwks_uri"])),
            fetched=time.monotonic(),
        )

    async def _call(self, method: str, url: str, **request: Any) -> httpx.Response:
        async with (
            asyncio.timeout(_PATIENCE_SECONDS),
            httpx.AsyncClient(timeout=None, **httpx_options(url, self._ca_file)) as http,
        ):
            return await http.request(method, url, **request)
