import pytest

from pairingd import sm9


@pytest.fixture(scope="session")
def master():
    return sm9.EncryptionMasterKey.generate()


@pytest.fixture(scope="session")
def bob(master):
    return master.extract(b"Bob")


@pytest.fixture(scope="session")
def signing_master():
    return sm9.SigningMasterKey.generate()


@pytest.fixture(scope="session")
def alice(signing_master):
    return signing_master.extract(b"Alice")
