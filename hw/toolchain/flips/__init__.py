"""Flips single bits of an engine's state during a frame, and counts what came of them."""
