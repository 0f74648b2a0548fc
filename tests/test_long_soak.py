"""Everything goes wrong at once, for a long time. No answer may suffer, and nothing may leak.

Audits are off, so that the driver's own checks are all that stands in the way.
"""

import itertools
import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack

import psutil
import pytest

from support.faulty_card import FAULTS, FaultyCard
from support.keys import keygen
from support.rpc import stub
from support.service import ROOT, Service, wait_for
from support.soak import Caller, CardLog, Nuisance, Questions

SEED = int(os.environ.get("SOAK_SEED", "1"))
BINARY = str(ROOT / "tests" / "support" / "soak_card.toml")
# A stall takes the bus's whole time-out to notice, and a stuck part much work, so those are rarer.
WEIGHTS = [1 if fault == "stall" else 50 if "stuck" in fault else 200 for fault in FAULTS]
PATIENCE = 3600


class Soak:
    def __init__(self, stack, folder, profiles, peer_timeout):
        self.cards = {
            f"card{index}": (
                stack.enter_context(FaultyCard(profile, f"unix:{folder}/{index}")),
                curve,
            )
            for index, (profile, curve) in enumerate(profiles)
        }
        file = folder / "keys"
        self._key = keygen(file, "steady")
        flags = ["--policy=cards-first", "--audit-rate=0", "--probe-interval=0.002", "--threads=1"]
        flags += [
            "--api-keys",
            file,
            "--admin-port=0",
            f"--peer-timeout={peer_timeout}",
            "--max-connection-age=20",
        ]
        flags += [f"--card={card.address}" for card, _ in self.cards.values()]
        admin = keygen(file, "ops", "--admin")
        self.service = service = stack.enter_context(Service(*flags, key=admin))
        self._log = CardLog(service)
        self._over = threading.Event()
        self.nuisance = Nuisance(service, file, random.Random(SEED))
        self.questions = {curve: Questions(service, curve, SEED) for _, curve in profiles}
        self.struck = Counter()

    def run(self, faults, first=()):
        """Strikes each curve's cards with its number of faults, and waits for all to settle.

        The faults are drawn at random, after those in `first`.
        """
        rng = random.Random(f"{SEED} {self.struck.total()}")
        left = {
            curve: iter([*first, *rng.choices(list(FAULTS), WEIGHTS, k=count)][:count])
            for curve, count in faults.items()
        }
        self._over.clear()
        with stub(self.service) as self._rpc, ThreadPoolExecutor(len(self.cards) + 1) as threads:
            nuisance = threads.submit(self._be_a_nuisance)
            try:
                strikers = [
                    threads.submit(self._torment, device, left[curve], random.Random(rng.random()))
                    for device, (_, curve) in self.cards.items()
                ]
                struck = [striker.result() for striker in as_completed(strikers)]
            finally:
                self._over.set()
            nuisance.result()
        self.struck += sum(struck, Counter())
        wait_for(lambda: self.service.metric("pairingd_request_memory_bytes") == 0, seconds=60)

    def resources(self):
        time.sleep(3)  # Idle connections close, and freed memory goes back.
        process = psutil.Process(self.service.process.pid)
        return {
            "MiB": round(process.memory_info().rss / 2**20, 1),
            "descriptors": process.num_fds(),
            "threads": process.num_threads(),
        }

    def _be_a_nuisance(self):
        """Every act is done at least once, however short the run."""
        for _ in self.nuisance.acts:
            self.nuisance.act()
        while not self._over.wait(0.25):
            self.nuisance.act()

    def _torment(self, device, faults, rng):
        card, curve = self.cards[device]
        questions, struck = self.questions[curve], Counter()
        caller = Caller(self.service, self._rpc, self._key, questions, rng)

        def until(condition, what, ask=None):
            deadline = time.monotonic() + PATIENCE
            for tries in itertools.count():
                if condition():
                    return
                assert time.monotonic() < deadline and not self._over.is_set(), f"{device}: {what}"
                if ask:
                    # One card can take all the small requests, so they grow to reach the rest.
                    ask(more=min(tries // 4, 64))
                time.sleep(0.03)

        def strike(fault):
            if struck.total() % 10 == 0:
                answered = questions.answers[device]
                until(lambda: questions.answers[device] > answered, "no answer", caller.ask)
            in_service = "ready", self._log.look(device)[1]
            card.inject(f"seed {rng.getrandbits(31)}")
            card.inject(fault.format(rate=rng.choice([1, 2, 3, 10]), engine=0))
            until(lambda: self._log.look(device) != in_service, f"{fault} unseen", caller.ask)
            card.mend()
            self.service.resume(device)
            struck[curve, fault.split()[0]] += 1

        def wait_until_ready():
            until(lambda: self._log.look(device)[0] == "ready", "not back")

        wait_until_ready()
        for fault in faults:  # The cards of a curve share the iterator.
            strike(fault)
            wait_until_ready()
        return struck


def soak(folder, profiles, faults, peer_timeout, sure_faults=()):
    began = time.monotonic()
    with ExitStack() as stack:
        soak = Soak(stack, folder, profiles, peer_timeout)
        soak.run({curve: count // 10 for curve, count in faults.items()})
        early = soak.resources()
        print(f"\nafter a tenth, at {time.monotonic() - began:.0f} s: {early}", flush=True)
        soak.run({curve: count - count // 10 for curve, count in faults.items()}, sure_faults)
        late = soak.resources()
        print(f"at the end, at {time.monotonic() - began:.0f} s: {late}")
        print(f"faults: {soak.struck.total()}: {dict(sorted(soak.struck.items()))}")
        print(f"nuisances: {dict(soak.nuisance.done)}")
        for curve, questions in soak.questions.items():
            print(f"answers on {curve}: {dict(sorted(questions.answers.items()))}")

        assert soak.struck.total() == sum(faults.values())
        assert soak.service.metric("pairingd_card_faults_total") >= soak.struck.total()
        # The service bills what it computes, so an item answered twice would show here.
        billed = soak.service.metric("pairingd_tenant_pairings_total", tenant="steady")
        assert billed == sum(questions.pairs for questions in soak.questions.values())
        assert [name for name in early if abs(late[name] - early[name]) > early[name] / 10] == []


def test_a_short_soak(tmp_path):
    soak(tmp_path, [("eta163", "ss163")] * 2, {"ss163": 20}, peer_timeout=2)


@pytest.mark.slow
def test_twenty_thousand_faults(tmp_path):
    faults = int(os.environ.get("SOAK_FAULTS", "20000"))
    # A prime card takes hundreds of times as long to simulate.
    prime = int(os.environ.get("SOAK_PRIME_FAULTS", "20"))
    profiles = [(BINARY, "ss163")] * 4 + [("ate", "bls12-381")] * bool(prime)
    counts = {"ss163": faults - prime, "bls12-381": prime}
    soak(tmp_path, profiles, counts, peer_timeout=10, sure_faults=FAULTS)
