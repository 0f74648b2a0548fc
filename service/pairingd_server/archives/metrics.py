"""What an operator is told of archives."""

from collections.abc import Iterator

from prometheus_client import Counter, Histogram, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel, Field

_SECONDS = 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10


class TenantArchives(BaseModel):
    tenant: str
    archives: int
    documents: int
    segments: int
    most_segments: int = Field(description="In one archive. A search costs a pairing for each.")


class ArchivesStatus(BaseModel):
    tenants: list[TenantArchives]
    searches: int = Field(description="The requests of searches that this replica has answered.")
    search_seconds: float = Field(description="The time that those took, in all.")
    search_pairings: int = Field(description="The pairings that they computed.")


class ArchiveMetrics(Collector):
    def __init__(self) -> None:
        self.status = ArchivesStatus(tenants=[], searches=0, search_seconds=0, search_pairings=0)
        """Its sizes are a few seconds old at most."""
        self._search_seconds = Histogram(
            "pairingd_archive_search_seconds",
            "The time of each request of a search, which covers up to 1,024 segments.",
            buckets=_SECONDS,
            registry=None,
        )
        self.added_documents = Counter(
            "pairingd_archive_added_documents", "Documents that took a position.", registry=None
        )

    def count_search(self, seconds: float, pairings: int) -> None:
        self._search_seconds.observe(seconds)
        self.status.searches += 1
        self.status.search_seconds += seconds
        self.status.search_pairings += pairings

    def collect(self) -> Iterator[Metric]:
        for metric in self._search_seconds, self.added_documents:
            yield from metric.collect()
        yield CounterMetricFamily(
            "pairingd_archive_search_pairings",
            "The pairings that searches computed.",
            self.status.search_pairings,
        )
        for field, name, text in (
            ("archives", "archives", "Each tenant's archives."),
            ("documents", "archive_documents", "The documents in them."),
            ("segments", "archive_segments", "Their segments."),
            ("most_segments", "archive_most_segments", "The most segments in one of them."),
        ):
            gauge = GaugeMetricFamily(f"pairingd_{name}", text, labels=["tenant"])
            for each in self.status.tenants:
                gauge.add_metric([each.tenant], getattr(each, field))
            yield gauge
