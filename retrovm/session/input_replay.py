"""Playing one build's input to another build.

Only the controls are reused. The other build may make other requests of its host, so the answers on
the tape are of no use to it, and an `InputReplayHost` answers instead.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from retrovm.devices.host import FileName, Host, ProgramSave
from retrovm.replay.tape import Change, Tape


@dataclass(eq=False)
class InitialHostState:
    """What a run found outside, as far as that has changed since."""

    files: dict[FileName, bytes | None] = field(default_factory=dict)  # None is for no file.
    date: datetime | None = None


class InputReplay(NamedTuple):
    """The input of a run from power-on, and the settings that it was played with."""

    seed: int
    parameters: dict[str, int]
    clock: int | None  # None leaves it to the build.
    changes: list[Change]
    frames: int
    initial: InitialHostState

    def tape(self) -> Tape:
        """A tape of these controls, without any answers."""
        return Tape(self.frames, [change for change in self.changes if change[0] < self.frames])


class InputReplayHost(Host):
    """Notes how a run began. While input is replayed, it shows those files, and changes none."""

    def __init__(
        self, host: Host, initial: InitialHostState, is_replaying: Callable[[], bool]
    ) -> None:
        self._host, self._initial, self._is_replaying = host, initial, is_replaying
        self._simulated = dict(initial.files)

    def now(self) -> datetime:
        if self._is_replaying() and self._initial.date:
            return self._initial.date
        self._initial.date = self._host.now()
        return self._initial.date

    def art(self) -> Mapping[str, bytes]:
        return self._host.art()

    def package(self, program: str) -> Mapping[str, bytes] | None:
        return self._host.package(program)

    def advise(self, message: str) -> None:
        self._host.advise(message)

    def files(self) -> Collection[FileName]:
        if not self._is_replaying():
            return self._host.files()
        absent = {file for file, content in self._simulated.items() if content is None}
        return {*self._host.files(), *self._simulated} - absent

    def read(self, kind: str, name: str, resource: str = "") -> bytes | None:
        if self._is_replaying() and (kind, name) in self._simulated:
            return self._simulated[kind, name]
        return self._host.read(kind, name, resource)

    def write(self, kind: str, name: str, content: bytes) -> bool:
        if self._is_replaying():
            self._simulated[kind, name] = content
            return True
        self._note_original(kind, name)
        return self._host.write(kind, name, content)

    def save_program(self, request: ProgramSave) -> bool:
        return self._is_replaying() or self._host.save_program(request)

    def delete(self, kind: str, name: str) -> bool:
        if self._is_replaying():
            existed = (kind, name) in self.files()
            self._simulated[kind, name] = None
            return existed
        self._note_original(kind, name)
        return self._host.delete(kind, name)

    def _note_original(self, kind: str, name: str) -> None:
        if (kind, name) not in self._initial.files:
            exists = (kind, name) in self._host.files()
            self._initial.files[kind, name] = self._host.read(kind, name) if exists else None
