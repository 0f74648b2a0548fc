"""`python -m toolchain.flips [PROFILE] [CURVE] [--flips N] [--seed S] [--search]`"""

import argparse
import random
import sys
from collections import Counter, defaultdict

from toolchain.flips.binary import binary_workload
from toolchain.flips.campaign import Campaign, Outcome
from toolchain.flips.prime import prime_workload
from toolchain.profiles import load_profile
from toolchain.render import markdown_table


def main() -> int:
    parser = argparse.ArgumentParser(description="Flip bits in an engine, and count the outcomes.")
    parser.add_argument("profile", nargs="?", default="ate")
    parser.add_argument("curve", nargs="?", help="the profile's first, by default")
    parser.add_argument("--flips", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--search", action="store_true", help="pair with a prepared point")
    arguments = parser.parse_args()
    profile = load_profile(arguments.profile)
    curve, generator = arguments.curve or profile.curves[0], random.Random(arguments.seed)
    if curve not in profile.curves:
        parser.error(f"{profile.name} has only {', '.join(profile.curves)}")
    if profile.parameters.get("Multiplier") == "systolic":
        workload = prime_workload(profile, curve, search=arguments.search)
    elif profile.engine == "binary" and not arguments.search:
        workload = binary_workload(profile, curve)
    else:
        parser.error("name a profile with the systolic multiplier, or a binary one and no --search")

    campaign = Campaign(workload)
    flips = [campaign.draw(generator) for _ in range(arguments.flips)]
    outcomes, counts = campaign.outcomes(flips), defaultdict[str, Counter[Outcome]](Counter)
    for flip in flips:
        counts[workload.place_of(flip)][outcomes[flip]] += 1
    rows = [*sorted(counts.items()), ("All", sum(counts.values(), Counter[Outcome]()))]
    header = ["Where", "Flips", "Harmless", "Caught", "Late or cut short", "Changed an answer"]
    cells = (
        [place, *(f"{n:,}" for n in (x.total(), *(x[o] for o in Outcome)))] for place, x in rows
    )
    print(markdown_table(header, cells), end="")
    missed = [flip for flip in flips if outcomes[flip] == Outcome.CHANGED]
    print(*missed, sep="\n", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
