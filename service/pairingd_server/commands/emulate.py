"""`pairingd emulate`."""

import os

import click

from pairingd_server import emulator as _emulator


@click.command()
@click.option("--profile", required=True, metavar="NAME", help="The card image to emulate.")
@click.option("--listen", metavar="ADDRESS", help="Serve its bus on unix:PATH or tcp:HOST:PORT.")
@click.option("--build-only", is_flag=True, help="Compile it, print the program's path, and stop.")
@click.option("--faults", is_flag=True, help="Inject the faults named on standard input.")
def emulate(profile: str, listen: str | None, build_only: bool, faults: bool) -> None:
    """Run one emulated card: the shipped RTL under Verilator.

    Give it to a service with `pairingd serve --card ADDRESS`. A tcp: address carries points in the
    clear, and is for development.
    """
    if not build_only and not (listen and listen.startswith(("unix:", "tcp:"))):
        raise click.UsageError("give --listen unix:PATH, --listen tcp:HOST:PORT or --build-only")
    try:
        executable = _emulator.build(profile)
    except _emulator.EmulatorError as error:
        raise click.ClickException(str(error)) from None
    if build_only or listen is None:
        click.echo(executable)
    else:
        command = _emulator.command(executable, listen)
        os.execv(command[0], [*command, *(["--faults-from-stdin"] if faults else [])])
