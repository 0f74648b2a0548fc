"""The process: its settings, its ports, its start and its end."""
