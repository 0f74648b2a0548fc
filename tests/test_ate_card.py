"""The optimal Ate pairing through HTTP, on emulated cards that never fall back to the CPU."""

import hashlib
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from oracle.prime import CURVES
from pairingd import Client
from support.card_schemes import SCHEME_CHECKS
from support.conformance import (
    check_eip2537,
    check_gt_formats,
    check_products_and_checks,
    check_vectors,
    outcomes,
)
from support.data import PRIME_CURVES, pair, vectors
from support.faulty_card import FaultyCard
from support.service import ROOT, EmulatedCard, Service

LANES = 16
TARGET_CYCLES = {"bls12-381": 14_400, "bn254": 15_500}
SHARED_CYCLES = {"bn254a": 9_900}
# With no audit, a wrong answer reaches the test instead of being caught on the way.
# The queue is long because an emulated card takes seconds over a frame.
FLAGS = ("--audit-rate=0", "--queue-seconds=10000")


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    with FaultyCard("ate", f"unix:{tmp_path_factory.mktemp('ate')}/socket", flags=()) as emulator:
        yield emulator


@pytest.fixture(scope="module")
def card(emulator):
    with Service("--card", emulator.address, "--policy=cards-first", *FLAGS) as service:
        yield service.wait_for_cards()


def outside_points(curve, group):
    return [
        bad["point"]
        for bad in vectors(curve)["invalid"]
        if (bad["group"], bad["code"]) == (group, "not_in_subgroup")
    ]


def random_pair(generator, curve):
    """Mostly good, with the odd point at infinity or outside its subgroup."""
    oracle, points = CURVES[curve], {}
    for group, encode in (("g1", oracle.encode_g1), ("g2", oracle.encode_g2)):
        outside = outside_points(curve, group)
        scalar = generator.getrandbits(48) if generator.random() < 0.95 else 0
        points[group] = encode(oracle.times(scalar, getattr(oracle, group))).hex()
        if outside and generator.random() < 0.05:
            points[group] = generator.choice(outside)
    return points


def random_request(generator):
    curve = generator.choice(PRIME_CURVES)
    route, count = generator.choice(["pairings", "products", "checks"]), generator.randint(1, 11)
    if route == "pairings":
        return route, {
            "curve": curve,
            "pairs": [random_pair(generator, curve) for _ in range(count)],
        }
    items = []
    for _ in range(count // 2 + 1):
        pairs = [random_pair(generator, curve) for _ in range(generator.choice([1, 1, 2, 3]))]
        if generator.random() < 0.5:
            pairs += [{**each, "negate": True} for each in pairs]
        items.append({"pairs": pairs})
    return route, {"curve": curve, route: items}


def check_random_batches(service, seed, count):
    """The requests go in together, so that they share lanes and make the card switch programs."""
    generator = random.Random(seed)
    requests = [random_request(generator) for _ in range(count)]

    def answers(request, backend):
        route, body = request
        results = service.results(route, backend=backend, **body)
        return outcomes(results, backend), [result.get("error") for result in results]

    with ThreadPoolExecutor(4) as threads:
        on_card = list(threads.map(answers, requests, ["fpga"] * count))
    assert on_card == [answers(request, "cpu") for request in requests]


def timed(service, route="pairings", **body):
    """A batch's results on the card, and its cycles by the gateware's counter."""
    before = service.devices()["card0"]["busy_cycles"]
    results = service.results(route, backend="fpga", **body)
    return results, service.devices()["card0"]["busy_cycles"] - before


def test_one_image_serves_all_the_prime_curves(card):
    device = card.devices()["card0"]
    assert (device["profile"], device["curves"]) == ("ate", ["bls12-381", "bn254", "bn254a", "sm9"])


@pytest.mark.parametrize("check", SCHEME_CHECKS)
def test_verifiers_and_senders(card, check):
    with Client(card.url, timeout=None) as client:
        check(client)


@pytest.mark.parametrize("curve", PRIME_CURVES)
def test_vectors(card, curve):
    check_vectors(card, "fpga", curve)


@pytest.mark.parametrize("curve", PRIME_CURVES)
def test_products_and_checks(card, curve):
    check_products_and_checks(card, "fpga", curve)


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_gt_formats(card, curve):
    check_gt_formats(card, "fpga", curve, 2)


def test_eip2537(card):
    check_eip2537(card, "fpga")


def test_random_batches_match_the_cpu(card):
    check_random_batches(card, seed=1, count=5)


@pytest.mark.slow
def test_many_random_batches_on_two_engines_match_the_cpu(tmp_path):
    profile, shipped = tmp_path / "ate.toml", (ROOT / "hw/profiles/ate.toml").read_text()
    profile.write_text(shipped.replace("engines = 1", "engines = 2"))
    with (
        EmulatedCard(profile, tmp_path / "socket") as emulator,
        Service("--card", emulator.address, *FLAGS) as service,
    ):
        check_random_batches(service.wait_for_cards(), seed=2, count=60)


@pytest.mark.parametrize("curve", TARGET_CYCLES)
def test_cycles_by_the_gatewares_counter(card, curve):
    """With its known answer, the batch fills the lanes."""
    case = vectors(curve)["cases"][-1]
    before = card.devices()["card0"]["pairings"]
    results, cycles = timed(card, curve=curve, pairs=[pair(case)] * (LANES - 1))
    assert outcomes(results, "fpga") == [case["optimal_ate"]] * len(results)
    assert card.devices()["card0"]["pairings"] - before == LANES
    assert 13_500 < cycles / LANES <= TARGET_CYCLES[curve]


def test_a_shared_g2_point_is_prepared_once(card):
    """With its known answer, the batch makes three frames, which repay the preparing."""
    curve, generator = "bls12-381", random.Random(3)
    pairs = [{"g1": random_pair(generator, curve)["g1"]} for _ in range(3 * LANES - 1)]
    pairs[20] = {"g1": outside_points(curve, "g1")[0]}
    body = {"curve": curve, "g2": vectors(curve)["cases"][-1]["g2"], "pairs": pairs}
    on_card, cycles = timed(card, **body)
    expected = outcomes(card.results("pairings", backend="cpu", **body), "cpu")
    assert outcomes(on_card, "fpga") == expected
    assert expected[20] == "not_in_subgroup"
    assert cycles < 3 * LANES * 13_400


def test_a_shared_g2_point_stays_prepared_from_one_chunk_to_the_next(card):
    """A slow card's chunks are five frames, the last lane of which is a known answer."""
    curve, chunk = "bn254a", 5 * LANES - 1
    case = vectors(curve)["cases"][-1]
    image = (ROOT / f"hw/microcode/ate/{curve}.hex").read_text()
    preparing = int(re.search(r"prepare_cycles = (\d+)", image)[1])
    results, cycles = timed(
        card, curve=curve, g2=case["g2"], pairs=[{"g1": case["g1"]}] * 2 * chunk
    )
    assert set(outcomes(results, "fpga")) == {case["optimal_ate"]}
    frames = 10 * LANES * SHARED_CYCLES[curve]
    assert abs(cycles - frames - preparing) < preparing / 2


@pytest.mark.parametrize(("curve", "form"), [("bls12-381", "standard"), ("bn254", "gnark")])
def test_the_card_decompresses_and_refuses_as_the_cpu_does(card, curve, form):
    """About half of the changed x have no point, and on BLS12-381 the rest are outside G1 or G2."""
    cases = vectors(curve)["cases"][4:9]
    pairs = [c["points"][form] if form != "standard" else pair(c, "_compressed") for c in cases]
    for group in ("g1", "g2"):
        pairs += [{**pairs[0], group: f"{pairs[0][group][:-2]}{last:02x}"} for last in range(5)]
    products = [{"pairs": [{**each, "negate": index == 1}]} for index, each in enumerate(pairs)]
    body = {"curve": curve, "point_format": form, "products": products}
    on_card, cycles = timed(card, "products", **body)
    on_cpu = card.results("products", backend="cpu", **body)
    assert outcomes(on_card, "fpga") == outcomes(on_cpu, "cpu")
    assert [r.get("error") for r in on_card] == [r.get("error") for r in on_cpu]
    assert {"not_on_curve", "not_in_subgroup", cases[0]["optimal_ate"]} < {*outcomes(on_cpu, "cpu")}
    assert cycles > LANES * (TARGET_CYCLES[curve] + 1000), "the host took the square roots"


@pytest.mark.parametrize(
    ("gt_format", "prefix"),
    [("arkworks", b"mail!"), pytest.param("gnark", b"", marks=pytest.mark.slow)],
)
def test_the_cards_tags_follow_the_layout_and_the_prefix(card, gt_format, prefix):
    case, other = vectors("bn254")["cases"][4:6]
    tag = hashlib.sha256(prefix + bytes.fromhex(case["gt_formats"][gt_format])).hexdigest()
    entries = [{"g1": each["g1"], "tag": tag} for each in (other, case, other, case)]
    options = {"gt_format": gt_format, "prefix": prefix.hex(), "backend": "fpga"}
    answer = card.answer("search", curve="bn254", g2=case["g2"], entries=entries, **options)
    assert answer == {"matches": [1, 3], "errors": [], "devices": ["card0"]}


def test_products_on_a_shared_g2_point(card):
    curve, generator = "bn254", random.Random(4)
    products = [
        {
            "pairs": [
                {"g1": random_pair(generator, curve)["g1"], "negate": n % 2 == 0}
                for n in range(length)
            ]
        }
        for length in [1, 2, 1, 5, 1, 1, 3, 1, 1, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    ]
    body = {"curve": curve, "g2": vectors(curve)["cases"][-1]["g2"], "products": products}
    on_card, on_cpu = (
        outcomes(card.results("products", backend=b, **body), b) for b in ("fpga", "cpu")
    )
    assert on_card == on_cpu


def test_a_frame_with_flipped_bits_is_marked_and_done_elsewhere(emulator, card):
    """It comes last of the tests on this card, which it leaves in quarantine. About one flip in
    eight hits a value that is still needed."""
    case = vectors("bls12-381")["cases"][-1]
    emulator.inject("seed 1")
    for _ in range(100):
        emulator.inject("flip-state")
    results = card.results("pairings", curve="bls12-381", pairs=[pair(case)])
    assert (results[0]["gt"], results[0]["device"]) == (case["optimal_ate"], "cpu")
    assert card.metric("pairingd_card_faults_total", kind="corrupt") == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profile", "curve"),
    [
        ("ate254", "bn254"),
        ("ate254", "bn254a"),
        ("ate254a-mmm", "bn254a"),
        ("ate254a-karatsuba", "bn254a"),
        ("ate254a-dual", "bn254a"),
    ],
)
def test_other_profiles(profile, curve):
    with Service("--emulate", profile, *FLAGS) as service:
        check_vectors(service.wait_for_cards(), "fpga", curve)
        check_products_and_checks(service, "fpga", curve)
