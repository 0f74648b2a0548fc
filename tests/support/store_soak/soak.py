"""One run: callers in threads, while this thread strikes the cluster."""

import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from support.store_soak.archive_callers import Owner, Searcher
from support.store_soak.caller import FailedError
from support.store_soak.cluster import TENANTS
from support.store_soak.history import violations
from support.store_soak.index_caller import IndexCaller


class Soak:
    """The seed fixes every choice, but not how the threads interleave."""

    def __init__(self, cluster, seed):
        self.cluster, self.seed = cluster, seed
        self.faults, self.failures, self.requests = Counter(), Counter(), Counter()
        self.damaging = {kind.KIND: threading.Lock() for kind in (IndexCaller, Owner)}
        self._counting = threading.Lock()
        self._over = threading.Event()
        self.callers = [IndexCaller(self, t, name) for t in TENANTS for name in IndexCaller.NAMES]
        for tenant in TENANTS:
            owner = Owner(self, tenant, "owner")
            self.callers += [owner, Searcher(owner, "searcher")]

    def count(self, counter, kind):
        with self._counting:
            counter[kind] += 1

    def run(self, faults, costly, until_violation=False):
        """Strikes until there have been `faults` in all. The `costly` ones are spread evenly."""
        chance = random.Random(self.seed)
        cheap_kinds = itertools.cycle(self.cluster.cheap)
        costly_kinds, struck = itertools.cycle(self.cluster.costly), 0
        for caller in self.callers:
            caller.begin()
        with ThreadPoolExecutor(len(self.callers)) as threads:
            calling = [threads.submit(self._call, caller) for caller in self.callers]
            try:
                while (total := self._total()) < faults or struck < costly:
                    if any(each.done() for each in calling) or (
                        until_violation and self.violations()
                    ):
                        break
                    is_due = struck < costly and total >= faults * (struck + 1) / (costly + 1)
                    kind = next(costly_kinds if is_due else cheap_kinds)
                    struck += is_due
                    getattr(self.cluster, kind)(chance)
                    self.count(self.faults, kind)
                    time.sleep(chance.uniform(0, 0.03))
            finally:
                self._over.set()
            for each in calling:
                each.result()
        for caller in self.callers:
            caller.insist(caller.end)
            caller.close()

    def violations(self):
        return [
            f"{caller.tenant} {caller.name}: {each}"
            for caller in self.callers
            for each in violations(list(caller.history))
        ]

    def report(self):
        events = sum(len(caller.history) for caller in self.callers)
        counters = {"faults": self.faults, "requests": self.requests, "failures": self.failures}
        lines = [
            f"{counter.total()} {name}: " + ", ".join(f"{n} {k}" for k, n in counter.most_common())
            for name, counter in counters.items()
        ]
        return "\n".join([f"seed {self.seed}", *lines, f"{events} events checked"])

    def _total(self):
        with self._counting:
            return self.faults.total()

    def _call(self, caller):
        while not self._over.is_set():
            with suppress(FailedError):
                caller.act()
