import pytest

from pairingd import Client
from support.clients import KINDS, connect


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def client(kind, service):
    with connect(kind, service) as connected:
        yield connected


@pytest.fixture
def rest(service):
    """For what does not depend on the protocol."""
    with Client(service.url) as connected:
        yield connected
