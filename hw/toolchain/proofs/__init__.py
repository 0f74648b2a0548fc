"""Formal proofs of the shell's promises, and of the adders: `python -m toolchain.proofs`."""
