"""`pairingd.ibe`, with no authority's server."""

import copy
import io
import json
import pickle
import random
from datetime import UTC, date, datetime, timedelta

import pytest

from pairingd import Client, errors, ibe
from support.service import Service

BOB = "bob@example.com"
CHUNK = 1 << 16


@pytest.mark.parametrize("armor", [False, True])
@pytest.mark.parametrize("size", [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 9 * CHUNK])
def test_a_message_comes_back_whole_and_as_a_stream(authority, bob, size, armor):
    message, sealed, opened = random.Random(size).randbytes(size), io.BytesIO(), io.BytesIO()
    bob.decrypt_stream(io.BytesIO(authority.encrypt(message, [BOB], armor=armor)), opened)
    authority.encrypt_stream(io.BytesIO(message), sealed, BOB, armor=armor)
    assert opened.getvalue() == bob.decrypt(sealed.getvalue()) == message
    assert sealed.getvalue().startswith(b"-----BEGIN AGE" if armor else b"age-encryption.org/v1")


def test_each_file_of_a_batch_opens_for_its_own_names_alone(dealt):
    authority, shares = dealt
    names, draw = [f"{n}@example.com" for n in range(20)], random.Random(1)
    lists = [draw.sample(names, draw.randint(1, 3)) + names[:1] * (n % 2) for n in range(300)]
    files = authority.encrypt_all((b"%d" % n, to) for n, to in enumerate(lists))
    for key in authority.issue_all(names[:4], shares):
        results = key.decrypt_all(files)
        mine = [n for n, to in enumerate(lists) if key.name in to]
        assert [results[n] for n in mine] == [b"%d" % n for n in mine]
        assert results.errors.keys() == set(range(300)) - set(mine)


def test_a_file_for_thousands_names_none_of_them(authority, bob):
    sealed = authority.encrypt(
        b"all", [*(f"{n}@example.com" for n in range(3000)), BOB, BOB.upper()]
    )
    assert sealed.count(b"-> pairingd/ibe/v1 ") == 3001
    assert b"example" not in sealed
    assert bob.decrypt(sealed) == b"all"


def test_no_change_or_cut_goes_unnoticed(authority, bob):
    sealed = authority.encrypt(b"hello", BOB)
    places = range(len(sealed))
    spoilt = [sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :] for at in places]
    spoilt += [sealed[:at] for at in places] + [sealed + b"\0"]
    results = bob.decrypt_all([*spoilt, sealed])
    assert len(results.errors) == len(spoilt)
    assert all(isinstance(error, ibe.DecryptionError) for error in results.errors.values())
    assert results[-1] == b"hello"


def test_a_file_cut_between_chunks_is_damaged(authority, bob):
    with pytest.raises(ibe.DamagedError, match="cut short"):
        bob.decrypt(authority.encrypt(bytes(2 * CHUNK), BOB)[: -CHUNK - 16])


@pytest.mark.parametrize("line", [b"-> a\n\n", b"a" * 64 + b"\n", b"a"], ids=len)
def test_an_endless_header_is_refused(bob, line):
    with pytest.raises(ibe.DamagedError, match="longer than 65536 names need"):
        bob.decrypt(b"age-encryption.org/v1\n" + line * ((17 << 20) // len(line)))


@pytest.mark.parametrize("end", [b"\r\n", b"  \n", b"\n\t ", b"\n\n"])
def test_pasted_armour_opens(authority, bob, end):
    armour = authority.encrypt(b"hello", BOB, armor=True)
    assert bob.decrypt(b"\xef\xbb\xbf\r\n " + armour.replace(b"\n", end) + b" \n") == b"hello"


def test_a_wrong_key_says_what_the_file_needs(authority, bob):
    stranger, _ = ibe.Authority.create()
    for sealed, cause in [
        (authority.encrypt(b"", "eve@example.com"), "not for bob@example.com"),
        (authority.encrypt(b"", BOB, epoch=2900), "epoch 2025-07-31 to 2025-08-06"),
        (stranger.encrypt(b"", BOB), f"authority {stranger.fingerprint}"),
    ]:
        with pytest.raises(ibe.WrongKeyError, match=cause):
            bob.decrypt(sealed)


def test_a_key_opens_the_epochs_that_it_was_issued_for(tmp_path):
    authority, shares = ibe.Authority.create(epoch_days=1)
    today = datetime.now(UTC).date()
    issued = authority.issue(BOB, shares, since=today - timedelta(300), until=today + timedelta(1))
    issued.save(tmp_path / "key")
    key, now = ibe.PrivateKey.load(tmp_path / "key"), authority.epoch(today)
    files = [authority.encrypt(b"", BOB, epoch=now + days) for days in (-301, -300, 0, 1, 2)]
    assert list(key.decrypt_all(files).errors) == [0, 4]
    with pytest.raises(ibe.BadKeyError, match="since is later"):
        authority.issue(BOB, shares, until=date(2000, 1, 1))


@pytest.mark.parametrize(
    "name",
    ["", " ", "Bob <bob@x>", "a@x,b@x", "mailto:b@x", "b\u200b@x", "b\n@x", "b" * 256, "b\udc80"],
    ids=ascii,
)
def test_a_name_that_no_login_has_is_refused(authority, name):
    with pytest.raises(ibe.BadNameError):
        authority.encrypt(b"", [BOB, name])


def test_a_file_is_for_someone_and_not_for_too_many(authority):
    for names in [], map(str, range(65537)):
        with pytest.raises(ibe.BadNameError, match="1 to 65536 names"):
            authority.encrypt(b"", names)


def test_too_few_shares_make_no_key(dealt):
    authority, shares = dealt
    for given, cause in [
        (shares[:1] * 2, "takes 2 different shares"),
        ([shares[0], ibe.Authority.create(3)[1][1]], "share 2 is of the authority"),
    ]:
        with pytest.raises(ibe.BadKeyError, match=cause):
            authority.issue(BOB, given)
    lowered = ibe.Authority(json.dumps(json.loads(authority.to_json()) | {"threshold": 1}))
    with pytest.raises(ibe.BadKeyError, match="altered"):
        lowered.issue(BOB, shares[:1])


@pytest.mark.parametrize("urls", [["https://a", "https://A/"], ["a", "b"], ["https://a"]])
def test_each_server_needs_a_url_of_its_own(urls):
    with pytest.raises(ibe.BadKeyError, match="URL"):
        ibe.Authority.create(2, urls=urls)


def test_secrets_are_not_printed_or_copied(dealt, bob):
    for secret in bob, dealt[1][0]:
        line = secret._native.to_text().split()[-1]
        assert line[-20:] not in f"{secret} {secret!r} {vars(secret)}"
        for leak in pickle.dumps, copy.deepcopy, bytes, json.dumps:
            with pytest.raises(TypeError):
                leak(secret)


def test_a_stream_keeps_its_own_errors(authority, bob):
    class Full(io.RawIOBase):
        def write(self, _):
            raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        authority.encrypt_stream(io.BytesIO(b"hello"), Full(), BOB)
    with pytest.raises(OSError, match="No space"):
        bob.decrypt_stream(io.BytesIO(authority.encrypt(b"hello", BOB)), Full())


def test_two_services_do_the_pairings_and_neither_sees_the_key(
    service, authority, bob, monkeypatch
):
    files = [*authority.encrypt_all([(b"hello", BOB)] * 5), authority.encrypt(b"", "eve"), b"junk"]
    with Service() as other, Client(service.url) as first, Client(other.url) as second:
        calls, pairings = [], first.pairings
        monkeypatch.setattr(first, "pairings", lambda *a, **o: calls.append(o) or pairings(*a, **o))
        for split_with in second, None:
            results = bob.decrypt_all(files, client=first, split_with=split_with)
            assert results[:5] == [b"hello"] * 5
            assert list(results.errors) == [5, 6]
        assert [(call["blind"], call["split_with"]) for call in calls] == [
            ("g2", second),
            ("g2", None),
        ]

        monkeypatch.setattr(first, "pairings", lambda *a, **o: list(pairings(*a, **o))[::-1])
        with pytest.raises(errors.VerificationError):
            bob.decrypt_all(files, client=first, split_with=second)
