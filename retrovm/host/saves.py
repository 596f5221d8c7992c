"""A program's save folder: where it lies, and how its files are read and replaced.

It is `retrovm-saves/NAME` beside the program or its zip, or a folder in the user's data folder if
that cannot be written.
"""

import errno
import hashlib
import itertools
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from retrovm.devices.host import FileName
from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.host import unpacked
from retrovm.host.location import Location
from retrovm.system import files

FOLDER_NAME = "retrovm-saves"
MAX_SAVED_FILES = 1000
PROGRAM_SUFFIXES = (".asm", ".bas", ".prg", ".ptc", ".rom")
# A save folder that has this file was written by today's rules. upgrade.py lists in it what the
# folder has taken over from earlier releases.
MARK = ".taken-over"
_SAVE = re.compile(r"([A-Z]{3})_([A-Z0-9_]{1,8})\.PTC")
_UNPORTABLE = re.compile(r'[\0-\x1f<>:"/\\|?*%]|^\.|[ .]$')
# A full disk is not among these: it must not scatter a game's saves over two places.
_NOT_WRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EEXIST, errno.ENOTDIR, errno.ELOOP)


class SaveFolder(NamedTuple):
    """Each place after the first is for when that one cannot be written, and so is read first."""

    places: tuple[Path, ...]
    is_users_own: bool = False  # The user named it, so it may be a link, and it gets no mark.

    def paths(self) -> dict[FileName, Path]:
        return {
            (match[1], match[2]): path
            for place in self.places
            for path in files.children(place)
            if (match := _SAVE.fullmatch(path.name)) and self._may_use(path)
        }

    def find(self, file_name: str) -> Path | None:
        paths = (place / file_name for place in reversed(self.places))
        return next((path for path in paths if os.path.lexists(path) and self._may_use(path)), None)

    def neighbours(self) -> Iterator["SaveFolder"]:
        """The save folders of the other programs in its folder, even of those that are gone."""
        names = {path.name for place in self.places for path in files.children(place.parent)}
        for name in sorted(names - {place.name for place in self.places}):
            yield SaveFolder(tuple(place.with_name(name) for place in self.places))

    def write(self, file_name: str, content: bytes) -> Path:
        """Gives where the file now lies."""
        if not self.places:
            raise RetroError("there is nowhere to save; name a folder with --saves or RETROVM_HOME")
        is_new_save = _SAVE.fullmatch(file_name) and not self.find(file_name)
        if is_new_save and len(self.paths()) >= MAX_SAVED_FILES:
            raise RetroError(
                f"{self.places[0]}: a save folder holds at most {MAX_SAVED_FILES} files"
            )
        for index, place in enumerate(self.places):
            try:
                self._write_in(place, file_name, content)
            except OSError as error:
                if place == self.places[-1] or error.errno not in _NOT_WRITABLE:
                    raise RetroError(f"{place}: cannot save there: {files.reason(error)}") from None
            else:
                for later in self.places[index + 1 :]:  # Its file would hide the new one.
                    with suppress(OSError):
                        (later / file_name).unlink()
                break
        return place / file_name

    def set_aside(self, path: Path) -> Path:
        """Keep a copy of a file that is about to be replaced. Gives where the copy lies."""
        names = (f"{path.name}.{number}" for number in itertools.count(1))
        return self.write(
            next(name for name in names if not self.find(name)), files.read_bytes(path)
        )

    def delete(self, file_name: str) -> None:
        for path in (place / file_name for place in self.places):
            try:
                if os.path.lexists(path) and self._may_use(path):
                    path.unlink()
            except OSError as error:
                raise RetroError(f"{path}: cannot delete it: {files.reason(error)}") from None

    def _write_in(self, place: Path, file_name: str, content: bytes) -> None:
        files.check_name(place)
        if not self._may_use(place):
            raise OSError(errno.ELOOP, "links are not followed there")
        place.mkdir(parents=True, exist_ok=True)
        path = place / file_name
        if self.is_users_own:
            path = Path(os.path.realpath(path))
        elif not os.path.lexists(place / MARK):
            files.replace(place / MARK, b"")
        files.replace(path, content)

    def _may_use(self, path: Path) -> bool:
        """A link that came with a download could lead to any of the user's files."""
        return self.is_users_own or Path(os.path.realpath(path)) == path


class SaveRoot(NamedTuple):
    """Where the programs of one folder have their save folders."""

    folder: Path  # This is the user's own folder, which holds the programs or their zip.
    inner: Path  # For programs in a zip, this is the zip's name and their folder's path in it.

    @classmethod
    def of(cls, folder: Path) -> "SaveRoot":
        outer = unpacked.outer_path(Path(os.path.realpath(folder)))
        zip_file = unpacked.on_disk(outer)
        if not unpacked.is_zip(zip_file):
            return cls(outer, Path())
        return cls(zip_file.parent, outer.relative_to(zip_file.parent))

    def lasting_parts(self) -> list[str]:
        """`inner` without a zip's single top folder, whose name often holds a version."""
        if not self.inner.parts:
            return []
        zip_name, *steps = self.inner.parts
        parts, folder = [zip_name], unpacked.of_zip(self.folder / zip_name)
        for step in steps:
            if not (folder.suffix.lower() == ".zip" and _is_single_folder(folder / step)):
                parts.append(folder_name(step))
            folder /= step
        return parts

    def save_folder(self, *names: str) -> SaveFolder:
        part = Path(*self.lasting_parts(), *names)
        places = [self.folder / FOLDER_NAME / part]
        if data := data_folder():
            label = f"{folder_name(self.folder.name[:40])}-{path_digest(self.folder)}"
            places.append(data / "folders" / label / part)
        return SaveFolder(tuple(places))


def _is_single_folder(folder: Path) -> bool:
    """A manual or a picture may lie beside it, but no other folder and no program."""
    others = (path for path in files.children(folder.parent) if path != folder)
    return not any(files.is_folder(p) or p.suffix.lower() in PROGRAM_SUFFIXES for p in others)


def save_folder_of(location: Location) -> SaveFolder:
    if chosen := location.options.saves:
        return SaveFolder((chosen,), is_users_own=True)
    name = folder_name(location.name)
    if location.is_bundled:  # An upgrade replaces the folder that a bundled ROM lies in.
        data = data_folder()
        return SaveFolder((data / "saves" / name,) if data else ())
    root = SaveRoot.of(location.folder)
    if location.stranger:  # One step deeper, it is no program's neighbour.
        return root.save_folder(folder_name(location.path.name), location.stranger.hex()[:8])
    return root.save_folder(name)


def folder_name(name: str) -> str:
    """Names that differ by more than case stay different, and every system can hold them."""
    name = _UNPORTABLE.sub(
        lambda match: _escaped(match[0]), unicodedata.normalize("NFC", name).lower()
    )
    return name if files.portable_name(name) == name else _escaped(name[0]) + name[1:]


def _escaped(character: str) -> str:
    return f"%{ord(character):02x}"


def file_name(kind: str, name: str) -> str:
    return f"{kind}_{name}.PTC"


def read_save(path: Path, kind: str) -> ptc.File:
    """Raises RetroError if it cannot be read, or is not a whole file of that kind."""
    data = files.read_bytes(path)
    with suppress(RetroError):
        if (file := ptc.parse(data, str(path))).kind == kind:
            return file
    raise RetroError(f"{path}: this save is damaged")


def data_folder() -> Path | None:
    with suppress(RetroError):  # There may be no home folder.
        return Path(os.path.realpath(files.user_folder("data")))
    return None


def path_digest(folder: Path, salt: bytes = b"") -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(folder)) + salt).hexdigest()[:16]


def modified(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
