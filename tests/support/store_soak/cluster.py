"""Two replicas on one store, and the faults that strike them from outside."""

import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from sqlalchemy.exc import DBAPIError

from pairingd_server.store.errors import StoreError
from support.keys import keygen
from support.postgres import Postgres
from support.relay import Relay
from support.service import PAIRINGD, Service, wait_for
from support.stores import Store

TENANTS = "alice", "bob"
# So few that a search or a listing takes several requests, with writes in between.
MAX_PAIRS = 8


class Disk:
    """A file system in memory, which can be left with no room at all."""

    _SIZE = "size=2g"

    def __init__(self, stack):
        self.path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pairingd-soak-")))
        if cause := self._mount(f"{self._SIZE},mode=777"):
            pytest.skip(f"cannot mount a small file system: {cause}")
        stack.callback(subprocess.run, ["umount", "--lazy", self.path], check=True)

    @contextmanager
    def full(self):
        # It is refused whenever a file has grown since its size was taken.
        wait_for(lambda: not self._mount(f"remount,size={shutil.disk_usage(self.path).used}"))
        try:
            yield
        finally:
            assert not self._mount(f"remount,{self._SIZE}")

    def _mount(self, options):
        command = ["mount", "-t", "tmpfs", "-o", options, "soak", self.path]
        return subprocess.run(command, capture_output=True, text=True).stderr


class Cluster:
    """A context manager. `cheap` and `costly` name its faults, which take a random generator."""

    def __init__(self, command=PAIRINGD):
        self._command = command
        self.replicas = []

    def __enter__(self):
        with ExitStack() as self._stack:
            folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
            self._key_file = folder / "keys.json"
            self.keys = {tenant: keygen(self._key_file, tenant) for tenant in TENANTS}
            self._urls = self._open_store()
            self.stores = {t: self._stack.enter_context(Store(self._urls[1], t)) for t in TENANTS}
            self._stack.callback(lambda: [each.__exit__() for each in self.replicas])
            for number in range(2):
                self.replicas.append(self._serve(number))
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _serve(self, number):
        flags = f"--store={self._urls[number]}", f"--api-keys={self._key_file}"
        limits = "--threads=1", f"--max-pairs={MAX_PAIRS}"
        return Service(*flags, *limits, command=self._command)

    def kill_replica(self, chance):
        number = chance.randrange(2)
        dead = self.replicas[number]
        dead.process.kill()
        self.replicas[number] = self._serve(number)
        dead.__exit__()

    def stall_replica(self, chance):
        process = chance.choice(self.replicas).process
        process.send_signal(signal.SIGSTOP)
        pause(chance)
        process.send_signal(signal.SIGCONT)

    def stall_on_lock(self, chance):
        with suppress(StoreError, DBAPIError), self.stores[chance.choice(TENANTS)].locked():
            pause(chance)


class SqliteCluster(Cluster):
    cheap = ("stall_replica", "stall_on_lock", "fill_disk")
    costly = ("kill_replica",)

    def _open_store(self):
        self._disk = Disk(self._stack)
        return [f"sqlite:///{self._disk.path}/indexes.db"] * 2

    def fill_disk(self, chance):
        with self._disk.full():
            pause(chance)


class PostgresCluster(Cluster):
    """A primary with a synchronous standby. The first replica reaches both through relays."""

    cheap = ("stall_replica", "stall_on_lock", "stall_network", "cut_connections", "fill_disk")
    costly = ("kill_replica", "fail_over", "kill_replica", "kill_database")

    def _open_store(self):
        self._disks = [Disk(self._stack), Disk(self._stack)]
        self._servers = []
        self._stack.callback(lambda: [each.__exit__() for each in self._servers])
        for disk in self._disks:
            self._servers.append(self._start_server(disk))
        self._servers[0].execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
        self._servers[1].execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
        for server in self._servers:
            server.execute("SELECT pg_reload_conf()")
        self._await_standby()
        self._relays = [self._stack.enter_context(Relay(each.port)) for each in self._servers]
        hosts = (
            ",".join(f"127.0.0.1:{each.port}" for each in ends)
            for ends in (self._relays, self._servers)
        )
        return [f"postgresql://test@{each}/postgres" for each in hosts]

    def _start_server(self, disk, port=None):
        settings = ["--wal_retrieve_retry_interval=100ms", "--wal_keep_size=64MB"]
        primary = self._servers[0] if self._servers else None
        return Postgres(primary, settings, parent=disk.path, port=port)

    def _await_standby(self):
        query = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'"

        def is_in_step():
            if self._servers[0].process.poll() is not None:  # With no room for its log, it stops.
                self._servers[0].start()
            with suppress(psycopg.OperationalError):
                return self._servers[0].execute(query) == "SELECT 1"

        wait_for(is_in_step, "the standby", 120)

    def stall_network(self, chance):
        for relay in self._relays:
            relay.stall()
        pause(chance)
        for relay in self._relays:
            relay.resume()

    def cut_connections(self, chance):
        for relay in self._relays:
            relay.cut()

    def fill_disk(self, chance):
        with self._disks[0].full():
            pause(chance)
        self._await_standby()

    def kill_database(self, chance):
        self._servers[0].stop()
        self._servers[0].start()
        self._await_standby()

    def fail_over(self, chance):
        old = self._servers.pop(0)
        old.__exit__()
        self._servers[0].execute("SELECT pg_promote()")
        self._disks.reverse()
        self._servers.append(self._start_server(self._disks[1], old.port))
        self._await_standby()


def pause(chance):
    time.sleep(chance.uniform(0.005, 0.06))
