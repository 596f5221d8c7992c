"""The user's own computer as a machine's host. Only the program's save folder is written to."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from retrovm.devices.host import FileName, Host, ProgramSave
from retrovm.errors import RetroError, Warn, printable, suggestion
from retrovm.formats import ptc
from retrovm.formats.file_types import HEAD_BYTES
from retrovm.host import saves, upgrade
from retrovm.host.loadable import ART_KINDS, LoadableFiles
from retrovm.host.location import Location
from retrovm.system import files

if TYPE_CHECKING:
    from retrovm.basic.sources import Listing
    from retrovm.host.named_files import NamedFiles

MAX_WARNINGS = 100
MAX_MISSING = 20  # A program that searches for files must leave room for other warnings.


class HostedProgram(Protocol):
    """A program that was opened, or the one in memory at BASIC's prompt."""

    @property
    def location(self) -> Location: ...

    @property
    def named_files(self) -> "NamedFiles": ...

    @property
    def package(self) -> Mapping[str, bytes]: ...

    def listing_to_save(self, running: str) -> "Listing": ...


class ReadOnlyHost(Host):
    """Reads the files that lie around a program, and keeps what it saves in RAM."""

    def __init__(self, program: HostedProgram, warn: Warn) -> None:
        super().__init__()
        self._program, self._location, self._warn = program, program.location, warn
        self._warned: set[str] = set()
        self._missing: set[FileName] = set()
        self.loaded: set[FileName] = set()  # A state or a recording may hold what is in these.
        self.originals = LoadableFiles(self._location, self.advise)

    def now(self) -> datetime:
        return self._location.options.date or datetime.now()

    def art(self) -> Mapping[str, bytes]:
        try:
            return self.originals.art()
        except RetroError as error:
            self.advise(f"the art of --assets is not used: {error}")
            return {}

    def package(self, program: str) -> Mapping[str, bytes] | None:
        payload = self._read("PRG", program, "")
        return ptc.unpack(ptc.File(program, "PRG", payload)) if payload else None

    def files(self) -> Collection[FileName]:
        return {*self._saved_names(), *self.originals.listed}

    def read(self, kind: str, name: str, resource: str = "") -> bytes | None:
        content = self._read(kind, name, resource)
        if content is None and not self._has_saved(kind, name):
            if kind in ART_KINDS and resource in self._program.package:
                return self._program.package[resource]
            self._report_missing(kind, name)
        return content

    def save_program(self, request: ProgramSave) -> bool:
        from retrovm.basic.sources import to_ptc  # A built ROM starts without the BASIC reader.

        try:
            file = to_ptc(self._program.listing_to_save(request.running), request)
        except RetroError as error:
            self._warn(f"retrovm: {request.name} was not saved: {error}")
            return False
        return self.write("PRG", file.name, file.payload)

    def advise(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < MAX_WARNINGS:
            self._warned.add(message)
            self._warn(f"retrovm: {printable(message)}")

    def _saved_names(self) -> Collection[FileName]:
        return super().files()

    def _has_saved(self, kind: str, name: str) -> bool:
        return (kind, name) in self._saved_names()

    def _read_saved(self, kind: str, name: str) -> bytes | None:
        """Raises RetroError for a damaged save."""
        return super().read(kind, name)

    def _read(self, kind: str, name: str, resource: str) -> bytes | None:
        try:
            content = self._read_saved(kind, name)
            if content is None and (file := self.originals.read(kind, name)):
                content = ptc.to_memory(kind, file.payload)
                if resource.startswith("SP"):
                    self._advise_on_sheet(self.originals.paths_of((kind, name))[0])
        except RetroError as error:
            self.advise(str(error))
            self._missing.add((kind, name))
            return None
        if content is not None:
            self.loaded.add((kind, name))
        return content

    def _report_missing(self, kind: str, name: str) -> None:
        """A missing MEM is only a game that is not yet saved."""
        if kind == "MEM" or (kind, name) in self._missing or len(self._missing) >= MAX_MISSING:
            return
        self._missing.add((kind, name))
        others = sorted(other for its_kind, other in self.files() if its_kind == kind)
        nearest = suggestion(name, (other for other in others if other != name))
        mend = nearest or "; --assets DIR says where to look"
        self.advise(f"there is no {kind} file called {name}{mend}")

    def _advise_on_sheet(self, path: Path) -> None:
        from retrovm.formats import ptc_pictures  # Most programs load no sprites.

        size = ptc_pictures.size_of(files.read_head(path, HEAD_BYTES))
        if size and ptc_pictures.seems_uncut_sheet(path, size):
            self.advise(
                f"{path} is read as one picture; if it holds sprites of 16x16, "
                f"name it {path.stem}.16x16{path.suffix} to cut it into them"
            )


class DesktopHost(ReadOnlyHost):
    """Adds a save folder to the files around a program."""

    def __init__(self, program: HostedProgram, warn: Warn) -> None:
        super().__init__(program, warn)
        self.saves = saves.save_folder_of(self._location)
        try:
            for old, new in upgrade.take_over_saves(self._location):
                self.advise(
                    f"an earlier release's saves in {old.parent} are copied to {new.parent}"
                )
        except RetroError as error:
            self.advise(f"the saves of an earlier release were not taken over: {error}")

    def write(self, kind: str, name: str, content: bytes) -> bool:
        file = ptc.File(name, kind, ptc.from_memory(kind, content))
        try:
            self._set_aside_earlier(kind, name, file)
            path = self.saves.write(saves.file_name(kind, name), ptc.to_sd(file))
        except RetroError as error:
            self.advise(str(error))
            return False
        if path.parent != self.saves.places[0]:
            self.advise(f"{self.saves.places[0]}: cannot save there; saves go to {path.parent}")
        if kind == "PRG":  # The copy lies apart from any original of its name.
            self.advise(f"the program {name} is saved as {path}; no original is changed")
        return True

    def delete(self, kind: str, name: str) -> bool:
        if not self.saves.find(saves.file_name(kind, name)):
            return False
        try:
            self._set_aside_earlier(kind, name, None)
            self.saves.delete(saves.file_name(kind, name))
        except RetroError as error:
            self.advise(str(error))
            return False
        return True

    @cached_property
    def neighbours_saves(self) -> dict[FileName, Path]:
        """The newest of each name, as they were when this was first asked."""
        location = self._location
        has_neighbours = location.sees_folder and not (
            location.options.saves or location.is_bundled
        )
        folders = self.saves.neighbours() if has_neighbours else []
        found = [item for folder in folders for item in folder.paths().items()]
        return dict(sorted(found, key=lambda item: saves.modified(item[1])))

    def _is_installed(self, file: FileName) -> bool:
        """A file that a program never saves can only have come from an installer or an editor."""
        return file in self.neighbours_saves and not self._program.named_files.has_save_for(file)

    def _saved_names(self) -> Collection[FileName]:
        return {*self.saves.paths(), *filter(self._is_installed, self.neighbours_saves)}

    def _has_saved(self, kind: str, name: str) -> bool:
        """A program may try a missing file in every frame, so this lists no folder."""
        is_own = self.saves.find(saves.file_name(kind, name)) is not None
        return is_own or self._is_installed((kind, name))

    def _read_saved(self, kind: str, name: str) -> bytes | None:
        path = self.saves.find(saves.file_name(kind, name))
        if not path and (theirs := self.neighbours_saves.get((kind, name))):
            if self._is_installed((kind, name)):
                self.advise(f"it loads files that a neighbour saved, from {theirs.parent}")
                path = theirs
            else:
                self.advise(
                    f"this program has not saved {kind}:{name}; if {theirs} is its own, "
                    f"copy that to {self.saves.places[0]}"
                )
        return ptc.to_memory(kind, saves.read_save(path, kind).payload) if path else None

    def _set_aside_earlier(self, kind: str, name: str, new: ptc.File | None) -> None:
        """A damaged save is kept. So is a program's text, as the handheld would have asked."""
        if not (path := self.saves.find(saves.file_name(kind, name))):
            return
        with suppress(RetroError):
            earlier = saves.read_save(path, kind)
            if kind != "PRG" or not new:
                return
            if ptc.read_program(earlier).lines == ptc.read_program(new).lines:
                return
        self.advise(f"the earlier {name} is kept as {self.saves.set_aside(path)}")


def host_for(program: HostedProgram, warn: Warn) -> ReadOnlyHost:
    is_in_memory = program.location.options.saves_in_memory
    return ReadOnlyHost(program, warn) if is_in_memory else DesktopHost(program, warn)
