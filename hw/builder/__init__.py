"""Builds a card from its profile: its sources, and the emulator that Verilator makes of them.

The wheel ships this package beside the gateware, so it imports nothing but the standard library.
"""
