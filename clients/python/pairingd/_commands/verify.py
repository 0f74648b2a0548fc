"""`pairingd verify`."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click

from pairingd._commands import sm9_options
from pairingd._commands.connection import connected, connection_options
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.streams import source_argument
from pairingd.errors import BadEncodingError, ItemError

# Text in UTF-16, and a proof's bytes, have NUL bytes of their own.
_NUL_PADDING = re.compile(rb"[ -~\s]+\0[\0\s]*")


@click.group()
def verify() -> None:
    """Have the service verify a proof or a signature that is in files."""


@verify.command()
@click.argument("verification_key", type=click.File("rb"))
@click.argument("public", type=click.File("rb"))
@click.argument("proof", type=click.File("rb"))
@click.option("--point-format", help="How points that are given as bytes are laid out.")
@click.option("--backend", help="auto, cpu or fpga.")
@connection_options
def groth16(
    verification_key: BinaryIO,
    public: BinaryIO,
    proof: BinaryIO,
    point_format: str | None,
    backend: str | None,
    **connection: Any,
) -> None:
    """Verify a Groth16 proof from three files, in the order that snarkjs takes them.

    They may come from snarkjs, rapidsnark or gnark. A proof on BN254 may also be Solidity's eight
    numbers, or their 256 bytes.

    It prints "valid" and exits with status 0, or "invalid" with status 1. The status is 2 if there
    is no verdict, as when a file cannot be read or the key is bad.
    """
    from pairingd._api.proofs import parsed, parsed_proof

    key = _read(verification_key, partial(parsed, "it"))
    inputs, claim = _read(public, partial(parsed, "it")), _read(proof, parsed_proof)
    is_solidity = isinstance(claim, str) or (isinstance(claim, list) and len(claim) in (3, 8, 256))
    for file, what, fits in [
        (verification_key, "a verification key", _has(key, "IC", "G1")),
        (public, "a list of public inputs", not _has(inputs, "pi_a", "Ar", "IC", "G1")),
        (proof, "a proof", is_solidity or _has(claim, "pi_a", "Ar")),
    ]:
        if not fits:
            order = "verification_key.json public.json proof.json"
            raise CannotFinishError(f"{file.name} is not {what}; the order is: {order}")
    with connected({**connection, "retries": 2}) as client:
        proofs = [(claim, inputs)]
        results = client.verify_groth16(key, proofs, point_format=point_format, backend=backend)
    if refusal := results.errors.get(0):
        # The far points of a long key are checked only with a proof.
        if not isinstance(refusal, ItemError) or refusal.message.startswith("verification_key"):
            raise CannotFinishError(refusal.message)
        click.echo(f"invalid: {refusal.message}")
    elif results[0]:
        click.echo("valid")
        return
    else:
        click.echo("invalid: the proof does not hold for this key and these public inputs")
    raise SystemExit(1)


@verify.command()
@sm9_options.signature_options
@click.option("--backend", help="auto, cpu or fpga.")
@connection_options
@source_argument
def sm9(
    public: Path,
    identity: bytes,
    signature: Path,
    backend: str | None,
    source: BinaryIO,
    **connection: Any,
) -> None:
    """Verify a file's SM9 signature. The statuses are those of `groth16`."""
    from pairingd.sm9 import SigningPublicKey

    key, signed = SigningPublicKey.load(public), sm9_options.read_signature(signature)
    items = [(identity, sm9_options.read_whole(source), signed)]
    with connected({**connection, "retries": 2}) as client:
        [valid] = client.verify_sm9(key, items, backend=backend)
    sm9_options.print_verdict(valid)


def _read(file: BinaryIO, parse: Callable[[bytes], Any]) -> Any:
    if not (data := file.read()).strip(b"\0 \t\r\n"):
        raise CannotFinishError(f"{file.name} is empty")
    try:
        document = parse(data)
    except BadEncodingError as error:
        raise CannotFinishError(f"{file.name}: {error.message}") from None
    if _NUL_PADDING.fullmatch(data):
        click.echo(f"{file.name} ends in NUL bytes, as rapidsnark's do; ignoring them", err=True)
    if isinstance(document, dict) and document.get("protocol", "groth16") != "groth16":
        raise CannotFinishError(f"{file.name} is for another protocol than groth16")
    return document


def _has(document: object, *telling_fields: str) -> bool:
    return isinstance(document, dict) and not document.keys().isdisjoint(telling_fields)
