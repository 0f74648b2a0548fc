"""The key file's versions, and the commands that edit it."""

import hashlib
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pairingd._commands import main
from pairingd_server.auth.keys import Keyring
from pairingd_server.requests.errors import RequestError
from support.keys import id_of, run, warnings_of

ENTRY = {"tenant": "old", "sha256": "ab" * 32, "admin": False, "created": "2026-12-25T00:00:00"}


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "keys.json"
    path.write_text(json.dumps({"version": 1, "keys": [ENTRY]}))
    return path


def listed(file):
    return json.loads(run(file, "keys", "list", "--json"))


@pytest.mark.parametrize("flags", [[], ["--expires=2999-01-01"], ["--scope=add"]])
def test_an_old_file_is_written_back_whole_in_the_newest_version(file, flags):
    key = run(file, "keygen", "new", *flags)
    assert [key["tenant"] for key in listed(file)] == ["old", "new"]
    run(file, "keys", "revoke", id_of(key).upper())
    assert json.loads(file.read_text()) == {"version": 3, "keys": [ENTRY], "tenants": {}}


def test_version_2_as_released_keeps_every_limit(file):
    limits = {"expires": "2999-01-31T12:00:00+00:00", "scope": "add"}
    sender = ENTRY | {"sha256": hashlib.sha256(b"pd_sender").hexdigest()} | limits
    old = {"version": 2, "keys": [ENTRY, sender], "tenants": {"old": {"rate": 5000, "weight": 2}}}
    file.write_text(json.dumps(old))
    before = Keyring(file).identify("Bearer pd_sender")
    assert (before.may("add", "a"), before.may("search", "a"), before.rate) == (True, False, 5000)
    run(file, "keys", "revoke", id_of(run(file, "keygen", "new")))
    assert json.loads(file.read_text()) == old | {"version": 3}
    assert Keyring(file).identify("Bearer pd_sender") == before


def test_no_key_works_once_the_file_has_not_loaded_for_five_minutes(file, monkeypatch):
    header, now = f"Bearer {run(file, 'keygen', 'new')}", 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    keyring, good = Keyring(file), file.read_text()
    for now, text in [(1000, "{half written"), (1299, "")]:  # noqa: B007
        file.write_text(text)
        assert keyring.identify(header).tenant == "new"
    now = 1301
    with pytest.raises(RequestError, match="until its key file loads"):
        keyring.identify(header)
    file.write_text(good)
    assert keyring.identify(header).tenant == "new"


def test_limits_are_set_and_lifted_one_at_a_time(file):
    assert run(file, "keys", "limit", "old", "--rate=500") == "old: rate 500, weight 1"
    assert run(file, "keys", "limit", "old", "--weight=2.5") == "old: rate 500, weight 2.5"
    assert json.loads(file.read_text())["tenants"] == {"old": {"rate": 500, "weight": 2.5}}
    run(file, "keys", "limit", "old", "--rate=none", "--weight=1")
    assert json.loads(file.read_text())["tenants"] == {}


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("2999-01-31", "2999-01-31T00:00:00+00:00"),
        ("2999-01-31 12:30", "2999-01-31T12:30:00+00:00"),
        ("2999-01-31t12:30:00z", "2999-01-31T12:30:00+00:00"),
        ("2999-01-31T12:30+02:00", "2999-01-31T10:30:00+00:00"),
    ],
)
def test_the_list_shows_expiry_in_utc(file, typed, stored):
    key = run(file, "keygen", "ops", "--admin", "--expires", typed)
    old, new = listed(file)
    assert (old["id"], old["created"], old["expires"]) == ("ab" * 6, ENTRY["created"], None)
    assert (new["id"], new["admin"], new["expires"]) == (id_of(key), True, stored)
    assert run(file, "keys", "list").splitlines()[2].split()[:3] == [id_of(key), "ops", "yes"]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["keygen", "a", "--expires=31/01/2999"], 2, "ISO 8601"),
        (["keygen", "a", "--admin", "--scope=add"], 2, "contradict"),
        (["keygen", "a", "--admin", "--allow=add:*"], 2, "contradict"),
        (["keygen", "a", "--allow=search"], 2, "a colon"),
        (["keygen", "a", "--allow=search:mail?"], 2, "a colon"),
        (["keygen", "a", "--allow="], 2, "a colon"),
        (["keygen", "a", "--label=two\nlines"], 2, "printable"),
        (["keys", "limit", "old", "--storage=1,000"], 2, "such as 500MB"),
        (["keys", "limit", "old", "--storage=-1"], 2, "such as 500MB"),
        (["keys", "revoke", "ab"], 2, "12 hexadecimal characters"),
        (["keys", "revoke", "cd" * 6], 1, "no key"),
        (["keys", "limit", "olde", "--rate=1"], 1, "no key"),
        (["keys", "limit", "old", "--rate=0"], 2, "above 0"),
        (["keys", "limit", "old", "--rate=nan"], 2, "above 0"),
        (["keys", "limit", "old", "--weight=nan"], 2, "--weight"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(file, words, status, cause):
    before = file.read_bytes()
    assert cause in run(file, *words, status=status)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('{"version": 1, "keys": [],}', "line 1"),
        ('{"version": 4, "keys": [], "groups": []}', "newer release"),
        (json.dumps({"version": 1, "keys": [ENTRY | {"scope": "add"}]}), '"version": 2'),
        (json.dumps({"version": 2, "keys": [ENTRY | {"expires": ""}]}), "keys[0].expires: write"),
        (
            json.dumps({"version": 2, "keys": [ENTRY | {"expiry": "2"}]}),
            "keys[0].expiry: no such field",
        ),
        (json.dumps({"version": 2, "keys": [ENTRY | {"allow": []}]}), '"version": 3'),
        (json.dumps({"version": 3, "keys": [ENTRY | {"allow": ["read:a"]}]}), "allow[0]: write"),
        (json.dumps({"version": 3, "keys": [ENTRY | {"allow": [], "admin": True}]}), "no admin"),
        ('{"version": 1, "keys": [], "keys": []}', '"keys" twice'),
        ('{"version": 2, "keys": [], "tenants": {"a": {}, "a": {}}}', '"a" twice'),
    ],
)
def test_check_says_what_is_wrong(file, text, cause):
    assert "loads" in run(file, "keys", "check")
    file.write_text(text)
    assert cause in run(file, "keys", "check", status=1)


def test_version_1_opens_with_a_repeated_field(file):
    file.write_text(f'{{"version": 1, "keys": [], "keys": [{json.dumps(ENTRY)}]}}')
    assert [key["tenant"] for key in listed(file)] == ["old"]
    file.write_text(file.read_text().replace('"version": 1', '"version": 2'))
    assert '"keys" twice' in run(file, "keys", "list", status=1)


def test_what_loads_but_may_be_a_mistake_gets_a_warning(file):
    assert warnings_of(file, "keys", "check") == warnings_of(file, "keygen", "other") == ""
    file.write_text(json.dumps({"version": 1, "keys": [ENTRY, ENTRY | {"sha256": "AB" * 32}]}))
    assert f"{'ab' * 6} is listed more than once" in warnings_of(file, "keys", "check")
    run(file, "keys", "limit", "old", "--rate=5")
    assert "old has limits, but no key" in warnings_of(file, "keys", "revoke", "ab" * 6)
    run(file, "keys", "limit", "old", "--rate=none")
    assert json.loads(file.read_text()) == {"version": 3, "keys": [], "tenants": {}}
    file.write_text("\n")
    assert "was empty" in warnings_of(file, "keygen", "only")
    assert warnings_of(file.with_name("new"), "keygen", "first") == ""


def test_the_list_marks_a_key_that_has_expired(file):
    for year in (2020, 2999):
        run(file, "keygen", "ops", f"--expires={year}-01-01")
    lines = run(file, "keys", "list").splitlines()[1:]
    assert ["(expired)" in line for line in lines] == [False, True, False]


def test_keygen_names_the_cause_when_it_cannot_look_for_the_file(tmp_path):
    assert "name too long" in run(tmp_path / ("x" * 300) / "keys.json", "keygen", "a", status=1)


def test_only_keygen_makes_a_file(tmp_path):
    assert "cannot read" in run(tmp_path / "absent", "keys", "revoke", "ab" * 6, status=1)
    assert not list(tmp_path.iterdir())


def test_commands_at_once_lose_nothing(file):
    doomed = [run(file, "keygen", f"doomed{index}") for index in range(8)]
    commands = [["keys", "limit", "old", "--rate=7"]]
    for index, key in enumerate(doomed):
        commands += [["keys", "revoke", id_of(key)], ["keygen", f"new{index}"]]

    def invoke(words):
        main([*words, "--file", str(file)], standalone_mode=False)
        assert json.loads(file.read_text())["keys"][0] == ENTRY

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(invoke, commands))
    rates = {key["tenant"]: key["rate"] for key in listed(file)}
    assert rates == {"old": 7} | {f"new{index}": None for index in range(8)}
