"""Several cards and the CPU behind one service, while cards come and go."""

import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.conformance import gt_product
from support.data import pair, vectors
from support.service import EmulatedCard, Service, wait_for

CASES = vectors("ss163")["cases"]


def run(service, count, **options):
    """The devices that answered a batch, once every answer is seen to be right."""
    cases = random.Random(count).choices(CASES, k=count)
    results = service.results("pairings", curve="ss163", pairs=list(map(pair, cases)), **options)
    assert [result["gt"] for result in results] == [case["eta_t"] for case in cases]
    return {result["device"] for result in results}


@pytest.fixture
def rack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rack")
    with (
        EmulatedCard("eta163", folder / "0") as first,
        EmulatedCard("eta163", folder / "1") as second,
    ):
        flags = [f"--card={first.address}", f"--card={second.address}", "--probe-interval=0.01"]
        with Service(*flags, "--policy=cards-first", "--audit-rate=0.5") as service:
            yield service.wait_for_cards(), [first, second]


def test_work_spreads_over_the_cards_and_the_cpu(rack):
    service, _ = rack
    assert run(service, 1) < {"card0", "card1"}
    assert run(service, 3000) == {"card0", "card1", "cpu"}
    assert run(service, 200, backend="fpga") == {"card0", "card1"}
    assert run(service, 5, backend="cpu") == {"cpu"}
    assert service.metric("pairingd_audits_total", outcome="match") > 50
    assert service.metric("pairingd_card_faults_total") == 0


@pytest.mark.parametrize(("backend", "length"), [("auto", 400), ("fpga", 1100)])
def test_a_long_product_is_shared_out(rack, backend, length):
    service, _ = rack
    cases = random.Random(2).choices(CASES, k=length)
    products = [{"pairs": list(map(pair, cases))}]
    [result] = service.results("products", curve="ss163", backend=backend, products=products)
    assert result["gt"] == gt_product("ss163", [case["eta_t"] for case in cases])
    assert all(service.devices()[card]["answered"] for card in ("card0", "card1"))


def test_a_lost_cards_work_goes_to_the_other_and_then_to_the_cpu(rack):
    service, cards = rack
    with ThreadPoolExecutor() as callers:
        cards[0].process.send_signal(signal.SIGSTOP)
        batch = callers.submit(run, service, 100, backend="fpga")
        wait_for(lambda: service.devices()["card1"]["answered"])
        cards[0].kill()
        assert batch.result() == {"card1"}
    cards[1].kill()
    assert run(service, 20) == {"cpu"}
    for card in ("card0", "card1"):
        service.wait_for_state(card, "offline")
    assert service.metric("pairingd_fallback_pairs_total") >= 20
    assert service.metric("pairingd_card_state", state="offline") == 2

    cards[0].start()
    service.wait_for_state("card0", "ready")
    assert run(service, 1) == {"card0"}


def test_fpga_fails_when_its_last_card_goes_in_mid_batch(rack):
    service, cards = rack
    body = {"curve": "ss163", "backend": "fpga", **pair(CASES[0]), "pairs": [{}] * 60000}
    with ThreadPoolExecutor() as callers:
        batch = callers.submit(service.post, "pairings", **body)
        wait_for(lambda: service.devices()["card0"]["answered"])
        for card in cards:
            card.kill()
        assert batch.result().json()["error"]["code"] == "no_device"


def test_a_card_is_drained_and_resumed_under_load(rack):
    service, _ = rack
    with ThreadPoolExecutor() as callers:
        batch = callers.submit(run, service, 600, backend="fpga")
        wait_for(lambda: service.devices()["card0"]["answered"])
        assert service.http.post("/v1/devices/card0/drain").json()["state"] == "draining"
        assert batch.result() == {"card0", "card1"}
    wait_for(lambda: not service.devices()["card0"]["open"])
    assert run(service, 50, backend="fpga") == {"card1"}
    assert service.http.post("/v1/devices/card0/resume").json()["state"] in ("starting", "ready")
    service.wait_for_state("card0", "ready")
    assert run(service, 200, backend="fpga") == {"card0", "card1"}
    assert service.metric("pairingd_card_faults_total") == 0


def test_fastest_leaves_a_slow_card_idle_and_a_killed_emulator_is_restarted():
    with Service("--emulate=eta163", "--probe-interval=0.01") as service:
        service.wait_for_cards()
        run(service, 500, backend="cpu")
        assert all(run(service, count) == {"cpu"} for count in [1] * 20 + [30000])
        os.kill(service.events("emulator started")[0]["pid"], signal.SIGKILL)
        wait_for(lambda: service.metric("pairingd_card_faults_total"))
        service.wait_for_state("card0", "ready")
        assert run(service, 1, backend="fpga") == {"card0"}
