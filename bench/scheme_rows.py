"""The speed benchmark's rows for the verifiers and the senders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import scheme_batches as batches
from speed_batches import Batch
from speed_rows import Contest, Rig, Row, against
from speed_sides import Round, through_rest

_OWN_KEYS, _ONE_KEY = partial(batches.signatures, False), partial(batches.signatures, True)


def _verifier(
    name: str, library: str, work: str, make: Callable[[float, int], Batch]
) -> dict[str, Row]:
    return {
        name: against(library, f"{work}, all valid", partial(make, 0)),
        f"{name}-mixed": against(library, f"{work}, 1% false", partial(make, 0.01)),
    }


def _entries(rig: Rig, items: int) -> Contest:
    requests = batches.entries(items)

    def ours() -> Round:
        points, tags = (through_rest(rig.one_worker, request) for request in requests)
        halves = zip(points.results or (), tags.results or (), strict=True)
        return Round(points.seconds + tags.seconds, [f"{point}{tag}" for point, tag in halves])

    return Contest(ours, partial(rig.peers.answer, "blst-entries", requests[1]))


_ROWS = {
    **_verifier("bls", "blst-verify", "BLS, own keys", _OWN_KEYS),
    "bls-batch": against("blst-batch", "BLS, own keys, all valid", partial(_OWN_KEYS, 0)),
    **_verifier("one-key", "blst-verify", "BLS, one key", _ONE_KEY),
    "one-key-batch": against("blst-batch", "BLS, one key, all valid", partial(_ONE_KEY, 0)),
    **_verifier("groth16", "arkworks", "Groth16 on BN254", batches.proofs),
    **_verifier("kzg", "c-kzg", "KZG", batches.openings),
    "entries": Row("A keyword's entry", "blst-entries", _entries),
}
# A peer's round takes over a second here, and c-kzg loads its setup before each.
SCHEME_ROWS = {name: replace(row, rounds=9) for name, row in _ROWS.items()}
