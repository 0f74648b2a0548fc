"""Where a client's keys may travel. Nothing here connects to anything but loopback."""

import pytest
from click.testing import CliRunner

from pairingd import AsyncClient, Client, errors
from pairingd._commands import main
from pairingd._transport.cleartext import httpx_options
from pairingd._transport.endpoint import Endpoint
from support.clients import BLS, connect, multiples
from support.go_between import GoBetween
from support.proxy import Proxy
from support.service import Service
from support.tls import self_signed

G1S, Q, VALUES = multiples(12)


@pytest.fixture
def proxy(monkeypatch):
    with Proxy() as running:
        by_address = {
            "GRPC_ADDRESS_HTTP_PROXY": running.address,
            "GRPC_ADDRESS_HTTP_PROXY_ENABLED_ADDRESSES": "127.0.0.0/8",
        }
        for name, value in (running.variables | by_address).items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    certificate, key = self_signed(tmp_path_factory.mktemp("tls"))
    with Service("--threads=1", "--tls-cert", certificate, "--tls-key", key) as running:
        yield running, certificate


def test_loopback_is_never_proxied(kind, service, secure, proxy):
    for server, ca_file in (service, None), secure:
        with connect(kind, server, retries=0, ca_file=ca_file) as client:
            assert client.pairings(BLS, G1S[:1], g2=Q) == VALUES[:1]
    assert proxy.requests == []


def test_only_tls_to_another_machine_is_proxied(proxy, monkeypatch):
    url = "https://service.invalid"
    assert httpx_options(url)["proxy"] == f"http://{proxy.address}"
    assert httpx_options("http://service.invalid", allow_cleartext=True)["proxy"] is None
    with Client(url, retries=0) as client, pytest.raises(errors.UnreachableError):
        client.list_indexes()
    assert proxy.requests == ["CONNECT service.invalid:443 HTTP/1.1"]
    monkeypatch.setenv("no_proxy", "other.example,.invalid")
    assert httpx_options(url)["proxy"] is None


@pytest.mark.parametrize("host", ["192.0.2.1", "service.invalid", "127.0.0.1.invalid"])
@pytest.mark.parametrize("scheme", ["http", "grpc"])
def test_cleartext_beyond_loopback_is_refused(scheme, host):
    url = f"{scheme}://{host}:80"
    for kind in Client, AsyncClient:
        with pytest.raises(ValueError, match=f"{host} in cleartext"):
            kind(url)
    finished = CliRunner().invoke(main, ["index", "list", "--url", url])
    assert (finished.exit_code, "--allow-cleartext" in finished.stderr) == (2, True)
    assert Endpoint(url, allow_cleartext=True).hosts == [host]
    assert Endpoint(f"{scheme}s://{host}:443").is_secure


@pytest.mark.parametrize("host", ["LocalHost", "127.3.2.1", "[::1]", "[::ffff:127.0.0.1]"])
def test_each_spelling_of_loopback_may_have_cleartext(host):
    assert not Endpoint(f"http://{host}:80").is_secure


def test_a_list_of_addresses(service, secure):
    with GoBetween(service) as first, GoBetween(service) as second:
        target = f"ipv4:{first.grpc_address},{second.grpc_address}"
        with Client(target, batch_size=1) as client, Client(f"grpc://{second.grpc_address}") as one:
            assert client.pairings(BLS, G1S, g2=Q) == VALUES
            with pytest.raises(errors.BadRequestError, match="both shares"):
                client.pairings(BLS, [Q], g1=G1S[0], blind="g1", split_with=one)
    assert first.requests
    assert second.requests
    address = secure[0].grpc_address
    with Client(f"grpcs://ipv4:{address},{address}", ca_file=secure[1]) as client:
        assert client.pairings(BLS, G1S[:1], g2=Q) == VALUES[:1]
    for wrong, message in ("127.0.0.1:1,192.0.2.1:1", "cleartext"), ("localhost:1", "localhost"):
        with pytest.raises(ValueError, match=message):
            Endpoint(f"ipv4:{wrong}")
