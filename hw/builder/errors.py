"""The one error that building or describing an emulated card raises."""


class EmulatorError(Exception):
    """A tool is missing, a profile is unknown or malformed, or a build failed."""
