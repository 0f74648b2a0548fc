"""Which tokens get a key. The provider here is the test's own, so that it can sign anything."""

import base64
import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet, OctKey

from pairingd import _native, ibe
from support.authority import BOB, CLIENT_ID, Deployment
from support.service import environment, pairingd
from support.tls import self_signed

ONE_TIME_KEY = _native.OneTimeKey.generate()
WEEK = 7 * 86400


class Signer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Publisher)
        self.url, self.fetches = f"http://127.0.0.1:{self.server_port}", 0
        self.rotate()

    def rotate(self):
        self.key = ECKey.generate_key(auto_kid=True)

    def claims(self, **changes):
        now = int(time.time())
        claims = {"iss": self.url, "sub": "7", "iat": now, "exp": now + 3600}
        claims |= {"email": BOB, "email_verified": True} | changes
        return {name: value for name, value in claims.items() if value is not None}

    def token(self, key=None, **changes):
        header = {"alg": "ES256", "kid": self.key.kid}
        return jwt.encode(header, self.claims(**changes), key or self.key)


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        signer = self.server
        signer.fetches += self.path == "/keys"
        discovery = {"issuer": signer.url, "jwks_uri": f"{signer.url}/keys"}
        document = KeySet([signer.key]).as_dict() if self.path == "/keys" else discovery
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def signer():
    with Signer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def deployment(tmp_path_factory, signer):
    """Two of three, of which the third is down."""
    deployment = Deployment(tmp_path_factory.mktemp("authority"), 3, 2)
    with deployment.serving([1, 2], signer.url):
        yield deployment
    assert "raceback" not in deployment.log.read_text()


@pytest.fixture(scope="module")
def http():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def ask(deployment, http):
    def ask(token, server=0, key=ONE_TIME_KEY, ahead=0, **fields):
        epochs = [deployment.authority.epoch() + ahead]
        body = {"epochs": epochs, "one_time_key": key.public_key().to_text()} | fields
        headers = {"authorization": f"Bearer {token}"}
        return http.post(f"{deployment.urls[server]}/v1/ibe/key", json=body, headers=headers)

    return ask


@pytest.fixture
def committed(deployment):
    """The claims that tie a person's token to the one-time key."""
    fingerprint = bytes.fromhex(deployment.authority.fingerprint)
    return {"aud": CLIENT_ID, "nonce": ONE_TIME_KEY.public_key().nonce(fingerprint)}


def refusal(response):
    assert "parts" not in response.json()
    return response.status_code, response.json()["error"]["code"]


def test_a_key_is_given_recorded_and_counted(deployment, signer, ask, committed, http):
    token = signer.token(**committed, email="Carol@Example.com", sub="8")
    reply = ask(token).json()
    assert reply["name"] == "carol@example.com"
    part = ONE_TIME_KEY.decrypt(base64.b64decode(reply["parts"]))
    assert len(part) == 96
    [line] = [each for each in deployment.events("key issued") if each["subject"] == "8"]
    assert (line["name"], line["address"]) == ("carol@example.com", "127.0.0.1")
    assert line["epochs"] == [deployment.authority.epoch()]
    assert token not in deployment.log.read_text()
    assert 'authority_keys_total{scheme="ibe"}' in http.get(f"{deployment.urls[0]}/metrics").text


@pytest.mark.parametrize(
    ("changes", "status", "code"),
    [
        ({"exp": int(time.time()) - 1}, 401, "expired_token"),
        ({"exp": None}, 401, "bad_token"),
        ({"iat": None}, 401, "bad_token"),
        ({"iat": int(time.time()) + WEEK}, 401, "bad_token"),
        ({"nbf": int(time.time()) + WEEK}, 401, "bad_token"),
        ({"iss": "https://other.example"}, 401, "bad_token"),
        ({"aud": None}, 401, "bad_token"),
        ({"aud": "other"}, 403, "forbidden"),
        ({"aud": [CLIENT_ID, "other"]}, 403, "forbidden"),
        ({"azp": "other"}, 403, "forbidden"),
        ({"nonce": None}, 403, "forbidden"),
        ({"nonce": "unrelated"}, 403, "forbidden"),
        ({"email": None}, 403, "forbidden"),
        ({"email_verified": None}, 403, "forbidden"),
        ({"email_verified": False}, 403, "forbidden"),
        ({"email_verified": "false"}, 403, "forbidden"),
        ({"email": "\u212aim@example.com"}, 403, "forbidden"),
        ({"email": f" {BOB}"}, 403, "forbidden"),
        ({"iat": int(time.time()) - 2 * WEEK}, 403, "future_epoch"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else value,
)
def test_a_token_that_falls_short_gets_no_key(signer, ask, committed, changes, status, code):
    assert refusal(ask(signer.token(**committed | changes))) == (status, code)


def test_a_token_that_the_provider_did_not_sign_gets_no_key(signer, ask, committed):
    header, payload, _ = signer.token(**committed).split(".")
    none = base64.urlsafe_b64encode(b'{"alg":"none"}').decode().rstrip("=")
    public = OctKey.import_key(json.dumps(signer.key.as_dict()))
    as_hmac = jwt.encode(
        {"alg": "HS256", "kid": signer.key.kid}, signer.claims(**committed), public
    )
    forged = signer.token(ECKey.generate_key(), **committed)
    for token in f"{none}.{payload}.", f"{header}.{payload}.", as_hmac, forged, "a.b.c", "W10.e30.":
        assert refusal(ask(token)) == (401, "bad_token")


def test_no_future_epoch_is_given(deployment, signer, ask, committed):
    assert ask(signer.token(**committed), ahead=-50).is_success
    assert refusal(ask(signer.token(**committed), ahead=2)) == (403, "future_epoch")
    assert deployment.events("refused")[-1]["subject"] == "7"


def test_a_server_gains_nothing_by_replaying_a_token(deployment, signer, ask, committed):
    own = _native.OneTimeKey.generate()
    persons = signer.token(**committed)
    assert refusal(ask(persons, server=1, key=own)) == (403, "forbidden")
    assert own.decrypt(base64.b64decode(ask(persons, server=1).json()["parts"])) is None
    for audience in deployment.urls[0], deployment.urls[:2]:
        assert refusal(ask(signer.token(aud=audience), server=1, key=own)) == (403, "forbidden")


@pytest.mark.parametrize(
    "fields", [{"epochs": []}, {"epochs": [-1]}, {"epochs": [1] * 1025}, {"one_time_key": "age1"}]
)
def test_a_bad_body_is_refused(signer, ask, committed, fields):
    assert refusal(ask(signer.token(**committed), **fields)) == (400, "bad_request")


def test_a_large_body_is_refused(ask):
    assert ask("token", one_time_key="a" * 40_000).status_code == 413


def test_rotated_signing_keys_are_followed(signer, ask, committed):
    earlier = signer.token(**committed)
    assert ask(earlier).is_success
    fetches = signer.fetches
    signer.rotate()
    assert ask(signer.token(**committed)).is_success
    assert signer.fetches > fetches
    assert refusal(ask(earlier)) == (401, "bad_token")


def test_a_program_logs_in_with_a_token_for_each_server(deployment, signer, tmp_path):
    def run(*arguments, **options):
        return pairingd(*arguments, env=environment(XDG_STATE_HOME=str(tmp_path)), **options)

    flags = [f"--authority={deployment.file}"]
    # In the wrong order, since a token must go by its audience.
    for number, url in enumerate(reversed(deployment.urls)):
        (tmp_path / str(number)).write_text(signer.token(aud=[url]) + "\n")
        flags.append(f"--token-file={tmp_path / str(number)}")
    done = run("login", *flags)
    assert f"server 3 ({deployment.urls[2]}) cannot be reached" in done.stderr
    assert f"Logged in as {BOB}" in done.stderr
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("pairingd/logins/*")} == {0}

    old = deployment.authority.encrypt(b"old", BOB, armor=True, epoch=2000).decode()
    assert run("decrypt", input=old).stdout == "old"
    issued = len(deployment.events("key issued"))
    assert run("decrypt", input=old).stdout == "old"
    stranger, _ = ibe.Authority.create(urls=deployment.urls[:1])
    foreign = stranger.encrypt(b"", BOB, armor=True).decode()
    assert "not logged in" in run("decrypt", input=foreign).stderr
    assert len(deployment.events("key issued")) == issued
    run("logout")
    assert "not logged in" in run("decrypt", input=old).stderr


def test_a_token_for_no_one_server_is_not_sent(deployment, signer):
    for audience in CLIENT_ID, deployment.urls:
        with pytest.raises(ibe.LoginError, match="sole audience"):
            ibe.Login.with_tokens(deployment.authority, [signer.token(aud=audience)] * 2)


def test_one_server_with_tls_a_rate_limit_and_an_audit_file(signer, tmp_path):
    deployment, audit = Deployment(tmp_path, 1, 1, "https"), tmp_path / "audit"
    cert, key = self_signed(tmp_path)
    flags = [f"--tls-cert={cert}", f"--tls-key={key}", "--rate-limit=3", f"--audit-log={audit}"]

    def fetch(name, **trust):
        token = signer.token(aud=deployment.urls[0], sub=name, email=None)
        return ibe.Login.with_tokens(deployment.authority, [token], **trust).fetch_key()

    trusted = ssl.create_default_context(cafile=cert)
    with deployment.serving([1], signer.url, *flags, "--name-claim=sub", verify=trusted):
        with pytest.raises(ibe.LoginError, match="CERTIFICATE_VERIFY_FAILED"):
            fetch("job")
        with pytest.raises(ibe.LoginError, match="capital letters"):
            fetch("Job", ca_file=cert)
        for _ in range(3):
            assert (
                fetch("job", ca_file=cert).decrypt(deployment.authority.encrypt(b"a", "job"))
                == b"a"
            )
        with pytest.raises(ibe.LoginError, match="over 3 requests"):
            fetch("job", ca_file=cert)
        assert audit.read_text().count('"name": "job"') == 3
        audit.unlink()
        audit.mkdir()
        with pytest.raises(ibe.LoginError, match="cannot write its audit log"):
            fetch("other", ca_file=cert)


def test_an_unsafe_server_does_not_start(deployment, signer, dealt, tmp_path):
    dealt[1][0].save(tmp_path / "foreign")
    for flag, cause in [
        ("--host=0.0.0.0", "in the clear"),
        (f"--audience={deployment.urls[0]}", "another server's URL"),
        (f"--share={tmp_path / 'foreign'}", "is of the authority"),
    ]:
        done = pairingd(*deployment.flags(3, signer.url), flag, timeout=120)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
