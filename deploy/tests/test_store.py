"""Where each way of deploying keeps its indexes."""

import pytest

from rig.chart import helm, render
from rig.commands import docker
from rig.indexes import add_and_find
from rig.stack import Stack

OPEN = {"keys": {"disabled": True}}
SQLITE = {"store": {"sqliteClaim": "claim"}, "replicas": 1}
SCALED = {
    "serviceMonitor": {"enabled": True},
    "autoscaling": {"enabled": True, "prometheusAddress": "http://prometheus:9090"},
}


def deployed(values):
    spec = render(OPEN | values)["Deployment"]["spec"]
    pod = spec["template"]["spec"]
    (store,) = (each for each in pod["containers"][0]["env"] if each["name"] == "PAIRINGD_STORE")
    return spec, pod, store


@pytest.mark.parametrize("values", [{}, {"store": None}], ids=["default", "reused"])
def test_the_chart_has_no_store_until_it_is_given_one(values):
    assert deployed(values)[2]["value"] == "none"


def test_the_chart_takes_postgresql_from_a_secret():
    spec, _, store = deployed({"store": {"postgresqlSecret": "database"}})
    assert store["valueFrom"] == {"secretKeyRef": {"name": "database", "key": "url"}}
    assert (spec["replicas"], spec["strategy"]["type"]) == (2, "RollingUpdate")


def test_the_chart_keeps_sqlite_on_a_claim_for_one_pod_at_a_time():
    spec, pod, store = deployed(SQLITE)
    assert store["value"] == "sqlite:////data/indexes.db"
    assert pod["containers"][0]["volumeMounts"] == [{"name": "store", "mountPath": "/data"}]
    assert pod["volumes"] == [{"name": "store", "persistentVolumeClaim": {"claimName": "claim"}}]
    assert spec["strategy"] == {"type": "Recreate"}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (SQLITE | {"replicas": 2}, "SQLite serves one replica"),
        (SQLITE | SCALED, "SQLite serves one replica"),
        ({"env": {"PAIRINGD_STORE": "sqlite:////tmp/a.db"}}, "SQLite serves one replica"),
        ({"store": {"sqliteClaim": "a", "postgresqlSecret": "b"}, "replicas": 1}, "only one of"),
    ],
)
def test_the_chart_refuses_a_store_that_replicas_could_not_share(values, words):
    done = helm("template", values=OPEN | values, check=False)
    assert done.returncode and words in done.stderr


def test_compose_keeps_indexes_when_its_container_is_made_again():
    with Stack("pairingd") as stack:
        assert add_and_find(f"http://{stack.address('pairingd', 8080)}", "a") == ["a"]
        docker("rm", "--force", stack.container("pairingd"))
        stack.compose("up", "--wait", "--no-build", "pairingd")
        assert add_and_find(f"http://{stack.address('pairingd', 8081)}", "b") == ["a", "b"]
