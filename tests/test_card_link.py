"""The driver against the RTL: each way that replies travel."""

import pytest

from support import conformance
from support.data import generators
from support.faulty_card import FaultyCard
from support.service import ROOT, Service, wait_for

GOOD, GT = generators("ss163")
SMALL_SHELL = """
[shell]
DataBytes = 4
RequestRingBytes = 1024
ReplyRingBytes = 1024
Slots = 1
RequestSlotWords = 1024
ReplySlotWords = 1024
HostRing = false
"""


@pytest.fixture(
    params=[
        "host ring",
        "window",
        pytest.param("small shell", marks=pytest.mark.slow),
    ]
)
def card(request, tmp_path):
    profile, options = "eta163", {}
    if request.param == "window":
        options = {"flags": ("--periods", "379:1000", "--no-host-ring")}
    elif request.param == "small shell":
        profile = tmp_path / "eta163.toml"
        profile.write_text((ROOT / "hw/profiles/eta163.toml").read_text() + SMALL_SHELL)
    with FaultyCard(str(profile), f"unix:{tmp_path}/card", **options) as card:
        yield card


def test_a_card_answers_rightly_and_comes_back_from_a_fault(card, request):
    with Service(f"--card={card.address}", "--audit-rate=0") as service:
        service.wait_for_cards()
        conformance.check_vectors(service, "fpga", "ss163")
        conformance.check_products_and_checks(service, "fpga", "ss163")
        # The larger count goes round rings of the full size.
        pairs = [GOOD] * (1100 if "host ring" in request.node.name else 30)
        results = service.results("pairings", curve="ss163", backend="fpga", pairs=pairs)
        assert {(result["gt"], result["device"]) for result in results} == {(GT, "card0")}
        assert service.metric("pairingd_card_faults_total") == 0

        card.inject("stuck-engine 1")
        service.post("pairings", curve="ss163", backend="fpga", pairs=[GOOD] * 8, timeout_ms=500)
        wait_for(lambda: service.metric("pairingd_card_faults_total", kind="timeout"), "a time-out")
        card.mend()
        service.resume("card0")
        service.wait_for_cards()
        conformance.check_vectors(service, "fpga", "ss163")
