import pytest

from pairingd import Client
from support.archives import new_archive
from support.service import Service


@pytest.fixture(scope="module")
def stored(new_store):
    """A service on each database, whose small limits make every operation take many requests."""
    url = new_store()
    with Service(
        "--threads=2", f"--store={url}", "--max-pairs=6", "--max-body-bytes=8192"
    ) as running:
        running.store_url = url
        yield running


@pytest.fixture
def client(service):
    with Client(service.url) as connected:
        yield connected


@pytest.fixture
def archive(client):
    return new_archive(client)
