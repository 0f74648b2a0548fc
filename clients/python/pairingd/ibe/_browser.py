"""A login in the user's browser, which comes back to a port on loopback (RFC 8252)."""

import queue
import secrets
import sys
import threading
import webbrowser
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pairingd.ibe._errors import LoginError
from pairingd.ibe._servers import printable

_PATIENCE_SECONDS = 600


def open_in_browser(url: str) -> None:
    print(f"Log in at {url}", file=sys.stderr, flush=True)
    # A browser in the terminal returns only when it is closed.
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


class Browser(ThreadingHTTPServer):
    """The browser is kept waiting at `redirect_uri`, to be sent on or told how the login ended."""

    def __init__(self, port: int, show: Callable[[str], object]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.redirect_uri = f"http://127.0.0.1:{self.server_port}/callback"
        self.state = secrets.token_urlsafe()
        self.arrivals: queue.SimpleQueue[tuple[_Handler, dict[str, str]]] = queue.SimpleQueue()
        self._show = show
        self._waiting: _Handler | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if self._waiting:
            text = f"The login failed: {error}" if error else "You are logged in. Close this page."
            self._waiting.reply(HTTPStatus.OK, text)
        self.shutdown()
        self.server_close()

    def authorize(self, endpoint: str, parameters: Mapping[str, str]) -> str:
        """Sends the user to the provider, and returns the code that comes back."""
        self.state = secrets.token_urlsafe()
        query = urlencode({**parameters, "redirect_uri": self.redirect_uri, "state": self.state})
        url = endpoint + ("&" if "?" in endpoint else "?") + query
        waiting, self._waiting = self._waiting, None
        if waiting:
            waiting.reply(HTTPStatus.FOUND, "", location=url)
        else:
            self._show(url)
        try:
            self._waiting, fields = self.arrivals.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            raise LoginError(f"nobody logged in within {_PATIENCE_SECONDS} seconds") from None
        if "code" not in fields:
            cause = fields.get("error_description") or fields.get("error")
            raise LoginError(f"the provider refused the login: {printable(cause)}")
        return fields["code"]


class _Handler(BaseHTTPRequestHandler):
    server: Browser

    def do_GET(self) -> None:
        self._replied = threading.Event()
        fields = dict(parse_qsl(urlsplit(self.path).query))
        # Some providers leave the state out of a refusal, which can only end the login.
        is_refusal = "error" in fields and not fields.keys() & {"code", "state"}
        state = fields.get("state", "").encode()
        if is_refusal or secrets.compare_digest(state, self.server.state.encode()):
            self.server.arrivals.put((self, fields))
            self._replied.wait(_PATIENCE_SECONDS)
        else:
            self.reply(HTTPStatus.NOT_FOUND, "This is not the login that pairingd is waiting for.")

    def reply(self, status: HTTPStatus, text: str, **headers: str) -> None:
        headers |= {
            "content-type": "text/plain; charset=utf-8",
            "x-content-type-options": "nosniff",
        }
        try:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())
        except OSError:
            pass  # The page was closed, which takes nothing from the login.
        finally:
            self._replied.set()

    def log_message(self, format: str, *args: object) -> None:
        """A request's line holds the code."""
