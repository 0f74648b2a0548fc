"""Emulated cards: the shipped RTL under Verilator, serving the card's bus on a socket.

`pairingd._hw` is the copy of hw/ that native/binding/build.rs puts into the package.
"""

from pairingd._hw.builder.errors import EmulatorError
from pairingd._hw.builder.executable import DEFAULT_PROFILES, build, check, command, main

__all__ = ["DEFAULT_PROFILES", "EmulatorError", "build", "check", "command"]

if __name__ == "__main__":
    main()
