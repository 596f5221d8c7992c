"""What a machine may ask of the world outside. Every answer can be recorded and played back."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import NamedTuple

FileName = tuple[str, str]  # its kind, such as "MEM", and its name


class ProgramSave(NamedTuple):
    """What SAVE asks for when it names a program. Only a host can have the program's text."""

    name: str
    running: str  # EXEC may have gone on to another program than the first.
    mask: int | None  # The resources to package. None keeps those that the program came with.
    content_of: Callable[[str], bytes]  # It gives a resource as it is in memory now.


class Host:
    """A host that is shut off from the world: its clock stands still, and its files are in RAM."""

    def __init__(self, date: datetime = datetime(2013, 4, 1, 12)) -> None:
        self._date = date
        self._files: dict[FileName, bytes] = {}

    def now(self) -> datetime:
        return self._date

    def art(self) -> Mapping[str, bytes]:
        """The user's own tile banks and palettes, by resource."""
        return {}

    def package(self, program: str) -> Mapping[str, bytes] | None:
        """The resources that were saved with a program, if there is one of that name."""
        return None

    def advise(self, message: str) -> None:
        """Tell the user of a likely mistake. The machine learns nothing from this."""

    def files(self) -> Collection[FileName]:
        return self._files.keys()

    def read(self, kind: str, name: str, resource: str = "") -> bytes | None:
        """A file as it lies in memory. `resource` is where it is going."""
        return self._files.get((kind, name))

    def write(self, kind: str, name: str, content: bytes) -> bool:
        self._files[kind, name] = content
        return True

    def save_program(self, request: ProgramSave) -> bool:
        return False

    def delete(self, kind: str, name: str) -> bool:
        return self._files.pop((kind, name), None) is not None

    def rename(self, kind: str, name: str, new_name: str) -> bool:
        """The copy is made first, so that nothing can be lost on the way."""
        content = self.read(kind, name)
        if content is None or (kind, new_name) in self.files():
            return False
        if is_written := self.write(kind, new_name, content):
            self.delete(kind, name)
        return is_written
