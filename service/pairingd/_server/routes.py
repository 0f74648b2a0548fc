"""The routes that the `.proto` defines."""

from typing import Any, NamedTuple

from pairingd._proto import pairingd_pb2

_BATCHES = ("pairings", "products", "checks", "search", "stream")


class Route(NamedTuple):
    name: str
    method: str
    path: str
    service: str
    rpc: str
    streaming: bool
    computes: bool


def routes() -> list[Any]:
    proto: Any = pairingd_pb2
    return [
        Route(
            rest.name,
            rest.method,
            rest.path,
            service.full_name,
            rpc.name,
            rpc.client_streaming,
            rest.name in _BATCHES,
        )
        for service in proto.DESCRIPTOR.services_by_name.values()
        for rpc in service.methods
        for rest in [rpc.GetOptions().Extensions[proto.route]]
    ]
