"""From a request's token to the name whose keys it may have, whatever the scheme."""

from dataclasses import dataclass
from typing import Any

from fastapi import Request
from prometheus_client import CollectorRegistry, Counter

from pairingd import _native
from pairingd_authority.audit import AuditLog
from pairingd_authority.provider import Provider
from pairingd_authority.rate_limit import RateLimit
from pairingd_authority.refusals import RefusalError
from pairingd_authority.settings import AuthoritySettings


@dataclass(frozen=True)
class Caller:
    name: str
    subject: str
    address: str
    logged_in_at: float
    """The token's `iat`."""
    one_time_key: _native.OneTimePublicKey
    """What its keys must be encrypted to."""


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


class Gate:
    """A scheme's route calls `admit`, and then `record` before it answers."""

    def __init__(self, settings: AuthoritySettings, fingerprint: str, url: str) -> None:
        secret_file = settings.client_secret_file
        secret = secret_file.read_text("utf-8-sig", "replace").strip() if secret_file else None
        self.provider = Provider(
            settings.issuer, settings.audience, secret, settings.issuer_ca_file
        )
        self.audit = AuditLog(settings.audit_log)
        self.refusals = RateLimit(settings.rate_limit)
        self.metrics = CollectorRegistry()
        self._issued = Counter(
            "pairingd_authority_keys", "Keys given.", ["scheme"], registry=self.metrics
        )
        self._requests = RateLimit(settings.rate_limit)
        self._name_claim, self._fingerprint, self._url = settings.name_claim, fingerprint, url

    async def admit(self, request: Request, one_time_key: str) -> Caller:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise RefusalError("bad_token", "give a token, as Authorization: Bearer TOKEN")
        claims = await self.provider.verify(token.strip())
        # For the audit log's line, should the request be refused from here on.
        request.state.subject = claims["sub"]
        try:
            key = _native.OneTimePublicKey(one_time_key)
        except ValueError:
            raise RefusalError("bad_request", "one_time_key is not an age1pq1 recipient") from None
        self._check_audience(claims, key)
        caller = Caller(self._name(claims), claims["sub"], address_of(request), claims["iat"], key)
        # With the address, so that a server that replays a token cannot use up its owner's rate.
        self._requests.charge((caller.name, caller.address))
        return caller

    async def record(self, caller: Caller, scheme: str, count: int = 1, **fields: object) -> None:
        who = {"name": caller.name, "subject": caller.subject, "address": caller.address}
        await self.audit.record("key issued", scheme=scheme, **who, **fields)
        self._issued.labels(scheme).inc(count)

    def _check_audience(self, claims: dict[str, Any], key: _native.OneTimePublicKey) -> None:
        """Either rule keeps a server from using a token at another, to collect a threshold."""
        audiences = [claims["aud"]] if isinstance(claims["aud"], str) else claims["aud"]
        is_for_this_server = [each.rstrip("/") for each in audiences] == [self._url]
        nonce = claims.get("nonce")
        if not (isinstance(nonce, str) and nonce.startswith(key.NONCE_PREFIX)):
            if not is_for_this_server:
                message = f"the token commits to no key, so its sole audience must be {self._url}"
                raise RefusalError("forbidden", message)
            return
        ours = self.provider.client_id
        # Whoever asks for a token chooses its nonce, so it must be our client that asked.
        asker = claims.get("azp", audiences[0] if len(audiences) == 1 else None)
        if not (is_for_this_server or (ours in audiences and asker == ours)):
            raise RefusalError("forbidden", "the token is for another audience")
        if nonce != key.nonce(bytes.fromhex(self._fingerprint)):
            raise RefusalError("forbidden", "the token commits to another one-time key")

    def _name(self, claims: dict[str, Any]) -> str:
        claim = claims.get(self._name_claim)
        if not isinstance(claim, str):
            raise RefusalError("forbidden", f"the token has no {self._name_claim}")
        # Some providers write the flag as text.
        is_verified = claims.get("email_verified") is True or claims.get("email_verified") == "true"
        if self._name_claim == "email" and not is_verified:
            raise RefusalError("forbidden", "the provider has not verified this e-mail address")
        try:
            name = _native.ibe_name(claim, True)
        except (_native.Refused, UnicodeError):
            message = f"the token's {self._name_claim} is not a name in Unicode's normal form NFC"
            raise RefusalError("forbidden", message) from None
        # In any other claim, Bob and bob may be two people.
        if self._name_claim != "email" and name != claim:
            raise RefusalError("forbidden", f"the token's {self._name_claim} has capital letters")
        return name
