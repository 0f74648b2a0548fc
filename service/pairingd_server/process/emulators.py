"""The emulated cards that `--emulate` asks for: compiled, started, restarted and stopped."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE
from typing import Self

from pairingd import _native
from pairingd_server import emulator as _emulator
from pairingd_server.process.errors import SetupError
from pairingd_server.process.temporary_folder import TemporaryFolder
from pairingd_server.telemetry.logs import log

_RESTART_SECONDS = 1.0


class Emulators:
    def __init__(self, profiles: Sequence[str]) -> None:
        for profile in profiles:
            try:
                _emulator.check(profile)
            except _emulator.EmulatorError as error:
                raise SetupError(f"--emulate {profile}: {error}") from None
        self._profiles = profiles
        self._tasks: list[asyncio.Task[None]] = []
        self._folder = TemporaryFolder() if profiles else None
        folder = self._folder.path if self._folder else ""
        self.addresses = [f"unix:{folder}/card{index}" for index in range(len(profiles))]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._folder:
            self._folder.remove()

    def start(self, pool: _native.Pool, first_index: int) -> None:
        """Runs them in the background, as the pool's cards from `first_index` on."""
        self._tasks = [
            asyncio.create_task(_keep_running(pool, index, profile, address))
            for index, (profile, address) in enumerate(
                zip(self._profiles, self.addresses, strict=True), first_index
            )
        ]


async def _keep_running(pool: _native.Pool, index: int, profile: str, address: str) -> None:
    try:
        command = [*await _compile(profile, address), "--exit-with-stdin"]
        while True:
            async with _child(command) as emulator:
                log(logging.INFO, "emulator started", profile=profile, pid=emulator.pid)
                assert emulator.stdout and emulator.stderr
                await emulator.stdout.readline()  # Its one line says that it listens.
                pool.start_card(index)
                while words := await emulator.stderr.read(4096):
                    said = words.decode(errors="replace").strip()
                    log(logging.WARNING, "emulator complained", profile=profile, text=said)
                status = await emulator.wait()
            log(logging.WARNING, "emulator ended", profile=profile, status=status)
            await asyncio.sleep(_RESTART_SECONDS)
    except (_emulator.EmulatorError, OSError) as error:
        pool.give_up_card(index, f"cannot emulate {profile}: {error}")


async def _compile(profile: str, address: str) -> list[str]:
    """The emulator's command. Compiling is a process of its own, so that a shutdown can end it."""
    log(logging.INFO, "preparing an emulator; the first time takes minutes", profile=profile)
    async with _child([sys.executable, "-m", "pairingd_server.emulator", profile]) as compiler:
        _, complaint = await compiler.communicate()
    if compiler.returncode:
        raise _emulator.EmulatorError(complaint.decode(errors="replace").strip()[-2000:])
    return _emulator.command(await asyncio.to_thread(_emulator.build, profile), address)


@asynccontextmanager
async def _child(command: Sequence[str]) -> AsyncIterator[asyncio.subprocess.Process]:
    """A process that ends, with all it started, when the block does.

    It has its own session, so that Ctrl-C does not kill a card under the work being drained.
    """
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
