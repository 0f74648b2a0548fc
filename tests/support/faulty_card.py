"""An emulated card that takes faults on its standard input."""

import subprocess

from pairingd_server import emulator as _emulator

LOST = ["corrupt", "timeout", "reset"]
# Each fault, with the kinds that the service may report it as.
FAULTS = {
    "all-ones": ["dead_link", "corrupt"],
    "drop-writes {rate}": LOST,
    "flip-bits {rate}": [*LOST, "incompatible"],
    "stuck-engine {engine}": ["timeout"],
    "wrong-engine {engine}": ["wrong_answer"],
    "stuck-verdict {engine}": ["wrong_answer"],
    "reset": ["reset", "corrupt"],
    "kill": ["unreachable"],
    "stall": ["timeout"],
}


class FaultyCard:
    """A context manager. `address` is where it listens, with the port that it was given.

    Its two clocks run at unrelated rates, unless `flags` say otherwise.
    """

    def __init__(self, profile, address, flags=("--periods", "1000:769")):
        self._executable = _emulator.build(profile)
        self._flags = flags
        self.address = address
        self.start()

    def start(self):
        command = _emulator.command(self._executable, self.address)
        self.process = subprocess.Popen(
            [*command, *self._flags, "--exit-with-stdin", "--faults-from-stdin"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        greeting = self.process.stdout.readline()
        assert greeting.startswith("listening on ")
        self.address = greeting.removeprefix("listening on ").strip()

    def ask(self, line):
        print(line, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def inject(self, fault):
        if fault == "kill":
            self.kill()
        else:
            assert self.ask(fault) == "ok"

    def mend(self):
        if self.process.returncode is None:
            self.inject("mend")
        else:
            self.start()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.kill()
