"""How one server runs. Each field is a flag of `pairingd authority serve`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import click

from pairingd_server.process.exposure import refuse_cleartext
from pairingd_server.process.flags import Flag

DEFAULT_PORT = 8090

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@dataclass(frozen=True, kw_only=True)
class AuthoritySettings:
    authority: Annotated[Path, Flag("The authority's public file.", type=_FILE, required=True)]
    share: Annotated[Path, Flag("This server's share.", type=_FILE, required=True)]
    issuer: Annotated[str, Flag("The URL of the OpenID Connect provider.", required=True)]
    audience: Annotated[str, Flag("The client id that the provider knows us by.", required=True)]
    client_secret_file: Annotated[
        Path | None, Flag("That client's secret, if it has one.", type=_FILE)
    ]
    issuer_ca_file: Annotated[
        Path | None, Flag("PEM certificates to trust for the provider.", type=_FILE)
    ]
    name_claim: Annotated[str, Flag("The claim that holds a login's name.", default="email")]
    sm9_master: Annotated[
        tuple[Path, ...],
        Flag("An SM9 master key to issue keys from. May be repeated.", type=_FILE, multiple=True),
    ]
    sm9_password_file: Annotated[Path | None, Flag("The password of those.", type=_FILE)]
    host: Annotated[str, Flag("The address to listen on.", default="127.0.0.1")]
    port: Annotated[
        int | None,
        Flag(
            f"By default, that in this server's URL, or {DEFAULT_PORT}.",
            type=click.IntRange(0, 65535),
        ),
    ]
    tls_cert: Annotated[Path | None, Flag("A PEM certificate chain.", type=_FILE)]
    tls_key: Annotated[Path | None, Flag("Its PEM key.", type=_FILE)]
    behind_tls_proxy: Annotated[
        bool, Flag("A proxy or a mesh ends TLS for this server.", is_flag=True)
    ]
    rate_limit: Annotated[
        int,
        Flag("Requests a minute, for a name at an address.", type=click.IntRange(1), default=120),
    ]
    audit_log: Annotated[
        Path | None,
        Flag(
            "The file that says who got which key. By default, standard error.",
            type=click.Path(dir_okay=False, path_type=Path),
        ),
    ]

    def __post_init__(self) -> None:
        refuse_cleartext(self.host, self.tls_cert, self.tls_key, self.behind_tls_proxy)
