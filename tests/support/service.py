"""A real `pairingd serve` in its own process, on free loopback ports."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).resolve().parents[2]
PAIRINGD = [sys.executable, "-m", "pairingd"]
# Generous, since a card may have to be compiled on a machine that is running other tests.
PATIENCE = 900


def environment(**variables):
    return {**os.environ, "PYTHONPATH": str(ROOT / "service"), **variables}


def pairingd(*arguments, **options):
    """Runs a command to its end."""
    options = {"env": environment(), "text": True, "timeout": PATIENCE, **options}
    return subprocess.run([*PAIRINGD, *map(str, arguments)], capture_output=True, **options)


def wait_for(condition, what="a condition", seconds=PATIENCE):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.02)
    return value


class Service:
    """A context manager. `key` and `verify` are for its own HTTP client, `http`."""

    def __init__(self, *flags, env=None, key=None, verify=True, command=PAIRINGD):
        self._log = tempfile.NamedTemporaryFile("w+", suffix=".log")  # noqa: SIM115
        self._data = tempfile.TemporaryDirectory()  # For the default index store.
        self.process = subprocess.Popen(
            [*command, "serve", "--port=0", "--grpc-port=0", "--no-discover", *map(str, flags)],
            env=environment(**{"XDG_DATA_HOME": self._data.name, **(env or {})}),
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )
        try:
            listening = wait_for(self._listening, "the service to listen", 120)
        except BaseException:
            self.process.kill()
            raise
        scheme = "https" if listening["tls"] else "http"
        self.port = listening["port"]
        self.url = f"{scheme}://127.0.0.1:{self.port}"
        self.admin_url = f"{scheme}://127.0.0.1:{listening['admin_port'] or self.port}"
        self.grpc_address = f"127.0.0.1:{listening['grpc_port']}"
        self.http = httpx.Client(
            base_url=self.url,
            headers={"authorization": f"Bearer {key}"} if key else {},
            timeout=PATIENCE,
            verify=verify,
            trust_env=False,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        for _ in range(2):  # The second signal cuts the drain short.
            self.process.send_signal(signal.SIGTERM)
            time.sleep(0.05)
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
        bugs = [line for line in self.log().splitlines() if "raceback" in line or "panic" in line]
        self._log.close()
        self._data.cleanup()
        assert not bugs, "\n".join(bugs)

    def _listening(self):
        assert self.process.poll() is None, self.log()
        return next(iter(self.events("listening")), None)

    def log(self):
        return Path(self._log.name).read_text()

    def open_log(self):
        return Path(self._log.name).open()

    def events(self, name):
        lines = (line for line in self.log().split("\n")[:-1] if line.startswith("{"))
        return [event for event in map(json.loads, lines) if event["event"] == name]

    def post(self, route, **body):
        return self.http.post(f"/v1/{route}", json=body)

    def answer(self, route, **body):
        response = self.post(route, **body)
        assert response.status_code == 200, response.text
        return response.json()

    def results(self, route, **body):
        return self.answer(route, **body)["results"]

    def devices(self):
        return {device["id"]: device for device in self.http.get("/v1/devices").json()["devices"]}

    def wait_for_state(self, device, *states):
        wait_for(lambda: self.devices()[device]["state"] in states, f"{device} to be {states}")

    def resume(self, device):
        self.http.post(f"{self.admin_url}/v1/devices/{device}/resume").raise_for_status()

    def wait_for_cards(self):
        for device in self.devices():
            self.wait_for_state(device, "ready")
        return self

    def metric(self, name, **labels):
        """The sum of the samples that have this name and these labels."""
        lines = self.http.get(f"{self.admin_url}/metrics").text.splitlines(keepends=True)
        # Parsing all of them at each poll would take more CPU than most tests do.
        families = text_string_to_metric_families("".join(x for x in lines if x.startswith(name)))
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )


class EmulatedCard:
    """`pairingd emulate` on a socket, which a test may kill and start again."""

    def __init__(self, profile, path):
        self.address = f"unix:{path}"
        self._command = [*PAIRINGD, "emulate", "--profile", profile, "--listen", self.address]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, env=environment(), stdin=subprocess.DEVNULL)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
