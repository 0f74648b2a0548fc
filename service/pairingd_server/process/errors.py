"""Why a service does not start."""


class SetupError(Exception):
    """The service cannot start as it was asked to."""
