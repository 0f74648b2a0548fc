"""A real PostgreSQL server in a temporary folder, on a loopback port."""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg

from support.programs import program
from support.service import ROOT, wait_for


class Postgres:
    """A context manager. A test may stop it and start it again. With `primary`, it is a standby."""

    def __init__(self, primary=None, settings=(), parent=None, port=None):
        self.settings = list(settings)
        bindir = subprocess.check_output([program("pg_config"), "--bindir"], text=True)
        self._bin = Path(bindir.strip())
        self.folder = Path(tempfile.mkdtemp(prefix="pairingd-postgres-", dir=parent))
        self._names = itertools.count()
        self._as_user = {"cwd": self.folder}
        if os.geteuid() == 0:
            self._leave_root()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = port or probe.getsockname()[1]
        if primary:
            command = ["pg_basebackup", "-d", primary.url(), "-R", "--checkpoint=fast"]
        else:
            command = ["initdb", "--username=test", "--auth=trust", "--no-locale", "-E", "UTF8"]
        command[0] = self._bin / command[0]
        subprocess.check_output([*command, "--no-sync", "-D", "data"], **self._as_user)
        self.start()

    def _leave_root(self):
        """PostgreSQL refuses to run as root, and another user may not see into root's checkout."""
        nobody = pwd.getpwnam("nobody")
        self._as_user.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
        self.own(self.folder)
        try:
            subprocess.check_output([self._bin / "initdb", "--version"], **self._as_user)
        except PermissionError:
            # A copy would not do, since the programs have their own folder's path compiled in.
            script = ROOT / "scripts" / "install_tools.py"
            subprocess.run(
                [sys.executable, script, self.folder, "postgres"], check=True, umask=0o22
            )
            self._bin = self.folder / "postgres" / "bin"

    def own(self, folder):
        """Gives a folder to the server's user."""
        os.chown(folder, self._as_user.get("user", -1), self._as_user.get("group", -1))

    def start(self):
        log = self.folder / "log"
        settings = [
            "--listen_addresses=127.0.0.1",
            "--unix_socket_directories=",
            "--dynamic_shared_memory_type=mmap",
            "--timezone=GMT",
            "--log_timezone=GMT",
            *self.settings,
        ]
        with log.open("a") as output:
            self.process = subprocess.Popen(
                [self._bin / "postgres", "-D", "data", "-p", str(self.port), *settings],
                stdout=output,
                stderr=output,
                **self._as_user,
            )

        def answers():
            assert self.process.poll() is None, log.read_text()
            try:
                return self.execute("SELECT 1")
            except psycopg.OperationalError:
                return False

        wait_for(answers, "PostgreSQL to start", 120)

    def stop(self):
        """Stops at once, with no checkpoint, so that the next start recovers as from a crash."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(60)

    def url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            return connection.execute(statement).statusmessage

    def new_database(self, options=""):
        """The URL of an empty database."""
        name = f"test{next(self._names)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
