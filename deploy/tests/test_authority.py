"""The Compose profile `authority`. Its ports are fixed, since the authority's file names them."""

import threading

import httpx
import pytest

from pairingd import ibe
from rig.commands import PATIENCE
from rig.stack import Stack

BOB = "bob@example.com"
SERVERS = ["authority-1", "authority-2", "authority-3"]


@pytest.fixture(scope="module")
def stack():
    with Stack(*SERVERS, profile="authority") as running:
        yield running


def log_in(authority):
    def visit(url):
        httpx.post(url, data={"sub": BOB}, follow_redirects=True, timeout=PATIENCE, trust_env=False)

    def show(url):
        threading.Thread(target=visit, args=[url], daemon=True).start()

    return ibe.Login.in_browser(authority, show=show)


def test_bob_logs_in_and_decrypts_while_any_one_server_is_down(stack, tmp_path):
    stack.compose("cp", "authority-1:/data/authority.json", tmp_path)
    authority = ibe.Authority.load(tmp_path / "authority.json")
    sealed = authority.encrypt(b"hello", BOB)
    for server in SERVERS:
        with stack.killed(server):
            assert log_in(authority).fetch_key().decrypt(sealed) == b"hello"
