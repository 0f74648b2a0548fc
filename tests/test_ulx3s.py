"""The ULX3S's whole top level under Verilator, through its serial line and through HTTP."""

import os
import random
import subprocess
from contextlib import contextmanager

import pytest

from support.data import generators
from support.service import Service, wait_for
from toolchain.ulx3s.design import simulator


@contextmanager
def board(profile):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([simulator(profile)], text=True, **pipes) as process:
        yield process.stdout.readline().strip()


def scribble(address, data):
    terminal = os.open(address.removeprefix("serial:"), os.O_WRONLY | os.O_NOCTTY)
    os.write(terminal, data)
    os.close(terminal)


def check_a_pairing(service, curve):
    pair, value = generators(curve)
    results = service.results("pairings", curve=curve, backend="fpga", pairs=[pair])
    assert results == [{"gt": value, "device": "card0"}]


@pytest.mark.parametrize(
    ("profile", "curve"),
    [("eta163", "ss163"), pytest.param("ate-serial", "bls12-381", marks=pytest.mark.slow)],
)
def test_the_board_serves_pairings(profile, curve):
    with board(profile) as address, Service(f"--card={address}", "--audit-rate=0") as service:
        assert service.wait_for_cards().devices()["card0"]["profile"] == profile
        check_a_pairing(service, curve)
        assert service.metric("pairingd_card_faults_total") == 0


def test_a_driver_finds_its_place_after_noise_a_long_read_and_half_a_message():
    noise = bytes(byte & 0x7F for byte in random.Random(1).randbytes(200))
    long_read, half = bytes([0xC0, 0, 3, 0x7F, 0x7F]), bytes([0xB0, 1])
    with board("eta163") as address:
        scribble(address, noise + long_read + half)
        with Service(f"--card={address}") as service:
            check_a_pairing(service.wait_for_cards(), "ss163")
            assert service.metric("pairingd_card_faults_total") == 0


@pytest.mark.parametrize(("device", "cause"), [("null", "cannot run"), ("absent", "cannot open")])
def test_what_is_no_serial_port_is_named(device, cause):
    with Service(f"--card=serial:/dev/{device}") as service:
        assert cause in wait_for(lambda: service.devices()["card0"].get("fault"))
