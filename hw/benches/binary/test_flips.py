"""Flipped bits in the binary engine."""

import random
from collections import Counter
from itertools import islice

from toolchain.flips.binary import binary_workload
from toolchain.flips.campaign import Campaign, Outcome
from toolchain.profiles import load_profile


def outcomes(name, curve, count, where=""):
    campaign, generator = Campaign(binary_workload(load_profile(name), curve)), random.Random(2)
    drawn = iter(lambda: campaign.draw(generator), None)
    flips = list(islice((flip for flip in drawn if where in flip.path), count))
    return Counter(campaign.outcomes(flips).values())


def test_no_flip_changes_an_answer_of_eta1223():
    anywhere, control = (outcomes("eta1223", "ss1223", 200, at) for at in ("", "g_control"))
    assert set(anywhere + control) <= {Outcome.HARMLESS, Outcome.CAUGHT}
    assert anywhere[Outcome.CAUGHT] > 100 and control[Outcome.CAUGHT] > 50


def test_flips_do_change_the_answers_of_an_engine_with_no_guard():
    assert outcomes("eta163", "ss163", 50)[Outcome.CHANGED] > 0
