"""What Prometheus sees. Every label comes from a fixed set or from the operator, never a caller."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from pairingd import _native
from pairingd._native import routes
from pairingd_server.requests.errors import STATUSES
from pairingd_server.requests.memory import Budget
from pairingd_server.telemetry.activity import Activity
from pairingd_server.telemetry.logs import dropped_lines

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_CARD_STATES = ("starting", "ready", "draining", "quarantined", "offline")
_TENANT_CODES = ("ok", "overloaded", "rate_limited", "deadline_exceeded", "forbidden")

Problems = Callable[[], Mapping[str, str | None]]


class Metrics:
    """A series that could count an error starts at 0, or `increase` would miss its first."""

    def __init__(self, pool: _native.Pool, budget: Budget, problems: Problems) -> None:
        self.activity = Activity()
        self.registry = registry = CollectorRegistry()
        registry.register(_PoolCollector(pool))
        registry.register(_ServiceCollector(budget, problems))
        ProcessCollector(namespace="pairingd", registry=registry)
        disable_created_metrics()  # type: ignore[no-untyped-call]

        # Each gives a series by its labels. `labels` checks them under a lock, so it is cached.
        def counter(name: str, text: str, *labels: str) -> Callable[..., Counter]:
            return cache(Counter(f"pairingd_{name}", text, labels, registry=registry).labels)

        def durations(name: str, text: str, *labels: str) -> Histogram:
            name = f"pairingd_{name}_duration_seconds"
            return Histogram(name, text, labels, registry=registry, buckets=_SECONDS)

        self._pairings = counter("pairings", "Pairs computed.", "curve", "device", "outcome")
        self._requests = counter("requests", "Requests that ended.", "protocol", "route", "code")
        self._refusals = counter("refusals", "Requests that failed as a whole.", "code")
        self._tenant_requests = counter("tenant_requests", "Requests for work.", "tenant", "code")
        self._tenant_pairings = counter("tenant_pairings", "Pairs computed, sent or not.", "tenant")
        device_time = durations("device", "A batch's time on one device.", "device")
        request_time = durations("request", "A request's whole time.", "protocol", "route")
        self._device_time, self._request_time = (
            cache(device_time.labels),
            cache(request_time.labels),
        )
        self.queue_time = durations("queue", "A batch's wait for its first device.")

        for code in STATUSES:
            self._refusals(code)
            self._requests("rest", "other", code)
        for route in routes():
            protocols = ("rest", "grpc") if route.path else ("grpc",)
            name = "other" if route.name == "limits" else route.name
            for protocol, code in itertools.product(protocols, ("ok", "cancelled", *STATUSES)):
                self._requests(protocol, name, code)
        devices = ["cpu", *(card["id"] for card in pool.status()["cards"])]
        for curve, device in itertools.product(_native.curves(), devices):
            self._pairings(curve["name"], device, "invalid")

    def start_tenants(self, tenants: Iterable[str]) -> None:
        for tenant in tenants:
            self._tenant_pairings(tenant)
            for code in _TENANT_CODES:
                self._tenant_requests(tenant, code)

    def count_usage(
        self, tenant: str, curve: str, device: str, answered: int, failed: int, seconds: float
    ) -> None:
        self._pairings(curve, device, "ok").inc(answered)
        if failed:
            self._pairings(curve, device, "invalid").inc(failed)
        self._tenant_pairings(tenant).inc(answered + failed)
        self._device_time(device).observe(seconds)
        self.activity.count_pairs(tenant, device, answered + failed)

    def count_request(
        self, protocol: str, route: str, tenant: str | None, code: str, seconds: float
    ) -> None:
        self._requests(protocol, route, code).inc()
        self._request_time(protocol, route).observe(seconds)
        refusal = code if code in STATUSES else None
        if refusal:
            self._refusals(code).inc()
        if tenant:
            self._tenant_requests(tenant, code).inc()
        # A stream lasts as long as its caller likes.
        is_timed = code == "ok" and route != "stream"
        self.activity.count_request(tenant, refusal, seconds if is_timed else None)


class _ServiceCollector(Collector):
    def __init__(self, budget: Budget, problems: Problems) -> None:
        self._budget = budget
        self._problems = problems

    def collect(self) -> Iterator[Metric]:
        for name, text, value in (
            ("transfer_bytes", "Bytes being uploaded or read.", self._budget.in_transit),
            ("request_memory_bytes", "What all requests' permits hold.", self._budget.memory.held),
        ):
            yield GaugeMetricFamily(f"pairingd_{name}", text, value)
        yield CounterMetricFamily(
            "pairingd_log_lines_dropped", "Lines that standard error did not take.", dropped_lines()
        )
        failing = GaugeMetricFamily(
            "pairingd_reload_failing", "1 while a changed file cannot be loaded.", labels=["file"]
        )
        for name, problem in self._problems().items():
            failing.add_metric([name], problem is not None)
        yield failing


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
        held = gauge("card_needs_operator", "1 while a card is held until a resume.", "device")
        busy = gauge("card_utilisation_ratio", "Recent time in which a card had work.", "device")
        power = gauge("card_power_state", "From 0 for normal to 3 for critical.", "device")
        heat = gauge("card_temperature_celsius", "The temperature of a card's die.", "device")
        duty = gauge("card_duty_ratio", "The time for which its sensors let it work.", "device")
        cycles = counter("card_busy_cycles", "Its engines' busy cycles, from the card.", "device")
        pairings = counter("card_pairings", "All that a card computed, from the card.", "device")
        faults = counter("card_faults", "Faults that took a card out.", "device", "kind")
        audits = counter("audits", "A card's items that the CPU recomputed.", "device", "outcome")
        audit_time = counter("audit_seconds", "Workers' time spent on its audits.", "device")
        fallbacks = counter("fallback_pairs", "Pairs that a card's absence moved.", "reason")
        for card in status["cards"]:
            device = card["id"]
            for state in _CARD_STATES:
                states.add_metric([device, state], card["state"] == state)
            info.add_metric([device, card["profile"] or "", str(card["emulated"]).lower()], 1)
            held.add_metric([device], card["needs_operator"])
            busy.add_metric([device], card["utilisation"])
            duty.add_metric([device], card["duty"])
            for sensor, reading in ((power, card["power_state"]), (heat, card["celsius"])):
                if reading is not None:
                    sensor.add_metric([device], reading)
            cycles.add_metric([device], card["busy_cycles"])
            pairings.add_metric([device], card["pairings"])
            for kind, count in card["faults"].items():
                faults.add_metric([device, kind], count)
            audits.add_metric([device, "match"], card["audits_passed"])
            audits.add_metric([device, "mismatch"], card["audits_failed"])
            audit_time.add_metric([device], card["audit_seconds"])
        fallbacks.add_metric(["requeued"], sum(card["requeued"] for card in status["cards"]))
        fallbacks.add_metric(["no_card"], status["fallback_pairs"])
        yield from (states, info, held, busy, cycles, pairings, faults, audits)
        yield from (audit_time, fallbacks, power, heat, duty)
