"""The four routes through each client and protocol, against a real service."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from pairingd import AsyncClient, Client, Pair, errors
from support.clients import BLS, KINDS, connect, in_every_format, multiples, points
from support.conformance import gt_product
from support.data import CURVES, default_pairing, vectors
from support.service import Service, pairingd
from support.tls import self_signed

G1S, Q, VALUES = multiples(12)
P = G1S[0]


def test_the_vectors(client):
    for curve in CURVES:
        cases = vectors(curve)["cases"]
        results = client.pairings(curve, map(points, cases))
        assert [gt.hex() for gt in results] == [case[default_pairing(curve)] for case in cases]
        assert results.devices == ["cpu"] * len(cases)


def test_options_reach_the_service(client):
    case = in_every_format(BLS)
    for name, expected in case["gt_formats"].items():
        [gt] = client.pairings(BLS, [points(case, "_compressed")], gt_format=name, backend="cpu")
        assert gt.hex() == expected
    case = vectors("ss163")["cases"][-1]
    assert client.pairings("ss163", [points(case)], pairing="tate")[0].hex() == case["tate"]
    with pytest.raises(errors.InfinityError):
        client.pairings("ss163", [(b"\0", points(case)[1])], infinity="reject")[0]


def test_every_way_to_write_a_pair(client):
    pairs = [G1S[0], bytearray(G1S[1]), (G1S[2], None), [G1S[3], Q], Pair(g1=memoryview(G1S[4]))]
    assert list(client.pairings(BLS, pairs, g2=Q, pairing=None)) == VALUES[:5]
    assert list(client.pairings(BLS, [Q, (G1S[1], Q)], g1=P)) == VALUES[:2]


def test_a_bad_item_raises_only_when_it_is_read(client):
    invalid = [bad for bad in vectors(BLS)["invalid"] if bad["group"] == "g1"]
    pairs = [(P, Q), *((bytes.fromhex(bad["point"]), Q) for bad in invalid), (None, Q), (b"", Q)]
    results = client.pairings(BLS, [*pairs, (G1S[1], Q)])
    codes = [*(bad["code"] for bad in invalid), "missing_point", "bad_encoding"]
    assert {i: error.code for i, error in results.errors.items()} == dict(enumerate(codes, 1))
    assert (results[0], results[-1], results[:1]) == (VALUES[0], VALUES[1], VALUES[:1])
    assert results.devices == ["cpu", *[None] * len(codes), "cpu"]
    with pytest.raises(errors.BadEncodingError, match=rf"^item {len(codes)}: g1 is empty"):
        results[-2]
    with pytest.raises(errors.ItemError, match=r"^item 1: g1 "):
        list(results)


def test_products_and_checks(client):
    lists = [G1S[:3], [Pair(G1S[2], negate=True), G1S[0], (G1S[1], Q)], []]
    products, checks = client.products(BLS, lists, g2=Q), client.checks(BLS, lists, g2=Q)
    assert products[:2] == [VALUES[5], bytes.fromhex(gt_product(BLS, []))]
    assert checks[:2] == [False, True]
    assert isinstance(products.errors[2], errors.EmptyError)
    assert isinstance(checks.errors[2], errors.EmptyError)


def test_verdicts_cannot_be_mistaken_for_one_verdict(client):
    verdicts = client.checks(BLS, [[(P, Q)]])
    assert verdicts == [False]
    assert verdicts != [True]
    with pytest.raises(TypeError, match=r"all\(\)"):
        bool(verdicts)


def test_search_counts_entries_across_requests(kind, service):
    tags = [hashlib.sha3_256(b"tag" + value).digest()[:8] for value in VALUES]
    entries = [(g1, tags[i] if i in (1, 7, 11) else bytes(8)) for i, g1 in enumerate(G1S)]
    entries[9] = G1S[9], b"short"
    options = {"hash": "sha3-256", "prefix": b"tag", "tag_bytes": 8}
    with connect(kind, service, batch_size=5) as client:
        found = client.search(BLS, entries, g2=Q, **options)
        assert (list(found.errors), found.devices) == ([9], ["cpu"])
        for read in lambda: found.indices, lambda: bool(found):
            with pytest.raises(errors.BadEncodingError, match="item 9") as caught:
                read()
            assert caught.value.result == [1, 7, 11]
        assert found.errors[9].index == 9
        assert client.search(BLS, [(Q, tags[0]), (Q, tags[1])], g1=G1S[1], **options).indices == [1]
        assert not client.search(BLS, entries[:1], g2=Q, **options)


def test_a_whole_call_fails_with_its_own_exception(kind, service):
    with connect(kind, service, retries=0) as client:
        with pytest.raises(errors.BadRequestError, match="bn256 names different curves"):
            client.pairings("bn256", [(P, Q)])
        with pytest.raises(errors.BadRequestError):
            client.search(BLS, [(P, bytes(32))], g2=Q, tag_bytes=-1)
        with pytest.raises(errors.BadEncodingError, match=r"^the shared g2") as caught:
            client.pairings(BLS, [P], g2=P[:5])
        assert caught.value.index is None
        with pytest.raises(errors.NoDeviceError):
            client.pairings(BLS, [(P, Q)], backend="fpga")


@pytest.mark.parametrize(
    ("route", "items", "options", "failure", "message"),
    [
        ("pairings", [(P.hex(), Q)], {}, TypeError, "g1 must be bytes, not str; bytes.fromhex"),
        ("pairings", [P], {"g2": Q.hex()}, TypeError, "g2 must be bytes"),
        ("pairings", (P, Q), {}, TypeError, r"a pair is \(g1, g2\)"),
        ("pairings", [(P, Q, P)], {"g2": Q}, TypeError, r"a pair is \(g1, g2\)"),
        ("pairings", [Pair(P, Q, True)], {}, errors.BadRequestError, "negate is for"),
        ("pairings", [], {"format": "blst"}, TypeError, "unexpected keyword argument 'format'"),
        ("pairings", [], {"gt_format": 1}, TypeError, "gt_format must be str"),
        ("checks", [(P, Q)], {}, TypeError, "a pair is"),
        ("search", [P], {"g2": Q}, TypeError, r"an entry is \(point, tag\)"),
        ("search", [], {}, errors.BadRequestError, "one shared point"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_misuse_is_named(service, route, items, options, failure, message):
    with Client(service.url) as client, pytest.raises(failure, match=message) as caught:
        getattr(client, route)(BLS, items, **options)
    assert P.hex()[:16] not in str(caught.value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"url": "127.0.0.1:8080"}, "must start with"),
        ({"url": "grpc://127.0.0.1"}, "has a port"),
        ({"url": "http://me:secret@127.0.0.1"}, "no user"),
        ({"ca_file": "ca.pem"}, "only https"),
        ({"api_key": "secret\nkey"}, "not printable"),
        ({"timeout": 0}, "timeout"),
        ({"concurrency": 0}, "concurrency must be at least 1"),
    ],
)
def test_bad_settings(settings, message):
    for twin in Client, AsyncClient:
        with pytest.raises(ValueError, match=message) as caught:
            twin(**settings)
        assert "secret" not in str(caught.value)


def test_no_repr_shows_a_point_or_a_value(client):
    assert repr(Pair(P, None)) == "Pair(g1=..., g2=None, negate=False)"
    assert repr(client.pairings(BLS, [(P, Q), (P, P[:3])])) == "<Results of 2 items, 1 bad>"


@pytest.mark.parametrize("kind", ["rest", "grpc"])
def test_threads_share_a_client(kind, service):
    with connect(kind, service, batch_size=2) as client, ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda n: list(client.pairings(BLS, G1S[n:], g2=Q)), range(8))
        assert list(results) == [VALUES[n:] for n in range(8)]


def test_a_reply_past_the_default_limit_of_grpc(service):
    infinity = bytes([0xC0]).ljust(48, b"\0")
    with connect("grpc", service, batch_size=8000) as client:
        results = client.pairings(BLS, [infinity] * 7999 + [P], g2=Q)
    assert sum(map(len, results)) > 4 << 20
    assert results[-1] == VALUES[0]


def test_keys_tls_and_the_limits_of_a_real_service(tmp_path):
    cert, tls_key = self_signed(tmp_path)
    key = pairingd("keygen", "alice", "--file", tmp_path / "keys").stdout
    flags = ["--api-keys", tmp_path / "keys", "--tls-cert", cert, "--tls-key", tls_key]
    with Service(*flags, "--max-pairs=5", "--max-body-bytes=1200") as service:
        for kind in KINDS:
            with connect(kind, service, api_key=key, ca_file=cert) as client:
                assert list(client.pairings(BLS, [(g1, Q) for g1 in G1S])) == VALUES
            with (
                connect(kind, service, ca_file=cert) as client,
                pytest.raises(errors.UnauthenticatedError),
            ):
                client.pairings(BLS, [(P, Q)])
            with connect(kind, service, api_key=key) as client:
                with pytest.raises(errors.UnreachableError) as caught:
                    client.pairings(BLS, [(P, Q)])
                assert not caught.value.retryable
        assert "too_large" not in service.log()
