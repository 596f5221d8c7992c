"""Playing one build's input to another build.

Only the controls carry over. The other build may make other requests of its host, so the answers on
the tape are of no use to it, and a `RetakeHost` answers instead.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from retrovm.devices.host import FileName, Host, ProgramSave
from retrovm.replay.tape import Change, Tape


@dataclass
class Beginning:
    """What a run found outside, as far as that has changed since."""

    files: dict[FileName, bytes | None] = field(default_factory=dict)  # None is for no file.
    date: datetime | None = None


@dataclass
class Take:
    """The input of a run from power-on, and the settings that it was played with."""

    seed: int
    parameters: dict[str, int]
    clock: int | None  # None leaves it to the build.
    changes: list[Change]
    frames: int
    beginning: Beginning = field(default_factory=Beginning)

    def tape(self) -> Tape:
        """A tape of these controls, without any answers."""
        return Tape(self.frames, [change for change in self.changes if change[0] < self.frames])


class RetakeHost(Host):
    """Notes how a run began. While input is repeated, it shows those files, and changes none."""

    def __init__(self, host: Host, beginning: Beginning, is_repeating: Callable[[], bool]) -> None:
        self._host, self._beginning, self._is_repeating = host, beginning, is_repeating
        self._pretended = dict(beginning.files)

    def now(self) -> datetime:
        if self._is_repeating() and self._beginning.date:
            return self._beginning.date
        self._beginning.date = self._host.now()
        return self._beginning.date

    def art(self) -> Mapping[str, bytes]:
        return self._host.art()

    def package(self, program: str) -> Mapping[str, bytes] | None:
        return self._host.package(program)

    def advise(self, message: str) -> None:
        self._host.advise(message)

    def files(self) -> Collection[FileName]:
        if not self._is_repeating():
            return self._host.files()
        absent = {file for file, content in self._pretended.items() if content is None}
        return {*self._host.files(), *self._pretended} - absent

    def read(self, kind: str, name: str, resource: str = "") -> bytes | None:
        if self._is_repeating() and (kind, name) in self._pretended:
            return self._pretended[kind, name]
        return self._host.read(kind, name, resource)

    def write(self, kind: str, name: str, content: bytes) -> bool:
        if self._is_repeating():
            self._pretended[kind, name] = content
            return True
        self._note_original(kind, name)
        return self._host.write(kind, name, content)

    def save_program(self, request: ProgramSave) -> bool:
        return self._is_repeating() or self._host.save_program(request)

    def delete(self, kind: str, name: str) -> bool:
        if self._is_repeating():
            existed = (kind, name) in self.files()
            self._pretended[kind, name] = None
            return existed
        self._note_original(kind, name)
        return self._host.delete(kind, name)

    def _note_original(self, kind: str, name: str) -> None:
        if (kind, name) not in self._beginning.files:
            exists = (kind, name) in self._host.files()
            self._beginning.files[kind, name] = self._host.read(kind, name) if exists else None
