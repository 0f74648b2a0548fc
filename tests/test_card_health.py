"""A card whose engines fail is held for the operator, and one that runs hot is given less work."""

import time

import pytest

from support.data import generators
from support.faulty_card import FaultyCard
from support.service import Service, pairingd, wait_for
from toolchain.shell.registers import pack

GOOD, GT = generators("ss163")
FLAGS = ("--policy=cards-first", "--audit-rate=0")


@pytest.fixture
def card(tmp_path):
    with FaultyCard("eta163", f"unix:{tmp_path}/card") as card:
        yield card


def serve(card, folder, probe_interval):
    flags = [f"--card={card.address}", f"--probe-interval={probe_interval}", *FLAGS]
    return Service(*flags, env={"XDG_DATA_HOME": str(folder)})


def strike(service, card, fault):
    """The fault is mended before the card's first probe, and the card is closed by the end."""
    service.wait_for_cards()
    card.inject(fault)

    def is_out():
        results = service.results("pairings", curve="ss163", pairs=[GOOD] * 4)
        assert {result["gt"] for result in results} == {GT}
        return not service.devices()["card0"]["open"]

    wait_for(is_out, "the fault to be seen", 120)
    card.mend()


def is_held(service):
    return service.metric("pairingd_card_needs_operator") == 1


def test_two_engine_faults_hold_a_card_across_restarts_until_it_is_resumed(card, tmp_path):
    for fault, holds in [("wrong-engine", False), ("all-ones", False), ("stuck-engine", True)]:
        with serve(card, tmp_path, 600) as service:
            strike(service, card, fault)
            assert is_held(service) == holds, fault

    with serve(card, tmp_path, 0.01) as service:
        time.sleep(0.5)  # Fifty times the pause before a probe.
        device = service.devices()["card0"]
        assert (device["state"], device["open"], is_held(service)) == ("quarantined", False, True)
        assert "second engine fault in an hour" in device["fault"]
        assert service.results("pairings", curve="ss163", pairs=[GOOD])[0]["device"] == "cpu"
        service.resume("card0")
        service.wait_for_cards()
        assert list((tmp_path / "pairingd/cards").iterdir()) == []


def test_a_record_that_cannot_be_written_is_reported(card, tmp_path):
    (tmp_path / "pairingd").mkdir()
    (tmp_path / "pairingd/cards").touch()
    with serve(card, tmp_path, 600) as service:
        strike(service, card, "wrong-engine")
        assert "a restart will forget this" in service.devices()["card0"]["fault"]


def test_a_card_rests_while_its_board_asks_and_its_sensors_are_shown(card, tmp_path):
    critical = f"sensors {pack('sensors', has_power=1, power=3, temperature=41_849)}"
    card.inject(critical)
    report = pairingd("check-card", card.address).stdout
    assert "state 3" in report and "45 °C" in report

    with serve(card, tmp_path, 600) as service:
        service.wait_for_cards()
        assert service.metric("pairingd_card_power_state") == 3
        assert round(service.metric("pairingd_card_temperature_celsius")) == 45
        assert service.metric("pairingd_card_duty_ratio") == 0.25

        # Utilisation is the card's own time at work, so a slow machine does not change this.
        began, most = time.monotonic(), 0
        while time.monotonic() < began + 5:
            results = service.results("pairings", curve="ss163", backend="fpga", pairs=[GOOD] * 40)
            assert {result["gt"] for result in results} == {GT}
            most = max(most, service.metric("pairingd_card_utilisation_ratio"))
        assert 0 < most < 0.4

        card.mend()
        wait_for(lambda: service.metric("pairingd_card_duty_ratio") == 1)
        assert "pairingd_card_power_state{" not in service.http.get("/metrics").text
