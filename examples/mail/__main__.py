"""A company's encrypted mail, which the service can search and cannot read.

\b
    python examples/mail hire alice@example.com bob@example.com carol@example.com
    python examples/mail deliver examples/mail/letters.mbox
    python examples/mail search bob@example.com 'lunch AND from:alice'
    python examples/mail leave bob@example.com --successor carol@example.com
    python examples/mail search carol@example.com invoice --mailbox bob@example.com
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click
from company import Company

from pairingd import Client, mbox
from pairingd.errors import PairingdError

SHOWN_CHARACTERS = 200


def address(text: str) -> str:
    """It also names a folder."""
    if not re.fullmatch(r"\w[\w.+-]*@[\w.-]+", text, re.ASCII):
        raise ValueError("it is not an e-mail address")
    return text.lower()


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (PairingdError, OSError, ValueError) as error:
        raise click.ClickException(str(error)) from None


@click.group(help=__doc__)
@click.option("--folder", type=Path, default="company", show_default=True, help="For its files.")
@click.option("--url", envvar="PAIRINGD_URL", default="http://127.0.0.1:8080", show_default=True)
@click.option("--api-key", envvar="PAIRINGD_API_KEY", show_envvar=True)
@click.pass_context
def main(context: click.Context, folder: Path, url: str, api_key: str | None) -> None:
    context.with_resource(plain_errors())
    context.obj = Company(folder, context.with_resource(Client(url, api_key=api_key)))
    if context.invoked_subcommand != "hire" and not context.obj.public.exists():
        raise click.ClickException(f"{folder} has no company; make one with `hire`")


@main.command()
@click.argument("addresses", type=address, nargs=-1, required=True)
@click.pass_obj
def hire(company: Company, addresses: tuple[str, ...]) -> None:
    """Give each person a mailbox."""
    company.found()
    for each in addresses:
        company.hire(each)


@main.command()
@click.argument("file", type=click.File("rb"))
@click.pass_obj
def deliver(company: Company, file: BinaryIO) -> None:
    """Encrypt the letters of an mbox file, and index them for those who sent or got them."""
    counts = Counter[str]()
    for person, count in company.deliver(file):
        counts[person] += count
    for person in sorted(counts):
        print(f"{person} has {counts[person]} new")


@main.command()
@click.argument("person", type=address)
@click.argument("query")
@click.option("--mailbox", type=address, help="One that the person has taken over.")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True)
@click.pass_obj
def search(company: Company, person: str, query: str, mailbox: str | None, limit: int) -> None:
    """Search as PERSON, and decrypt the letters that match."""
    letters = company.search(person, mailbox or person, query, limit)
    for document in map(mbox.document, letters):
        subject, _, body = document["text"].partition("\n")
        # Quoted, since a letter must not steer the terminal.
        print(document["date"], repr(subject), repr(" ".join(body.split())[:SHOWN_CHARACTERS]))
    print(f"Found {len(letters)}")


@main.command()
@click.argument("person", type=address)
@click.option("--successor", type=address, required=True, help="Who takes the mailbox over.")
@click.pass_obj
def leave(company: Company, person: str, successor: str) -> None:
    """Stop PERSON's mail and searches, and hand the mailbox on."""
    print(f"{successor} has taken over {company.leave(person, successor)} letters")


if __name__ == "__main__":
    main()
