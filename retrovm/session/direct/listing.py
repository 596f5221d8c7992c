"""The program in memory, and what LOAD, NEW, APPEND, LIST and EDIT do to it.

SAVE needs no method here: it is compiled as ever, and reaches the program through `host`.
A mistake raises RetroError, and leaves the program as it was.
"""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from retrovm.basic import sources
from retrovm.basic.lexer import label_of
from retrovm.basic.sources import Listing
from retrovm.devices import resources, storage
from retrovm.devices.host import FileName
from retrovm.errors import RetroError, Warn, printable
from retrovm.formats.file_types import FileType
from retrovm.host import edited_copies, input_files, listings, named_files, unpacked
from retrovm.host.catalogue import Catalogue
from retrovm.host.location import Location, OpenOptions
from retrovm.host.named_files import NamedFiles
from retrovm.memory import Memory
from retrovm.session.direct.editor import open_in_editor
from retrovm.session.direct.library import FoundProgram, Library
from retrovm.session.direct.program_host import ProgramHost
from retrovm.system import files

UNTITLED = Listing("UNTITLED", "UNTITLED.bas", [], {})


class ListingPart(NamedTuple):
    """The lines that one LOAD or APPEND brought."""

    lines: list[str]
    file: Path | None = None
    is_followed: bool = False  # The file is a text listing, whose edits are taken up.

    @classmethod
    def of(cls, path: Path, listing: Listing) -> "ListingPart":
        is_text = input_files.peek(path).type is FileType.OTHER
        return cls(listing.lines, path, is_text and unpacked.outer_path(path) == path)


def untitled_in(folder: Path, options: OpenOptions) -> Location:
    return Location(folder / "untitled.bas", FileType.OTHER, options)


class ProgramInMemory:
    def __init__(
        self,
        location: Location,
        warn: Warn,
        listing: Listing | None = None,
        menu: Catalogue | None = None,
    ) -> None:
        """`listing` is the text of the program at that location. Without it, memory is empty.

        FILES and LOAD reach the programs of `menu`, besides those in the folder.
        """
        self._warn = warn
        self.library = Library(location, menu)
        self._notices: list[str] = []
        self._editor: subprocess.Popen[bytes] | None = None
        self._saved_lines: list[str] = []
        self._named: tuple[Listing, NamedFiles] | None = None
        self.location = location  # This program's folder and save folder are in use.
        self._original: Path | None = location.path
        self.listing = listing or UNTITLED
        self._parts = [ListingPart.of(location.path, listing) if listing else ListingPart([])]
        self.look_again()

    @property
    def package(self) -> dict[str, bytes]:
        return self.listing.package

    @property
    def named_files(self) -> NamedFiles:
        if not self._named or self._named[0] != self.listing:
            self._named = self.listing, named_files.of_listings(self.listings())
        return self._named[1]

    @property
    def has_unsaved_work(self) -> bool:
        """Whether no file holds the program as it is now."""
        file = self._parts[0].file if len(self._parts) == 1 else None
        is_on_disk = file is not None and os.path.lexists(file)
        return not is_on_disk and self.listing.lines not in ([], self._saved_lines)

    def look_again(self) -> None:
        """A new host sees the files that the user has added while the prompt was open."""
        self.host = ProgramHost(self, self._warn)

    def listings(self) -> list[Listing]:
        """What RUN compiles: the program, and then those that it can reach by EXEC."""
        return listings.with_chained(self.listing, self.location)[0]

    def file_names(self) -> set[FileName]:
        """Every program that LOAD finds, and the other files of the one in memory."""
        others = {file for file in self.host.files() if file[0] != "PRG"}
        return others | {("PRG", name) for name in self.library.names(self.location)}

    def tell_of_copies(self) -> str:
        """Note and give which form of the program was loaded, if there is an edited copy."""
        taken = self._parts[0].file or self.location.path
        notice = edited_copies.notice(self.location, self._original, taken, self.listing)
        if notice:
            self._notify(notice)
        return notice

    def load(self, name: str) -> bool:
        """False if there is no such program. Afterwards, `host` is that of the new program."""
        if not (found := self._find(name)):
            return False
        listing = _read(found.path)
        part = ListingPart.of(found.path, listing)
        if part.is_followed and found.path != found.owner:  # It is an earlier edit of this program.
            listing = listing._replace(package=self.listing.package, mask=self.listing.mask)
        self.listing, self._parts, self._editor = listing, [part], None
        self._original = found.original
        self.location = Location.of(input_files.peek(found.owner), self.location.options)
        self.look_again()
        return True

    def install_package(self, memory: Memory) -> None:
        """LOAD does this at once, so that a line can use the art, or SAVE it under a mask."""
        resources.install(memory, resources.bundle(self.listing.package))
        if (text := self.listing.package.get("MEM")) is not None:
            memory.write(storage.MEM_TEXT, text)
            memory.set(storage.MEM_LENGTH, len(text))

    def new(self) -> None:
        self.listing, self._parts, self._editor = UNTITLED, [ListingPart([])], None
        self.location = untitled_in(self.library.folder, self.location.options)
        self.look_again()

    def append(self, name: str) -> bool:
        """False if there is no such program. Only its text is added, and no file changes."""
        if not (found := self._find(name)):
            return False
        self._join([*self._parts, ListingPart.of(found.path, _read(found.path))])
        self._editor = None
        return True

    def listed(self, first: int | str | None = None, last: int | str | None = None) -> list[str]:
        """The numbered lines from `first` to `last`. Each is a line's number, a label or open."""
        lines = self.listing.lines
        start = 1 if first is None else self._line_number(first)
        end = len(lines) if last is None else min(self._line_number(last), len(lines))
        width = len(str(end))
        return [f"{number:{width}} {lines[number - 1]}" for number in range(start, end + 1)]

    def listed_at(self, place: int | str) -> list[str]:
        """One line by its number, or the lines from a label up to the next."""
        first = self._line_number(place)
        if isinstance(place, int):
            return self.listed(first, first)
        lines = self.listing.lines
        labelled = (n for n, line in enumerate(lines, 1) if n > first and label_of(line))
        return self.listed(first, next(labelled, len(lines) + 1) - 1)

    def edit(self, line: int = 0) -> Path:
        """Open the text in the user's editor, without waiting. Gives the file that it edits."""
        self.take_up_edit()
        _, file, is_followed = self._parts[0]
        if len(self._parts) > 1 or not (file and is_followed and os.path.lexists(file)):
            file = self._copy_to_edit()
            self._parts = [ListingPart(self.listing.lines, file, is_followed=True)]
        if not self.is_editing:
            self._editor = open_in_editor(file, line)
        return file

    @property
    def is_editing(self) -> bool:
        return self._editor is not None and self._editor.poll() is None

    def wait_for_editor(self) -> None:
        """A run without a window must wait, or its next line would come before the edit."""
        if self._editor:
            self._editor.wait()
            self._report_failed_editor()

    def take_up_edit(self) -> None:
        """The program follows the text listings that it came from, so they are read again."""
        self._report_failed_editor()
        parts, first = list(self._parts), self.listing
        for index, (_, file, is_followed) in enumerate(parts):
            if file and is_followed and not os.path.lexists(file):
                self._notify(f"{file.name} is gone; SAVE or EDIT keeps the text in memory")
            elif file and is_followed:
                edited = _read(file)
                if index == 0 and edited.lines != parts[0].lines:
                    first = edited
                parts[index] = ListingPart(edited.lines, file, is_followed)
        self._join(parts)
        self.listing = self.listing._replace(file=first.file, notes=first.notes)

    def take_notices(self) -> list[str]:
        """What the user must know of the program's files, and might not see in the terminal."""
        self._report_failed_editor()
        notices, self._notices = self._notices, []
        return list(map(self.library.shortened, notices))

    def add_notice(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.append(notice)

    def listing_to_save(self, running: str) -> Listing:
        """The program in memory, unless EXEC has gone on from it to another."""
        self.take_up_edit()
        if not self.listing.lines:
            raise RetroError("there is no program in memory")
        chained = (listing for listing in self.listings() if listing.name == running)
        return next(chained, self.listing)

    def note_saved(self, running: str) -> None:
        self._saved_lines = self.listing_to_save(running).lines

    def _join(self, parts: list[ListingPart]) -> None:
        lines = [line for part in parts for line in part.lines]
        sources.check_size(self.listing.name, sum(map(len, lines)), len(lines))
        self._parts, self.listing = parts, self.listing._replace(lines=lines)

    def _notify(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.append(notice)
            self._warn(f"retrovm: {notice}")

    def _report_failed_editor(self) -> None:
        if self._editor and (status := self._editor.poll()):
            self._editor = None
            self._notify(
                f"the editor failed with status {status}; "
                f"set EDITOR, or open {self._parts[0].file} yourself and then RUN"
            )

    def _find(self, name: str) -> FoundProgram | None:
        resource, colon, rest = name.partition(":")
        if colon and not resource.upper().startswith("PRG"):
            raise RetroError(f"Illegal resource type: {printable(name)} is not a program")
        return self.library.find(rest if colon else name, self.location)

    def _line_number(self, place: int | str) -> int:
        if isinstance(place, int):
            if place < 1:
                raise RetroError("Out of range: lines are numbered from 1")
            return place
        for number, line in enumerate(self.listing.lines, 1):
            if label_of(line) == place.upper():
                return number
        raise RetroError(f"Undefined label: there is no {printable(place)}")

    def _copy_to_edit(self) -> Path:
        """A listing in the save folder. One that is there already is never written over."""
        folder, text = self.host.saves, self.listing.text.encode()
        latest, name = edited_copies.of_edit(folder, self.listing.name)
        if latest:
            if files.read_bytes(latest) == text:
                return latest
            original = self._parts[0].file if len(self._parts) == 1 else None
            if original and _is_newer(latest, unpacked.on_disk(original)):
                self._warn(
                    f"retrovm: going on with your earlier edit, {latest}; "
                    "move it away to start again from the original"
                )
                return latest
            self._warn(f'retrovm: an earlier edit is kept; LOAD "{latest.name}" has it')
        return folder.write(name, text)


def _read(path: Path) -> Listing:
    file = input_files.read(path)
    if not file.is_basic:
        raise RetroError(f"{path}: this is not a BASIC program")
    return listings.read(file)


def _is_newer(path: Path, other: Path) -> bool:
    try:
        return path.stat().st_mtime_ns >= other.stat().st_mtime_ns
    except OSError:
        return False
