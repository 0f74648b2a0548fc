import pytest

from pairingd import ibe


@pytest.fixture(scope="session")
def dealt():
    """An authority with no servers, and its three shares, of which two make a key."""
    return ibe.Authority.create(3, 2)


@pytest.fixture(scope="session")
def authority(dealt):
    return dealt[0]


@pytest.fixture(scope="session")
def bob(dealt):
    return dealt[0].issue("bob@example.com", dealt[1][:2])
