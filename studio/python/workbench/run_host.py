"""The world outside a run: the project's files, and a clock and saves that are the run's own."""

from datetime import datetime, timedelta
from typing import NamedTuple

from retrovm.devices.host import FileName
from retrovm.errors import Warn
from retrovm.host.desktop import ReadOnlyHost
from retrovm.input import FRAME
from retrovm.machine import Machine
from workbench.builds import Build

# Every save is kept, so that going back can undo it. Past this much, saving fails.
MAX_SAVED_BYTES = 32 << 20
BYTES_A_SAVE = 256  # Each counts for this much besides its content.


class _Undo(NamedTuple):
    request: int
    file: FileName
    content: bytes | None  # What the file held before that request.
    saved_bytes: int


class RunHost(ReadOnlyHost):
    def __init__(self, build: Build, machine: Machine, date: datetime, warn: Warn) -> None:
        super().__init__(build.program, lambda message: warn(build.folder.relative(message)))
        self._machine, self._date = machine, date
        self._undos: list[_Undo] = []
        self._saved_bytes = 0

    def now(self) -> datetime:
        return self._date + timedelta(seconds=self._machine.memory.get(FRAME) % 2**32 // 60)

    def write(self, kind: str, name: str, content: bytes) -> bool:
        if self._saved_bytes + len(content) > MAX_SAVED_BYTES:
            self.advise(f"a run saves at most {MAX_SAVED_BYTES >> 20} MiB in all")
            return False
        self._note((kind, name))
        self._saved_bytes += BYTES_A_SAVE + len(content)
        return super().write(kind, name, content)

    def delete(self, kind: str, name: str) -> bool:
        if (kind, name) in self._files:
            self._note((kind, name))
        return super().delete(kind, name)

    def drop_future(self) -> None:
        while self._undos and self._undos[-1].request >= self._machine.host_requests:
            _, file, content, self._saved_bytes = self._undos.pop()
            if content is None:
                del self._files[file]
            else:
                self._files[file] = content

    def _note(self, file: FileName) -> None:
        request = self._machine.host_requests
        self._undos.append(_Undo(request, file, self._files.get(file), self._saved_bytes))
