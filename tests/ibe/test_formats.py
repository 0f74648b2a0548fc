"""The stored formats, against their vectors and a second implementation."""

import json
from datetime import date, timedelta

import pytest

from pairingd import ibe
from support import ibe_reference as reference
from support.service import ROOT

TEXT = (ROOT / "tests/vectors/ibe.json").read_text()
VECTORS = json.loads(TEXT)
AUTHORITY = ibe.Authority(json.dumps(VECTORS["authority"]))
DAY = date(1970, 1, 1) + timedelta(weeks=VECTORS["epoch"])


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "saved"
    path.write_text(text, encoding)
    return path


def test_the_second_implementation_gives_the_vectors():
    assert reference.vectors() == TEXT


def test_a_stored_key_opens_a_stored_file(tmp_path):
    key = ibe.PrivateKey.load(saved(tmp_path, VECTORS["private_key"]))
    assert (key.name, key.epochs) == (VECTORS["name"], [VECTORS["epoch"]])
    assert key.decrypt(bytes.fromhex(VECTORS["file"])) == VECTORS["plaintext"].encode()


@pytest.mark.parametrize("numbers", [(0, 1), (2, 0), (1, 2), (0, 1, 2)])
def test_stored_shares_issue_the_stored_key(tmp_path, numbers):
    shares = [ibe.Share.load(saved(tmp_path, VECTORS["shares"][n])) for n in numbers]
    AUTHORITY.issue("ZOe\u0308@Example.com ", shares, since=DAY, until=DAY).save(tmp_path / "key")
    assert (tmp_path / "key").read_text().splitlines()[-1] == VECTORS["private_key"]


def test_what_is_written_is_what_was_stored(tmp_path):
    assert json.loads(AUTHORITY.to_json()) == VECTORS["authority"]
    assert AUTHORITY.fingerprint == VECTORS["fingerprint"]
    assert AUTHORITY.recipient(VECTORS["name"]) == VECTORS["recipient"]
    ibe.Share.load(saved(tmp_path, VECTORS["shares"][1])).save(tmp_path / "share")
    assert (tmp_path / "share").read_text().splitlines()[-1] == VECTORS["shares"][1]


@pytest.mark.parametrize("count", [1, 100], ids=["by a pairing", "from a table"])
def test_the_second_implementation_opens_our_files(count):
    files = AUTHORITY.encrypt_all([(b"hello", VECTORS["name"])] * count, epoch=VECTORS["epoch"])
    key, id = bytes.fromhex(VECTORS["d"]), bytes.fromhex(VECTORS["id"])
    assert reference.decrypt(key, id, files[-1]) == b"hello"


def test_a_stanza_whose_point_is_not_derived_from_its_seed_is_refused(tmp_path, monkeypatch):
    """This is what FullIdent adds to the malleable scheme. Everything else in the file is right."""
    monkeypatch.setattr(reference, "scalar", lambda *_: 5)
    seed, file_key, id = (bytes.fromhex(VECTORS[name]) for name in ("seed", "file_key", "id"))
    body = reference.wrap(bytes.fromhex(VECTORS["authority"]["public_key"]), id, seed, file_key)
    arguments = f"{VECTORS['fingerprint']} {VECTORS['epoch']}"
    key = ibe.PrivateKey.load(saved(tmp_path, VECTORS["private_key"]))
    with pytest.raises(ibe.WrongKeyError):
        key.decrypt(reference.age_file(arguments, body, file_key, bytes(16), b"forged"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_that_windows_saved_are_read(tmp_path, encoding):
    text = f"# mine\r\n\r\n  {VECTORS['private_key']} \r\n"
    assert ibe.PrivateKey.load(saved(tmp_path, text, encoding)).name == VECTORS["name"]
    authority = ibe.Authority.load(saved(tmp_path, AUTHORITY.to_json(), encoding))
    assert authority.fingerprint == VECTORS["fingerprint"]


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (ibe.PrivateKey, VECTORS["shares"][0], "an authority's share, not a private key"),
        (ibe.PrivateKey, VECTORS["recipient"], "a recipient, not a private key"),
        (ibe.PrivateKey, VECTORS["private_key"][:-1], "damaged or cut"),
        (ibe.PrivateKey, "", "no private key"),
        (ibe.PrivateKey, reference.bech32("age-plugin-pairingd-", b"\2"), "newer pairingd"),
        (ibe.Share, VECTORS["private_key"], "a private key, not an authority's share"),
        (ibe.Share, "\n".join(VECTORS["shares"]), "one in each file"),
        (ibe.Authority, VECTORS["shares"][0], "not an authority's public file"),
        (ibe.Authority, json.dumps(VECTORS["authority"] | {"version": 2}), "newer pairingd"),
        (ibe.Authority, json.dumps(VECTORS["authority"] | {"threshold": 4}), "threshold"),
        (
            ibe.Authority,
            json.dumps(VECTORS["authority"] | {"public_key": "c" + "0" * 95}),
            "infinity",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else value.__name__,
)
def test_a_wrong_file_is_named_and_not_quoted(tmp_path, kind, text, cause):
    with pytest.raises(ibe.BadKeyError, match=cause) as error:
        kind.load(saved(tmp_path, text))
    assert str(tmp_path) in str(error.value)
    assert not text or text[-30:] not in str(error.value)
