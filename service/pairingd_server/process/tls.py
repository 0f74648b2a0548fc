"""The certificate, which may be replaced while the service runs."""

import logging
import ssl
from pathlib import Path

from pairingd_server.process.errors import SetupError
from pairingd_server.telemetry.logs import log

_PROTOCOLS = ("http/1.1", "h2")
# OpenSSL's SSL_OP_CLEANSE_PLAINTEXT: it zeroes what it has decrypted, once that has been read.
_CLEANSE_PLAINTEXT = 1 << 1


class Certificate:
    """While the files cannot be loaded, the earlier pair holds and `problem` says why."""

    def __init__(self, chain: Path, key: Path) -> None:
        self.problem: str | None = None
        self._files = chain, key
        self._stamp = self._current_stamp()
        self._contexts = self._load()

    def context(self, protocol: str) -> ssl.SSLContext:
        """For a port that speaks `protocol`. Each handshake switches to the newest certificate."""

        def switch(connection: ssl.SSLObject, _name: str | None, _context: object) -> None:
            connection.context = self._contexts[protocol]

        context = self._contexts[protocol]
        context.sni_callback = switch
        return context

    def refresh(self) -> None:
        """Loads the files if they have changed, or failed to load."""
        if self.problem or self._current_stamp() != self._stamp:
            self.reload()

    def reload(self) -> None:
        self._stamp = self._current_stamp()
        try:
            self._contexts = self._load()
        except SetupError as error:
            if str(error) != self.problem:
                self.problem = str(error)
                event = "certificate not reloaded; the earlier one still holds"
                log(logging.ERROR, event, reason=self.problem)
        else:
            self.problem = None
            log(logging.INFO, "certificate reloaded")

    def _load(self) -> dict[str, ssl.SSLContext]:
        contexts = {protocol: ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) for protocol in _PROTOCOLS}
        for protocol, context in contexts.items():
            context.options |= _CLEANSE_PLAINTEXT
            context.set_alpn_protocols([protocol])
            try:
                # With no password, OpenSSL would stop the service to ask for one at the terminal.
                context.load_cert_chain(*self._files, password="")
            except OSError as error:
                raise SetupError(f"--tls-cert and --tls-key are not a PEM pair: {error}") from None
        return contexts

    def _current_stamp(self) -> list[tuple[int, int, int]]:
        try:
            return [(s.st_ino, s.st_size, s.st_ctime_ns) for s in map(Path.stat, self._files)]
        except OSError:
            return []
