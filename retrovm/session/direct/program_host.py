"""The files that the prompt sees: those of an ordinary run, and every program in the folder."""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol
from urllib.parse import unquote

from retrovm.devices.host import FileName, ProgramSave
from retrovm.errors import Warn, some_of
from retrovm.formats.file_types import FileType
from retrovm.host import catalogue, file_index, input_files, listings, unpacked
from retrovm.host.desktop import DesktopHost, HostedProgram
from retrovm.host.file_index import FileIndex
from retrovm.host.loadable import is_handheld_name
from retrovm.host.location import Location
from retrovm.system import files


class FoundProgram(NamedTuple):
    path: Path
    owner: Path  # A program that was saved keeps the files and saves of the one that saved it.


class EditedProgram(HostedProgram, Protocol):
    def note_saved(self, running: str) -> None: ...

    def add_notice(self, notice: str) -> None: ...


class ProgramHost(DesktopHost):
    def __init__(self, program: EditedProgram, folder: Path, warn: Warn) -> None:
        """Programs are sought in `folder`. All other files are those of `program`."""
        super().__init__(program, warn)
        self._edited, self._folder = program, folder

    def files(self) -> Collection[FileName]:
        """A name is never shortened, so one that FILES has no room for goes below its list."""
        programs = {file.listed_name for file in self._programs.files}
        programs.update(file for file in self.neighbours_saves if file[0] == "PRG")
        if others := sorted(name for _, name in programs if not is_handheld_name(name)):
            self._edited.add_notice(f"More programs: {some_of(others)}")
        return {*super().files(), *(file for file in programs if is_handheld_name(file[1]))}

    def save_program(self, request: ProgramSave) -> bool:
        if is_saved := super().save_program(request):
            self._edited.note_saved(request.running)
        else:
            self._edited.add_notice(f"{request.name} was not saved; the terminal says why")
        return is_saved

    def find_program(self, name: str) -> FoundProgram | None:
        """By a name that FILES lists, or by a file's name on disk, which has a dot in it."""
        if "." in name:
            return self._find_on_disk(name)
        name = name.upper()
        originals = self._programs.answers.get(("PRG", name), [])
        if saved := self._find_saved(name):
            if others := [each.path.name for each in originals if each.path != saved.path]:
                self._warn(
                    f"retrovm: {name} is the copy that was saved as {saved.path}; "
                    f'for the original, LOAD "{others[0]}"'
                )
            return saved
        if not originals:
            return None
        path, _ = listings.choose(name, originals)
        return FoundProgram(path, path)

    def _find_saved(self, name: str) -> FoundProgram | None:
        if own := self.saves.paths().get(("PRG", name)):
            return FoundProgram(own, self._location.path)
        if theirs := self.neighbours_saves.get(("PRG", name)):
            return FoundProgram(
                theirs, self._location.folder / f"{unquote(theirs.parent.name)}.bas"
            )
        return None

    def _find_on_disk(self, name: str) -> FoundProgram | None:
        """The folder comes before the save folder."""
        if _is_file(path := unpacked.inner_path(self._folder / name, any_case=True)):
            return FoundProgram(path, path)
        for place in self.saves.places:
            if _is_file(path := files.as_on_disk(place / name, any_case=True)):
                return FoundProgram(path, self._location.path)
        return None

    @cached_property
    def _programs(self) -> FileIndex:
        has_pictures = unpacked.has_pictures(self._folder)
        decoded = catalogue.decoded_programs(self._folder) if has_pictures else []
        listing = Location(self._folder / "any.bas", FileType.OTHER, self._location.options)
        return listings.programs_near(listing, file_index.ptc_files(map(input_files.peek, decoded)))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - unlike Path's, never raises
