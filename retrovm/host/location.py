"""Where a program lies, which decides the files that it sees and the saves that it has."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from retrovm.formats.file_types import FileType
from retrovm.host import file_index, input_files, qr_images
from retrovm.host.file_index import IndexedFile
from retrovm.host.input_files import InputFile
from retrovm.system import files


class OpenOptions(NamedTuple):
    """What the user can say about a program, besides its name."""

    saves: Path | None = None
    saves_in_memory: bool = False
    assets: Path | None = None
    extra_files: tuple[Path, ...] = ()  # --with
    more_images: tuple[Path, ...] = ()  # They hold the rest of the program's QR codes.
    defines: Mapping[str, int | str] = {}
    test: str | None = None  # The program starts at its `.test` of this name.
    strict: bool = False
    is_cached: bool = True  # Whether a BASIC program's ROM is kept for the next time.
    is_basic: bool | None = None  # None leaves the language of a text to its name and its look.
    date: datetime | None = None  # None is the computer's own.


@dataclass(frozen=True)
class Location:
    """A ROM could be anyone's, and so could a state that has no program. They see no folder."""

    path: Path
    type: FileType
    options: OpenOptions
    sees_folder: bool = True
    stranger: bytes = b""  # For a state that has no program, this is the identity of its ROM.

    @classmethod
    def of(cls, file: InputFile, options: OpenOptions) -> "Location":
        return cls(file.path, file.type, options, file.is_source)

    @property
    def folder(self) -> Path:
        return self.path if self.type is FileType.FOLDER else self.path.parent

    @property
    def is_bundled(self) -> bool:
        return Path(os.path.realpath(self.folder)) == bundled_folder()

    @property
    def images(self) -> list[Path]:
        """The pictures, or the folder of them, that a program in QR codes came from."""
        is_from_codes = self.type in (FileType.IMAGE, FileType.FOLDER)
        return [self.path, *self.options.more_images] if is_from_codes else []

    @cached_property
    def name(self) -> str:
        """Pictures of QR codes tend to have names that say nothing, so they go by their program."""
        programs = (file.name for file in qr_images.files_in(self.images) if file.kind == "PRG")
        return next(programs, self.path.stem)

    def heads_beside(self) -> list[InputFile]:
        return heads_in(self.folder if self.sees_folder else None)

    def extra_heads(self) -> list[InputFile]:
        return list(map(input_files.peek, self.options.extra_files))

    def in_named_images(self) -> list[IndexedFile]:
        images = self.images if self.type is FileType.IMAGE else []
        return list(file_index.qr_files(qr_images.files_in(images)))

    def in_images_beside(self) -> list[IndexedFile]:
        """Reading QR codes is slow, so only a program that came from some looks for more."""
        return list(file_index.qr_files(qr_images.files_in([self.folder] if self.images else [])))


def heads_in(folder: Path | None) -> list[InputFile]:
    return list(map(input_files.peek, files.children(folder))) if folder else []


def bundled_folder() -> Path:
    """A wheel carries the ROMs inside the package; a checkout has them alongside."""
    package = Path(__file__).resolve().parent.parent
    return package / "roms" if files.is_folder(package / "roms") else package.parent / "roms"


def bundled_roms() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled_folder().glob("*.rom"))}
