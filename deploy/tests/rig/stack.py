"""The shipped Compose files, run under a name of their own on free loopback ports."""

import secrets
from contextlib import contextmanager

import httpx
from prometheus_client.parser import text_string_to_metric_families

from rig.commands import PATIENCE, docker, inspect, published, wait_for

PORTS = ["REST", "GRPC", "ADMIN", "PROMETHEUS", "BALANCER"]
ANY_PORTS = dict.fromkeys(
    [*(f"{name}_PORT" for name in PORTS), "ADMIN_PORT_2", "ADMIN_PORT_3"], "0"
)


def compose_files(*overrides):
    return ["--file=docker-compose.yml", *(f"--file=deploy/compose/{name}" for name in overrides)]


def get(address, path, **parameters):
    return httpx.get(
        f"http://{address}{path}", params=parameters, timeout=PATIENCE, trust_env=False
    )


class Stack:
    """A context manager. It starts `services` and what they depend on, and then removes them."""

    def __init__(self, *services, overrides=(), profile=None):
        self.name = f"pairingd-test-{secrets.token_hex(4)}"
        self._services = services
        self._files = compose_files(*overrides) + [f"--profile={profile}"] * bool(profile)
        self._addresses = {}

    def __enter__(self):
        try:
            self.compose("up", "--wait", "--no-build", *self._services)
        except BaseException:
            print(self.logs())
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.compose("down", "--volumes", "--timeout=0")

    def compose(self, *arguments):
        name = f"--project-name={self.name}"
        return docker("compose", name, *self._files, *arguments, variables=ANY_PORTS)

    def logs(self):
        """All but the lines for requests that went well."""
        lines = self.compose("logs").splitlines()
        return "\n".join(line for line in lines if '"code": "ok"' not in line)

    def container(self, service):
        return f"{self.name}-{service}-1"

    def address(self, service, port):
        if (service, port) not in self._addresses:
            self._addresses[service, port] = published(self.container(service), port)
        return self._addresses[service, port]

    def start(self, service):
        docker("start", self.container(service))
        # Docker gives it other ports.
        self._addresses = {key: old for key, old in self._addresses.items() if key[0] != service}
        wait_for(
            lambda: self.state(service)["Health"]["Status"] == "healthy", f"{service}'s health"
        )

    def state(self, service):
        return inspect(self.container(service))["State"]

    @contextmanager
    def killed(self, service):
        docker("kill", self.container(service))
        try:
            yield
        finally:
            self.start(service)

    @contextmanager
    def paused(self, service):
        docker("pause", self.container(service))
        try:
            yield
        finally:
            docker("unpause", self.container(service))

    @contextmanager
    def cut_off(self, card):
        link = f"{self.name}_cards", self.container(card)
        docker("network", "disconnect", *link)
        try:
            yield
        finally:
            docker("network", "connect", f"--alias={card}", *link)

    def cards(self, replica="pairingd"):
        devices = get(self.address(replica, 8081), "/v1/devices").json()["devices"]
        return {device["id"]: device for device in devices if device["kind"] == "fpga"}

    def wait_for_cards(self, replica="pairingd"):
        wait_for(
            lambda: {card["state"] for card in self.cards(replica).values()} == {"ready"},
            f"{replica}'s cards",
        )

    def metric(self, name, replica="pairingd", **labels):
        """The sum of a replica's samples that have this name and these labels."""
        text = get(self.address(replica, 8081), "/metrics").text
        return sum(
            sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def prometheus(self, route, **parameters):
        reply = get(self.address("prometheus", 9090), f"/api/v1/{route}", **parameters)
        assert reply.status_code == 200, (parameters, reply.text)
        return reply.json()["data"]
