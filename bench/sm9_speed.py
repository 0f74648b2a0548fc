"""SM9 in this process, against our own pairings, the crate `sm9` and GmSSL.

    python bench/sm9_speed.py [--items 1000] [--rounds 9] [--kernel NAME]

Every side runs in each round, and a ratio is the median of the rounds'. Ours is timed from Python.
Each batch starts from a key that has no tables yet. The peers' results are checked by ours.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import TypeVar

import gmssl_pyx

from pairingd import Curve, _native, sm9
from speed_sides import built

NAME, MESSAGE = b"Bob", bytes(32)
MASTER = sm9.EncryptionMasterKey.generate()
SIGNING = sm9.SigningMasterKey.from_bytes(MASTER.to_bytes())
# A peer does one item at a time, so a few show its pace.
PEER_ITEMS = 20

_T = TypeVar("_T")
# The seconds for one item, by the operation's name.
Times = dict[str, float]


def timed(count: int, work: Callable[[], _T]) -> tuple[float, _T]:
    start = time.perf_counter()
    result = work()
    return (time.perf_counter() - start) / count, result


def pairing_seconds(name: str, count: int) -> float:
    """Of distinct points, whose reading and checks are timed too."""
    curve = Curve(name)
    scalars = [curve.random_scalar() for _ in range(count)]
    g1s, g2s = (group.multiples(group.generator, scalars) for group in (curve.g1, curve.g2))
    return timed(count, lambda: curve.pair_all(list(zip(g1s, g2s, strict=True))))[0]


def in_batches(count: int) -> Times:
    public_key, verifier = MASTER.public_key.to_bytes(), SIGNING.public_key.to_bytes()
    sender = sm9.EncryptionPublicKey.from_bytes(public_key)
    verifying = sm9.SigningPublicKey.from_bytes(verifier)
    signer = sm9.SigningKey.from_bytes(SIGNING.extract(NAME).to_bytes(), verifying)
    key, times = MASTER.extract(NAME), {"Pairing": pairing_seconds("sm9", count)}
    letters = [(b"user %d" % number, MESSAGE) for number in range(count)]
    times["Encrypt"], _ = timed(count, lambda: sender.encrypt_all(letters))
    sealed = sender.encrypt_all([(NAME, MESSAGE)] * count)
    times["Decrypt"], opened = timed(count, lambda: list(key.decrypt_all(sealed)))
    times["Sign"], signatures = timed(count, lambda: signer.sign_all([MESSAGE] * count))
    signed = [(NAME, MESSAGE, signature) for signature in signatures]
    times["Verify"], valid = timed(count, lambda: all(verifying.verify_all(signed)))
    assert valid and opened == [MESSAGE] * count
    return times


def one_at_a_time(operations: dict[str, Callable[[], object]]) -> Times:
    def repeat(operation: Callable[[], object]) -> float:
        return timed(PEER_ITEMS, lambda: [operation() for _ in range(PEER_ITEMS)])[0]

    return {name: repeat(operation) for name, operation in operations.items()}


def alone() -> Times:
    """With keys that have been used before."""
    curve, key, signer = Curve("sm9"), MASTER.extract(NAME), SIGNING.extract(NAME)
    sender, verifier = key.public_key, signer.public_key
    sealed = sender.encrypt_all([(NAME, MESSAGE)] * 256)[0]
    signature = signer.sign_all([MESSAGE] * 256)[0]
    return one_at_a_time(
        {
            "Pairing": lambda: curve.pair(sender.to_bytes(), verifier.to_bytes()),
            "Encrypt": lambda: sender.encrypt(NAME, MESSAGE),
            "Decrypt": lambda: key.decrypt(sealed),
            "Sign": lambda: signer.sign(MESSAGE),
            "Verify": lambda: verifier.verify(NAME, MESSAGE, signature),
        }
    )


def crate() -> Times:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            str(built("pairingd-sm9-peer")),
            folder,
            str(PEER_ITEMS),
            MASTER.to_bytes().hex(),
        ]
        answer = json.loads(subprocess.check_output(command))
    made = {name: bytes.fromhex(result) for name, (_, result) in answer.items()}
    assert made["Pairing"] == Curve("sm9").pair(MASTER.public_key, SIGNING.public_key)
    assert MASTER.extract(NAME).decrypt(made["Encrypt"]) == made["Decrypt"] == MESSAGE
    assert SIGNING.public_key.verify(NAME, MESSAGE, made["Sign"]) and made["Verify"] == b"\1"
    return {name: seconds for name, (seconds, _) in answer.items()}


def gmssl() -> Times:
    """Its Python package has no signatures."""
    master = gmssl_pyx.SM9MasterKey.from_der(MASTER.to_der())
    sender, key = master.public_key(), master.extract_key(NAME)
    sealed = sender.encrypt(NAME, MESSAGE)
    assert MASTER.extract(NAME).decrypt(sealed) == MESSAGE
    return one_at_a_time(
        {
            "Encrypt": lambda: sender.encrypt(NAME, MESSAGE),
            "Decrypt": lambda: key.decrypt(NAME, sealed),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--kernel")
    options = parser.parse_args()
    if options.kernel:
        _native.choose_kernel(options.kernel)
    rounds = [
        (
            pairing_seconds("bn254", options.items),
            in_batches(options.items),
            alone(),
            crate(),
            gmssl(),
        )
        for _ in range(options.rounds)
    ]
    bn254, batches, singly, crates, gmssls = zip(*rounds, strict=True)

    def micros(side: tuple[Times, ...], name: str) -> str:
        is_there = name in side[0]
        return f"{1e6 * statistics.median(each[name] for each in side):,.0f}" if is_there else ""

    def ratio(above: list[float], below: list[float]) -> float:
        return statistics.median(a / b for a, b in zip(above, below, strict=True))

    heads = [f"Work, with `{_native.current_kernel()}`", "GmSSL, µs", "`sm9`, µs", "Alone, µs"]
    heads += ["In a batch, µs", "Ratio to the quicker peer", "In our SM9 pairings"]
    rows, pairings = [heads, ["---"] * len(heads)], [each["Pairing"] for each in batches]
    for name in batches[0]:
        ours = [each[name] for each in batches]
        peer = [min(a[name], b.get(name, a[name])) for a, b in zip(crates, gmssls, strict=True)]
        times = (micros(side, name) for side in (gmssls, crates, singly, batches))
        rows.append([name, *times, f"**{ratio(peer, ours):.1f}**", f"{ratio(ours, pairings):.2f}"])
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n")
    print(
        f"\nAn SM9 pairing takes {ratio(pairings, list(bn254)):.2f} times as long as a BN254 one."
    )


if __name__ == "__main__":
    main()
