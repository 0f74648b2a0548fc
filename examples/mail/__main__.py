"""Encrypted mail that the service can search and cannot read.

\b
    python examples/mail setup bob@example.com
    python examples/mail fill
    python examples/mail send "Lunch at noon?" lunch today
    python examples/mail search lunch
    python examples/mail compare invoice
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import comparison
import httpx
import scheme
from account import Account, Letter, keyword
from tqdm import tqdm

from pairingd import Client
from pairingd.errors import PairingdError

KINDS = ["invoice", "meeting", "report", "order", "contract", "question", "offer", "reminder"]
THINGS = ["boards", "cables", "fans", "licences", "racks", "samples", "tools", "training"]
PEOPLE = ["alice", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan", "judy", "oscar"]
MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september"]
KEYWORDS_A_LETTER = 4
LETTERS_AT_ONCE = 500


@dataclass
class Session:
    folder: Path
    url: str
    api_key: str | None
    client: Client

    @property
    def account(self) -> Account:
        if not (self.folder / "public.json").exists():
            raise click.ClickException(f"{self.folder} has no mailbox; make one with `setup`")
        return Account(self.folder)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (PairingdError, httpx.HTTPError, OSError, ValueError) as error:
        raise click.ClickException(str(error)) from None


@click.group(help=__doc__)
@click.option("--folder", type=Path, default="mailbox", show_default=True, help="For its files.")
@click.option("--url", envvar="PAIRINGD_URL", default="http://127.0.0.1:8080", show_default=True)
@click.option("--api-key", envvar="PAIRINGD_API_KEY", show_envvar=True)
@click.pass_context
def main(context: click.Context, folder: Path, url: str, api_key: str | None) -> None:
    context.with_resource(plain_errors())
    context.obj = Session(folder, url, api_key, context.with_resource(Client(url, api_key=api_key)))


@main.command()
@click.argument("address")
@click.option("--index", default="mail", show_default=True, help="The name of its index.")
@click.pass_obj
def setup(session: Session, address: str, index: str) -> None:
    """Make the keys and the index of a mailbox for ADDRESS."""
    if session.folder.exists():
        raise click.ClickException(f"{session.folder} exists; remove it, or give another --folder")
    if any(each.name == index and each.documents for each in session.client.list_indexes()):
        raise click.ClickException(f"the index {index} is in use; give another --index")
    Account.create(session.folder, session.client, address, index)
    print(f"Made the index {index}, and keys for {address} in {session.folder}")


@main.command()
@click.argument("text")
@click.argument("keywords", nargs=-1, required=True)
@click.option("--helped", is_flag=True, help="Let the service encrypt. It could then read this.")
@click.pass_obj
def send(session: Session, text: str, keywords: tuple[str, ...], helped: bool) -> None:
    """Send TEXT to the mailbox, under some KEYWORDS."""
    helper = session.client if helped else None
    [id] = session.account.send(session.client, helper, [Letter(text, keywords)])
    print(f"Sent {id}")


@main.command()
@click.option("--entries", type=click.IntRange(1), default=20_000, show_default=True)
@click.option("--helped/--local", default=True, help="Who encrypts. The service, by default.")
@click.pass_obj
def fill(session: Session, entries: int, helped: bool) -> None:
    """Send made-up letters, each with a kind, a thing, a person and a month as its keywords."""
    account, chance, letters = session.account, random.Random(0), []
    for _ in range(-(-entries // KEYWORDS_A_LETTER)):
        kind, thing, person, month = words = list(
            map(chance.choice, [KINDS, THINGS, PEOPLE, MONTHS])
        )
        letters.append(Letter(f"{person.title()}'s {kind} about {thing}, {month.title()}", words))
    with tqdm(total=len(letters), unit=" letters", disable=None) as bar:
        for start in range(0, len(letters), LETTERS_AT_ONCE):
            some = letters[start : start + LETTERS_AT_ONCE]
            bar.update(len(account.send(session.client, session.client if helped else None, some)))
    print(f"Sent {len(letters):,} letters, with {len(letters) * KEYWORDS_A_LETTER:,} entries")


@main.command()
@click.argument("keywords", nargs=-1, required=True)
@click.option("--all", "every", is_flag=True, help="A letter must have all of the keywords.")
@click.option("--after", default=0, help="Only what came after this position.")
@click.option(
    "--show", type=click.IntRange(1), default=5, show_default=True, help="How many to open."
)
@click.option("--split-with", metavar="URL", help="A second service, for a share of the key.")
@click.option("--split-api-key", envvar="PAIRINGD_SPLIT_API_KEY", show_envvar=True)
@click.pass_context
def search(
    context: click.Context,
    keywords: tuple[str, ...],
    every: bool,
    after: int,
    show: int,
    split_with: str | None,
    split_api_key: str | None,
) -> None:
    """Find the letters that have any of the KEYWORDS, and open the newest."""
    client, account = context.obj.client, context.obj.account
    second = (
        context.with_resource(Client(split_with, api_key=split_api_key)) if split_with else None
    )
    trapdoors = map(account.trapdoor, keywords)
    found = client.search_index(
        account.index, trapdoors, match="all" if every else "any", after=after
    )
    for text in account.read(client, second, list(found.matches)[-show:]):
        # A sender wrote this, and must not be able to steer the terminal.
        print("(cannot be opened)" if text is None else repr(text.decode(errors="replace")))
    print(
        f"Found {len(found.matches):,} with {found.pairings:,} pairings. "
        f"For newer mail only: --after {found.position}"
    )


@main.command()
@click.argument("word")
@click.pass_obj
def compare(session: Session, word: str) -> None:
    """Search for WORD at the service and then here, and print what each way cost."""
    account = session.account
    trapdoor = account.trapdoor(word)
    headers = {"authorization": f"Bearer {session.api_key}"} if session.api_key else {}
    with httpx.Client(base_url=session.url, headers=headers, timeout=None) as http:
        served = comparison.at_the_service(http, account.index, trapdoor)
    local = comparison.locally(session.client, account.index, trapdoor)
    if served.ids != local.ids:
        raise click.ClickException("the two searches found different letters")
    print(f"{'':16}{'letters':>8}{'seconds':>9}{'bytes':>12}")
    for name, cost in ("at the service", served), ("locally", local):
        print(f"{name:16}{len(cost.ids):8,}{cost.seconds:9.2f}{cost.bytes:12,}")


@main.command()
@click.argument("word")
@click.pass_obj
def guess(session: Session, word: str) -> None:
    """Play the operator, who has seen the trapdoor for WORD, and knows the public key."""
    account, guesses = session.account, [*KINDS, *THINGS, *PEOPLE, *MONTHS]
    entries = scheme.tag(None, account.public_key("search"), list(map(keyword, guesses)))
    found = session.client.search(
        scheme.CURVE.name,
        [(entry.g1, entry.tag) for entry in entries if entry.g1 and entry.tag],
        g2=account.trapdoor(word),
        prefix=scheme.SEARCH_DST.encode(),
        tag_bytes=scheme.TAG_BYTES,
    )
    hits = [guesses[place] for place in found.indices]
    print(f"Of {len(guesses)} guesses, the trapdoor matches: {', '.join(hits) or 'none'}")


if __name__ == "__main__":
    main()
