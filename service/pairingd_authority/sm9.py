"""The route that gives an SM9 private key."""

import asyncio
import base64
from collections.abc import Iterable, Mapping
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel

from pairingd._commands.sm9_options import read_password
from pairingd.sm9 import EncryptionMasterKey, SigningMasterKey
from pairingd.sm9._keys import load_key
from pairingd.sm9._loading import master_key
from pairingd_authority.gate import Gate
from pairingd_authority.refusals import RefusalError

# By their public keys, in hex.
MasterKeys = Mapping[str, EncryptionMasterKey | SigningMasterKey]


class Sm9KeyRequest(BaseModel):
    master_public_key: str
    one_time_key: str


class Sm9KeyReply(BaseModel):
    name: str
    key: str


def load_master_keys(paths: Iterable[Path], password_file: Path | None) -> MasterKeys:
    password = read_password(password_file)
    masters = (master_key(load_key(path, password), path) for path in paths)
    return {bytes(master.public_key).hex(): master for master in masters}


def sm9_routes(gate: Gate, masters: MasterKeys) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/sm9/key")
    async def sm9_key(body: Sm9KeyRequest, request: Request) -> Sm9KeyReply:
        """The point of the caller's key, encrypted to the one-time key."""
        caller = await gate.admit(request, body.one_time_key)
        public_key = body.master_public_key.lower()
        if (master := masters.get(public_key)) is None:
            raise RefusalError("forbidden", "this server has no SM9 master key for that public key")
        sealed = await asyncio.to_thread(
            lambda: caller.one_time_key.encrypt(master.extract(caller.name).to_bytes())
        )
        purpose = "sign" if isinstance(master, SigningMasterKey) else "encrypt"
        await gate.record(caller, "sm9", purpose=purpose, master_public_key=public_key)
        return Sm9KeyReply(name=caller.name, key=base64.b64encode(sealed).decode())

    return router
