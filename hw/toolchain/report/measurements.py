"""What was last measured of each design. It is kept, since synthesising them all takes long."""

import json
from dataclasses import asdict
from typing import Any, TypedDict

from toolchain import REPOSITORY
from toolchain.profiles import Profile, rtl_sources
from toolchain.report.cycles import cycles_a_pairing
from toolchain.synthesis import (
    Netlist,
    measure_area,
    measure_depth,
    rule_for,
    synthesise,
    synthesise_engine,
)
from toolchain.synthesis.depth import AT_250_MHZ, AT_300_MHZ, Rule
from toolchain.synthesis.gates import measure_gates

SHELL = "shell"
# Its paper gives gates, not LUTs.
_ASIC_CURVE = "ss163"
_STORE = REPOSITORY / "docs/internals/profiles.json"


class Measurement(TypedDict, total=False):
    cycles: dict[str, int]  # a pairing, by curve
    area: dict[str, Any]  # the fields of toolchain.synthesis.Area
    channel: dict[str, Any]  # the same, for what the shell has once for each engine
    lut_levels: int
    meets_depth_rule: bool
    gates: int


def load() -> dict[str, Measurement]:
    return json.loads(_STORE.read_text()) if _STORE.is_file() else {}


def save(name: str, measurement: Measurement) -> None:
    _STORE.write_text(json.dumps(load() | {name: measurement}, indent=1, sort_keys=True) + "\n")


def measure_profile(profile: Profile, with_area: bool) -> Measurement:
    measurement = (
        _of_netlist(synthesise_engine(profile), rule_for(profile)) if with_area else Measurement()
    )
    measurement["cycles"] = {curve: cycles_a_pairing(profile, curve) for curve in profile.curves}
    if with_area and _ASIC_CURVE in profile.curves:
        measurement["gates"] = measure_gates(profile)
    return measurement


def measure_shell() -> Measurement:
    netlist = synthesise(SHELL, rtl_sources(SHELL), {"Engines": 1})
    measurement = _of_netlist(netlist, AT_300_MHZ)
    (channel,) = (name for name in netlist.modules if name.startswith("shell_channel"))
    measurement["channel"] = asdict(measure_area(netlist, channel))
    return measurement


def _of_netlist(netlist: Netlist, rule: Rule = AT_250_MHZ) -> Measurement:
    depth = measure_depth(netlist, rule)
    return Measurement(
        area=asdict(measure_area(netlist)),
        lut_levels=depth.lut_levels,
        meets_depth_rule=not depth.violations,
    )
