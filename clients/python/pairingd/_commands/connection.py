"""The flags with which a command reaches a service."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from pairingd._commands.exit_status import CannotFinishError
from pairingd._transport.cleartext import CleartextError
from pairingd._transport.endpoint import Endpoint
from pairingd.errors import PairingdError, UnauthenticatedError, UnreachableError

if TYPE_CHECKING:
    from pairingd._api.clients import Client

_FLAGS: dict[str, dict[str, Any]] = {
    "--url": {"default": Endpoint.url, "show_default": True, "help": "The service."},
    "--api-key": {
        "help": "Its key, if it needs one. Other users can see a flag: prefer the variable."
    },
    "--ca-file": {
        "type": click.Path(exists=True, dir_okay=False),
        "help": "PEM certificates to trust, in place of the usual ones.",
    },
    "--allow-cleartext": {
        "is_flag": True,
        "help": "Let http:// and grpc:// go beyond loopback, because TLS ends elsewhere.",
    },
}

retries_option = click.option(
    "--retries",
    type=click.IntRange(0),
    default=Endpoint.retries,
    show_default=True,
    help="More tries for a request that may yet succeed.",
)
concurrency_option = click.option(
    "--concurrency",
    type=click.IntRange(1),
    default=Endpoint.concurrency,
    show_default=True,
    help="Requests in flight.",
)


def connection_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag, settings in reversed(_FLAGS.items()):
        variable = "PAIRINGD_" + flag[2:].upper().replace("-", "_")
        option = click.option(flag, envvar=variable, show_envvar=True, **settings)
        command = option(command)
    return command


@contextmanager
def connected(flags: dict[str, Any]) -> Iterator["Client"]:
    """A client that waits as long as it takes, and whose failures end the command."""
    from pairingd._api.clients import Client

    try:
        client = Client(timeout=None, **flags)
    except CleartextError as error:
        raise click.UsageError(str(error).replace("allow_cleartext", "--allow-cleartext")) from None
    except (ValueError, OSError) as error:
        raise click.UsageError(str(error)) from None
    try:
        with client:
            yield client
    except PairingdError as error:
        raise CannotFinishError(explained(error)) from None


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
