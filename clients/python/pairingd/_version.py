"""The release, which a test keeps equal to pyproject.toml's."""

VERSION = "0.1.0"
