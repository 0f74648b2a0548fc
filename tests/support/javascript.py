"""The JavaScript package, as a browser gets it."""

import functools
import os
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.service import ROOT

PACKAGE = ROOT / "clients/javascript"


def needs_wasm():
    if not (PACKAGE / "wasm/pairingd_bg.wasm").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make wasm` has not been run")


@contextmanager
def serving_package():
    """Gives its origin."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=PACKAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
