"""How every command ends.

0 is success, and 1 is kept for work that ran to its end and met bad items or refusals. Work that
could not be finished gives 2. Ctrl-C and a closed pipe end the process by their signals, which a
shell reports as 130 and 141.
"""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from pairingd.errors import PairingdError


class CannotFinishError(click.ClickException):
    exit_code = 2


@contextmanager
def exit_statuses() -> Iterator[None]:
    """Left to themselves, click and Python would give status 1 for each of these failures."""
    try:
        try:
            yield
        finally:
            _flush_output()
    except (KeyboardInterrupt, click.Abort):
        _end_by(signal.SIGINT)
    except BrokenPipeError:
        _end_by(signal.SIGPIPE)
    except OSError as error:
        cause = error.strerror or str(error)
        raise CannotFinishError(f"{error.filename}: {cause}" if error.filename else cause) from None
    except PairingdError as error:
        raise CannotFinishError(str(error)) from None
    except (click.ClickException, click.exceptions.Exit):
        raise
    except Exception:
        traceback.print_exc()
        raise SystemExit(CannotFinishError.exit_code) from None


def _flush_output() -> None:
    if sys.stdout is None or sys.stdout.closed:
        return
    try:
        sys.stdout.flush()
    except OSError as error:
        # Or Python would try again as it exits, and put a status of its own in place of ours.
        with suppress(OSError):
            sys.stdout.close()
        error.filename = "standard output"
        raise


def _end_by(number: signal.Signals) -> NoReturn:
    """A shell's loop stops only for a real signal. Nor does this wait for requests in flight."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    # The first process of a container is spared by its signals.
    os._exit(128 + number)
