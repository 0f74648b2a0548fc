"""The client and its async twin: the computing routes, with their types."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar, Unpack

from pairingd._api import proofs as verifiers
from pairingd._api.arguments import Argument, PairLike, PointLike, Side
from pairingd._api.call import (
    BackendOptions,
    BlsOptions,
    Call,
    CheckOptions,
    Outcome,
    PairingOptions,
    PointOptions,
    ProductOptions,
    Route,
    SearchOptions,
    Slot,
    TagOptions,
    VerifierOptions,
)
from pairingd._api.indexes import AsyncIndexMethods, IndexMethods
from pairingd._api.proofs import JsonObject, Opening, Proof, Signature, Sm9Signature
from pairingd._api.results import Matches, Results
from pairingd._transport.drivers import LoopDriver, ThreadDriver
from pairingd._transport.endpoint import Endpoint
from pairingd.errors import BadRequestError

_Driver = TypeVar("_Driver", ThreadDriver, LoopDriver)


class _Work(NamedTuple):
    call: Call
    slots: Iterable[Slot]


class _Connected(Generic[_Driver]):
    _driver_class: Callable[[Endpoint], _Driver]

    def __init__(
        self,
        url: str = Endpoint.url,
        *,
        api_key: str | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float | None = Endpoint.timeout,
        retries: int = Endpoint.retries,
        concurrency: int = Endpoint.concurrency,
        batch_size: int = Endpoint.batch_size,
        allow_cleartext: bool = False,
    ) -> None:
        """Nothing is sent before the first call.

        Args:
            url: `http://` or `https://` for REST; `grpc://` or `grpcs://` for gRPC, where the
                host may be a list, as in `grpcs://ipv4:10.0.0.1:50051,10.0.0.2:50051`.
            api_key: From `pairingd keygen`, if the service needs one.
            ca_file: PEM certificates to trust, in place of the usual ones.
            timeout: The seconds that each request may take. `None` waits for ever.
            retries: How many more times to send a request that may yet succeed.
            concurrency: The requests that one call keeps in flight.
            batch_size: The most pairs in a request, if the service takes as many.
            allow_cleartext: Lets `http://` and `grpc://` go beyond loopback, because TLS ends
                elsewhere, as in a service mesh.
        """
        endpoint = Endpoint(
            url, api_key, ca_file, timeout, retries, concurrency, batch_size, allow_cleartext
        )
        self._driver: _Driver = self._driver_class(endpoint)

    def _second(self, other: "_Connected[_Driver] | None") -> _Driver | None:
        """The driver of `split_with`."""
        if other is None:
            return None
        if not isinstance(getattr(other, "_driver", None), type(self._driver)):
            raise TypeError(f"split_with must be another {type(self).__name__}")
        if other._driver.requester.endpoint.origins & self._driver.requester.endpoint.origins:
            raise BadRequestError("split_with has this client's URL, which would see both shares")
        return other._driver


class Client(_Connected[ThreadDriver], IndexMethods):
    """A connection to pairingd. Threads may share it.

    Each method takes any number of items, and the service's options as keywords. `g1=` or `g2=`
    shares a point: a pair may then give `None` in its place, or be just the other point.
    """

    _driver_class = ThreadDriver

    def pairings(
        self,
        curve: str,
        pairs: Iterable[PairLike],
        *,
        split_with: Self | None = None,
        **options: Unpack[PairingOptions],
    ) -> Results[bytes]:
        """The pairing of each pair.

        `blind="g1"` or `"g2"` hides that point from the service. With `split_with` too, a client
        of another operator's service, it is hidden by sending each service a share of it, which is
        cheaper. `verify=True` catches a service that lies, in a call with one shared point.
        """
        return Results(self._run(_pairs("pairings", curve, pairs, options, split_with), split_with))

    def products(
        self,
        curve: str,
        products: Iterable[Iterable[PairLike]],
        *,
        split_with: Self | None = None,
        **options: Unpack[ProductOptions],
    ) -> Results[bytes]:
        """The product of the pairings of each list of pairs, with `blind` and `split_with` too."""
        return Results(
            self._run(_pairs("products", curve, products, options, split_with), split_with)
        )

    def checks(
        self, curve: str, checks: Iterable[Iterable[PairLike]], **options: Unpack[CheckOptions]
    ) -> Results[bool]:
        """Whether each product is 1. For signatures and proofs, prefer the `verify_` methods."""
        return Results(self._run(_pairs("checks", curve, checks, options)))

    def search(
        self,
        curve: str,
        entries: Iterable[tuple[PointLike, bytes]],
        **options: Unpack[SearchOptions],
    ) -> Matches:
        """The entries, each a point and a tag, that match the trapdoor in `g1=` or `g2=`."""
        return Matches(self._run(_pairs("search", curve, entries, options)))

    def tags(
        self, curve: str, pairs: Iterable[PairLike], **options: Unpack[TagOptions]
    ) -> Results[bytes]:
        """The hash of each pair's pairing: the tag that a search with these options compares."""
        return Results(self._run(_pairs("tags", curve, pairs, options)))

    def product_tags(
        self, curve: str, products: Iterable[Iterable[PairLike]], **options: Unpack[TagOptions]
    ) -> Results[bytes]:
        """The hash of the product of the pairings of each list of pairs."""
        return Results(self._run(_pairs("product_tags", curve, products, options)))

    def points(
        self, curve: str, group: Side, points: Iterable[Argument], **options: Unpack[PointOptions]
    ) -> Results[bytes]:
        """The point of `group` that each `Message` or `Multiple` stands for."""
        return Results(self._run(_points(curve, group, points, options)))

    def verify_bls(
        self,
        signatures: Iterable[Signature],
        *,
        scheme: Literal["basic", "aug", "pop"],
        **options: Unpack[BlsOptions],
    ) -> Results[bool]:
        """Whether each `(signature, public_key, message)` is valid by the IETF's BLS draft.

        A list of keys, with one message or a list of as many, is an aggregate. A key that is `None`
        is the call's `public_key`.
        """
        return Results(self._run(_signatures(signatures, scheme, options)))

    def verify_groth16(
        self,
        verification_key: JsonObject,
        proofs: Iterable[Proof],
        **options: Unpack[VerifierOptions],
    ) -> Results[bool]:
        """Whether each `(proof, public)` is valid. All three are JSON, parsed or not.

        The key and the proofs are snarkjs's or gnark's. A proof on BN254 may also be Solidity's
        eight numbers, or their 256 bytes.
        """
        return Results(self._run(_proofs(verification_key, proofs, options)))

    def verify_kzg(
        self, tau_g2: PointLike, openings: Iterable[Opening], **options: Unpack[VerifierOptions]
    ) -> Results[bool]:
        """Whether each `(commitment, z, y, proof)` passes EIP-4844's `verify_kzg_proof`."""
        return Results(self._run(_openings(tau_g2, openings, options)))

    def verify_sm9(
        self,
        master_public_key: PointLike,
        signatures: Iterable[Sm9Signature],
        **options: Unpack[BackendOptions],
    ) -> Results[bool]:
        """Whether each `(identity, message, signature)` is valid by SM9.

        A signature is in DER or bare, or is given as its two parts: `(identity, message, h, s)`.
        """
        return Results(self._run(_sm9_signatures(master_public_key, signatures, options)))

    def close(self) -> None:
        """Closes the connections."""
        self._driver.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, work: _Work, split_with: Self | None = None) -> list[Outcome]:
        return list(self._driver.outcomes(*work, self._second(split_with)))


class AsyncClient(_Connected[LoopDriver], AsyncIndexMethods):
    """`Client` for asyncio. It belongs to one event loop. Cancelling a call drops its work."""

    _driver_class = LoopDriver

    async def pairings(
        self,
        curve: str,
        pairs: Iterable[PairLike],
        *,
        split_with: Self | None = None,
        **options: Unpack[PairingOptions],
    ) -> Results[bytes]:
        """See `Client.pairings`."""
        return Results(
            await self._run(_pairs("pairings", curve, pairs, options, split_with), split_with)
        )

    async def products(
        self,
        curve: str,
        products: Iterable[Iterable[PairLike]],
        *,
        split_with: Self | None = None,
        **options: Unpack[ProductOptions],
    ) -> Results[bytes]:
        """See `Client.products`."""
        return Results(
            await self._run(_pairs("products", curve, products, options, split_with), split_with)
        )

    async def checks(
        self, curve: str, checks: Iterable[Iterable[PairLike]], **options: Unpack[CheckOptions]
    ) -> Results[bool]:
        """See `Client.checks`."""
        return Results(await self._run(_pairs("checks", curve, checks, options)))

    async def search(
        self,
        curve: str,
        entries: Iterable[tuple[PointLike, bytes]],
        **options: Unpack[SearchOptions],
    ) -> Matches:
        """See `Client.search`."""
        return Matches(await self._run(_pairs("search", curve, entries, options)))

    async def tags(
        self, curve: str, pairs: Iterable[PairLike], **options: Unpack[TagOptions]
    ) -> Results[bytes]:
        """See `Client.tags`."""
        return Results(await self._run(_pairs("tags", curve, pairs, options)))

    async def product_tags(
        self, curve: str, products: Iterable[Iterable[PairLike]], **options: Unpack[TagOptions]
    ) -> Results[bytes]:
        """See `Client.product_tags`."""
        return Results(await self._run(_pairs("product_tags", curve, products, options)))

    async def points(
        self, curve: str, group: Side, points: Iterable[Argument], **options: Unpack[PointOptions]
    ) -> Results[bytes]:
        """See `Client.points`."""
        return Results(await self._run(_points(curve, group, points, options)))

    async def verify_bls(
        self,
        signatures: Iterable[Signature],
        *,
        scheme: Literal["basic", "aug", "pop"],
        **options: Unpack[BlsOptions],
    ) -> Results[bool]:
        """See `Client.verify_bls`."""
        return Results(await self._run(_signatures(signatures, scheme, options)))

    async def verify_groth16(
        self,
        verification_key: JsonObject,
        proofs: Iterable[Proof],
        **options: Unpack[VerifierOptions],
    ) -> Results[bool]:
        """See `Client.verify_groth16`."""
        return Results(await self._run(_proofs(verification_key, proofs, options)))

    async def verify_kzg(
        self, tau_g2: PointLike, openings: Iterable[Opening], **options: Unpack[VerifierOptions]
    ) -> Results[bool]:
        """See `Client.verify_kzg`."""
        return Results(await self._run(_openings(tau_g2, openings, options)))

    async def verify_sm9(
        self,
        master_public_key: PointLike,
        signatures: Iterable[Sm9Signature],
        **options: Unpack[BackendOptions],
    ) -> Results[bool]:
        """See `Client.verify_sm9`."""
        return Results(await self._run(_sm9_signatures(master_public_key, signatures, options)))

    async def aclose(self) -> None:
        """Closes the connections."""
        await self._driver.transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, work: _Work, split_with: Self | None = None) -> list[Outcome]:
        return await self._driver.outcomes(*work, self._second(split_with))


def _pairs(
    route: Route,
    curve: str,
    items: Iterable[Any],
    options: Mapping[str, Any],
    split_with: object = None,
) -> _Work:
    call = Call.of(route, curve, options)
    if split_with is not None and call.blind is None:
        raise BadRequestError('split_with needs to know the secret point: give blind="g1" or "g2"')
    return _Work(call, call.items(items))


def _points(curve: str, group: Side, points: Iterable[Any], options: Mapping[str, Any]) -> _Work:
    call = Call.of("points", curve, options)
    return _Work(call, call.points(group, points))


def _signatures(signatures: Iterable[Signature], scheme: str, options: Mapping[str, Any]) -> _Work:
    call = Call.of("verify_bls", None, {**options, "scheme": scheme})
    return _Work(call, map(verifiers.signature_slot, signatures))


def _proofs(key: JsonObject, proofs: Iterable[Proof], options: Mapping[str, Any]) -> _Work:
    parsed = verifiers.parsed("verification_key", key)
    if not isinstance(parsed, dict):
        raise BadRequestError("verification_key is not an object, as snarkjs or gnark saves it")
    call = Call.of("verify_groth16", None, {**options, "verification_key": parsed})
    return _Work(call, map(verifiers.proof_slot, proofs))


def _openings(tau_g2: PointLike, openings: Iterable[Opening], options: Mapping[str, Any]) -> _Work:
    call = Call.of("verify_kzg", None, {**options, "tau_g2": tau_g2})
    return _Work(call, map(verifiers.opening_slot, openings))


def _sm9_signatures(
    key: PointLike, signatures: Iterable[Sm9Signature], options: Mapping[str, Any]
) -> _Work:
    call = Call.of("verify_sm9", None, {**options, "master_public_key": key})
    return _Work(call, map(verifiers.sm9_slot, signatures))
