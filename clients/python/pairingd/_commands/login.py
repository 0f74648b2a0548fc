"""`pairingd login` and `pairingd logout`."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pairingd._commands import ibe_options as options

if TYPE_CHECKING:
    from pairingd.ibe import Authority


@click.command()
@options.authority_option()
@click.option(
    "--token-file",
    "token_files",
    type=options.FILE,
    multiple=True,
    help="For a program: a token whose audience is one server's URL. Give one for each server.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port in http://127.0.0.1:PORT/callback, if the provider wants a fixed one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the URL to visit.")
@options.since_option
@click.option("-o", "--output", type=options.NEW_FILE, help="Also write the key here, as for age.")
@options.force_option
@click.option(
    "--ca-file",
    type=options.FILE,
    envvar="PAIRINGD_CA_FILE",
    show_envvar=True,
    help="PEM certificates to trust, in place of the usual ones.",
)
@click.option(
    "--allow-cleartext",
    is_flag=True,
    envvar="PAIRINGD_ALLOW_CLEARTEXT",
    show_envvar=True,
    help="Let http:// go beyond loopback, because TLS ends elsewhere.",
)
def login(
    authority: "Authority",
    token_files: tuple[Path, ...],
    port: int,
    no_browser: bool,
    since: date | None,
    output: Path | None,
    force: bool,
    **trust: Any,
) -> None:
    """Log in at an authority, so that `decrypt` can fetch your keys."""
    from pairingd._local.key_files import read_text
    from pairingd.ibe import Login, _saved_logins

    authority.epochs(since)  # A bad day is refused before the user has logged in for nothing.
    if token_files:
        login = Login.with_tokens(authority, map(read_text, token_files), **trust)
    else:
        show = (lambda url: click.echo(f"Log in at {url}", err=True)) if no_browser else None
        login = Login.in_browser(authority, port=port, show=show, **trust)
    key = login.fetch_key(authority.epochs(since))
    _saved_logins.save(login, key)
    if output:
        options.save_key(key, output, force)
    click.echo(f"Logged in as {key.name}.", err=True)


@click.command()
@options.authority_option(required=False)
def logout(authority: "Authority | None") -> None:
    """Delete the login and the fetched keys of one authority, or of all."""
    from pairingd.ibe import _saved_logins

    _saved_logins.forget(authority.fingerprint if authority else "*")
