"""Flipped bits in the engine's flip-flops. `make flips` runs the long campaign."""

import random
from collections import Counter

import pytest

from toolchain.flips.campaign import Campaign, Outcome
from toolchain.flips.prime import prime_workload
from toolchain.profiles import load_profile


@pytest.mark.slow
@pytest.mark.parametrize("search", [False, True])
def test_no_flip_changes_an_answer(search):
    campaign = Campaign(prime_workload(load_profile("ate"), "bn254a", search=search))
    generator = random.Random(1)
    counts = Counter(campaign.outcomes([campaign.draw(generator) for _ in range(500)]).values())
    assert counts[Outcome.CHANGED] == 0 and counts[Outcome.CAUGHT] > 100
