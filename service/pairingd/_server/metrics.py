"""What Prometheus sees. Every label comes from a fixed set or from the operator, never a caller."""

from collections.abc import Callable, Iterator

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from pairingd import _native
from pairingd._server.errors import STATUSES

_CARD_STATES = ("starting", "ready", "draining", "quarantined", "offline")
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    def __init__(
        self, pool: _native.Pool, transfer_bytes: Callable[[], int], tenants: bool
    ) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        registry.register(_PoolCollector(pool))
        ProcessCollector(namespace="pairingd", registry=registry)

        def counter(name: str, text: str, *labels: str, shown: bool = True) -> Counter:
            return Counter(f"pairingd_{name}", text, labels, registry=registry if shown else None)

        def histogram(name: str, text: str, *labels: str) -> Histogram:
            name = f"pairingd_{name}_duration_seconds"
            return Histogram(name, text, labels, buckets=_SECONDS, registry=registry)

        self._pairings = counter(
            "pairings", "Pairs in finished batches.", "curve", "device", "outcome"
        )
        self._requests = counter("requests", "Requests that ended.", "protocol", "route", "code")
        self._refusals = counter("refusals", "Requests that failed as a whole.", "code")
        self._tenant_requests = counter(
            "tenant_requests", "Requests for work.", "tenant", "code", shown=tenants
        )
        self._tenant_pairings = counter(
            "tenant_pairings", "Pairs in finished batches.", "tenant", shown=tenants
        )
        self._queue_time = histogram("queue", "A batch's wait for its first device.")
        self._device_time = histogram("device", "A batch's time on one device.", "device")
        self._request_time = histogram("request", "A request's whole time.", "protocol", "route")
        Gauge(
            "pairingd_transfer_bytes", "Bytes being uploaded or read.", registry=registry
        ).set_function(transfer_bytes)
        for code in STATUSES:
            self._refusals.labels(code)

    def count_wait(self, seconds: float) -> None:
        self._queue_time.observe(seconds)

    def count_usage(
        self, tenant: str, curve: str, device: str, answered: int, failed: int, seconds: float
    ) -> None:
        self._pairings.labels(curve, device, "ok").inc(answered)
        if failed:
            self._pairings.labels(curve, device, "invalid").inc(failed)
        self._tenant_pairings.labels(tenant).inc(answered + failed)
        self._device_time.labels(device).observe(seconds)

    def count_request(
        self, protocol: str, route: str, tenant: str | None, code: str, seconds: float
    ) -> None:
        self._requests.labels(protocol, route, code).inc()
        self._request_time.labels(protocol, route).observe(seconds)
        if code in STATUSES:
            self._refusals.labels(code).inc()
        if tenant:
            self._tenant_requests.labels(tenant, code).inc()


class _PoolCollector(Collector):
    """Reads the pool's own counts at each scrape."""

    def __init__(self, pool: _native.Pool) -> None:
        self._pool = pool

    def collect(self) -> Iterator[Metric]:
        status = self._pool.status()
        for name, text, value in (
            ("queue_pairs", "Pairs that wait for a device.", status["waiting_pairs"]),
            ("queue_batches", "Batches accepted and not finished.", status["batches"]),
            ("queue_usage_ratio", "How full the queue is.", status["fullness"]),
            ("cpu_threads", "CPU workers.", status["threads"]),
        ):
            yield GaugeMetricFamily(f"pairingd_{name}", text, value)

        def gauge(name: str, text: str, *labels: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"pairingd_{name}", text, labels=labels)

        def counter(name: str, text: str, *labels: str) -> CounterMetricFamily:
            return CounterMetricFamily(f"pairingd_{name}", text, labels=labels)

        states = gauge("card_state", "1 for the state that a card is in.", "device", "state")
        info = gauge("card_info", "What a card says it is.", "device", "profile", "emulated")
        busy = gauge("card_utilisation_ratio", "Recent time in which a card had work.", "device")
        cycles = counter("card_busy_cycles", "Its engines' busy cycles, from the card.", "device")
        pairings = counter("card_pairings", "All that a card computed, from the card.", "device")
        faults = counter("card_faults", "Faults that took a card out.", "device", "kind")
        audits = counter("audits", "A card's items that the CPU recomputed.", "device", "outcome")
        fallbacks = counter("fallback_pairs", "Pairs that a card's absence moved.", "reason")
        for card in status["cards"]:
            device = card["id"]
            for state in _CARD_STATES:
                states.add_metric([device, state], card["state"] == state)
            info.add_metric([device, card["profile"] or "", str(card["emulated"]).lower()], 1)
            busy.add_metric([device], card["utilisation"])
            cycles.add_metric([device], card["busy_cycles"])
            pairings.add_metric([device], card["pairings"])
            for kind, count in card["faults"].items():
                faults.add_metric([device, kind], count)
            audits.add_metric([device, "match"], card["audits_passed"])
            audits.add_metric([device, "mismatch"], card["audits_failed"])
        fallbacks.add_metric(["requeued"], sum(card["requeued"] for card in status["cards"]))
        fallbacks.add_metric(["no_card"], status["fallback_pairs"])
        yield from (states, info, busy, cycles, pairings, faults, audits, fallbacks)
