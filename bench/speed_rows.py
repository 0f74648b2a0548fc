"""What the speed benchmark compares."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import speed_batches as batches
from running import Running
from speed_batches import BLS, Batch
from speed_sides import Peers, Round, in_threads, many_callers, one_by_one, through_rest

Side = Callable[[], Round]


@dataclass(frozen=True)
class Rig:
    one_worker: Running
    two_workers: Running
    peers: Peers


@dataclass(frozen=True)
class Contest:
    ours: Side
    theirs: Side
    verdicts: list[bool] | None = None
    """What ours must answer, where that is known."""


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    contest: Callable[[Rig, int], Contest]
    on_every_kernel: bool = True
    """Otherwise only on the first, since the kernel has no part in the ratio."""
    items: int = 1000
    rounds: int = 15


def against(
    library: str,
    work: str,
    make: Callable[[int], Batch],
    send: Callable[[Running, Batch], Round] = through_rest,
) -> Row:
    def contest(rig: Rig, items: int) -> Contest:
        batch = make(items)
        ours, theirs = partial(send, rig.one_worker), partial(rig.peers.answer, library)
        return Contest(partial(ours, batch), partial(theirs, batch), batch.verdicts)

    return Row(work, library, contest)


def _workers(rig: Rig, items: int) -> Contest:
    send = partial(through_rest, batch=batches.distinct(BLS, items))
    return Contest(partial(send, rig.two_workers), partial(send, rig.one_worker))


def _threads(_rig: Rig, items: int) -> Contest:
    batch = batches.distinct(BLS, items)
    return Contest(partial(in_threads, 2, batch), partial(in_threads, 1, batch))


def _search(trapdoor: str) -> Row:
    def contest(rig: Rig, items: int) -> Contest:
        search, pairs = (
            batches.mailbox(trapdoor, route, items) for route in ("search", "pairings")
        )
        return Contest(
            partial(through_rest, rig.one_worker, search),
            lambda: Round(through_rest(rig.one_worker, pairs).seconds, None),
            search.verdicts,
        )

    work = f"BLS12-381, search, trapdoor in {trapdoor.upper()}"
    return Row(work, "our `/v1/pairings`", contest, on_every_kernel=False, items=50_000, rounds=9)


_DISTINCT, _BN254 = partial(batches.distinct, BLS), partial(batches.distinct, "bn254")
PAIRING_ROWS = {
    "distinct": against("blst", "BLS12-381, distinct pairs", _DISTINCT),
    "compressed": against("blst", "BLS12-381, compressed points", batches.compressed),
    "shared": against("blst", "BLS12-381, one shared G2 point", batches.shared),
    "true": against("blst", "BLS12-381, checks, all true", partial(batches.checks, 0)),
    "mixed": against("blst", "BLS12-381, checks, 1% false", partial(batches.checks, 0.01)),
    "false": against("blst", "BLS12-381, checks, all false", partial(batches.checks, 1)),
    "single": against("blst", "BLS12-381, one pair a request, one caller", _DISTINCT, one_by_one),
    "callers": against(
        "blst", "BLS12-381, one pair a request, 64 callers", _DISTINCT, many_callers
    ),
    "bn254": against("mcl", "BN254, distinct pairs", _BN254),
    "bn254-unchecked": against("mcl-unchecked", "BN254, mcl's G2 check left out", _BN254),
    "eta": replace(
        against("openssl", "η_T on ss1223", partial(batches.distinct, "ss1223")),
        on_every_kernel=False,
    ),
    "workers": Row("BLS12-381, two workers", "our one worker", _workers, on_every_kernel=False),
    "threads": Row(
        "BLS12-381, two threads and no service", "our one thread", _threads, on_every_kernel=False
    ),
    "search-g1": _search("g1"),
    "search-g2": _search("g2"),
}
