"""Runs the proofs that are named, or all, and then each with its planted faults."""

import argparse
import sys
import time

from toolchain.proofs.catalogue import PROOFS, Proof
from toolchain.proofs.prover import ProofError, holds


def check(proof: Proof) -> bool:
    started = time.monotonic()
    sound = holds(proof)
    sizes = " ".join(f"{name}={value}" for name, value in proof.parameters.items())
    verdict = "proved" if sound else "BROKEN"
    print(
        f"{proof.name} {sizes}: {verdict} by {proof.engine} in {time.monotonic() - started:.1f} s"
    )
    for fault in proof.faults if sound else []:
        missed = holds(proof, fault)
        print(f"  {'MISSED' if missed else 'found'}: {fault.what}", flush=True)
        sound &= not missed
    return sound


def main() -> int:
    known = {proof.name: proof for proof in PROOFS}
    parser = argparse.ArgumentParser(description="Prove the gateware's promises.")
    parser.add_argument("names", nargs="*", metavar="PROOF", help=f"of {', '.join(known)}")
    names = parser.parse_args().names or list(known)
    if unknown := set(names) - set(known):
        parser.error(f"unknown proof: {', '.join(sorted(unknown))}")
    failures = 0
    for name in names:
        try:
            failures += not check(known[name])
        except ProofError as error:
            print(error, file=sys.stderr)
            failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
