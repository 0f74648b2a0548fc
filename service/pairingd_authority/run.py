"""One server's life, from its settings to its last request."""

import asyncio
import logging
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import uvicorn

from pairingd.ibe import Authority, Share
from pairingd.ibe._errors import translated
from pairingd_authority.app import create_app
from pairingd_authority.gate import Gate
from pairingd_authority.ibe import ibe_routes
from pairingd_authority.refusals import RefusalError
from pairingd_authority.settings import DEFAULT_PORT, AuthoritySettings
from pairingd_authority.sm9 import load_master_keys, sm9_routes
from pairingd_server.process.errors import SetupError
from pairingd_server.process.tls import Certificate
from pairingd_server.telemetry.logs import log

_REFRESH_SECONDS = 10
_DRAIN_SECONDS = 5


async def serve(settings: AuthoritySettings) -> None:
    authority, share = Authority.load(settings.authority), Share.load(settings.share)
    with translated():
        authority._native.check(share._native)
    others = dict(authority.urls)
    url = others.pop(share.number, None)
    if url is None:
        raise SetupError(f"server {share.number} has no url in {settings.authority}; add one")
    if settings.audience.rstrip("/") in others.values():
        raise SetupError(
            "--audience is another server's URL, which would give it a key to this one"
        )
    if settings.sm9_master and len(authority._native.urls) > 1:
        raise SetupError(
            "--sm9-master needs an authority of one share, since SM9's keys have no threshold form"
        )
    masters = load_master_keys(settings.sm9_master, settings.sm9_password_file)

    gate = Gate(settings, authority.fingerprint, url)
    app = create_app(gate, [ibe_routes(gate, authority, share), sm9_routes(gate, masters)])
    chain, key = settings.tls_cert, settings.tls_key
    certificate = Certificate(chain, key) if chain and key else None
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=settings.behind_tls_proxy,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
        ssl_context_factory=(lambda *_: certificate.context("http/1.1")) if certificate else None,
    )
    port = urlsplit(url).port or DEFAULT_PORT if settings.port is None else settings.port
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    listener = socket.create_server((settings.host, port), family=family)
    log(
        logging.INFO,
        "listening",
        port=listener.getsockname()[1],
        tls=bool(certificate),
        url=url,
        share=share.number,
        authority=authority.fingerprint,
    )
    refreshing = asyncio.create_task(_keep_fresh(gate, certificate))
    await uvicorn.Server(config).serve([listener])
    refreshing.cancel()


async def _keep_fresh(gate: Gate, certificate: Certificate | None) -> None:
    """A provider that is misnamed thus shows in the log at once, and not at the first login."""
    while True:
        with suppress(RefusalError):
            await gate.provider.metadata()
        await asyncio.sleep(_REFRESH_SECONDS)
        if certificate:
            certificate.refresh()
