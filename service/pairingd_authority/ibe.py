"""The route that gives this server's part of a private key."""

import asyncio
import base64
import time
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from pairingd.ibe import Authority, Share
from pairingd.ibe._login import EPOCHS_IN_A_REQUEST
from pairingd_authority.gate import Gate
from pairingd_authority.refusals import RefusalError

# How long before it begins an epoch's key is given, since a sender's clock may be ahead.
_EARLY_SECONDS = 300


class KeyRequest(BaseModel):
    epochs: Annotated[
        list[Annotated[int, Field(strict=True, ge=0, lt=1 << 32)]],
        Field(min_length=1, max_length=EPOCHS_IN_A_REQUEST),
    ]
    one_time_key: str


class KeyReply(BaseModel):
    name: str
    parts: str


def ibe_routes(gate: Gate, authority: Authority, share: Share) -> APIRouter:
    router, native = APIRouter(), authority._native

    @router.post("/v1/ibe/key")
    async def key(body: KeyRequest, request: Request) -> KeyReply:
        """This server's part of the caller's key for each epoch, encrypted to the one-time key."""
        caller = await gate.admit(request, body.one_time_key)
        start = native.epoch_start(max(body.epochs))
        if start > time.time() + _EARLY_SECONDS:
            raise RefusalError("future_epoch", "the epoch has not begun")
        if start > caller.logged_in_at + _EARLY_SECONDS:
            raise RefusalError("future_epoch", "the epoch began after the login; log in again")
        parts = await asyncio.to_thread(
            native.answer, share._native, caller.name, body.epochs, caller.one_time_key
        )
        await gate.record(caller, "ibe", len(body.epochs), epochs=body.epochs)
        return KeyReply(name=caller.name, parts=base64.b64encode(parts).decode())

    return router
