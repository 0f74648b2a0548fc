"""`pairingd.sm9` by itself."""

import pickle
import stat

import pytest

from pairingd import Curve, _native, sm9
from support.data import vectors

FORMS = ["der", "gmssl", "bare"]
CURVE = Curve("sm9")
# More than one block of the native module's, and enough for its tables.
MANY = 300


def flipped(data):
    """The data with each bit changed in turn."""
    number = int.from_bytes(data)
    return [(number ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * len(data))]


def damaged(data):
    return [*flipped(data), *(data[:length] for length in range(len(data))), data + b"\0"]


@pytest.mark.parametrize("form", FORMS)
def test_messages_of_every_length_come_back(master, bob, form):
    messages = [bytes(range(length)) for length in range(256)]
    sealed = master.public_key.encrypt_all([(b"Bob", each) for each in messages], form=form)
    assert bob.decrypt_all(sealed) == messages


def test_a_long_message_comes_back_but_does_not_fit_gmssls_form(master, bob):
    message = bytes(1 << 20)
    assert bob.decrypt(master.public_key.encrypt("Bob", message)) == message
    with pytest.raises(sm9.BadArgumentError, match="255"):
        master.public_key.encrypt("Bob", bytes(256), form="gmssl")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("length", [1, 16])
def test_a_damaged_ciphertext_gives_one_error_and_no_plaintext(master, bob, form, length):
    sealed = master.public_key.encrypt(b"Bob", bytes(length), form=form)
    for_another = master.public_key.encrypt(b"bob", bytes(length), form=form)
    results = bob.decrypt_all([sealed, for_another, *damaged(sealed), sealed])
    assert results[0] == results[-1] == bytes(length)
    assert list(results.errors) == list(range(1, len(results) - 1))
    assert len({(type(each), each.message) for each in results.errors.values()}) == 1
    with pytest.raises(sm9.DecryptionError, match=r"^the ciphertext is damaged"):
        bob.decrypt(for_another)


def test_no_ciphertext_of_one_block_opens_as_sm4s(master, bob):
    """The type is not under C3, and one block of noise in 256 has valid padding."""
    sealed = master.public_key.encrypt_all([(b"Bob", bytes(16))] * 2000)
    assert {each[2:5] for each in sealed} == {b"\x02\x01\x00"}
    retyped = [each[:4] + b"\x01" + each[5:] for each in sealed]
    assert len(bob.decrypt_all(retyped).errors) == len(sealed)


def test_no_key_is_all_zeros(master, bob):
    made = master.public_key.encapsulate_all([b"Bob"] * 2000, 1)
    assert b"\0" not in {each.key for each in made}


def test_an_encapsulated_key_reaches_only_its_identity(master, bob):
    key, ciphertext = master.public_key.encapsulate(b"Bob", 48)
    assert len(key) == 48
    for form in ciphertext, ciphertext[1:], CURVE.g1.compress(ciphertext):
        assert bob.decapsulate(form, 48) == key
    assert master.extract(b"Eve").decapsulate(ciphertext, 48) != key
    bad = [b"", b"\0", ciphertext[:-1], *flipped(ciphertext)[:1]]
    assert list(bob.decapsulate_all([ciphertext, *bad]).errors) == [1, 2, 3, 4]
    for length in 0, 2**30 + 1:
        with pytest.raises(sm9.BadArgumentError):
            master.public_key.encapsulate(b"Bob", length)


def test_a_signature_holds_only_whole_and_for_its_own_identity_and_message(signing_master, alice):
    public_key, signature = signing_master.public_key, alice.sign(b"hello")
    assert public_key.verify("Alice", b"hello", signature) is True
    assert public_key.verify("Alice", b"hello", b"".join(_native.sm9_signature_parts(signature)))
    wrong = [("alice", b"hello", signature), ("Alice", b"hello ", signature), ("", b"", signature)]
    wrong += [("Alice", b"hello", each) for each in damaged(signature)]
    assert not any(public_key.verify_all(wrong))
    assert not sm9.SigningMasterKey.generate().public_key.verify("Alice", b"hello", signature)
    with pytest.raises(TypeError):
        bool(public_key.verify_all(wrong[:1]))


def test_a_batch_agrees_with_its_items(master, signing_master, alice):
    names = [b"user %d" % number for number in range(MANY)]
    keys, public_key = master.extract_all(names), master.public_key
    sealed = public_key.encrypt_all(zip(names, names, strict=True))
    made = public_key.encapsulate_all(names)
    for place in 0, 255, 256, MANY - 1:
        assert keys[place].to_bytes() == master.extract(names[place]).to_bytes()
        assert keys[place].decrypt(sealed[place]) == names[place]
        assert keys[place].decapsulate(made[place].ciphertext) == made[place].key
    signed = [("Alice", *each) for each in zip(names, alice.sign_all(names), strict=True)]
    signed[256] = ("Alice", names[0], signed[256][2])
    assert signing_master.public_key.verify_all(signed) == [n != 256 for n in range(MANY)]
    assert master.extract_all([]) == public_key.encrypt_all([]) == alice.sign_all([]) == []


def test_each_use_draws_afresh(master, alice):
    assert len(set(master.public_key.encrypt_all([(b"Bob", b"")] * MANY))) == MANY
    assert len(set(alice.sign_all([b""] * MANY))) == MANY


def test_an_identity_is_bytes_or_their_text_and_is_never_empty(master):
    assert master.extract("张三").to_bytes() == master.extract("张三".encode()).to_bytes()
    for identity in b"", "\ud800":
        with pytest.raises(sm9.BadArgumentError):
            master.extract(identity)
        with pytest.raises(sm9.BadArgumentError):
            master.public_key.encrypt(identity, b"")
    with pytest.raises(TypeError):
        master.extract_all("Bob")


@pytest.fixture(scope="module")
def keys(master, bob, signing_master, alice):
    return [master, master.public_key, bob, signing_master, signing_master.public_key, alice]


def test_a_file_is_read_as_its_own_kind_and_refused_as_any_other(keys):
    for key in keys:
        for data in key.to_der(), key.to_pem(), key.to_pem().decode():
            assert type(key).from_der(data).to_bytes() == key.to_bytes()
            for other in {type(each) for each in keys} - {type(key)}:
                with pytest.raises(sm9.BadKeyError, match=r"it is a.*, but a.* is needed"):
                    other.from_der(data)


def test_a_key_must_be_the_identitys(master, bob, alice):
    assert sm9.EncryptionKey.from_der(bob.to_der(), "Bob").identity == b"Bob"
    for key in bob, alice:
        with pytest.raises(sm9.BadKeyError, match="not this identity's"):
            type(key).from_bytes(key.to_bytes(), key.public_key, b"Eve")
    with pytest.raises(sm9.BadArgumentError, match="needs the key's identity"):
        sm9.EncryptionKey.from_der(bob.to_der()).decrypt(master.public_key.encrypt("Bob", b""))


def test_no_damaged_key_is_read(master, bob):
    for data in damaged(master.to_der()):
        with pytest.raises(sm9.BadKeyError):
            sm9.EncryptionMasterKey.from_der(data)
    for data in damaged(bob.to_der())[::7]:
        with pytest.raises(sm9.BadKeyError):
            sm9.EncryptionKey.from_der(data, b"Bob")
    for secret in 0, CURVE.order:
        with pytest.raises(sm9.BadKeyError):
            sm9.SigningMasterKey.from_bytes(secret.to_bytes(32))


def test_a_point_outside_its_group_is_no_key(master):
    for bad in [*vectors("sm9")["invalid"], {"group": "g2", "point": "00"}]:
        point = bytes.fromhex(bad["point"])
        public = sm9.EncryptionPublicKey if bad["group"] == "g1" else sm9.SigningPublicKey
        with pytest.raises(sm9.BadKeyError):
            public.from_bytes(point)
        with pytest.raises(sm9.BadKeyError):
            sm9.EncryptionKey.from_bytes(point, master.public_key)


def test_pem_is_read_as_editors_save_it(master, tmp_path):
    text, path = master.to_pem().decode(), tmp_path / "key.pem"
    saved = [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be")]
    edits = [text.replace("\n", end) for end in ("\r\n", "\r", " \n\n  ")]
    edits += [text.rstrip(), "\n" + text, "0 is a note\n" + text]
    for data in [*saved, *map(str.encode, edits), text.encode() + master.public_key.to_pem()]:
        path.write_bytes(data)
        assert sm9.EncryptionMasterKey.load(path).to_bytes() == master.to_bytes()
    for data, cause in (b"", "empty"), (saved[0][:99], "cut short"), (bytes(99_999), "too large"):
        path.write_bytes(data)
        with pytest.raises(sm9.BadKeyError, match=f"key.pem.*{cause}"):
            sm9.EncryptionMasterKey.load(path)


def test_a_password_is_needed_and_checked(alice):
    locked = alice.to_der(password="口令")
    assert alice.to_bytes()[1:33] not in locked
    assert sm9.SigningKey.from_der(locked, password="口令").to_bytes() == alice.to_bytes()
    for password, cause in (None, "under a password"), ("wrong", "password is wrong"):
        with pytest.raises(sm9.PasswordError, match=cause):
            sm9.SigningKey.from_der(locked, password=password)
    rounds = b"\x02\x03\x04\x00\x00"
    assert locked.count(rounds) == 1
    with pytest.raises(sm9.BadKeyError, match="rounds"):
        sm9.SigningKey.from_der(locked.replace(rounds, b"\x02\x03\x7f\xff\xff"), password="口令")
    with pytest.raises(sm9.BadArgumentError, match="empty"):
        alice.to_pem(password="")


def test_a_secret_is_not_printed_pickled_shared_or_overwritten(keys, master, tmp_path):
    for key in keys:
        assert repr(key) == f"<sm9.{type(key).__name__}>"
        with pytest.raises(TypeError):
            pickle.dumps(key)
    assert repr(master.public_key.encapsulate("Bob")) == "<Encapsulation of 32 bytes>"
    master.save(tmp_path / "key")
    assert stat.S_IMODE((tmp_path / "key").stat().st_mode) == 0o600
    with pytest.raises(FileExistsError):
        master.save(tmp_path / "key")
