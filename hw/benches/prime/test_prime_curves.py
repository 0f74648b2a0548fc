"""A curve is a file of constants. These two are in no profile, and have the twists and the signs
that the shipped curves of their families lack."""

from math import isqrt

import pytest

from oracle.prime import ONE, PrimeCurve
from toolchain.prime.curves import Curve
from toolchain.prime.frames import Slot, payload, prepare_payload, value_bytes
from toolchain.prime.isa import FIRST, G2_OUTSIDE, PREPARE, SHARED, VALUE
from toolchain.prime.machine import Machine
from toolchain.prime.model import Model
from toolchain.prime.multipliers import multiplier_for
from toolchain.prime.pairing import pairing_image

MACHINE = Machine(381, 400, 4, 27, 32768, "systolic")
OTHERS = {
    "bls12-377": Curve("bls12", 0x8508C00000000001, 1, -5, (0, 1), "D", textbook=False),
    "Nogami's bn254": Curve("bn", -(2**62 + 2**55 + 1), 2, -1, (1, 1), "D", textbook=True),
}


def square_root(oracle, square, size):
    """Tonelli and Shanks's, in the subfield of Fp2 that has `size` elements."""
    if oracle.pow(square, size // 2) != (1, 0):
        return None
    twos = ((size - 1) & (1 - size)).bit_length() - 1
    odd, candidates = size >> twos, ((n, int(size > oracle.p)) for n in range(2, 99))
    unit = oracle.pow(next(z for z in candidates if oracle.pow(z, size // 2) != (1, 0)), odd)
    root, error = oracle.pow(square, odd // 2 + 1), oracle.pow(square, odd)
    for left in reversed(range(twos - 1)):
        squared = oracle.mul(unit, unit)
        if oracle.pow(error, 1 << left) != (1, 0):
            root, error = oracle.mul(root, unit), oracle.mul(error, squared)
        unit = squared
    return root


def some_point(oracle, b, size):
    squares = (((x, 0), oracle.sub((x**3, 0), (-b[0], -b[1]))) for x in range(5, 99))
    return next((x, y) for x, square in squares if (y := square_root(oracle, square, size)))


def slot(p, q):
    return Slot([p[0][0], p[1][0], *q[0], *q[1]], counts=True)


@pytest.mark.slow
@pytest.mark.parametrize("curve", OTHERS.values(), ids=OTHERS)
def test_the_model_pairs_on_it_with_no_edit_to_the_formulas(curve):
    constants = (curve.family, curve.twist, curve.t, curve.b, curve.beta, curve.xi)
    oracle, p, r = PrimeCurve("", *constants, None, None, 1), curve.p, curve.r
    trace = 6 * curve.t**2 + 1 if curve.is_bn else curve.t + 1
    trace2 = trace**2 - 2 * p
    conductor = isqrt((4 * p * p - trace2**2) // 3)
    sizes = [p * p + 1 - (trace2 + sign * 3 * conductor) // 2 for sign in (1, -1)]
    outside = some_point(oracle, curve.twist_b, p * p)
    g1 = oracle.times((p + 1 - trace) // r, some_point(oracle, (curve.b, 0), p))
    g2 = oracle.times(next(size // r for size in sizes if size % r == 0), outside)

    model = Model(multiplier_for(MACHINE, curve), pairing_image(MACHINE, curve))
    pairs = [(g1, g2), (oracle.times(6, g1), g2), (oracle.times(2, g1), oracle.times(3, g2))]
    slots = [slot(*pair) for pair in [*pairs, (g1, outside)]]
    reply = model.run(FIRST | VALUE, payload(curve, slots))
    base, sixth, mixed = (value_bytes(curve, reply, 4, lane) for lane in range(3))
    assert reply[:4] == [0, 0, 0, G2_OUTSIDE]
    assert base != sixth == mixed != oracle.encode_gt(ONE)

    words = prepare_payload(curve, slots[0], 4) + payload(curve, slots, shared=True)
    reply = model.run(FIRST | PREPARE | SHARED | VALUE, words)
    assert [value_bytes(curve, reply, 4, lane) for lane in range(2)] == [base, sixth]
