"""`pairingd verify`."""

import json
from typing import Any, BinaryIO

import click

from pairingd._commands.connection import connection_options, explained
from pairingd._commands.exit_status import CannotFinishError
from pairingd.errors import ItemError, PairingdError


@click.group()
def verify() -> None:
    """Verify proofs that are in files."""


@verify.command()
@click.argument("verification_key", type=click.File("rb"))
@click.argument("public", type=click.File("rb"))
@click.argument("proof", type=click.File("rb"))
@click.option("--backend", help="auto, cpu or fpga.")
@connection_options
def groth16(
    verification_key: BinaryIO,
    public: BinaryIO,
    proof: BinaryIO,
    backend: str | None,
    **connection: Any,
) -> None:
    """Verify a Groth16 proof from snarkjs's three files, in the order that snarkjs takes them.

    It prints "valid" and exits with status 0, or "invalid" with status 1. The status is 2 if there
    is no verdict, as when a file cannot be read or the key is bad.
    """
    from pairingd._api.clients import Client

    key = _read(verification_key, "a verification key", "IC")
    inputs = _read(public, "a list of public inputs", None)
    claim = _read(proof, "a proof", "pi_a")
    try:
        with Client(**connection, retries=2) as client:
            results = client.verify_groth16(key, [(claim, inputs)], backend=backend)
    except PairingdError as error:
        raise CannotFinishError(explained(error)) from None
    except (ValueError, OSError) as error:
        raise CannotFinishError(str(error)) from None
    if refusal := results.errors.get(0):
        if not isinstance(refusal, ItemError):
            raise CannotFinishError(refusal.message)
        click.echo(f"invalid: {refusal.message}")
    elif results[0]:
        click.echo("valid")
        return
    else:
        click.echo("invalid: the proof does not hold for this key and these public inputs")
    raise SystemExit(1)


def _read(file: BinaryIO, what: str, telling_field: str | None) -> Any:
    """A file's JSON: an object with `telling_field`, or else a list."""
    if not (data := file.read()).strip():
        raise CannotFinishError(f"{file.name} is empty")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise CannotFinishError(f"{file.name} is not JSON, or is cut short: {error}") from None
    if isinstance(document, dict) and document.get("protocol", "groth16") != "groth16":
        raise CannotFinishError(f"{file.name} is for another protocol than groth16")
    if not (
        isinstance(document, dict) and telling_field in document
        if telling_field
        else isinstance(document, list)
    ):
        order = "verification_key.json public.json proof.json"
        raise CannotFinishError(f"{file.name} is not {what}; the order is: {order}")
    return document
