"""What every device must answer. Each function takes a service, and the backend to hold to it."""

from oracle import binary, prime
from support.data import PRIME_CURVES, default_pairing, generators, pair, public, vectors

ORACLES = prime.CURVES | binary.CURVES


def outcomes(results, backend):
    """Each result's value, verdict or error code, once its device is seen to be the right kind."""
    devices = {result["device"] for result in results if "error" not in result}
    assert all(device.startswith("cpu" if backend == "cpu" else "card") for device in devices)
    return [r["error"]["code"] if "error" in r else r.get("gt", r.get("ok")) for r in results]


def decode_gt(curve, text):
    size = ORACLES[curve].size * 2
    numbers = [int(text[i : i + size], 16) for i in range(0, len(text), size)]
    if curve not in PRIME_CURVES:
        return tuple(numbers)
    if curve == "sm9":
        return tuple((numbers[2 * i + 1], numbers[2 * i]) for i in (5, 3, 1, 4, 2, 0))
    return tuple((numbers[2 * i], numbers[2 * i + 1]) for i in (0, 3, 1, 4, 2, 5))


def gt_product(curve, values):
    product = prime.ONE if curve in PRIME_CURVES else binary.ONE
    for value in values:
        product = ORACLES[curve].gt_mul(product, decode_gt(curve, value))
    return ORACLES[curve].encode_gt(product).hex()


def check_vectors(service, backend, curve):
    """Every case, with each invalid point between two of them."""
    cases, good = vectors(curve)["cases"], generators(curve)[0]
    items = [(pair(case), case[default_pairing(curve)]) for case in cases]
    for place, bad in enumerate(vectors(curve)["invalid"]):
        for group in [bad["group"]] if "group" in bad else ["g1", "g2"]:
            items.insert(2 * place + 1, ({**good, group: bad["point"]}, bad["code"]))
    results = service.results("pairings", curve=curve, backend=backend, pairs=[p for p, _ in items])
    assert outcomes(results, backend) == [expected for _, expected in items]


def check_tate(service, backend, curve):
    cases = vectors(curve)["cases"]
    pairs = [pair(case, "_compressed") for case in cases]
    answer = service.answer("pairings", curve=curve, backend=backend, pairing="tate", pairs=pairs)
    assert answer["pairing"] == "tate"
    assert outcomes(answer["results"], backend) == [case["tate"] for case in cases]


def check_products_and_checks(service, backend, curve):
    cases = vectors(curve)["cases"]
    a, b = pair(cases[0]), pair(cases[-1])
    lists = [
        [pair(case) for case in cases],
        [a, b, {**a, "negate": True}],
        [],
        [a, {"g1": a["g1"]}],
    ]
    lists.append([{**b, "negate": True}, b])
    items = [{"pairs": pairs} for pairs in lists]
    values = [case[default_pairing(curve)] for case in cases]
    products = service.results("products", curve=curve, backend=backend, products=items)
    one = gt_product(curve, [])
    expected = [gt_product(curve, values), values[-1], "empty", "missing_point", one]
    assert outcomes(products, backend) == expected
    checks = service.results("checks", curve=curve, backend=backend, checks=items)
    assert outcomes(checks, backend) == [e if len(e) < 20 else e == one for e in expected]


def check_gt_formats(service, backend, curve, count=None):
    cases = vectors(curve)["cases"][:count]
    for name in cases[0]["gt_formats"]:
        chosen = [case for case in cases if name in case.get("gt_formats", {})]
        pairs = [pair(case) for case in chosen]
        answer = service.answer(
            "pairings", curve=curve, backend=backend, gt_format=name, pairs=pairs
        )
        assert answer["gt_format"] == name
        assert outcomes(answer["results"], backend) == [case["gt_formats"][name] for case in chosen]


def check_eip2537(service, backend):
    def item(text):
        pairs = [text[i : i + 768] for i in range(0, len(text), 768)]
        return {"pairs": [{"g1": each[:256], "g2": each[256:]} for each in pairs]}

    def code(case):
        reason = case["ExpectedError"]
        if not case["Input"]:
            return "empty"
        if "subgroup" in reason:
            return "not_in_subgroup"
        return "not_on_curve" if "not on curve" in reason else "bad_encoding"

    good, bad = (
        public("eip2537/pairing_check_bls.json"),
        public("eip2537/fail-pairing_check_bls.json"),
    )
    checks = [item(case["Input"]) for case in good + bad]
    results = service.results("checks", curve="bls12-381", backend=backend, checks=checks)
    expected = [int(case["Expected"], 16) == 1 for case in good] + [code(case) for case in bad]
    assert outcomes(results, backend) == expected
