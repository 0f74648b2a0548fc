"""`--cors-origin`."""

import pytest

from support.keys import bearer, keygen
from support.peers import ONE
from support.service import Service, pairingd

PAGE = "https://app.example"
ALLOW = "access-control-allow-origin"


@pytest.fixture(scope="module", params=["keys", "no keys"])
def shared(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cors")
    flags = ["--cors-origin=HTTPS://App.Example:443/", "--cors-origin=http://localhost:5173"]
    flags += ["--threads=1", f"--card=unix:{folder}/absent"]
    key = keygen(folder / "keys", "ops", "--admin")
    keyed = ["--api-keys", folder / "keys"] if request.param == "keys" else []
    with Service(*flags, *keyed) as service:
        yield service, bearer(key)


def preflight(service, path, origin=PAGE):
    headers = {"origin": origin, "access-control-request-method": "POST"}
    return service.http.options(path, headers=headers)


@pytest.mark.parametrize("path", ["/v1/pairings", "/v1/limits", "/v1/indexes/mail/add"])
def test_a_preflight_needs_no_key(shared, path):
    service, _ = shared
    for origin in (PAGE, "http://localhost:5173"):
        response = preflight(service, path, origin)
        assert (response.is_success, response.headers[ALLOW]) == (True, origin)
        assert "authorization" in response.headers["access-control-allow-headers"]
    for origin in ("https://app.example.org", "http://app.example", "null"):
        assert ALLOW not in preflight(service, path, origin).headers


def test_answers_and_errors_can_be_read(shared):
    service, key = shared
    for body, headers in [(ONE, key), ({}, key), (ONE, bearer("wrong"))]:
        response = service.http.post("/v1/pairings", json=body, headers={"origin": PAGE, **headers})
        assert (response.headers[ALLOW], response.headers["vary"]) == (PAGE, "Origin")
        assert response.status_code != 403
        exposed = response.headers["access-control-expose-headers"]
        assert exposed == "Retry-After, X-Request-Id, Server-Timing"


@pytest.mark.parametrize(
    "path", ["/v1/devices/card0/drain", "/v1/devices", "/v1/activity", "/v1/store", "/metrics"]
)
def test_the_operators_routes_stay_closed(shared, path):
    service, key = shared
    assert preflight(service, path).status_code == 403
    for method in ("GET", "POST"):
        assert ALLOW not in service.http.request(method, path, headers={"origin": PAGE}).headers
    assert "draining" not in service.http.get("/v1/devices", headers=key).text


@pytest.mark.parametrize(
    ("origin", "words"),
    [("app.example", "scheme and a host"), (f"{PAGE}/mail", "not an origin"), ("*", "--api-keys")],
)
def test_what_no_browser_would_send_is_refused_at_the_start(origin, words):
    assert words in pairingd("serve", "--port=0", "--grpc-port=0", f"--cors-origin={origin}").stderr
