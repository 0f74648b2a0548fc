"""Seeded clients that keep a service busy, and compare every answer with the CPU's."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from support.data import pair, vectors

FIELDS = {"pairings": "pairs", "products": "products", "checks": "checks"}


def draw_items(curve, rng, count=40):
    """For each route, items of every outcome: values, true and false checks, and refusals."""
    cases, invalid = vectors(curve)["cases"], vectors(curve)["invalid"]

    def one_pair():
        drawn = {"g1": rng.choice(cases)["g1"], "g2": rng.choice(cases)["g2"]}
        if rng.random() < 0.05:
            bad = rng.choice(invalid)
            drawn[bad.get("group", "g1")] = bad["point"]
        return drawn

    def product():
        return {"pairs": [one_pair() for _ in range(rng.randint(1, 3))]}

    def true_check():
        case = rng.choice(cases)
        return {"pairs": [pair(case), {**pair(case), "negate": True}]}

    return {
        "pairings": [one_pair() for _ in range(count)],
        "products": [product() for _ in range(count)],
        "checks": [rng.choice([product, true_check])() for _ in range(count)],
    }


class Traffic:
    """A context manager. A wrong, missing or extra answer fails `check` and the exit."""

    def __init__(self, service, curve, seed, clients):
        self._service, self._curve = service, curve
        self._items = draw_items(curve, random.Random(seed))
        self._stop, self._lock = threading.Event(), threading.Lock()
        self.pairs_answered = self.pairs_refused = 0
        self._expected = {route: self._ask(route, self._items[route], "cpu") for route in FIELDS}
        self.answers = Counter()
        """Items answered, by device."""
        self._threads = ThreadPoolExecutor(clients)
        self._clients = [
            self._threads.submit(self._client, random.Random(f"{seed} {index}"))
            for index in range(clients)
        ]

    def _ask(self, route, items, backend):
        """The results, or None if only a card would do and every card is out."""
        body = {"curve": self._curve, "backend": backend, FIELDS[route]: items}
        response = self._service.post(route, **body)
        pairs = sum(len(item.get("pairs", [item])) for item in items)
        if backend == "fpga" and response.status_code == 503:
            assert response.json()["error"]["code"] == "no_device"
            with self._lock:
                self.pairs_refused += pairs
            return None
        assert response.status_code == 200, response.text
        with self._lock:
            self.pairs_answered += pairs
        return response.json()["results"]

    def _client(self, rng):
        while not self._stop.wait(rng.random() / 10):
            route = rng.choice(list(FIELDS))
            chosen = rng.choices(range(len(self._items[route])), k=rng.randint(1, 8))
            items = [self._items[route][index] for index in chosen]
            if (results := self._ask(route, items, rng.choice(["auto", "fpga"]))) is None:
                continue
            for index, result in zip(chosen, results, strict=True):
                device = result.get("device", "refused")
                expected = self._expected[route][index]
                assert {**result, "device": ""} == {**expected, "device": ""}, f"from {device}"
                with self._lock:
                    self.answers[device] += 1

    def check(self):
        for client in self._clients:
            if client.done():
                client.result()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._threads.shutdown()
        self.check()
