"""`age-plugin-pairingd`, which age starts and talks to by https://c2sp.org/age-plugin."""

import base64
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pairingd import _native

_COLUMNS = 64


class _Command(NamedTuple):
    words: list[str]
    body: bytes = b""


def _receive() -> _Command:
    first, text = sys.stdin.readline(), ""
    if not first.startswith("-> "):
        raise EOFError
    while len(line := sys.stdin.readline().rstrip("\n")) == _COLUMNS:
        text += line
    return _Command(first.split()[1:], base64.b64decode(f"{text}{line}=="))


def _send(command: _Command) -> None:
    text = base64.b64encode(command.body).decode().rstrip("=")
    # The last line is short, and so may be empty.
    lines = [text[start : start + _COLUMNS] for start in range(0, len(text) + 1, _COLUMNS)]
    print(" ".join(["->", *command.words]), *lines, sep="\n", flush=True)


def _error(place: str, message: str) -> _Command:
    return _Command(["error", *place.split()], message.encode())


def _wrap(commands: list[_Command]) -> Iterator[_Command]:
    if any(command.words[0] == "add-identity" for command in commands):
        yield _error("identity 0", "encrypt with -r and what `pairingd recipient` prints")
        return
    recipients = [command.words[1] for command in commands if command.words[0] == "add-recipient"]
    file_keys = [command.body for command in commands if command.words[0] == "wrap-file-key"]
    stanzas = []
    for file, file_key in enumerate(file_keys):
        for index, recipient in enumerate(recipients):
            try:
                words, body = _native.ibe_wrap(recipient, file_key, int(time.time()))
            except _native.Refused as refusal:
                yield _error(f"recipient {index}", refusal.args[1])
                return
            stanzas.append(_Command(["recipient-stanza", str(file), *words], body))
    yield from stanzas


def _unwrap(commands: list[_Command]) -> Iterator[_Command]:
    keys = []
    identities = [command.words[1] for command in commands if command.words[0] == "add-identity"]
    for index, identity in enumerate(identities):
        try:
            keys += _native.IbePrivateKey.read_all(identity)
        except _native.Refused as refusal:
            yield _error(f"identity {index}", refusal.args[1])
            return
    files = defaultdict(list)
    for words, body in commands:
        if words[0] == "recipient-stanza":
            files[words[1]].append((words[2:], body))
    for file, stanzas in files.items():
        try:
            if file_key := _native.ibe_unwrap(keys, stanzas):
                yield _Command(["file-key", file], file_key)
        except _native.Refused as refusal:
            yield _error("internal", refusal.args[1])


def main() -> None:
    machines = {"--age-plugin=recipient-v1": _wrap, "--age-plugin=identity-v1": _unwrap}
    machine = machines.get(" ".join(sys.argv[1:]))
    if machine is None:
        sys.exit("age starts this plugin itself. `pairingd recipient --help` says how to use it.")
    try:
        commands = []
        while (command := _receive()).words != ["done"]:
            commands.append(command)
        for command in machine(commands):
            _send(command)
            _receive()
        _send(_Command(["done"]))
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        # age hangs up, or interrupts, as soon as it has what it wants.
        sys.exit(1)
