"""The small card on the ULX3S board: its sources, its simulation and its bitstream."""
