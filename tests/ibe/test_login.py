"""A person's login at `oidc-provider-mock`, among servers that may lie."""

import base64
import json
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from pairingd import _native, ibe
from support.authority import BOB, Deployment, log_in, mock_provider
from support.service import PAIRINGD, environment, pairingd


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    """Two of three. The first is down, unless a test stands in for it."""
    deployment = Deployment(tmp_path_factory.mktemp("authority"), 3, 2)
    with mock_provider(deployment.folder) as issuer, deployment.serving([2, 3], issuer):
        yield deployment


@pytest.fixture(autouse=True)
def less_patience(monkeypatch):
    monkeypatch.setattr("pairingd.ibe._browser._PATIENCE_SECONDS", 30)


@contextmanager
def first_server(deployment, lies):
    """It passes each request on to the second server, but for the paths in `lies`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            if self.path in lies:
                reply = lies[self.path](body and json.loads(body))
            else:
                url, headers = deployment.urls[1] + self.path, dict(self.headers)
                reply = httpx.request(
                    self.command, url, content=body, headers=headers, trust_env=False
                ).json()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", urlsplit(deployment.urls[0]).port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield
        server.shutdown()


def test_a_person_logs_in_with_chromium_and_decrypts(deployment, browser, tmp_path):
    env = environment(XDG_STATE_HOME=str(tmp_path))
    command = [
        *PAIRINGD,
        "login",
        f"--authority={deployment.file}",
        "--no-browser",
        "-o",
        "bob.key",
    ]
    with subprocess.Popen(
        command, env=env, cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as login:
        try:
            page = browser.new_page()
            # The provider's page takes its style from the internet.
            page.route("https://**", lambda route: route.abort())
            page.goto(login.stderr.readline().split()[-1])
            page.get_by_role("button", name=BOB).click()
            expect(page.locator("body")).to_contain_text("You are logged in", timeout=60_000)
            page.close()
            assert f"Logged in as {BOB}" in login.communicate(timeout=120)[1]
        finally:
            login.kill()
    last_year = deployment.authority.epoch() - 52
    sealed = deployment.authority.encrypt(b"hello", BOB, armor=True, epoch=last_year)
    assert pairingd("decrypt", input=sealed.decode(), env=env).stdout == "hello"
    assert ibe.PrivateKey.load(tmp_path / "bob.key").epochs == [deployment.authority.epoch()]


def test_an_unverified_address_or_a_denial_gets_no_key(deployment):
    with pytest.raises(ibe.LoginError, match="has not verified"):
        log_in(deployment, sub="mallory@example.com")
    with pytest.raises(ibe.LoginError, match="provider refused"):
        log_in(deployment, action="deny")


def part_for_another_name(deployment):
    def lie(body):
        to, name = _native.OneTimePublicKey(body["one_time_key"]), "eve@example.com"
        parts = deployment.authority._native.answer(
            deployment.shares[0]._native, name, body["epochs"], to
        )
        return {"name": name, "parts": base64.b64encode(parts).decode()}

    return lie


@pytest.mark.parametrize(
    ("lies", "blame"),
    [
        # The second server's part is a good point for the right name, but not the first's.
        ({}, "lied"),
        ({"/v1/ibe/key": part_for_another_name}, "lied"),
        ({"/v1/ibe/key": lambda _: lambda _: {"name": 5, "parts": "\x1b"}}, "lied"),
        ({"/v1/token": lambda _: lambda _: {"id_token": "a.b.c"}}, "gave no token"),
        (
            {"/v1/login": lambda _: lambda _: {"authorization_endpoint": "x", "client_id": "y"}},
            "names another login",
        ),
    ],
    ids=["wrong part", "another name", "rubbish", "wasted code", "another provider"],
)
def test_a_liar_is_named_and_stops_nobody(deployment, caplog, lies, blame):
    with first_server(deployment, {path: lie(deployment) for path, lie in lies.items()}):
        key = log_in(deployment, sub=BOB).fetch_key()
    assert key.decrypt(deployment.authority.encrypt(b"hello", BOB)) == b"hello"
    assert f"server 1 ({deployment.urls[0]}) {blame}" in caplog.text
    assert "server 2" not in caplog.text
    assert "server 3" not in caplog.text


def test_with_too_few_right_answers_each_fault_is_named(deployment):
    login = log_in(deployment, sub=BOB)
    del login._tokens[3]
    with first_server(deployment, {}), pytest.raises(ibe.LoginError, match=r"server 1 .* lied"):
        login.fetch_key([1])
