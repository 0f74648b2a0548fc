"""A card that passes every known answer, and is wrong about one particular pair."""

import socket
import threading
import time
from contextlib import contextmanager, suppress

from support.data import pair, vectors
from support.faulty_card import FaultyCard
from support.service import Service, wait_for

UNAFFECTED, AFFECTED = vectors("ss163")["cases"][-2:]
# CRC-32C's own polynomial. Added anywhere in a frame, it leaves the checksum right.
UNSEEN = bytes.fromhex("f176ec0501")


def spoil(data):
    """Changes the affected pair's result, whose first coefficient travels lowest byte first."""
    right = bytes.fromhex(AFFECTED["eta_t"])[:21][::-1][: len(UNSEEN)]
    return data.replace(right, bytes(a ^ b for a, b in zip(right, UNSEEN, strict=True)))


def forward(source, target, change):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(change(data))
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


@contextmanager
def flawed_card(folder):
    """The address of an emulated card, behind a relay that spoils one result."""

    def relay():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as host, socket.socket(socket.AF_UNIX) as card:
                    card.connect(str(folder / "card"))
                    threading.Thread(target=forward, args=(card, host, spoil), daemon=True).start()
                    forward(host, card, bytes)

    with FaultyCard("eta163", f"unix:{folder / 'card'}"), socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "relay"))
        listener.listen()
        threading.Thread(target=relay, daemon=True).start()
        yield f"unix:{folder / 'relay'}"


def device_that_answers(service, case):
    [result] = service.results("pairings", curve="ss163", pairs=[pair(case)])
    assert result["gt"] == case["eta_t"]
    return result["device"]


def test_a_card_that_fails_an_audit_stays_out_until_it_is_resumed(tmp_path_factory):
    flags = ["--policy=cards-first", "--audit-rate=1", "--probe-interval=0.01"]
    home = {"XDG_DATA_HOME": str(tmp_path_factory.mktemp("home"))}
    with (
        flawed_card(tmp_path_factory.mktemp("audit")) as address,
        Service(f"--card={address}", *flags, env=home) as service,
    ):
        service.wait_for_cards()
        assert device_that_answers(service, UNAFFECTED) == "card0"
        wait_for(lambda: device_that_answers(service, AFFECTED) == "cpu", seconds=60)
        assert service.metric("pairingd_card_faults_total", kind="audit") == 1
        assert service.metric("pairingd_audits_total", outcome="mismatch") == 1

        wait_for(lambda: not service.devices()["card0"]["open"])
        time.sleep(0.5)  # Fifty times the pause before a probe.
        card = service.devices()["card0"]
        assert (card["state"], card["open"]) == ("quarantined", False)
        assert "until it is resumed" in card["fault"]
        assert service.metric("pairingd_card_needs_operator", device="card0") == 1
        assert device_that_answers(service, UNAFFECTED) == "cpu"
        with Service(f"--card={address}", env=home) as restarted:
            assert restarted.devices()["card0"]["fault"] == card["fault"]

        service.http.post("/v1/devices/card0/resume").raise_for_status()
        service.wait_for_state("card0", "ready")
        assert service.metric("pairingd_card_needs_operator") == 0
        assert device_that_answers(service, UNAFFECTED) == "card0"
