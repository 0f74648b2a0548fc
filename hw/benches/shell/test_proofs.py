"""The formal proofs. `make prove` also plants every fault; here each proof meets its first."""

import pytest

from toolchain.proofs.catalogue import PROOFS
from toolchain.proofs.prover import holds


@pytest.mark.parametrize(
    "proof",
    [pytest.param(p, id=p.name, marks=() if p.quick else pytest.mark.slow) for p in PROOFS],
)
def test_it_holds_and_finds_a_planted_fault(proof):
    assert holds(proof)
    assert not holds(proof, proof.faults[0])
