"""`pairingd check-card`."""

import platform
import signal

import click

from pairingd._version import VERSION

_NO_CARD = (
    "no card was found. A pairingd image shows in `lspci -nnv` with subsystem 7061:6972; "
    "name any other card by its address, such as unix:card.sock"
)


@click.command("check-card")
@click.argument("addresses", nargs=-1, metavar="[ADDRESS]...")
@click.option(
    "--pairings",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="The size of the timed batch on each curve.  [default: 2000, or one round if emulated]",
)
def check_card(addresses: tuple[str, ...], pairings: int | None) -> None:
    """Test and measure cards, without the service.

    With no ADDRESS it checks every PCIe card of this host. The report holds no secret and no host
    name, so it can be sent with a question. A card that a service has open must be drained first.
    """
    from pairingd import _native

    try:
        cards = [_native.card_address(text) for text in addresses] or _native.discover_cards()
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if not cards:
        raise click.ClickException(_NO_CARD)

    _print(
        "pairingd", f"{VERSION} on {platform.system()} {platform.release()} {platform.machine()}"
    )
    # Python would hold Ctrl-C back until a card's checks end. The card's lease cleans up after it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    failed = False
    for card in cards:
        click.echo()
        _print("Card", card)
        fault = _native.check_card(card, pairings, _print)
        _print("Result", "passed" if fault is None else "FAILED ({}): {}".format(*fault))
        failed |= fault is not None
    if failed:
        raise SystemExit(1)


def _print(heading: str, finding: str) -> None:
    click.echo(f"{heading:13}{finding}")
