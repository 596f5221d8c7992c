"""Runs slow work in other processes. Unlike a thread, one of those can be stopped when its work
has gone stale, and it never holds up the server."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from retrovm.lsp.worker import LENGTH

MAX_BUSY = 3
READY = 2  # so that a small source finds a worker waiting while a huge one has the other

Result = TypeVar("Result")


class WorkerStopped(Exception):
    """It ran out of memory, was killed, or met a fault of ours."""


class Workers:
    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._all: list[Process] = []
        self._slots = asyncio.Semaphore(MAX_BUSY)

    async def prepare(self) -> None:
        while len(self._all) < READY:
            self._idle.insert(0, await self._start())

    async def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Cancelling this kills the process."""
        async with self._slots:
            for process in [p for p in self._idle if p.returncode is not None]:
                self._idle.remove(process)
                self._all.remove(process)
            process = self._idle.pop() if self._idle else await self._start()
            assert process.stdin and process.stdout
            try:
                process.stdin.write(pickle.dumps((function, arguments)))
                (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                result: Result = pickle.loads(await process.stdout.readexactly(length))
            except (asyncio.IncompleteReadError, OSError):
                await self._stop(process)
                raise WorkerStopped from None
            except asyncio.CancelledError:
                await self._stop(process)
                raise
            self._idle.append(process)
            return result

    async def close(self) -> None:
        self._idle.clear()
        for process in list(self._all):
            await self._stop(process)

    async def _start(self) -> Process:
        # A worker must import what the server does, and nothing from the folder being edited.
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        script = "from retrovm.lsp.worker import work; work()"
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", script, stdin=PIPE, stdout=PIPE, env=environment
        )
        self._all.append(process)
        return process

    async def _stop(self, process: Process) -> None:
        if process in self._all:
            self._all.remove(process)
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
