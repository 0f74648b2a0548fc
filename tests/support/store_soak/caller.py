"""What the soak's callers share: their requests, their history, and flipping a stored bit."""

import http.client
import itertools
import json
import random
import time
from contextlib import suppress

from sqlalchemy import select

from pairingd_server.store.errors import StoreError
from support.keys import bearer
from support.store_soak.history import Write
from support.stores import flipped


class FailedError(Exception):
    """A request failed in a way that a fault excuses. Its arguments are the code and message."""


class Caller:
    """Each kind has `begin`, `act`, which runs over and over among the faults, and `end`."""

    KIND = ""
    # Any other failure is the service's fault.
    EXCUSED = ("deadline_exceeded", "store_unavailable", "store_damaged", "unreachable")

    def __init__(self, soak, tenant, name):
        self.soak, self.tenant, self.name = soak, tenant, name
        self.chance = random.Random(f"{soak.seed} {tenant} {name}")
        self.history = []
        self.versions = itertools.count(1)
        self._replica = 0
        self._connections = {}

    def close(self):
        for connection in self._connections.values():
            connection.close()

    def send(self, method, path, body):
        """Requests go to the replicas in turn. This client costs a tenth of what httpx does."""
        self._replica ^= 1
        port = self.soak.cluster.replicas[self._replica].port
        if port not in self._connections:
            self._connections[port] = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        connection = self._connections[port]
        self.soak.count(self.soak.requests, self.KIND)
        try:
            connection.request(method, path, body, bearer(self.soak.cluster.keys[self.tenant]))
            reply = connection.getresponse()
            text = reply.read()
        except (ConnectionError, http.client.HTTPException):
            self._connections.pop(port).close()
            raise self.failed("unreachable", "") from None
        if reply.status != 200:
            raise self.failed(**json.loads(text)["error"])
        return text

    def failed(self, code, message):
        assert code in self.EXCUSED, f"{code}: {message}"
        self.soak.count(self.soak.failures, "disk is full" if "is full" in message else code)
        if code == "deadline_exceeded":
            self.soak.count(self.soak.faults, "timeout")
        else:
            time.sleep(0.1 if code == "unreachable" else 0.02)
        return FailedError(code, message)

    def insist(self, step, *arguments):
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            try:
                return step(*arguments)
            except FailedError as error:
                cause = error
        raise AssertionError(f"{step.__name__} has failed for three minutes") from cause

    def record(self, versions, send):
        acknowledged = False
        try:
            send()
            acknowledged = True
        finally:
            self.history.append(Write(versions, acknowledged))

    def flip(self, columns, find_row):
        """Changes one bit of one of these columns, in the row that `find_row` picks."""
        column, bit = self.chance.choice(columns), self.chance.randrange(1 << 16)

        def step(transaction):
            where = find_row(transaction)
            value = transaction.execute(select(column).where(*where)).scalar()
            if value in (None, b"", ""):
                return False
            transaction.execute(
                column.table.update().where(*where), {column.name: flipped(value, bit)}
            )
            return True

        with suppress(StoreError):
            if self.soak.cluster.stores[self.tenant].write(step):
                self.soak.count(self.soak.faults, f"flip_in_{self.KIND}")
