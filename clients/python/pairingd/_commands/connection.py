"""The flags with which a command reaches a service."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from pairingd._transport.endpoint import Endpoint
from pairingd.errors import PairingdError, UnauthenticatedError, UnreachableError

if TYPE_CHECKING:
    from pairingd._transport.drivers import ThreadDriver


class CannotFinishError(click.ClickException):
    """Status 1 is kept for work that ran to its end, and met bad items or refusals."""

    exit_code = 2


def explained(error: PairingdError) -> str:
    """The error's message, with the flag that would mend it."""
    if isinstance(error, UnauthenticatedError):
        if click.get_current_context().params["api_key"]:
            return f"{error}; check --api-key or PAIRINGD_API_KEY"
        return "the service needs a key; give --api-key, or set PAIRINGD_API_KEY"
    if isinstance(error, UnreachableError):
        if error.retryable:
            return f"{error}; check --url or PAIRINGD_URL"
        if "CERTIFICATE_VERIFY_FAILED" in error.message:
            return f"{error}; for a private CA, give --ca-file or set PAIRINGD_CA_FILE"
    return str(error)


def connection_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag, settings in reversed(_FLAGS.items()):
        variable = "PAIRINGD_" + flag[2:].upper().replace("-", "_")
        option = click.option(flag, envvar=variable, show_envvar=True, **settings)
        command = option(command)
    return command


_FLAGS: dict[str, dict[str, Any]] = {
    "--url": {"default": Endpoint.url, "show_default": True, "help": "The service."},
    "--api-key": {
        "help": "Its key, if it needs one. Other users can see a flag: prefer the variable."
    },
    "--ca-file": {
        "type": click.Path(exists=True, dir_okay=False),
        "help": "PEM certificates to trust, in place of the usual ones.",
    },
}


def connect(**settings: Any) -> "ThreadDriver":
    from pairingd._transport.drivers import ThreadDriver

    try:
        return ThreadDriver(Endpoint(**settings))
    except (ValueError, OSError) as error:
        raise click.UsageError(str(error)) from None
