"""`split_with`: what each of two services sees, and what either can do by lying."""

from contextlib import contextmanager

import pytest

from pairingd import AsyncClient, Client, Curve, Message, Pair, errors
from support.clients import BLS, connect, multiples, url_of
from support.data import CURVES
from support.go_between import GoBetween, Refusal
from support.keys import keygen
from support.schemes import outcomes, outside
from support.service import Service

CURVE = Curve(BLS)
G1S, Q, VALUES = multiples(12)
KEY = G1S[6]


@pytest.fixture(params=["rest", "grpc-async"])
def kind(request):
    return request.param


@contextmanager
def two_operators(kind, service, answer=lambda request, honest: honest(), **settings):
    """A function that calls a method with `split_with`, and the requests that each operator saw."""
    with (
        GoBetween(service) as first,
        GoBetween(service, answer) as second,
        connect(kind, first, **settings) as client,
        connect(kind, second, retries=1) as other,
    ):
        other = vars(other).get("_client", other)

        def call(method, *arguments, **options):
            options.setdefault("blind", "g1" if "g1" in options else "g2")
            return getattr(client, method)(*arguments, split_with=other, **options)

        yield call, first.requests, second.requests


def test_each_request_gets_fresh_shares_of_the_shared_key(kind, service):
    with two_operators(kind, service, batch_size=4, concurrency=1) as (call, first, second):
        assert call("pairings", BLS, G1S, g2=Q) == VALUES
    shares = [[bytes.fromhex(request["g2"]) for request in seen] for seen in (first, second)]
    assert [CURVE.g2.add(*halves) for halves in zip(*shares, strict=True)] == [Q] * 3
    assert len({Q, *shares[0], *shares[1]}) == 7


def test_keys_of_the_items_own_are_split_one_by_one(kind, service):
    products = [[(KEY, Q), Pair(G1S[1], Q, negate=True)], [(outside(BLS, "g1"), Q)], [(KEY, b"")]]
    with two_operators(kind, service) as (call, first, second):
        assert call("pairings", BLS, [KEY, KEY], g2=Q, blind="g1") == [VALUES[6]] * 2
        results = call("products", BLS, products, blind="g1")
    assert outcomes(results) == [VALUES[4], "not_in_subgroup", "bad_encoding"]
    assert len({pair["g1"] for seen in (first, second) for pair in seen[0]["pairs"]}) == 4
    for secret in KEY, G1S[1], outside(BLS, "g1"):
        assert secret.hex() not in str([first, second])


@pytest.mark.parametrize("name", CURVES)
def test_every_curve_and_format(service, name):
    formats = service.http.get("/v1/curves").json()["curves"]
    [offered] = [each["gt_formats"] for each in formats if each["name"] == name]
    with Client(service.url) as client, Client(url_of("grpc", service)) as other:
        for gt_format in offered:
            curve = Curve(name, gt_format=gt_format)
            p, q = curve.g1.generator, curve.g2.generator
            values = client.pairings(
                name, [q], g1=p, gt_format=gt_format, blind="g1", split_with=other
            )
            assert values == [curve.pair(p, q)]


def answering(gt):
    def answer(request, honest):
        reply = honest()
        reply["results"][1]["gt"] = gt
        return reply

    return answer


@pytest.mark.parametrize("gt", ["00" * 576, "ff" * 576, "01"])
def test_an_answer_of_zero_or_of_no_element_is_refused(kind, service, gt):
    with (
        two_operators(kind, service, answering(gt)) as (call, _, _),
        pytest.raises(errors.VerificationError),
    ):
        call("pairings", BLS, G1S[:3], g2=Q)


def test_another_lie_passes_unless_the_call_verifies(kind, service):
    with two_operators(kind, service, answering(VALUES[0].hex())) as (call, _, _):
        values = call("pairings", BLS, G1S[:3], g2=Q)
        assert [values[i] == VALUES[i] for i in range(3)] == [True, False, True]
        with pytest.raises(errors.VerificationError):
            call("pairings", BLS, G1S[:3], g2=Q, verify=True)
    with two_operators(kind, service) as (call, _, _):
        assert call("pairings", BLS, G1S[:3], g2=Q, verify=True) == VALUES[:3]


def test_the_second_service_fails_the_call_after_its_own_retries(kind, service):
    def refuse(request, honest):
        raise Refusal("overloaded")

    with (
        two_operators(kind, service, refuse) as (call, _, second),
        pytest.raises(errors.OverloadedError),
    ):
        call("pairings", BLS, G1S[:3], g2=Q)
    assert len(second) == 2


def test_what_is_refused_before_anything_is_sent(kind, service):
    with two_operators(kind, service) as (call, first, second):
        with pytest.raises(errors.BadRequestError, match="secret point"):
            call("pairings", BLS, [KEY], g2=Q, blind=None)
        with pytest.raises(errors.InfinityError):
            call("pairings", BLS, [Message(b"bob")], g1=CURVE.g1.infinity, dst="tag")
        with pytest.raises(errors.BadRequestError, match="split_with"):
            call("search", BLS, [], g1=KEY, blind=None)
        with pytest.raises(errors.NotInSubgroupError, match="the shared g1"):
            call("pairings", BLS, [Q], g1=outside(BLS, "g1"))
        with pytest.raises(errors.InfinityError):
            call("pairings", BLS, [Q], g1=CURVE.g1.infinity, infinity="reject")
    assert first == second == []


@pytest.mark.parametrize(
    "url", ["http://127.0.0.1:{}", "HTTP://LocalHost.:{}/", "http://[::1]:{}/x"]
)
def test_the_same_url_twice_is_refused(service, url):
    with Client(service.url) as client, Client(url.format(service.port), api_key="other") as other:
        with pytest.raises(errors.BadRequestError, match="both shares"):
            client.pairings(BLS, [Q], g1=KEY, blind="g1", split_with=other)
        with pytest.raises(TypeError, match="another Client"):
            client.pairings(BLS, [Q], g1=KEY, blind="g1", split_with=AsyncClient(service.url))


def test_the_second_client_uses_its_own_key(service, tmp_path):
    keys = tmp_path / "keys.json"
    key = keygen(keys, "tenant")
    with (
        Service("--threads=1", "--api-keys", keys) as keyed,
        Client(service.url) as client,
        Client(keyed.url, api_key=key) as other,
    ):
        assert client.pairings(BLS, [Q], g1=KEY, blind="g1", split_with=other) == [VALUES[6]]
