"""The profiles' figures beside their papers', as Markdown."""

from collections.abc import Mapping, Sequence

from toolchain.profiles import Profile
from toolchain.render import markdown_table
from toolchain.report.measurements import SHELL, Measurement

_HEADER = (
    *("Profile", "Curve", "Cycles", "Paper's cycles", "LUTs", "Flip-flops", "DSPs", "Block RAM"),
    *("UltraRAM", "LUT levels", "LUTs x cycles", "NAND2 gates", "Paper's area"),
)
_MISSING = "not measured"


def table(profiles: Sequence[Profile], measurements: Mapping[str, Measurement]) -> str:
    rows = [
        _row(profile, curve, measurements.get(profile.name, {}))
        for profile in profiles
        for curve in profile.curves
    ]
    shell = _area_cells(measurements.get(SHELL, {}))
    return markdown_table(
        _HEADER, [*rows, ["the shell, for one engine", "", "", "", *shell, *[""] * 3]]
    )


def _row(profile: Profile, curve: str, measurement: Measurement) -> list[str]:
    paper = profile.document.get("paper", {})
    cycles = measurement.get("cycles", {}).get(curve)
    luts = measurement.get("area", {}).get("luts")
    return [
        f"`{profile.name}`",
        curve,
        _number(cycles) or _MISSING,
        _number(paper.get("cycles")),
        *_area_cells(measurement),
        f"{luts * cycles / 1e9:,.2f}e9" if luts and cycles else "",
        _number(measurement.get("gates")),
        paper.get("area", ""),
    ]


def _area_cells(measurement: Measurement) -> list[str]:
    if "area" not in measurement:
        return [_MISSING, *[""] * 5]
    area = measurement["area"]
    verdict = "" if measurement["meets_depth_rule"] else ", breaks the depth rule"
    counts = [_number(area[kind]) for kind in ("luts", "flip_flops", "dsps")]
    memories = [f"{area.get(kind, 0):g}" for kind in ("block_rams", "ultra_rams")]
    return [*counts, *memories, f"{measurement['lut_levels']}{verdict}"]


def _number(value: int | None) -> str:
    return "" if value is None else f"{value:,}"
