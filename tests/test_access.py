"""Keys, the admin port, TLS and other sites' pages."""

import hashlib
import json
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from pairingd._proto.pairingd_pb2 import PairRequest
from support.data import generators
from support.keys import bearer, keygen
from support.rpc import failure, raw, stub
from support.service import Service, pairingd
from support.tls import self_signed

GOOD, GT = generators("bn254")
BODY = {"curve": "bn254", "pairs": [GOOD]}
REQUEST = PairRequest(curve="bn254", pairs=[raw(GOOD)])


def status(service, key):
    return service.http.post("/v1/pairings", json=BODY, headers=bearer(key)).status_code


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locked")
    file = folder / "keys.json"
    keys = {"user": keygen(file, "alice"), "admin": keygen(file, "ops", "--admin")}
    with Service("--api-keys", file, "--card", f"unix:{folder}/absent") as service:
        yield service, keys


def test_keys_are_stored_hashed_and_private(tmp_path):
    file = tmp_path / "keys.json"
    with ThreadPoolExecutor(4) as writers:
        keys = list(
            writers.map(lambda name: pairingd("keygen", name, "--file", file).stdout.strip(), "ab")
        )
    stored = {entry["sha256"] for entry in json.loads(file.read_text())["keys"]}
    assert stored == {hashlib.sha256(key.encode()).hexdigest() for key in keys}
    assert not any(key in file.read_text() for key in keys)
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_version_1_key_file_opens_even_as_notepad_saves_it(tmp_path):
    entry = {"tenant": "old", "sha256": hashlib.sha256(b"pd_old").hexdigest()}
    entry |= {"admin": False, "created": "2026-12-25T00:00:00+00:00"}
    text = json.dumps({"version": 1, "keys": [entry]}, indent=2)
    (tmp_path / "keys").write_text(text, encoding="utf-8-sig", newline="\r\n")
    new = keygen(tmp_path / "keys", "new")
    with Service("--api-keys", tmp_path / "keys") as service:
        assert (status(service, "pd_old"), status(service, new)) == (200, 200)


@pytest.mark.parametrize("text", ["pd_secret", '{"version": 4, "keys": []}', '{"version": 1}'])
def test_a_file_that_is_not_understood_is_left_alone(tmp_path, text):
    (tmp_path / "keys").write_text(text)
    for done in (
        pairingd("keygen", "a", "--file", tmp_path / "keys"),
        pairingd("serve", "--port=0", "--grpc-port=0", "--api-keys", tmp_path / "keys"),
    ):
        assert done.returncode == 1
        assert "key file" in done.stderr
        assert "pd_secret" not in done.stderr
    assert (tmp_path / "keys").read_text() == text


def test_a_tenants_name_is_checked(tmp_path):
    assert "tenant's name" in pairingd("keygen", 'a"\nb', "--file", tmp_path / "keys").stderr


def test_only_probes_docs_and_static_files_are_open(locked):
    service, _ = locked
    for path in ["/healthz", "/readyz", "/docs", "/openapi.json", "/", "/status.js"]:
        assert service.http.get(path).status_code == 200
    for path, operations in service.http.get("/openapi.json").json()["paths"].items():
        for method in operations if not path.endswith("z") else ():
            response = service.http.request(method, path.replace("{id}", "card0"))
            assert response.json()["error"]["code"] == "unauthenticated"
            assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_the_key_is_checked_before_the_body_is_read(locked):
    with socket.create_connection(("127.0.0.1", locked[0].port), timeout=20) as peer:
        peer.sendall(b"POST /v1/pairings HTTP/1.1\r\nhost: t\r\ncontent-length: 999\r\n\r\n")
        assert peer.recv(12) == b"HTTP/1.1 401"


def test_keys_on_both_protocols(locked):
    service, keys = locked
    assert (status(service, keys["user"]), status(service, keys["user"][:-1])) == (200, 401)
    with stub(service) as rpc:
        assert (
            rpc.Pair(REQUEST, metadata=list(bearer(keys["user"]).items())).results[0].gt.hex() == GT
        )
        assert failure(rpc.Pair, REQUEST) == ("UNAUTHENTICATED", "unauthenticated")
        assert failure(list, rpc.PairStream(iter([REQUEST])))[0] == "UNAUTHENTICATED"
        health = HealthStub(rpc.channel).Check(HealthCheckRequest())
        assert health.status == HealthCheckResponse.SERVING
    assert keys["user"] not in service.log()


def test_metrics_need_an_admin_key(locked):
    service, keys = locked
    assert service.http.get("/metrics", headers=bearer(keys["user"])).status_code == 403
    assert 'tenant="alice"' in service.http.get("/metrics", headers=bearer(keys["admin"])).text


def test_the_status_pages_polling_is_not_counted_as_refusals(locked):
    service, keys = locked

    def refusals():
        lines = service.http.get("/metrics", headers=bearer(keys["admin"])).text.splitlines()
        return sum(float(x.split()[1]) for x in lines if x.startswith("pairingd_refusals_total"))

    before = refusals()
    for path in ("/v1/curves", "/v1/devices", "/v1/activity", "/v1/store"):
        assert service.http.get(path).status_code == 401
    assert service.http.get("/v1/store", headers=bearer(keys["user"])).status_code == 403
    assert (status(service, "wrong"), refusals()) == (401, before + 1)


@pytest.mark.parametrize("order", ["drain", "resume"])
def test_orders_need_an_admin_key(locked, order):
    service, keys = locked
    path = f"/v1/devices/card0/{order}"
    assert service.http.post(path, headers=bearer(keys["user"])).status_code == 403
    assert service.http.post(path, headers=bearer(keys["admin"])).json()["id"] == "card0"


def test_keys_reload_without_a_restart(tmp_path):
    file = tmp_path / "keys.json"
    first = keygen(file, "first")
    with Service("--api-keys", file) as service:
        second = keygen(file, "second")
        assert status(service, second) == 200
        keys = json.loads(file.read_text())
        file.write_text("{half written")
        assert status(service, first) == 200
        del keys["keys"][0]
        file.write_text(json.dumps(keys))
        assert (status(service, first), status(service, second)) == (401, 200)


def test_the_admin_port_takes_the_operators_routes_and_shows_tenants(tmp_path):
    key = keygen(tmp_path / "keys", "alice", "--admin")
    flags = ["--api-keys", tmp_path / "keys", "--admin-port=0", f"--card=unix:{tmp_path}/absent"]
    with Service(*flags, key=key) as service:
        service.answer("pairings", **BODY)
        for method, path in [
            ("GET", "/metrics"),
            ("GET", "/"),
            ("POST", "/v1/devices/card0/drain"),
        ]:
            assert service.http.request(method, path).status_code == 404
            assert service.http.request(method, service.admin_url + path).status_code == 200
        assert service.metric("pairingd_tenant_pairings_total", tenant="alice") == 1
        assert httpx.get(f"{service.admin_url}/metrics", trust_env=False).status_code == 200


def test_without_keys_other_sites_pages_are_refused():
    with Service("--allow-host=Pairings.Example") as service:

        def post(origin, host=f"127.0.0.1:{service.port}"):
            headers = {"origin": origin, "host": host}
            return service.http.post("/v1/pairings", json=BODY, headers=headers).status_code

        assert post(service.url) == 200
        assert post("http://localhost:9", "localhost:9") == 200
        assert post("https://pairings.example", "pairings.example") == 200
        assert {
            post(o) for o in ["https://other.example", "null", "http://127.0.0.1:1", "//["]
        } == {403}
        assert post("http://rebound.example:8080", "rebound.example:8080") == 403


def test_without_auth_a_clusters_own_names_reach_the_indexes(service):
    names = [
        "pairingd:8080",
        "pairingd.apps.svc",
        "pairingd.apps.svc.cluster.local.",
        "svc.example",
    ]
    with Service("--no-auth") as shared:
        for each, statuses in [(shared, [200, 200, 200, 403]), (service, [403] * 4)]:
            replies = (each.http.get("/v1/indexes", headers={"host": name}) for name in names)
            assert [reply.status_code for reply in replies] == statuses


def test_tls_on_every_port(tmp_path):
    cert, key = self_signed(tmp_path)
    flags = ["--tls-cert", cert, "--tls-key", key, "--admin-port=0"]
    with Service(*flags, verify=ssl.create_default_context(cafile=cert)) as service:
        assert service.admin_url.startswith("https://")
        assert service.results("pairings", **BODY)[0]["gt"] == GT
        assert service.metric("pairingd_pairings_total") == 1
        with stub(service, grpc.ssl_channel_credentials(cert.read_bytes())) as rpc:
            assert rpc.Pair(REQUEST).results[0].gt.hex() == GT
        with stub(service) as rpc:
            assert failure(rpc.Pair, REQUEST)[0] == "UNAVAILABLE"
        with pytest.raises(httpx.TransportError):
            service.http.get(f"http://127.0.0.1:{service.port}/healthz")
    assert "not a PEM pair" in pairingd("serve", "--tls-cert", key, "--tls-key", cert).stderr
