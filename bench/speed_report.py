"""The speed benchmark's rounds as a table and as a plot."""

import io
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, NullLocator

from speed_rows import Row

COLUMNS = ["Work", "Kernel", "Peer", "Peer, µs", "pairingd, µs", "Ratio", "Range"]


@dataclass(frozen=True)
class Result:
    row: Row
    kernel: str
    ours: list[float]
    """Seconds an item, in each round."""
    theirs: list[float]

    @property
    def ratio(self) -> float:
        return statistics.median(self.by_round)

    @property
    def by_round(self) -> list[float]:
        return [theirs / ours for ours, theirs in zip(self.ours, self.theirs, strict=True)]

    def cells(self) -> list[str]:
        return [
            self.row.work,
            f"`{self.kernel}`",
            self.row.peer,
            *(f"{statistics.median(side) * 1e6:,.0f}" for side in (self.theirs, self.ours)),
            f"**{self.ratio:.2f}**",
            f"{min(self.by_round):.2f} to {max(self.by_round):.2f}",
        ]


def plot(results: Sequence[Result]) -> str:
    """Each row's ratio and its range, as SVG."""
    figure = Figure(figsize=(9, 1.2 + 0.32 * len(results)), layout="constrained")
    axes, places = figure.add_subplot(), range(len(results))
    axes.axvline(1, color="0.3", linewidth=1)
    lows, highs = ([end(result.by_round) for result in results] for end in (min, max))
    axes.hlines(places, lows, highs, color="#a9c4e4", linewidth=6, label="range of the rounds")
    ratios = [result.ratio for result in results]
    axes.plot(ratios, places, "o", color="#1f5fa8", label="median")
    axes.set(xscale="log", xlabel="pairingd's throughput over the peer's", ylim=(len(results), -1))
    axes.set_xticks([0.5, 1, 2, 4, 8, 16, 32])
    axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(
        places, [f"{r.row.work}, {r.kernel} / {r.row.peer.replace('`', '')}" for r in results]
    )
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)

    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
