"""`python -m toolchain.report [NAME...]` measures those designs, or all, for the report."""

import argparse
import re
import sys

from toolchain import REPOSITORY
from toolchain.profiles import all_profiles
from toolchain.render import with_sections
from toolchain.report import measurements
from toolchain.report.plot import plot
from toolchain.report.table import table

_PAGE = REPOSITORY / "docs/internals/profiles.md"


def main() -> int:
    profiles = {profile.name: profile for profile in all_profiles()}
    known = [*sorted(profiles, key=_natural), measurements.SHELL]
    parser = argparse.ArgumentParser(description="Measure the profiles for the manual's table.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a profile, or `shell`")
    parser.add_argument("--no-area", action="store_true", help="simulate, but do not synthesise")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"unknown: {', '.join(sorted(unknown))}; there are {', '.join(known)}")

    for name in arguments.names or known:
        if name in profiles:
            measurement = measurements.measure_profile(profiles[name], not arguments.no_area)
        elif arguments.no_area:
            continue
        else:
            measurement = measurements.measure_shell()
        print(name, measurement, flush=True)
        measurements.save(name, measurement)

    ordered, measured = [profiles[name] for name in known[:-1]], measurements.load()
    _PAGE.write_text(with_sections(_PAGE, table=table(ordered, measured)))
    _PAGE.with_suffix(".svg").write_text(plot(ordered, measured))
    return int(not all(each.get("meets_depth_rule", True) for each in measured.values()))


def _natural(name: str) -> str:
    """Sorts d2 before d16."""
    return re.sub(r"\d+", lambda number: number[0].zfill(8), name)


if __name__ == "__main__":
    sys.exit(main())
