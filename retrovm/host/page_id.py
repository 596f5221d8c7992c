"""The id under which a browser keeps an exported page's saves."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from retrovm.errors import RetroError
from retrovm.host import input_files, saves, upgrade
from retrovm.host.location import Location
from retrovm.system import files

VALID = re.compile(r"[\w-]{1,300}")
SUFFIX = ".page-id"


class PageId(NamedTuple):
    id: str
    earlier: str | None = None  # The page takes over the saves of this id, from release 0.2.
    file: Path | None = None  # The id is kept here.

    def keep(self) -> None:
        if self.file and not os.path.lexists(self.file):
            try:
                files.write_whole(self.file, f"{self.id}\n{self.earlier}\n".encode())
            except RetroError as error:
                raise RetroError(
                    f"{error}; it keeps the page's id, so give one with --id"
                ) from None


def of(location: Location, can_save: bool) -> PageId:
    """It is random, and the first export of a program that saves keeps it beside the program."""
    if location.is_bundled:
        return PageId(location.name)
    path = _file_of(location)
    if os.path.lexists(path):
        words = input_files.read_text(path).split()
        if not (1 <= len(words) <= 2 and all(map(VALID.fullmatch, words))):
            raise RetroError(f"{path}: this should hold the page's id; restore it, or give --id")
        return PageId(words[0], words[1] if len(words) > 1 else None, path)
    if not can_save:
        return PageId("")
    return PageId(os.urandom(8).hex(), upgrade.earlier_page_id(location), path)


def _file_of(location: Location) -> Path:
    root = saves.SaveRoot.of(location.folder)
    return root.folder / (
        ".".join([*root.lasting_parts(), saves.folder_name(location.name)]) + SUFFIX
    )
