"""Emulated cards: the shipped RTL under Verilator, serving the card's bus on a socket.

`pairingd_server._hw` is the copy of hw/ that native/binding/build.rs puts into the package.
"""

from pairingd_server._hw.builder.errors import EmulatorError
from pairingd_server._hw.builder.executable import DEFAULT_PROFILES, build, check, command, main

__all__ = ["DEFAULT_PROFILES", "EmulatorError", "build", "check", "command"]

if __name__ == "__main__":
    main()
