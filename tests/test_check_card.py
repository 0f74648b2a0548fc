"""`pairingd check-card`."""

import re

import pytest

from support.faulty_card import FaultyCard
from support.service import pairingd


@pytest.fixture
def card(tmp_path):
    with FaultyCard("eta163", f"unix:{tmp_path}/card") as card:
        yield card


def test_a_sound_card_passes_and_each_engine_is_measured(card):
    done = pairingd("check-card", card.address, "--pairings=6")
    assert (done.returncode, done.stderr) == (0, "")
    assert "eta163, emulated, with 2 binary engines" in done.stdout
    assert re.search(r"To the card +[\d.]+ MB/s", done.stdout)
    cycles = re.findall(r"engine \d: (\d+) cycles for 1 pairing\n", done.stdout)
    assert len(cycles) == 2 and cycles[0] == cycles[1] != "0"
    assert "6 pairings agree with the CPU" in done.stdout
    assert done.stdout.endswith("Result       passed\n")


def test_a_broken_engine_is_named_and_the_next_card_still_checked(card, tmp_path):
    card.inject("stuck-engine 1")
    done = pairingd("check-card", card.address, f"unix:{tmp_path}/none")
    assert done.returncode == 1
    assert "FAILED (timeout): engine 1" in done.stdout
    assert "FAILED (unreachable): cannot reach" in done.stdout


def test_a_link_that_flips_bits_is_not_taken_for_another_image(card):
    card.inject("seed 1")
    card.inject("flip-bits 1")
    assert "FAILED (corrupt): two reads" in pairingd("check-card", card.address).stdout


def test_a_mistyped_address_is_shown_the_right_form():
    done = pairingd("check-card", "pci:3b")
    assert done.returncode == 2 and "pci:0000:3b:00.0" in done.stderr
