"""The dashboard's queries and the alerts' metrics, against a Prometheus that has seen real work."""

import json
import math
import re
import time

import httpx
import pytest
import yaml

from rig.commands import DEPLOY
from rig.indexes import add_and_find, search_an_archive
from rig.load import Load
from rig.stack import Stack

DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/pairingd.json").read_text())
QUERIES = [
    pytest.param(panel["title"], target, id=f"{panel['title']}/{target['refId']}")
    for panel in DASHBOARD["panels"]
    if panel["type"] != "row"
    for target in panel["targets"]
]
# A sound service with a light load may leave these at zero. All the others must move.
MAY_BE_ZERO = {
    "Audit mismatches",
    "Audits",
    "Alerts firing",
    "Fullest queue",
    "Memory",
    "Pairs waiting",
    "Store errors",
}
# What Grafana would fill in.
VARIABLES = {"$instance": "pairingd:8081", "$__rate_interval": "20s", "$__range": "15m"}


@pytest.fixture(scope="module")
def stack():
    """A stack that has served on every device, refused requests, and lost a card."""
    with Stack("prometheus") as running:
        running.wait_for_cards()
        with Load(running, "pairingd") as load:
            load.wait_for_answer("card0", "ss1223")
            load.wait_for_answer("card1", "bls12-381")
            be_refused_until_scraped(running, load)
            with running.killed("eta1223"):
                load.wait_for_answer("cpu", "ss1223")
                be_refused_until_scraped(running, load)
        yield running


def be_refused_until_scraped(stack, load):
    """Until Prometheus has two more samples, which is what a rate needs."""
    url, began = f"http://{stack.address('pairingd', 8080)}/v1/pairings", time.time()
    # No card serves this curve.
    for_card = {"curve": "ss163", "backend": "fpga", "pairs": [{"g1": "00", "g2": "00"}]}

    def scraped_twice():
        assert httpx.post(url, json=for_card, trust_env=False).status_code == 503
        assert httpx.post(url, json={"curve": "none"}, trust_env=False).status_code == 422
        add_and_find(f"http://{stack.address('pairingd', 8080)}", str(time.time()))
        search_an_archive(f"http://{stack.address('pairingd', 8080)}")
        found = stack.prometheus("query", query="up[1m]")["result"]
        return sum(at > began + 1 for series in found for at, _ in series["values"]) >= 2

    load.wait_until(scraped_twice, "two scrapes")


@pytest.mark.parametrize(("title", "target"), QUERIES)
def test_a_panel_has_data(stack, title, target):
    query = target["expr"]
    for name, value in VARIABLES.items():
        query = query.replace(name, value)
    now = time.time()
    result = stack.prometheus("query_range", query=query, start=now - 600, end=now, step=1)[
        "result"
    ]
    samples = (float(value) for series in result for _, value in series["values"])
    values = [value for value in samples if math.isfinite(value)]
    assert values
    assert title in MAY_BE_ZERO or max(values) > 0
    for series in result:
        assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= series["metric"].keys()


def test_the_menu_of_replicas_is_filled(stack):
    (menu,) = (entry for entry in DASHBOARD["templating"]["list"] if entry["name"] == "instance")
    selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", menu["query"]).groups()
    values = stack.prometheus(f"label/{label}/values", **{"match[]": selector})
    assert values == [VARIABLES["$instance"]]


def test_the_alerts_are_loaded_and_select_real_series(stack):
    (shipped,) = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    (loaded,) = stack.prometheus("rules")["groups"]
    assert [rule["name"] for rule in loaded["rules"]] == [r["alert"] for r in shipped["rules"]]
    for rule in loaded["rules"]:
        assert rule["health"] != "err"
        selectors = re.findall(r"\b(?:pairingd_\w+|up)(?:{[^}]*})?", rule["query"])
        assert selectors
        for selector in selectors:
            assert stack.prometheus("query", query=selector)["result"], selector
