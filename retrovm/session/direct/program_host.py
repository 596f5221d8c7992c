"""The host of an ordinary run, which also tells the prompt of a failed LOAD and of a SAVE."""

from typing import Protocol

from retrovm.devices.host import ProgramSave
from retrovm.errors import Warn
from retrovm.host.desktop import DesktopHost, HostedProgram


class EditedProgram(HostedProgram, Protocol):
    def note_saved(self, running: str) -> None: ...

    def add_notice(self, notice: str) -> None: ...


class ProgramHost(DesktopHost):
    def __init__(self, program: EditedProgram, warn: Warn) -> None:
        self._edited, self._advice = program, ""
        self.is_load_typed = False  # The next read is the user's own, so a failure is explained.
        super().__init__(program, warn)

    def advise(self, message: str) -> None:
        self._advice = message
        super().advise(message)

    def read(self, kind: str, name: str, resource: str = "") -> bytes | None:
        self._advice = f"there is no {kind} file called {name}"
        content = super().read(kind, name, resource)
        if content is None and self.is_load_typed:
            self._edited.add_notice(f"Not loaded: {self._advice}")
        self.is_load_typed = False
        return content

    def save_program(self, request: ProgramSave) -> bool:
        if is_saved := super().save_program(request):
            self._edited.note_saved(request.running)
        else:
            self._edited.add_notice(f"{request.name} was not saved; the terminal says why")
        return is_saved
