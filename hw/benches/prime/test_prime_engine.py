"""The whole engine: against the model step by step, and against the vectors."""

import json
import random
from itertools import cycle, islice

import pytest

from oracle.prime import CURVES as ORACLE
from toolchain import REPOSITORY
from toolchain.prime.curves import CURVES
from toolchain.prime.frames import (
    Slot,
    compression_payload,
    fold_payload,
    payload,
    prepare_payload,
    value_bytes,
)
from toolchain.prime.isa import (
    COMPRESSED,
    FIRST,
    FOLD,
    G1_CHECKED,
    G1_OFF_CURVE,
    G1_OUTSIDE,
    G2_OFF_CURVE,
    G2_OUTSIDE,
    PAIRS_SHIFT,
    PREPARE,
    SHARED,
    VALUE,
    VERDICT,
)
from toolchain.prime.lockstep import OpenEngine
from toolchain.prime.model import Model
from toolchain.prime.multipliers import multiplier_for
from toolchain.prime.pairing import pairing_image
from toolchain.prime.sequencer import busy_cycles
from toolchain.profiles import all_profiles, load_profile

LANES = 16
SLOW = pytest.mark.slow
OTHER_DESIGNS = [
    pytest.param(*design, marks=SLOW)
    for design in (("ate", "bn254a"), ("ate", "sm9"), ("ate254", "bn254"), ("ate254", "bn254a"))
]
DESIGNS = [("ate", "bls12-381"), pytest.param("ate", "bn254", marks=SLOW), *OTHER_DESIGNS]
DECOMPRESSING = [("ate", "bls12-381"), pytest.param("ate254", "bn254", marks=SLOW)]


class Engine(OpenEngine):
    """With one curve's program loaded."""

    def __init__(self, profile, name):
        super().__init__(load_profile(profile))
        self.curve = CURVES[name]
        self.image = pairing_image(self.machine, self.curve)
        self.vectors = json.loads((REPOSITORY / f"tests/vectors/{name}.json").read_text())
        self.load(self.image)

    def cases(self):
        """One for each lane, with no point at infinity."""
        return list(islice(cycle(self.vectors["cases"][4:]), self.machine.lanes))

    def slots(self):
        return [Slot.parse(case["g1"], case["g2"]) for case in self.cases()]

    def full_payload(self):
        return payload(self.curve, self.slots())

    def prepare_payload(self):
        """The first case's G2 point."""
        return prepare_payload(self.curve, self.slots()[0], self.machine.lanes)

    def outside_pairs(self):
        """The first case with one point outside its subgroup, and the status that it must get."""
        good = self.cases()[0]
        bad = [
            (good | {entry["group"]: entry["point"]}, entry["group"])
            for entry in self.vectors["invalid"]
            if entry["code"] == "not_in_subgroup"
            and len(entry["point"]) == len(good[entry["group"]])
        ]
        assert 2 <= len(bad) <= 6
        slots = [Slot.parse(pair["g1"], pair["g2"]) for pair, _ in bad]
        return slots, [G1_OUTSIDE if group == "g1" else G2_OUTSIDE for _, group in bad]

    def value(self, reply, lane):
        return value_bytes(self.curve, reply.words, self.machine.lanes, lane).hex()

    def values(self, reply):
        return [self.value(reply, lane) for lane in range(self.machine.lanes)]

    def model(self):
        return Model(multiplier_for(self.machine, self.curve), self.image)


@pytest.mark.parametrize(
    ("profile", "curve", "every_lane"),
    [
        ("ate", "bls12-381", False),
        *(
            pytest.param(profile.name, curve, True, marks=SLOW)
            for profile in all_profiles("prime")
            for curve in profile.curves
        ),
    ],
)
def test_each_step_matches_the_model(profile, curve, every_lane):
    with Engine(profile, curve) as dut:
        lanes = dut.machine.lanes
        owners = [0, 0, 0, 1, 2, 2, 3, *[4] * 9][:lanes]
        words = dut.full_payload() + fold_payload(owners)
        command = FIRST | FOLD | VALUE | VERDICT | min(5, lanes) << PAIRS_SHIFT
        dut.follow(
            dut.model(), command, words, lambda i: range(lanes) if every_lane else [i % lanes]
        )


@SLOW
def test_each_step_on_a_prepared_point_matches_the_model():
    with Engine("ate", "bn254a") as dut:
        words = dut.prepare_payload() + payload(dut.curve, dut.slots(), shared=True)
        dut.follow(dut.model(), FIRST | PREPARE | SHARED, words, lambda i: [i % LANES])


@pytest.mark.parametrize(("profile", "curve"), DESIGNS)
def test_a_prepared_point_serves_a_whole_job_and_no_longer(profile, curve):
    with Engine(profile, curve) as dut:
        oracle, cases = ORACLE[curve], dut.cases()
        words = payload(dut.curve, dut.slots(), shared=True)
        dut.run(FIRST | PREPARE | SHARED, dut.prepare_payload() + words, continues=True)
        reply = dut.run(FIRST | SHARED | VALUE, words)
        base, b = oracle.ate(oracle.g1, oracle.g2), int(cases[0]["b"], 16)
        assert reply.words[:LANES] == [0] * LANES
        for lane in (0, 1, LANES - 1):
            power = oracle.gt_pow(base, int(cases[lane]["a"], 16) * b % oracle.order)
            assert dut.value(reply, lane) == oracle.encode_gt(power).hex()
        command = FIRST | SHARED | VALUE
        assert reply.cycles == busy_cycles(dut.machine, dut.image, command, has_kept=True)
        assert reply.cycles <= 0.88 * busy_cycles(dut.machine, dut.image, FIRST | VALUE)
        assert dut.is_clear()


@pytest.mark.parametrize(("profile", "curve"), [("ate", "bn254"), *DESIGNS[:1], *OTHER_DESIGNS])
def test_full_lanes_give_the_vectors(profile, curve):
    with Engine(profile, curve) as dut:
        reply = dut.run(FIRST | VALUE, dut.full_payload())
        assert reply.words[:LANES] == [0] * LANES
        assert dut.values(reply) == [case["optimal_ate"] for case in dut.cases()]
        assert reply.cycles == busy_cycles(dut.machine, dut.image, FIRST | VALUE)
        assert dut.is_clear()


@pytest.mark.parametrize(("profile", "curve"), DESIGNS)
def test_bad_points_and_miller_values_of_0_and_1_spoil_no_other_lane(profile, curve):
    """The lanes share one inversion. Zeros that count give a Miller value of 0."""
    with Engine(profile, curve) as dut:
        bad, flags = dut.outside_pairs()
        good = [dut.slots()[0]] * (LANES - len(bad) - 2)
        words = payload(dut.curve, [*bad, *good, Slot(), Slot(counts=True)])
        reply = dut.run(FIRST | FOLD | VALUE, words + fold_payload(range(LANES)))
        assert reply.words[: LANES - 2] == flags + [0] * len(good)
        *_, one, zero = values = dut.values(reply)
        assert set(values[len(bad) : -2]) == {dut.cases()[0]["optimal_ate"]}
        assert (one, int(zero, 16)) == (dut.vectors["cases"][2]["optimal_ate"], 0)
        assert reply.cycles == busy_cycles(dut.machine, dut.image, FIRST | FOLD | VALUE)


def test_the_flag_skips_the_check_of_g1_and_no_other():
    with Engine("ate", "bls12-381") as dut:
        bad, flags = dut.outside_pairs()
        words = payload(dut.curve, [*bad, *dut.slots()[len(bad) :]])
        reply = dut.run(FIRST | G1_CHECKED | VALUE, words)
        assert reply.words[: len(bad)] == [flag & G2_OUTSIDE for flag in flags] != flags
        assert dut.values(reply)[len(bad) :] == [c["optimal_ate"] for c in dut.cases()[len(bad) :]]
        assert reply.cycles < busy_cycles(dut.machine, dut.image, FIRST | VALUE) - LANES * 1200


def has_no_root(curve, c0, c1=None):
    return pow(c0 if c1 is None else c0 * c0 + c1 * c1, (curve.p - 1) // 2, curve.p) == curve.p - 1


def twist_square(curve, x0, x1):
    b0, b1 = curve.twist_b
    return (x0**3 - 3 * x0 * x1**2 + b0) % curve.p, (3 * x0**2 * x1 - x1**3 + b1) % curve.p


@pytest.mark.parametrize(("profile", "name"), DECOMPRESSING)
def test_compressed_points_give_the_vectors_or_are_refused(profile, name):
    with Engine(profile, name) as dut:
        curve = dut.curve
        slots = [
            slot.compressed(curve, g1=lane % 4 != 1, g2=lane % 4 != 2)
            for lane, slot in enumerate(dut.slots())
        ]
        assert all(
            {slot.larger[group] for slot in slots} == {None, False, True} for group in (0, 1)
        )
        x, _, x0, x1, *_ = slots[0].coordinates
        off_g1 = next(x for x in range(99) if has_no_root(curve, x**3 + curve.b))
        off_g2 = next(x for x in range(99) if has_no_root(curve, *twist_square(curve, x, 1)))
        slots[-2] = slots[0]._replace(coordinates=[off_g1, 0, x0, x1, 0, 0])
        slots[-1] = slots[0]._replace(coordinates=[x, 0, off_g2, 1, 0, 0])
        command = FIRST | COMPRESSED | VALUE
        reply = dut.run(command, payload(curve, slots) + compression_payload(slots))
        *good, first, second = reply.words[:LANES]
        off_curve = G1_OFF_CURVE | G2_OFF_CURVE
        assert (any(good), first & off_curve, second & off_curve) == (0, G1_OFF_CURVE, G2_OFF_CURVE)
        assert dut.values(reply)[:-2] == [case["optimal_ate"] for case in dut.cases()[:-2]]
        assert reply.cycles == busy_cycles(dut.machine, dut.image, command)


@pytest.mark.parametrize(
    "profile",
    [
        "ate254a-dual",
        *(pytest.param(f"ate254a-{kind}", marks=pytest.mark.slow) for kind in ("mmm", "karatsuba")),
    ],
)
def test_a_papers_design_takes_no_more_cycles_than_the_paper(profile):
    with Engine(profile, "bn254a") as dut:
        reply = dut.run(FIRST | VALUE, dut.full_payload())
        assert (reply.words[0], dut.value(reply, 0)) == (0, dut.cases()[0]["optimal_ate"])
        assert reply.cycles == busy_cycles(dut.machine, dut.image, FIRST | VALUE)
        assert reply.cycles <= load_profile(profile).document["paper"]["cycles"]
        assert dut.is_clear()


def test_a_product_spans_frames_and_lanes():
    with Engine("ate", "bn254a") as dut:
        good = Slot.parse(dut.cases()[0]["g1"], dut.cases()[0]["g2"])
        x, y, *q = good.coordinates
        inverse, empty = Slot([x, dut.curve.p - y, *q], counts=True), Slot()
        first = [good, good, good, good, good, good, good._replace(counts=False), good] * 2
        second = [good, inverse, inverse, inverse, inverse, inverse, empty, empty] * 2
        dut.run(FIRST, payload(dut.curve, first), continues=True)
        assert not dut.is_clear()
        words = payload(dut.curve, second) + fold_payload([0, 0, 0, 0, 0, 1, 2, 3, *range(4, 12)])
        reply = dut.run(FOLD | VALUE | VERDICT, words)
        assert [reply.words[-LANES + lane] for lane in (0, 5, 6, 7)] == [0, 1, 1, 0]
        oracle, case = ORACLE["bn254a"], dut.cases()[0]
        exponent = 2 * int(case["a"], 16) * int(case["b"], 16) % oracle.order
        squared = oracle.gt_pow(oracle.ate(oracle.g1, oracle.g2), exponent)
        assert dut.value(reply, 0) == oracle.encode_gt(squared).hex()
        assert dut.value(reply, 7) == case["optimal_ate"]


def test_a_reset_clears_a_job_and_a_slow_payload_changes_nothing():
    generator = random.Random(1)
    with Engine("ate", "bn254a") as dut:
        dut.set(start_i=1, command_i=FIRST | VALUE, in_valid_i=1, in_data_i=0x1234567)
        dut.tick()
        dut["start_i"] = 0
        dut.tick(5000)
        dut.reset(1)
        assert dut.collect("out_valid_o", "out_data_o", while_high="busy_o") == []
        assert dut.is_clear()

        dut.set(start_i=1, in_valid_i=0)
        dut.tick()
        dut["start_i"] = 0
        for word in dut.full_payload():
            dut.set(in_valid_i=0, in_data_i=generator.getrandbits(32))
            dut.tick(generator.choice([0, 0, 1, 40]))
            dut.set(in_valid_i=1, in_data_i=word)
            dut.until("in_ready_o")
            dut.tick()
        words = dut.collect("out_valid_o", "out_data_o", while_high="busy_o")
        values = [value_bytes(dut.curve, words, LANES, lane).hex() for lane in range(LANES)]
        assert values == [case["optimal_ate"] for case in dut.cases()]
