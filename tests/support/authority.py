"""An authority's servers and a login provider, each in its own process, on loopback."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress

import httpx

from pairingd import ibe
from support.service import PAIRINGD, PATIENCE, environment, wait_for

CLIENT_ID = "pairingd"
BOB = "bob@example.com"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def running(commands, log, verify=True):
    """Starts each command, and waits until its URL answers."""

    def answers(process, url):
        assert process.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return http.get(url).is_success

    with (
        ExitStack() as stack,
        log.open("a") as file,
        httpx.Client(verify=verify, trust_env=False) as http,
    ):
        processes = {}
        for url, command in commands.items():
            options = {"env": environment(), "stdout": file, "stderr": file}
            processes[url] = stack.enter_context(subprocess.Popen(map(str, command), **options))
            stack.callback(processes[url].kill)
        for url, process in processes.items():
            wait_for(lambda: answers(process, url), url, 120)  # noqa: B023
        yield


@contextmanager
def mock_provider(folder):
    """`oidc-provider-mock`, at which Bob and Alice have verified addresses. It gives its URL."""
    [port] = free_ports(1)
    users = [
        {"sub": name, "email": name, "email_verified": True} for name in (BOB, "alice@example.com")
    ]
    command = [sys.executable, "-m", "oidc_provider_mock", f"--port={port}"]
    command += [f"--user-claims={json.dumps(user)}" for user in users]
    url = f"http://127.0.0.1:{port}"
    with running({url: command}, folder / "provider.log"):
        yield url


class Deployment:
    """An authority's files in `folder`, with a free port for each server."""

    def __init__(self, folder, shares, threshold, scheme="http"):
        self.folder, self.file, self.log = folder, folder / "authority.json", folder / "servers.log"
        self.urls = [f"{scheme}://127.0.0.1:{port}" for port in free_ports(shares)]
        self.authority, self.shares = ibe.Authority.create(shares, threshold, urls=self.urls)
        self.authority.save(self.file)
        for share in self.shares:
            share.save(folder / f"share-{share.number}.key")

    def flags(self, number, issuer):
        share = self.folder / f"share-{number}.key"
        flags = [f"--authority={self.file}", f"--share={share}", f"--issuer={issuer}"]
        return ["authority", "serve", *flags, f"--audience={CLIENT_ID}"]

    def serving(self, numbers, issuer, *flags, verify=True):
        commands = {
            f"{self.urls[n - 1]}/readyz": [*PAIRINGD, *self.flags(n, issuer), *flags]
            for n in numbers
        }
        return running(commands, self.log, verify)

    def events(self, name):
        lines = map(json.loads, self.log.read_text().splitlines())
        return [line for line in lines if line["event"] == name]


def log_in(deployment, **form):
    """Fills in the provider's form, as often as the login comes back to it."""

    def visit(url):
        with httpx.Client(trust_env=False, follow_redirects=True, timeout=PATIENCE) as http:
            while "/authorize" in url:
                url = str(http.post(url, data=form).url)

    def show(url):
        threading.Thread(target=visit, args=[url], daemon=True).start()

    return ibe.Login.in_browser(deployment.authority, show=show)
