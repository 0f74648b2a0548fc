"""`pairingd sm9`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from pairingd._commands import ibe_options
from pairingd._commands import sm9_options as options
from pairingd._commands.exit_status import CannotFinishError
from pairingd._commands.streams import open_output, output_option, source_argument

if TYPE_CHECKING:
    from pairingd.ibe import Authority


@click.group("sm9")
def sm9_commands() -> None:
    """Encrypt and sign with SM9, on the files that GmSSL writes."""


@sm9_commands.command()
@click.argument("purpose", type=click.Choice(["encrypt", "sign"], case_sensitive=False))
@options.new_key_options
@click.option(
    "--public", type=ibe_options.NEW_FILE, required=True, help="The master public key's file."
)
def setup(purpose: str, public: Path, **new_key: Any) -> None:
    """Write a master key for encryption or for signatures, and its public key."""
    from pairingd import sm9

    if public.resolve() == new_key["output"].resolve():
        raise click.UsageError("the master key and its public key need a file each")
    if not public.parent.is_dir():
        raise CannotFinishError(f"{public.parent} is not a folder")
    options.refuse_existing(public)
    master = (sm9.SigningMasterKey if purpose == "sign" else sm9.EncryptionMasterKey).generate()
    options.save(master, **new_key)
    # Last, so that nobody can encrypt to a master key that is not on the disk.
    options.save(master.public_key, public, None, new_key["file_format"])


@sm9_commands.command()
@click.option("--master", type=ibe_options.FILE, required=True, help="The master key.")
@options.password_option
@options.identity_option("Whose key it is.")
@options.new_key_options
def extract(master: Path, password: bytes | None, identity: bytes, **new_key: Any) -> None:
    """Write an identity's private key."""
    from pairingd.sm9._loading import master_key

    options.save(master_key(options.load(master, password), master).extract(identity), **new_key)


@sm9_commands.command()
@ibe_options.authority_option()
@options.public_option
@options.new_key_options
def fetch(authority: "Authority", public: Path, **new_key: Any) -> None:
    """Write your own private key, from the authority at which you ran `pairingd login`."""
    from pairingd import sm9
    from pairingd.ibe import _saved_logins
    from pairingd.sm9._loading import public_key

    master_public_key = public_key(options.load(public, None), public)
    options.refuse_existing(new_key["output"])
    if not (login := _saved_logins.load(authority.fingerprint)):
        raise CannotFinishError("you are not logged in at this authority; run `pairingd login`")
    key = sm9.fetch_key(login, master_public_key)
    options.save(key, **new_key)
    click.echo(f"Wrote the key of {(key.identity or b'').decode()!r}.", err=True)


@sm9_commands.command()
@options.public_option
@options.identity_option("Whom it is for.")
@click.option(
    "--form",
    type=click.Choice(["der", "gmssl", "bare"], case_sensitive=False),
    default="der",
    show_default=True,
    help="GmSSL reads only its own form, which holds at most 255 bytes.",
)
@output_option
@source_argument
def encrypt(public: Path, identity: bytes, form: Any, output: str, source: BinaryIO) -> None:
    """Encrypt a file to an identity."""
    from pairingd import sm9

    key = sm9.EncryptionPublicKey.load(public)
    _check_output(output, public, binary=True)
    ciphertext = key.encrypt(identity, options.read_whole(source), form=form)
    with open_output(output, source, private=False) as file:
        file.write(ciphertext)


@sm9_commands.command()
@options.key_options
@options.identity_option("Whose key it is.")
@click.option("--sm4", is_flag=True, help="A bare ciphertext is under SM4.")
@output_option
@source_argument
def decrypt(
    key: Path, password: bytes | None, identity: bytes, sm4: bool, output: str, source: BinaryIO
) -> None:
    """Decrypt a file: the standard's DER, GmSSL's, or bare C1, C3 and C2."""
    from pairingd import sm9

    _check_output(output, key, binary=False)
    own = sm9.EncryptionKey(options.load(key, password), key)._of(identity)
    message = own.decrypt(options.read_whole(source), sm4=sm4)
    with open_output(output, source, private=True) as file:
        file.write(message)


@sm9_commands.command()
@options.key_options
@output_option
@source_argument
def sign(key: Path, password: bytes | None, output: str, source: BinaryIO) -> None:
    """Write a file's signature, in DER."""
    from pairingd import sm9

    _check_output(output, key, Path(str(source.name)), binary=True)
    signature = sm9.SigningKey(options.load(key, password), key).sign(options.read_whole(source))
    with open_output(output, source, private=False) as file:
        file.write(signature)


@sm9_commands.command()
@options.signature_options
@source_argument
def verify(public: Path, identity: bytes, signature: Path, source: BinaryIO) -> None:
    """Verify a file's signature, with no service.

    It prints "valid" and exits with status 0, or "invalid" with status 1.
    """
    from pairingd import sm9

    key, signed = sm9.SigningPublicKey.load(public), options.read_signature(signature)
    options.print_verdict(key.verify(identity, options.read_whole(source), signed))


def _check_output(output: str, *inputs: Path, binary: bool) -> None:
    if output == "-":
        if binary and sys.stdout.isatty():
            raise click.UsageError("this would write binary to the terminal; give -o FILE")
        return
    for path in inputs:
        if Path(output).is_file() and path.exists() and path.samefile(output):
            raise click.UsageError(f"the output would replace {path}")
