"""Counters and histograms for the event loop alone.

prometheus_client's take a lock and make several calls for each count, which a request of one pair
would feel. It still writes these out.
"""

import itertools
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_BOUNDS = [*(str(float(seconds)) for seconds in _SECONDS), "+Inf"]


class Counts(Collector):
    def __init__(self, name: str, text: str, *labels: str) -> None:
        self._name, self._text, self._labels = f"pairingd_{name}", text, labels
        self.of: defaultdict[tuple[str, ...], int] = defaultdict(int)
        """By the labels' values. Adding 0 starts a series."""

    def collect(self) -> Iterator[Metric]:
        family = CounterMetricFamily(self._name, self._text, labels=self._labels)
        for values, count in self.of.items():
            family.add_metric(values, count)
        yield family


class Histogram:
    __slots__ = ("buckets", "sum")

    def __init__(self) -> None:
        self.buckets = [0] * len(_BOUNDS)
        self.sum = 0.0

    def observe(self, seconds: float) -> None:
        self.buckets[bisect_left(_SECONDS, seconds)] += 1
        self.sum += seconds


class Durations(Collector):
    def __init__(self, name: str, text: str, *labels: str) -> None:
        self._name, self._text, self._labels = f"pairingd_{name}_duration_seconds", text, labels
        self.of: defaultdict[tuple[str, ...], Histogram] = defaultdict(Histogram)

    def collect(self) -> Iterator[Metric]:
        family = HistogramMetricFamily(self._name, self._text, labels=self._labels)
        for values, histogram in self.of.items():
            buckets = zip(_BOUNDS, itertools.accumulate(histogram.buckets), strict=True)
            family.add_metric(values, list(buckets), histogram.sum)
        yield family
