"""Compiles emulators ahead of their first use: `python -m builder [PROFILE...]`."""

from .executable import main

if __name__ == "__main__":
    main()
