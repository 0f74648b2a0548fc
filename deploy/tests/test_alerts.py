"""The alert rules, the page that they link to, and the dashboard's headline tiles."""

import json
import re

import yaml

from rig.commands import DEPLOY, promtool

FOLDER = DEPLOY / "prometheus"
RULES = yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"][0]["rules"]


def test_the_rules_pass_their_cases():
    assert "SUCCESS" in promtool(FOLDER, "test", "rules", "alerts.test.yml")


def test_every_rule_has_a_case_in_which_it_fires():
    tests = yaml.safe_load((FOLDER / "alerts.test.yml").read_text())["tests"]
    cases = (case for test in tests for case in test["alert_rule_test"])
    fired = {case["alertname"] for case in cases if case.get("exp_alerts")}
    assert fired == {rule["alert"] for rule in RULES}


def test_every_rule_links_to_its_own_section():
    for rule in RULES:
        page, _, anchor = rule["annotations"]["runbook"].partition("#")
        headings = re.findall(r"^## (.+)$", (DEPLOY.parent / page).read_text(), re.MULTILINE)
        assert rule["alert"] in headings
        assert anchor == rule["alert"].lower()


def test_no_headline_tile_is_empty_on_an_idle_service_with_no_cards(tmp_path):
    panels = json.loads((DEPLOY / "grafana/dashboards/pairingd.json").read_text())["panels"]
    tiles = [panel["targets"][0]["expr"] for panel in panels if panel["gridPos"]["y"] == 1]
    assert len(tiles) == 6
    queries = [re.sub(r"\$__\w+", "1m", tile).replace("$instance", "a") for tile in tiles]
    case = {
        "interval": "15s",
        "input_series": [
            {"series": 'up{job="pairingd", instance="a"}', "values": "1x8"},
            {"series": 'pairingd_queue_usage_ratio{instance="a"}', "values": "0x8"},
        ],
        "promql_expr_test": [
            {"expr": f"count({query})", "eval_time": "2m", "exp_samples": [{"value": 1}]}
            for query in queries
        ],
    }
    (tmp_path / "test.yml").write_text(yaml.safe_dump({"tests": [case]}))
    tmp_path.chmod(0o755)
    assert "SUCCESS" in promtool(tmp_path, "test", "rules", "test.yml")
