"""`python -m pairingd`, the same as the `pairingd` command."""

from pairingd._commands import main

main(prog_name="pairingd")
