"""Faults strike cards under load, and no client sees a wrong, missing or repeated answer.

Audits are off, so that the driver's own checks are all that stands in the way.
"""

import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from builder.profiles import load_profile
from support.data import generators
from support.faulty_card import FAULTS, FaultyCard
from support.service import Service, wait_for
from support.traffic import Traffic

SEED = int(os.environ.get("SOAK_SEED", "1"))


@contextmanager
def serving(profile, count, folder, probe_interval=0.002):
    with ExitStack() as stack:
        addresses = [f"unix:{folder}/{index}" for index in range(count - 1)] + ["tcp:127.0.0.1:0"]
        cards = [stack.enter_context(FaultyCard(profile, address)) for address in addresses]
        flags = [
            "--policy=cards-first",
            "--audit-rate=0",
            f"--probe-interval={probe_interval}",
            "--threads=1",
        ]
        service = stack.enter_context(Service(*flags, *(f"--card={c.address}" for c in cards)))
        yield service.wait_for_cards(), {f"card{index}": card for index, card in enumerate(cards)}


def strike(service, traffic, device, card, fault, rng):
    """Injects a fault into a card that is at work, and mends it once the service has seen it."""

    def wait(condition, what):
        wait_for(lambda: traffic.check() or condition(), f"{what} ({fault}, {device})", 300)

    def reported():
        lines = service.http.get("/metrics").text.splitlines()
        series = tuple(
            f'pairingd_card_faults_total{{device="{device}",kind="{kind}"}}'
            for kind in FAULTS[fault]
        )
        # Parsing every metric at each poll would take more CPU than the cards do.
        return sum(float(line.split()[1]) for line in lines if line.startswith(series))

    before = reported()
    time.sleep(rng.random() / 20)
    card.inject(f"seed {rng.getrandbits(31)}")
    card.inject(fault.format(rate=rng.choice([1, 3, 10, 50]), engine=rng.randrange(2)))
    wait(lambda: reported() > before, "the fault to be seen")
    card.mend()
    service.resume(device)
    service.wait_for_state(device, "ready")
    answered = traffic.answers[device]
    wait(lambda: traffic.answers[device] > answered, "the card to answer again")


def soak(faults, cards, folder):
    with serving("eta163", cards, folder) as (service, cards):

        def torment(index, device):
            rng = random.Random(f"{SEED} {device}")
            for fault in faults[index :: len(cards)]:
                strike(service, traffic, device, cards[device], fault, rng)

        with (
            Traffic(service, "ss163", SEED, clients=len(cards) + 1) as traffic,
            ThreadPoolExecutor(len(cards)) as threads,
        ):
            list(threads.map(torment, range(len(cards)), cards))
        service.wait_for_cards()
        # The service counts what it computes, which includes part of a batch that lost its card.
        surplus = service.metric("pairingd_pairings_total") - traffic.pairs_answered
        assert 0 <= surplus <= traffic.pairs_refused
        print(f"\nfaults: {Counter(fault.split()[0] for fault in faults)}")
        print(f"answers: {traffic.answers}")


@pytest.mark.parametrize(
    ("profile", "curve"),
    [("eta163", "ss163"), pytest.param("ate254", "bn254", marks=pytest.mark.slow)],
)
def test_a_forged_signature_does_not_pass_on_a_stuck_verdict(profile, curve, tmp_path):
    good, value = generators(curve)
    with serving(profile, 1, tmp_path, probe_interval=600) as (service, cards):
        for engine in range(load_profile(profile).engines):
            cards["card0"].inject(f"stuck-verdict {engine}")
        assert service.results("pairings", curve=curve, backend="fpga", pairs=[good]) == [
            {"gt": value, "device": "card0"}
        ]
        results = service.results("checks", curve=curve, checks=[{"pairs": [good]}])
        assert results == [{"ok": False, "device": "cpu"}]
        assert service.devices()["card0"]["fault"].endswith("a known answer: a false check")


def test_a_stuck_verdict_fails_every_probe(tmp_path):
    """It stays stuck in the cycles that the bus takes, too."""
    with serving("eta163", 1, tmp_path, probe_interval=1e-5) as (service, cards):
        cards["card0"].inject("stuck-verdict 0")
        check = {"pairs": [generators("ss163")[0]]}
        service.results("checks", curve="ss163", checks=[check] * 8)

        def probed_enough():
            assert service.devices()["card0"]["state"] != "ready"
            service.resume("card0")
            return service.metric("pairingd_card_faults_total") > 100

        wait_for(probed_enough, "100 probes", 300)
        assert [event["state"] for event in service.events("card")].count("ready") == 1


def test_each_fault_twice(tmp_path):
    soak(2 * list(FAULTS), 2, tmp_path)
