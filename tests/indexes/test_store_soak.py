"""The store under faults, on two replicas. `make soak-store` runs the long one."""

import os
import sys

import pytest

from support.store_soak.cluster import PostgresCluster, SqliteCluster
from support.store_soak.history import ABSENT, Follow, Listing, Search, Write, violations
from support.store_soak.soak import Soak

SEED = int(os.environ.get("SOAK_SEED", "1"))
FAULTS = int(os.environ.get("SOAK_FAULTS", "10000"))


@pytest.mark.parametrize("kind", [SqliteCluster, PostgresCluster], ids=["sqlite", "postgresql"])
@pytest.mark.parametrize(
    ("faults", "costly"),
    [pytest.param(150, 0, id="short"), pytest.param(FAULTS, 20, id="long", marks=pytest.mark.slow)],
)
def test_nothing_acknowledged_is_lost_undone_or_missed(kind, faults, costly):
    with kind() as cluster:
        soak = Soak(cluster, SEED)
        soak.run(faults, max(costly, len(cluster.costly)))
    print(f"\n{soak.report()}")
    assert soak.violations() == []
    assert soak.faults.keys() >= {*cluster.cheap, *cluster.costly, "timeout", "flip_in_index"}
    if costly:
        assert soak.faults.keys() >= {"flip_in_archive", "kill_client"}


SABOTAGE = {
    "no fence": "import pairingd_server.store.attempt as m; m.Attempt.check = lambda _: None",
    "no map": "import pairingd_server.indexes.position_map as m; m.first_missing = lambda *_: 0",
    "no cover": "import pairingd_server.archives.segments as m; m._check_cover = lambda *_: None",
}


@pytest.mark.slow
@pytest.mark.parametrize("sabotage", SABOTAGE)
def test_the_soak_catches_a_service_without_one_of_its_guards(sabotage):
    program = f"{SABOTAGE[sabotage]}; from pairingd._commands import main; main()"
    with SqliteCluster([sys.executable, "-c", program]) as cluster:
        soak = Soak(cluster, SEED)
        soak.run(3000, 0, until_violation=True)
    print(f"\nafter {soak.faults.total()} faults: {soak.violations()[:1]}")
    assert soak.violations()


def acknowledged(version):
    return Write({"a": version}, True)


def failed(version):
    return Write({"a": version}, False)


@pytest.mark.parametrize(
    ("history", "verdict"),
    [
        ([acknowledged(1), Listing({})], "lost"),
        ([acknowledged(1), Search(frozenset())], "lost"),
        ([failed(1), acknowledged(2), Listing({"a": 1})], "undone"),
        ([failed(1), acknowledged(ABSENT), Search(frozenset("a"))], "undone"),
        ([failed(1), Listing({"a": 1}), Listing({})], "lost"),
        ([failed(1), Write({"b": ABSENT}, True), Listing({}), Listing({"a": 1})], "undone"),
        ([acknowledged(1), Follow(frozenset(), True), Follow(frozenset(), False)], "missed"),
        ([Search(frozenset(), frozenset("b"))], "missed"),
        ([acknowledged(1), failed(2), Listing({"a": 1}), Listing({"a": 2})], None),
        ([acknowledged(1), failed(ABSENT), Follow(frozenset(), False)], None),
    ],
)
def test_the_model_tells_wrong_histories_from_right_ones(history, verdict):
    found = [each.split(", ")[1].partition(":")[0] for each in violations(history)]
    assert found == ([verdict] if verdict else [])
