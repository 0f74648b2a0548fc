"""The `pairingd` command. A subcommand imports what it needs only when it runs."""

import click

from pairingd._cli.bench import bench
from pairingd._cli.check_card import check_card
from pairingd._cli.emulate import emulate
from pairingd._cli.index import index
from pairingd._cli.keys import keygen, keys
from pairingd._cli.pair import pair
from pairingd._cli.serve import serve
from pairingd._cli.verify import verify
from pairingd._version import VERSION


@click.group(
    commands=[serve, keygen, keys, emulate, check_card, pair, index, verify, bench],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION)
def main() -> None:
    """Pairings as a service, on FPGA cards and tuned CPU code."""
