"""Identity-based encryption, beside the plain scheme on blst and beside `age`.

    python bench/ibe_speed.py [--tables batches commands wasm]

The two sides take turns, and a ratio is the median of the rounds'. Ours is timed from Python, and
writes and reads whole age files, while blst only wraps and unwraps their keys. Each side's results
are checked by the other. Batches and WebAssembly are in CPU time, and commands by the clock.
"""

import argparse
import base64
import compileall
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from pairingd import _native, ibe
from speed_sides import built

BENCH = Path(__file__).resolve().parent
VECTORS = json.loads((BENCH.parent / "tests/vectors/ibe.json").read_text())
AUTHORITY = ibe.Authority(json.dumps(VECTORS["authority"]))
SHARES = [ibe.Share(_native.IbeShare(text)) for text in VECTORS["shares"][:2]]
EPOCH = AUTHORITY.epoch()
MESSAGE = bytes(100)
# A process's peak of memory starts at its parent's, so each command gets a small parent.
MEASURE = """import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(bool(status))"""

_T = TypeVar("_T")
# Our seconds, and the peer's.
Round = tuple[float, float]


def timed(work: Callable[[], _T]) -> tuple[float, _T]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def blst(work: str, items: list[bytes], **fields: object) -> tuple[float, list[bytes]]:
    body = json.dumps({"work": work, "items": items, **fields}, default=bytes.hex)
    command = [str(built("pairingd-scheme-peers")), "blst-ibe"]
    answer = json.loads(subprocess.check_output(command, input=body, text=True))
    return answer["seconds"], list(map(bytes.fromhex, answer["results"]))


def identity(name: str) -> bytes:
    public_key = bytes.fromhex(VECTORS["authority"]["public_key"])
    parts = b"pairingd/ibe/v1/identity", public_key, EPOCH.to_bytes(4), name.encode()
    return b"".join(len(part).to_bytes(8) + part for part in parts)


def blst_unwrap(name: str, files: list[bytes]) -> float:
    """It fails unless each of our stanzas opens with a key that it issued itself."""
    _, [key] = blst("issue", [identity(name)], secret=VECTORS["secret"])
    stanzas = [base64.b64decode(b"".join(file.split(b"\n")[2:4])) for file in files]
    return blst("unwrap", stanzas, key=key, id=identity(name))[0]


def decrypt(names: list[str], alone: bool = False) -> Round:
    key = AUTHORITY.issue(names[0], SHARES)
    files = AUTHORITY.encrypt_all([(MESSAGE, key.name)] * len(names), epoch=EPOCH)
    ours, opened = timed(lambda: list(map(key.decrypt, files) if alone else key.decrypt_all(files)))
    assert opened == [MESSAGE] * len(names)
    return ours, blst_unwrap(key.name, files)


def encrypt(names: list[str], alone: bool = False) -> Round:
    messages = [(MESSAGE, name) for name in names]
    batches = [[message] for message in messages] if alone else [messages]
    ours, files = timed(lambda: [AUTHORITY.encrypt_all(each, epoch=EPOCH) for each in batches])
    blst_unwrap(names[-1], files[-1][-1:])
    public_key = VECTORS["authority"]["public_key"]
    theirs, stanzas = blst("wrap", list(map(identity, names)), public_key=public_key)
    stanza = ["pairingd/ibe/v1", AUTHORITY.fingerprint, str(EPOCH)], stanzas[-1]
    assert _native.ibe_unwrap([AUTHORITY.issue(names[-1], SHARES)._native], [stanza])
    return ours, theirs


def issue(names: list[str]) -> Round:
    ours, keys = timed(lambda: AUTHORITY.issue_all(names, SHARES))
    assert keys[-1].decrypt(AUTHORITY.encrypt(MESSAGE, names[-1], epoch=EPOCH)) == MESSAGE
    return ours, blst("issue", list(map(identity, names)), secret=VECTORS["secret"])[0]


def batches(count: int, rounds: int) -> Iterator[str]:
    few, fresh = max(1, count // 10), (f"user{n}@example.com" for n in itertools.count())
    rows: dict[str, tuple[int, Callable[[list[str]], Round]]] = {
        "Decrypt": (count, decrypt),
        "Encrypt to distinct names": (count, encrypt),
        "Encrypt again to one name": (count, lambda names: encrypt(names[:1] * len(names))),
        "Issue keys": (count, issue),
        "Decrypt, one at a time": (few, partial(decrypt, alone=True)),
        "Encrypt to distinct names, one at a time": (few, partial(encrypt, alone=True)),
    }
    yield f"| Work, with `{_native.current_kernel()}` | blst, µs | pairingd, µs | Ratio | Range |"
    yield "| --- | --- | --- | --- | --- |"
    for label, (size, run) in rows.items():
        times = [run(list(itertools.islice(fresh, size))) for _ in range(rounds)]
        ours, theirs = (1e6 * statistics.median(side) / size for side in zip(*times, strict=True))
        ratios = [peer / own for own, peer in times]
        middle, spread = statistics.median(ratios), f"{min(ratios):.1f} to {max(ratios):.1f}"
        yield f"| {label} | {theirs:,.0f} | {ours:,.0f} | **{middle:.1f}** | {spread} |"


def run(folder: Path, *command: str) -> list[float]:
    """The seconds by the clock, those of CPU time, and the peak of memory in MiB."""
    measure = [sys.executable, "-S", "-c", MEASURE, *command]
    return list(map(float, subprocess.check_output(measure, cwd=folder).split()))


def compared(ours: list[list[float]], theirs: list[list[float]]) -> str:
    seconds = [statistics.median(each[0] for each in side) for side in (theirs, ours)]
    rounds = list(zip(ours, theirs, strict=True))
    ratios = [statistics.median(own[at] / peer[at] for own, peer in rounds) for at in (0, 1)]
    peak = max(each[2] for each in ours)
    return "{:.3f} | {:.3f} | {:.2f} | {:.2f} | {:.0f}".format(*seconds, *ratios, peak)


def commands(size: int, rounds: int) -> Iterator[str]:
    yield "| Command | `age`, s | pairingd, s | Ours over `age`'s | In CPU time | Peak, MiB |"
    yield "| --- | --- | --- | --- | --- | --- |"
    # As pip does when it installs the package.
    compileall.compile_dir(Path(ibe.__file__).parents[1], quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        AUTHORITY.save(folder / "authority.json")
        AUTHORITY.issue("bob", SHARES).save(folder / "bob.key")
        subprocess.run(["age-keygen", "-o", "age.key"], cwd=folder, capture_output=True, check=True)
        steps = {
            "encrypt": ("pairingd encrypt --authority authority.json -r bob", "age -e -i age.key"),
            "decrypt": ("pairingd decrypt -i bob.key", "age -d -i age.key"),
        }
        for label, length in ("1 kB", 1000), (f"{size / 1e9:g} GB", size):
            with (folder / "plain").open("wb") as file:
                for start in range(0, length, 10**6):
                    file.write(os.urandom(min(10**6, length - start)))
            inputs = ["plain", "plain"]
            for step, sides in steps.items():
                runs: list[list[list[float]]] = [[], []]
                for _, side in itertools.product(range(rounds), (0, 1)):
                    (folder / f"{step}{side}").unlink(missing_ok=True)
                    files = "-o", f"{step}{side}", inputs[side]
                    runs[side].append(run(folder, *sides[side].split(), *files))
                inputs = [f"{step}0", f"{step}1"]
                yield f"| `{step}`, {label} | {compared(*runs)} |"
            subprocess.run(["cmp", "plain", "decrypt0"], cwd=folder, check=True)


def wasm() -> Iterator[str]:
    rows = json.loads(subprocess.check_output(["node", BENCH / "ibe_speed.mjs"]))
    unit = 1e6 * decrypt(["bob"] * 100)[1] / 100
    yield "| WebAssembly, in Node | ms | In decryptions by native blst |"
    yield "| --- | --- | --- |"
    yield from (
        f"| {label} | {micros / 1000:.2f} | {micros / unit:.1f} |" for label, micros in rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    names = ["batches", "commands", "wasm"]
    parser.add_argument("--tables", nargs="+", choices=names, default=names)
    parser.add_argument("--items", type=int, default=1000)
    parser.add_argument("--bytes", type=int, default=10**9)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    tables = {
        "batches": batches(options.items, options.rounds),
        "commands": commands(options.bytes, options.rounds),
        "wasm": wasm(),
    }
    for name in options.tables:
        for line in tables[name]:
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
