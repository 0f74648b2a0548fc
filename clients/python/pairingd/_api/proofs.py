"""The items of the verifiers, from the forms in which callers have them."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from pairingd._api.arguments import PointLike, Scalar, as_bytes
from pairingd._api.call import Item, Slot
from pairingd._tables import ROUTES
from pairingd.errors import BadEncodingError, BadScalarError, EmptyError

# The contents of one of snarkjs's or gnark's files, as its text or as `json.load` gives them.
JsonObject: TypeAlias = Mapping[str, Any] | str | bytes
Signature: TypeAlias = tuple[
    PointLike, PointLike | Sequence[PointLike] | None, bytes | Sequence[bytes]
]
Proof: TypeAlias = tuple[JsonObject | Sequence[Any], Sequence[str | int] | str | bytes | None]
Opening: TypeAlias = tuple[PointLike, Scalar, Scalar, PointLike]
Sm9Signature: TypeAlias = (
    tuple[str | bytes, bytes, bytes] | tuple[str | bytes, bytes, bytes, PointLike]
)

_FIELD_ELEMENT_BYTES = 32
_SOLIDITY_PROOF_BYTES = 256
_HEX = re.compile(r"\s*(0[xX])?[0-9a-fA-F]+\s*")


def signature_slot(given: Signature) -> Slot:
    signature, keys, messages = _unpack(given, "(signature, public_key, message)")
    fields: dict[str, Any] = {"signature": as_bytes("a signature", signature)}
    for name, value in ("public_key", keys), ("message", messages):
        if isinstance(value, list | tuple):
            fields[f"{name}s"] = [as_bytes(name, each) for each in value]
        elif value is not None:
            fields[name] = as_bytes(name, value)
    # Protobuf cannot tell an empty list from none, which would stand for the shared key.
    if fields.get("public_keys") == []:
        return EmptyError("public_keys is empty")
    return Item((), fields=fields, weight=ROUTES["verify_bls"].weight(fields))


def proof_slot(given: Proof) -> Slot:
    proof, public = _unpack(given, "(proof, public)")
    try:
        proof, public = parsed_proof(proof), parsed("public", public)
    except BadEncodingError as error:
        return error
    # rapidsnark writes `null` where there are no inputs.
    public = [] if public is None else public
    if isinstance(public, dict):
        order = "list its values in the order of the circuit's fields"
        return BadEncodingError(f"public is an object; {order}")
    if not isinstance(public, list | tuple):
        return BadEncodingError("public is not a list of numbers")
    # Few readers of JSON keep a bare number of 77 digits whole.
    inputs = [str(each) if type(each) is int else each for each in public]
    fields = {"proof": proof, "public": inputs}
    return Item((), fields=fields, weight=ROUTES["verify_groth16"].weight(fields))


def opening_slot(given: Opening) -> Slot:
    commitment, z, y, proof = _unpack(given, "(commitment, z, y, proof)")
    fields = {"commitment": as_bytes("commitment", commitment), "proof": as_bytes("proof", proof)}
    for name, value in ("z", z), ("y", y):
        if not isinstance(value, int):
            fields[name] = as_bytes(name, value)
        elif 0 <= value < 256**_FIELD_ELEMENT_BYTES:
            fields[name] = value.to_bytes(_FIELD_ELEMENT_BYTES)
        else:
            return BadScalarError(f"{name} is negative, or not below the group's order")
    return Item((), fields=fields, weight=ROUTES["verify_kzg"].weight(fields))


def sm9_slot(given: Sm9Signature) -> Slot:
    from pairingd import _native

    if isinstance(given, tuple | list) and len(given) == 4:
        identity, message, h, s = given
    else:
        identity, message, signature = _unpack(given, "(identity, message, signature)")
        if not (parts := _native.sm9_signature_parts(as_bytes("a signature", signature))):
            return BadEncodingError("the signature is damaged, or is neither DER nor bare h and S")
        h, s = parts
    try:
        name = identity.encode() if isinstance(identity, str) else as_bytes("identity", identity)
        fields: dict[str, Any] = {"identity": name.decode()}
    except UnicodeError:
        return BadEncodingError("identity travels as text, so it must be UTF-8")
    fields |= {
        "message": as_bytes("message", message),
        "h": as_bytes("h", h),
        "s": as_bytes("s", s),
    }
    return Item((), fields=fields, weight=ROUTES["verify_sm9"].weight(fields))


def parsed_proof(given: object) -> Any:
    """As `parsed`, but Solidity's bytes, and their hex, become a JSON string."""
    text = given.decode("latin-1") if isinstance(given, bytes) else given
    if isinstance(text, str) and _HEX.fullmatch(text):
        return text.strip()
    try:
        return parsed("proof", given)
    except BadEncodingError:
        if isinstance(given, bytes) and len(given) == _SOLIDITY_PROOF_BYTES:
            return given.hex()
        raise


def parsed(name: str, given: object) -> Any:
    """What JSON text holds. Anything else is taken to have been parsed already."""
    if not isinstance(given, str | bytes):
        return dict(given) if isinstance(given, Mapping) else given
    try:
        text = given if isinstance(given, str) else given.decode(json.detect_encoding(given))
        # rapidsnark saves its whole buffer, with the NUL bytes that follow the text.
        return json.loads(text.removeprefix("\ufeff").rstrip("\0 \r\n"))
    except (ValueError, RecursionError) as error:
        raise BadEncodingError(f"{name} is not JSON, or is cut short: {error}") from None


def _unpack(given: Iterable[Any], shape: str) -> Sequence[Any]:
    if not isinstance(given, tuple | list) or len(given) != shape.count(",") + 1:
        raise TypeError(f"an item is {shape}")
    return given
