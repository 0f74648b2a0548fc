"""The local group operations, against the vectors, the reference and RFC 9380."""

import itertools
from functools import partial

import pytest

from pairingd import Curve, errors
from support.clients import BLS, in_every_format, points
from support.conformance import ORACLES, gt_product
from support.data import CURVES, default_pairing, generators, public, vectors


@pytest.fixture(params=CURVES)
def curve(request):
    return Curve(request.param)


def scalar(curve, number):
    return number.to_bytes(len(curve.random_scalar()))


def test_multiples_powers_and_pairings_match_the_vectors(curve):
    g = bytes.fromhex(generators(curve.name)[1])
    assert curve.order == ORACLES[curve.name].order
    for case in vectors(curve.name)["cases"]:
        a, b = int(case["a"], 16), int(case["b"], 16)
        g1, g2 = points(case)
        assert curve.g1.multiply(curve.g1.generator, a) == g1
        assert (
            curve.g2.multiply(
                curve.g2.generator, curve.reduce_scalar((b + 5 * curve.order).to_bytes(160))
            )
            == g2
        )
        expected = case[default_pairing(curve.name)]
        assert curve.pair(g1, g2).hex() == curve.gt.power(g, a * b).hex() == expected
        if "g1_compressed" in case:
            assert (curve.g1.compress(g1), curve.g2.compress(g2)) == points(case, "_compressed")
            assert curve.g2.uncompress(points(case, "_compressed")[1]) == g2


def test_the_group_laws(curve):
    for group in curve.g1, curve.g2:
        p, times = group.generator, lambda n, group=group: group.multiply(group.generator, n)
        assert group.add(p, p) == times(2) != p
        assert group.add(times(2), times(3)) == times(5)
        assert group.add(p, group.infinity) == p
        assert group.add(p, group.negate(p)) == group.infinity == times(0)
        assert group.negate(p) == times(-1)
        assert group.combine([(times(2), 3), (p, scalar(curve, 256))]) == times(262)


def test_gt_multiplies_as_the_reference_does(curve):
    texts = [case[default_pairing(curve.name)] for case in vectors(curve.name)["cases"][-2:]]
    a, b = map(bytes.fromhex, texts)
    assert curve.gt.multiply(a, b).hex() == gt_product(curve.name, texts)
    assert curve.gt.combine([(a, 2), (b, 1)]).hex() == gt_product(curve.name, [texts[0], *texts])
    assert curve.gt.one.hex() == gt_product(curve.name, [])
    assert curve.gt.multiply(a, curve.gt.power(a, -1)) == curve.gt.one
    assert a in curve.gt
    for outside in a[:-1] + bytes([a[-1] ^ 1]), bytes(len(a)), b"\xff" * len(a), a[1:]:
        assert outside not in curve.gt
        with pytest.raises(errors.ItemError, match=r"^a value "):
            curve.gt.power(outside, 2)


def test_scalars(curve):
    scalars = [curve.random_scalar() for _ in range(20)]
    numbers = set(map(int.from_bytes, scalars))
    assert len(numbers) == 20
    assert min(numbers) > 0
    assert curve.order >> 8 < max(numbers) < curve.order
    assert int.from_bytes(curve.invert_scalar(scalars[0])) == pow(
        int.from_bytes(scalars[0]), -1, curve.order
    )
    with pytest.raises(ValueError, match="has no inverse"):
        curve.invert_scalar(curve.order)


def test_a_scalar_of_the_wrong_length_is_refused(curve):
    key, p = curve.random_scalar(), curve.g1.generator
    for wrong in b"", key.hex().encode(), key[1:], key + b"\n":
        for operation in [
            partial(curve.g1.multiply, p),
            curve.g1.decode(p).__mul__,
            lambda k: curve.g1.multiples(p, [k]),
            lambda k: curve.g1.multiply_all([p], [k]),
            lambda k: curve.g1.combine([(p, k)]),
            partial(curve.gt.power, curve.gt.one),
            curve.invert_scalar,
        ]:
            with pytest.raises(errors.BadScalarError, match=f"has {len(wrong)} bytes"):
                operation(wrong)
    with pytest.raises(errors.BadScalarError):
        curve.reduce_scalar(b"")


def test_infinity_is_not_paired_with_a_message_unless_that_is_allowed():
    curve = Curve(BLS)
    g1, nothing = curve.g1, curve.g2.infinity
    hashed = g1.hash(b"bob", "tag")
    derived = g1.multiply(hashed, 2), *g1.multiply_all([hashed], [2]), *g1.multiples(hashed, [2])
    for point in hashed, g1.compress(hashed), *derived:
        for attempt in [
            partial(curve.pair, point, nothing),
            partial(curve.pair_all, [(point, nothing)]),
            partial(curve.pair_all, [point], g2=nothing),
            partial(curve.pair_all, [nothing], g1=point),
        ]:
            with pytest.raises(errors.InfinityError):
                attempt()
            assert attempt(infinity="allow") in (curve.gt.one, [curve.gt.one])
    with pytest.raises(errors.InfinityError):
        curve.pair(g1.multiply(hashed, 0), curve.g2.generator)
    with pytest.raises(errors.InfinityError):
        curve.pair(g1.generator, nothing, infinity="reject")


def test_every_invalid_point_gets_its_code(curve):
    for bad in vectors(curve.name)["invalid"]:
        side, point = bad.get("group", "g1"), bytes.fromhex(bad["point"])
        group, pair = getattr(curve, side), {"g1": curve.g1.generator, "g2": curve.g2.generator}
        for operation, arguments in [
            (group.multiply, (point, 2)),
            (group.add, (group.generator, point)),
            (group.negate, (point,)),
            (group.uncompress, (point,)),
            (curve.pair, (pair | {side: point}).values()),
        ]:
            with pytest.raises(errors.ItemError, match=f"^{side} ") as caught:
                operation(*arguments)
            assert caught.value.code == bad["code"]


@pytest.mark.parametrize("name", [BLS, "bn254"])
def test_gt_formats(name):
    first, last = vectors(name)["cases"][0], in_every_format(name)
    for gt_format, expected in last["gt_formats"].items():
        curve, exponent = Curve(name, gt_format=gt_format), int(last["a"], 16) * int(last["b"], 16)
        assert curve.pair(*points(last)).hex() == expected
        assert curve.gt.power(curve.pair(*points(first)), exponent).hex() == expected


@pytest.mark.parametrize("point_format", ["gnark", "arkworks"])
def test_point_formats(point_format):
    curve = Curve("alt_bn128", point_format=point_format)
    for case in vectors("bn254")["cases"]:
        for side, scalar in ("g1", case["a"]), ("g2", case["b"]):
            group = getattr(curve, side)
            point = group.multiply(group.generator, int(scalar, 16))
            theirs = bytes.fromhex(case["points"][point_format][side])
            assert group.compress(point) == theirs
            assert group.add(theirs, group.infinity) == point


@pytest.mark.parametrize("side", ["g1", "g2"])
def test_the_hashes_of_rfc_9380(side):
    suite, group = public(f"rfc9380/bls12-381-{side}.json"), getattr(Curve(BLS), side)
    for vector in suite["vectors"]:
        numbers = [*reversed(vector["P"]["x"].split(",")), *reversed(vector["P"]["y"].split(","))]
        expected = b"".join(int(number, 16).to_bytes(48) for number in numbers)
        assert group.hash(vector["msg"].encode(), suite["dst"].encode()) == expected


def test_what_a_curve_does_not_have_is_refused():
    for attempt, message in [
        (lambda: Curve("bn256"), "different curves"),
        (lambda: Curve("bn254", gt_format="blst"), "gt_format on bn254 must be one of standard, "),
        (lambda: Curve(BLS, pairing="tate"), "optimal_ate"),
        (lambda: Curve("bn254").g1.hash(b"", b"tag"), "only to bls12-381"),
        (lambda: Curve(BLS).g1.hash(b"", b""), "dst is empty"),
        (lambda: Curve("bn254").g1.compress(bytes(64)), "no compressed standard form"),
    ]:
        with pytest.raises(ValueError, match=message):
            attempt()


@pytest.mark.parametrize("side", ["g1", "g2"])
def test_batches_agree_with_repeated_addition(curve, side):
    group = getattr(curve, side)
    g = group.decode(group.generator)
    points = list(itertools.accumulate([g] * 59, initial=g - g))
    expected = list(map(bytes, points))
    assert expected[0] == group.infinity
    assert group.multiples(group.generator, range(60)) == expected
    assert group.multiples(points[2], [curve.order + 1, scalar(curve, 3)]) == [
        expected[2],
        expected[6],
    ]
    mixed = [expected[0], points[1], expected[2], points[3], expected[4]]
    assert group.multiply_all(mixed, [9, 8, 7, 6, 0]) == [expected[i] for i in (0, 8, 14, 18, 0)]
    assert group.sum(mixed) == expected[10]
    assert group.decode_all(expected[:9]) == points[:9]


def test_a_decoded_point_has_operators_and_serves_as_bytes():
    curve = Curve(BLS)
    p, q = curve.g1.decode(curve.g1.generator), curve.g2.decode(curve.g2.generator)
    assert 3 * p == p * scalar(curve, 3) == p + p + p != -p
    assert p != q
    assert len({p + p, p * 2, p}) == 2
    assert curve.pair(p * 2, q) == curve.pair(p, curve.g2.add(q, q))
    assert bytes(p).hex()[:8] not in repr(p)
    with pytest.raises(errors.BadEncodingError, match="g1 is a point of g2 on bls12-381"):
        p + q


def test_many_pairings_at_once(curve):
    p, q = curve.g1.generator, curve.g2.generator
    points = curve.g1.multiples(p, range(5))
    expected = [curve.gt.power(curve.pair(p, q), i) for i in range(5)]
    assert curve.pair_all(points, g2=q) == curve.pair_all((x, q) for x in points) == expected


def test_a_batch_names_its_first_bad_point():
    curve = Curve(BLS)
    points, q = [curve.g1.generator, b"oops", b""], curve.g2.generator
    for call in curve.g1.sum, curve.g1.decode_all, lambda each: curve.pair_all(each, g2=q):
        with pytest.raises(errors.BadEncodingError, match="item 1: g1 has 4 bytes"):
            call(points)
    with pytest.raises(errors.BadRequestError, match="1 points, but 2 scalars"):
        curve.g1.multiply_all(points[:1], [1, 2])
