"""What Compose makes of the files, Grafana and real cards included, which no test can start."""

import json
from pathlib import Path

import pytest
import yaml

from rig.commands import DEPLOY, docker, run
from rig.stack import compose_files


def services(*overrides, **variables):
    files = compose_files(*overrides)
    variables = {"CARD_GROUP": "44", **variables}
    config = docker("compose", *files, "config", "--format=json", variables=variables)
    return json.loads(config)["services"]


@pytest.mark.parametrize("overrides", [[], ["replicas.yml"], ["real-cards.yml"]], ids=str)
def test_every_service_is_confined_and_waits_for_health(overrides):
    for name, service in services(*overrides, COMPOSE_PROFILES="authority").items():
        assert service["read_only"] and service["cap_drop"] == ["ALL"], name
        assert service["healthcheck"]["test"], name
        for port in service.get("ports", []):
            assert port["host_ip"] == "127.0.0.1" and port["target"] != 7000, name
        for dependency in service.get("depends_on", {}).values():
            assert dependency["condition"] == "service_healthy", name
        for mount in service.get("volumes", []):
            assert mount["type"] != "bind" or Path(mount["source"]).exists(), name


def test_real_cards_replace_the_emulators():
    found = services("real-cards.yml")
    assert found.keys() == {"pairingd", "prometheus", "grafana"}
    service = found["pairingd"]
    assert service["environment"]["PAIRINGD_CARD"] == "xdma:0"
    assert "/dev/xdma0_user" in [device["target"] for device in service["devices"]]
    assert service["group_add"] == ["44"]


def test_real_cards_ask_for_their_group():
    files = compose_files("real-cards.yml")
    done = run("docker", "compose", *files, "config", check=False, variables={"CARD_GROUP": ""})
    assert done.returncode and "CARD_GROUP" in done.stderr


def test_grafana_is_pointed_at_files_and_a_prometheus_that_exist():
    grafana = services(GRAFANA_IMAGE="another")["grafana"]
    assert grafana["image"] == "another"

    def on_host(path):
        (mount,) = (mount for mount in grafana["volumes"] if path.startswith(mount["target"]))
        return Path(mount["source"], Path(path).relative_to(mount["target"]))

    def provisioned(kind):
        (file,) = on_host(f"/etc/grafana/provisioning/{kind}").iterdir()
        return yaml.safe_load(file.read_text())

    home = on_host(grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"])
    (provider,) = provisioned("dashboards")["providers"]
    assert home in on_host(provider["options"]["path"]).iterdir()
    (source,) = provisioned("datasources")["datasources"]
    assert source["url"] == f"http://prometheus:{services()['prometheus']['ports'][0]['target']}"
    scraping = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["global"]
    assert source["jsonData"]["timeInterval"] == scraping["scrape_interval"]


def test_an_f2_card_is_reached_through_folders_that_outlive_an_image():
    bridge = "/sys/devices/pci0000:24/0000:24:00.0"
    variables = {"CARD": "0000:34:00.0", "CARD_BRIDGE": bridge, "VFIO_MAJOR": "240"}
    service = services("aws-f2.yml", "aws-f2-vfio.yml", **variables)["pairingd"]
    assert service["environment"]["PAIRINGD_CARD"] == "pci:0000:34:00.0"
    assert {bridge, "/dev/vfio"} <= {mount["target"] for mount in service["volumes"]}
    assert "devices" not in service and "c 240:* rw" in service["device_cgroup_rules"]


def test_the_authority_comes_only_with_its_profile_and_on_the_published_ports():
    found = services(COMPOSE_PROFILES="authority")
    servers = [found[f"authority-{number}"]["environment"] for number in (1, 2, 3)]
    assert len(found.keys() - services().keys()) == 4
    assert len({server["PAIRINGD_SHARE"] for server in servers}) == 3
    published = {port["published"] for port in found["login"]["ports"]}
    assert published == {"9400", *(server["PAIRINGD_PORT"] for server in servers)}


def test_without_an_iommu_only_a_step_that_ends_has_a_capability():
    variables = {"CARD": "0000:34:00.0", "CARD_BRIDGE": "/sys/devices/pci0000:24"}
    found = services("aws-f2.yml", "aws-f2-huge-page.yml", **variables)
    service, step = found["pairingd"], found["pin-ring"]
    assert "cap_add" not in service and step["cap_add"] == ["SYS_ADMIN"]
    assert service["depends_on"]["pin-ring"]["condition"] == "service_completed_successfully"
    for each in (service, step):
        mounts = {mount["target"] for mount in each["volumes"]}
        assert {"/dev/hugepages", variables["CARD_BRIDGE"]} <= mounts
