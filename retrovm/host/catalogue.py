"""Finds the programs in a folder or a zip, and lists each of them once.

Archives keep one program in several forms, in folders such as `ptc`, `raw` and `qr`. Files of one
name whose folders differ only so are listed in the best of those forms.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from retrovm.errors import RetroError, printable
from retrovm.formats import foreign, ptc
from retrovm.formats.file_types import FileType
from retrovm.host import input_files, qr_images, unpacked
from retrovm.host.input_files import BASIC_LINE, InputFile
from retrovm.host.saves import FOLDER_NAME
from retrovm.system import files

MAX_FILES = 20_000
MAX_DEPTH = 16
MAX_NOTE_BYTES = 4096
MAX_PICTURES_READ = 20  # An inner folder with more is read only when it is chosen.
MAIN_NOTE = "retrovm-main.txt"  # It names the program to run, where there are several.
_LITTER = ("__MACOSX", FOLDER_NAME)
_FORM_FOLDERS = ("ptc", "qr", "raw", "src", *(kind.lower() for kind in ptc.KINDS))


class Entry(NamedTuple):
    path: Path  # This file or folder is what runs.
    address: Path  # The user names it so, from the top of the collection.
    form: str

    @property
    def name(self) -> str:
        return self.address.stem

    @property
    def listed_name(self) -> str:
        """A folder of QR codes that is named only for its form goes by the folder around it."""
        return self.folders[-1] if self.name.lower() == "qr" and self.folders else self.name

    @property
    def folders(self) -> list[str]:
        """The folders that it lies in, but for those that only name a form."""
        return [part for part in self.address.parent.parts if part.lower() not in _FORM_FOLDERS]

    @property
    def identity(self) -> tuple[str, ...]:
        """An archive may call the sheet of all a file's codes NAME#merged.png."""
        return *self.folders, self.name.upper().partition("#")[0]


class Skipped(NamedTuple):
    """A file, a folder or a zip in a collection, which could not be read."""

    address: Path
    cause: str


class Catalogue(NamedTuple):
    path: Path
    entries: list[Entry]  # There is at least one.
    skipped: list[Skipped]

    @property
    def warnings(self) -> list[str]:
        top = unpacked.outer_path(self.path)
        return [
            printable(f"retrovm: skipped {top / address}: {cause}")
            for address, cause in self.skipped
        ]

    def only_program(self) -> Path:
        if len(self.entries) > 1:
            raise SeveralPrograms(self)
        return self.entries[0].path


class SeveralPrograms(RetroError):
    """A collection was named where one program is needed."""

    def __init__(self, found: Catalogue) -> None:
        self.catalogue, path = found, unpacked.outer_path(found.path)
        self.lines = [printable(str(path / entry.address)) for entry in found.entries]
        self.advice = printable(f"{path}: there are several programs here; name one of these:")
        super().__init__("\n  ".join([self.advice, *self.lines]))
        for warning in found.warnings:
            self.add_note(warning)


def is_collection(path: Path) -> bool:
    return files.is_folder(path) or unpacked.is_zip(path)


def search(path: Path) -> Catalogue:
    walk = _Walk(path)
    if main := _noted_main(walk):
        return Catalogue(path, main, walk.skipped)
    entries = _program_files(walk)
    entries += _programs_in_pictures(walk, is_alone=not entries)
    if entries:
        entries.sort(key=lambda entry: str(entry.address).casefold())
        return Catalogue(path, entries, walk.skipped)

    problems = []
    for file in walk.files:
        if file.type is FileType.IMAGE:  # Running its folder will say what is wrong.
            return Catalogue(path, [Entry(file.path.parent, Path(), "QR codes")], walk.skipped)
        try:
            foreign.refuse(file.data, str(unpacked.outer_path(file.path)))
        except RetroError as error:
            problems.append(str(error))
    missing = "no .PTC program, listing, assembly source or ROM, and no images in this folder"
    lines = [f"{unpacked.outer_path(path)}: there is no program here: {missing}", *problems[:1]]
    raise RetroError("\n".join(lines + Catalogue(path, [], walk.skipped).warnings))


def program_files(path: Path) -> list[Entry]:
    """Like `search`, but it reads no QR codes, and may find nothing."""
    walk = _Walk(path)
    return _noted_main(walk) or _program_files(walk)


def form_of(head: InputFile) -> str | None:
    """None if the file is no program."""
    if head.type is FileType.ROM:
        return "ROM"
    if head.type is FileType.PTC and (ptc.peek(head.data, "") or ("",))[0] == "PRG":
        return "SD file" if head.data.startswith(ptc.SD_MAGIC) else "Bare file"
    if head.type is FileType.OTHER and head.path.suffix.lower() == ".asm":
        return "Assembly"
    if head.type is FileType.OTHER and _is_listing(head.path):
        return "Listing"
    return None


class _Walk:
    """Every file in a collection, and the address of each file and folder."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.top = path if files.is_folder(path) else unpacked.of_zip(path)
        self.files: list[InputFile] = []
        self.addresses: dict[Path, Path] = {}
        self.skipped: list[Skipped] = []
        self._enter(self.top, Path())

    def entry(self, path: Path, form: str) -> Entry:
        return Entry(path, self.addresses[path], form)

    def _enter(self, folder: Path, address: Path) -> None:
        self.addresses[folder] = address
        for name, cause in unpacked.skipped_in(folder).items():
            self.skipped.append(Skipped(address / name, cause))
        for path in files.children(folder):
            if len(self.addresses) > MAX_FILES:
                limit = f"more than {MAX_FILES:,} files"
                raise RetroError(f"{self._path}: it holds {limit}; name a folder inside it")
            try:
                self._add(path, address / path.name)
            except RetroError as error:
                if len(self.addresses) > MAX_FILES:
                    raise  # This limit is the whole collection's.
                cause = str(error).removeprefix(str(path)).lstrip(":/ ")
                self.skipped.append(Skipped(address / path.name, cause))

    def _add(self, path: Path, address: Path) -> None:
        """Raises RetroError if it cannot be read."""
        if not is_collection(path):
            head = input_files.peek(path)
            if not head.data:
                files.read_bytes(path)  # This tells an empty file from one that cannot be read.
            self.files.append(head)
            self.addresses[path] = address
        elif path.name in _LITTER or (path.is_symlink() and files.is_folder(path)):
            return  # A link could lead in a circle.
        elif len(address.parts) > MAX_DEPTH:
            raise RetroError(f"folders may lie at most {MAX_DEPTH} deep")
        elif not files.is_folder(path):
            self._enter(unpacked.of_zip(path), address)
        elif os.access(path, os.R_OK):
            self._enter(path, address)
        else:
            raise RetroError("cannot read it: permission denied")


def _noted_main(walk: _Walk) -> list[Entry]:
    note = files.read_head(walk.top / MAIN_NOTE, MAX_NOTE_BYTES).decode("utf-8-sig", "replace")
    heads = [head for head in walk.files if walk.addresses[head.path].as_posix() == note.strip()]
    return [walk.entry(head.path, form) for head in heads if (form := form_of(head))]


def _program_files(walk: _Walk) -> list[Entry]:
    """A ROM gives way to a source of its name. Other forms give way to an SD file elsewhere."""
    found = [walk.entry(head.path, form) for head in walk.files if (form := form_of(head))]
    included = {part for entry in found if entry.form == "Assembly" for part in _parts(entry.path)}
    found = [entry for entry in found if os.path.realpath(entry.path) not in included]
    sources = {entry.identity for entry in found if entry.form != "ROM"}
    sd_folders = {
        identity: entry.path.parent
        for entry in found
        if entry.form == "SD file"
        for identity in (entry.identity, (*entry.folders, _name_in_header(entry.path)))
    }

    def is_copy(entry: Entry) -> bool:
        if entry.form == "ROM":
            return entry.identity in sources
        is_elsewhere = sd_folders.get(entry.identity, entry.path.parent) != entry.path.parent
        return entry.form != "SD file" and is_elsewhere

    return [entry for entry in found if not is_copy(entry)]


def _name_in_header(path: Path) -> str:
    _, name = ptc.peek(input_files.peek(path).data, str(path)) or ("", "")
    return name


def _programs_in_pictures(walk: _Walk, is_alone: bool) -> Iterator[Entry]:
    """Reading QR codes is slow, so art, and the sheets of files that are there, are passed over."""
    known = {walk.entry(head.path, "").identity for head in walk.files if head.type is FileType.PTC}
    pictures: dict[Path, int] = {}
    for head in walk.files:
        is_unknown = head.type is FileType.IMAGE and walk.entry(head.path, "").identity not in known
        if is_unknown and not _is_art(head):
            pictures[head.path.parent] = pictures.get(head.path.parent, 0) + 1
    for folder, count in pictures.items():
        is_only_one = is_alone and len(pictures) == 1
        if count > MAX_PICTURES_READ and folder != walk.top and not is_only_one:
            yield walk.entry(folder, "QR codes")
            continue
        programs = decoded_programs(folder)
        if len(programs) == 1 and (folder != walk.top or is_only_one):
            yield walk.entry(folder, "QR codes")
        else:
            for path in programs:
                yield Entry(path, walk.addresses[folder] / path.name, "QR codes")


def decoded_programs(folder: Path) -> list[Path]:
    """The programs that a folder has only in QR codes, as .PTC files in the cache."""
    with suppress(RetroError):  # The QR library may be missing.
        if any(file.kind == "PRG" for file in qr_images.files_in([folder])):
            heads = map(input_files.peek, files.children(unpacked.of_pictures(folder)))
            paths = [head.path for head in heads if form_of(head)]
            return [path for path in paths if not os.path.lexists(folder / path.name)]
    return []


def _parts(source: Path) -> list[str]:
    """The files that an assembly source includes are no programs of their own."""
    from retrovm.assembler.source_files import included_names

    with suppress(RetroError, ValueError):
        names = included_names(input_files.read_text(source))
        return [os.path.realpath(files.as_on_disk(source.parent / name)) for name in names]
    return []


def _is_art(head: InputFile) -> bool:
    from retrovm.formats import ptc_pictures  # Most runs look at no pictures.

    size = ptc_pictures.size_of(head.data)
    if not size or not ptc_pictures.could_be_art(size):
        return False
    return not ptc_pictures.holds_qr_codes(files.read_head(head.path, files.MAX_FILE_BYTES))


def _is_listing(path: Path) -> bool:
    """A text file may be a program's manual, so a good part of its lines must look like BASIC."""
    if path.suffix.lower() == ".bas":
        return True
    if path.suffix.lower() in ("", ".txt", ".prg", ".ptc"):
        from retrovm.formats import tidy

        with suppress(RetroError):
            file = input_files.read(path)
            lines = tidy.read(file.data, str(path)).text.splitlines() if file.is_basic else []
            verdicts = [bool(re.match(BASIC_LINE, line)) for line in lines if line.strip()]
            return verdicts.count(True) * 3 > len(verdicts)
    return False
