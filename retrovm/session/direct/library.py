"""The programs that the prompt lists and loads: those of its menu, its folder and their saves."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from retrovm.errors import RetroError
from retrovm.formats.file_types import FileType
from retrovm.host import catalogue, file_index, input_files, listings, saves, unpacked
from retrovm.host.catalogue import Catalogue
from retrovm.host.file_index import FileIndex, IndexedFile
from retrovm.host.location import Location
from retrovm.host.saves import SaveFolder
from retrovm.system import files


class FoundProgram(NamedTuple):
    path: Path
    owner: Path  # A program that was saved keeps the files and saves of the one that saved it.
    original: Path | None = None  # This has the same name, and lies in no save folder.


class Library:
    """Only typed commands reach it. A running program has the files of an ordinary run."""

    def __init__(self, start: Location, menu: Catalogue | None) -> None:
        self.folder, self._options, self._menu = start.folder, start.options, menu
        self._save_folders: dict[Path, SaveFolder] = {}

    def names(self, current: Location) -> set[str]:
        """`current` is the place of the program in memory, here and below."""
        listed = {file.path: file.disk_name for file in self._in_menu}
        names = {listed.get(file.path) or file.listed_name[1] for file in self._index().files}
        names.update(name for kind, name in saves.save_folder_of(current).paths() if kind == "PRG")
        names.update(name for name, _ in self._saved_in(self._folders(current)))
        return names

    def find(self, wanted: str, current: Location) -> FoundProgram | None:
        """By a path on disk, or by a name, before which a part of its folder's name may stand.

        Raises RetroError if two different programs answer.
        """
        if "." in wanted and (found := self._find_on_disk(wanted, current)):
            return found
        part, _, name = wanted.upper().rpartition("/")
        index = self._index()
        by_file_name = [file for file in index.files if file.path.name.upper() == name]
        answers = index.answers.get(("PRG", name), by_file_name)
        originals = [f for f in answers if part in self._folder_of(f).upper()]
        if not part and (own := saves.save_folder_of(current).paths().get(("PRG", name))):
            return FoundProgram(own, current.path, originals[0].path if originals else None)
        if not originals:
            return None if part else self._newest_saved(name, self._folders(current))
        original = self._only(name, originals)
        location = Location.of(input_files.peek(original), self._options)
        saved = self._newest_saved(name, {self.folder, location.folder})
        if not saved:
            return FoundProgram(original, original, original)
        is_its_own = saves.save_folder_of(location).find(saved.path.name) == saved.path
        return FoundProgram(saved.path, original if is_its_own else saved.owner, original)

    def shortened(self, text: str) -> str:
        """The screen is narrow, so the paths in a text start at the top of the library."""
        return re.sub(rf"(?<!\S){re.escape(str(self._top))}[/\\]", "", text)

    def _folder_of(self, file: IndexedFile) -> str:
        return Path(self.shortened(str(file.path))).parent.as_posix()

    def _only(self, name: str, originals: list[IndexedFile]) -> Path:
        if len({file.path.parent for file in originals}) > 1:
            texts = [listings.choose(name, [file])[1] for file in originals]
            if any(
                (each.lines, each.package) != (texts[0].lines, texts[0].package) for each in texts
            ):
                paths = " or ".join(str(file.path) for file in originals)
                raise RetroError(
                    f"{name} could mean {paths}; "
                    f'put a word of its folder first, as in LOAD "WORD/{name}"'
                )
        return listings.choose(name, originals)[0]

    @cached_property
    def _top(self) -> Path:
        path = self._menu.path if self._menu else self.folder
        return unpacked.of_zip(path) if unpacked.is_zip(path) else path

    @cached_property
    def _in_menu(self) -> list[IndexedFile]:
        found = []
        for entry in self._menu.entries if self._menu else []:
            if entry.form not in ("ROM", "Assembly") and entry.listed_name:
                heads = file_index.ptc_files([input_files.peek(entry.path)])
                header_name = next((file.header_name for file in heads), "")
                name = file_index.disk_name(Path(f"{entry.listed_name}.PTC"))
                found.append(IndexedFile(entry.path, "PRG", name, header_name))
        return found

    def _index(self) -> FileIndex:
        """The prompt's own folder is read each time, since the user may have added a file."""
        has_pictures = unpacked.has_pictures(self.folder)
        decoded = catalogue.decoded_programs(self.folder) if has_pictures else []
        more = file_index.ptc_files(map(input_files.peek, decoded))
        near = listings.programs_near(self._any_listing_in(self.folder), more).files
        extra = [file for file in near if file.path in self._options.extra_files]
        return FileIndex(extra, self._in_menu, near)

    def _any_listing_in(self, folder: Path) -> Location:
        return Location(folder / "any.bas", FileType.OTHER, self._options)

    def _find_on_disk(self, name: str, current: Location) -> FoundProgram | None:
        """The folder comes before the save folder."""
        if _is_file(path := unpacked.inner_path(self.folder / name, any_case=True)):
            return FoundProgram(path, path, path)
        for place in saves.save_folder_of(current).places:
            if _is_file(path := files.as_on_disk(place / name, any_case=True)):
                return FoundProgram(path, current.path)
        return None

    def _folders(self, current: Location) -> set[Path]:
        return {self.folder, current.folder, *(file.path.parent for file in self._in_menu)}

    def _newest_saved(self, name: str, folders: set[Path]) -> FoundProgram | None:
        found = [program for its_name, program in self._saved_in(folders) if its_name == name]
        return max(found, key=lambda program: saves.modified(program.path), default=None)

    def _saved_in(self, folders: set[Path]) -> Iterator[tuple[str, FoundProgram]]:
        """What SAVE has written for any program in those folders."""
        for folder in [] if self._options.saves else sorted(folders):
            if folder not in self._save_folders:  # In a zip, it is slow to work out.
                # No program has this name, so each one's save folder is a neighbour.
                self._save_folders[folder] = saves.SaveRoot.of(folder).save_folder("%")
            for neighbour in self._save_folders[folder].neighbours():
                for (kind, name), path in neighbour.paths().items():
                    if kind == "PRG":
                        yield name, FoundProgram(path, folder / f"{unquote(path.parent.name)}.bas")


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - unlike Path's, never raises
