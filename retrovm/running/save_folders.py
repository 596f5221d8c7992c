"""Where a program's saved files lie.

The programs in one folder share their saves, as programs on one handheld do. The saves lie in that
folder too, so moving, copying and editing need no bookkeeping. The first release kept them in the
user's data folder under the program's name, which unrelated programs may share. Those old saves
are therefore read, and never changed.
"""

import errno
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from retrovm.common import files
from retrovm.common.errors import RetroError, Warn
from retrovm.devices.host import FileName
from retrovm.running.stand_in import StandIn

FOLDER_NAME = "retrovm-saves"
MAX_SAVED_FILES = 1000
SAVED = ".PTC"
DELETED = ".deleted"  # an empty file, which hides a save that lies where we cannot remove it
_ENTRY = re.compile(r"([A-Z]{3})_([A-Z0-9_]{1,8})(\.PTC|\.deleted)")
# A full disk is not among these: it must not scatter a game's saves over two places.
_NOT_WRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EEXIST, errno.ENOTDIR)


class SaveFolder:
    """A folder of saves, laid over the old saves that it has not yet replaced or deleted.

    `places` are that folder, and then its stand-in for when it is read-only."""

    def __init__(
        self,
        places: Sequence[Path],
        old: dict[FileName, Path] | None = None,
        warn: Warn = lambda _: None,
        after_write: Callable[[], None] = lambda: None,
    ) -> None:
        self._places, self._old = places, old or {}
        self._warn, self._after_write = warn, after_write

    @property
    def _main_place(self) -> Path:
        if not self._places:
            raise RetroError("there is nowhere to save; name a folder with --saves or RETROVM_HOME")
        return self._places[0]

    def entries(self) -> dict[FileName, Path]:
        """The latest save of each name, or the mark of its deletion."""
        found = dict(self._old)
        for place in self._places:
            found |= _entries_in(place)
        return found

    def paths(self) -> dict[FileName, Path]:
        return _saves_among(self.entries())

    def find(self, name: FileName) -> Path | None:
        return self.paths().get(name)

    def write(self, name: FileName, content: bytes) -> None:
        self._put(name, SAVED, content)

    def delete(self, name: FileName) -> None:
        for place in self._places:
            with suppress(OSError):
                _path(place, name, SAVED).unlink()
        if name in self.paths():
            self._put(name, DELETED, b"")

    def _put(self, name: FileName, suffix: str, content: bytes) -> None:
        for place in [self._main_place, *self._places[1:]]:
            try:
                _write_entry(place, name, suffix, content)
                break
            except OSError as error:
                problem = f"{place}: cannot save there: {files.reason(error)}"
                if place == self._places[-1] or error.errno not in _NOT_WRITABLE:
                    raise RetroError(problem) from None
                self._warn(f"{problem}; saves go to {self._places[-1]}")
        # Whatever else has this name is out of date, and could hide what was just written.
        for other in self._places:
            for stale in {_path(other, name, SAVED), _path(other, name, DELETED)}:
                if stale != _path(place, name, suffix):
                    with suppress(OSError):
                        stale.unlink()
        self._after_write()


class SharedSaves(SaveFolder):
    """The saves of all the programs in a folder, as one of them sees them.

    Where two of the programs each have an old save of one name, sharing that name would lose one
    of the two. Each then keeps it apart."""

    def __init__(self, folder: Path, old_name: str, neighbours: Iterable[str], warn: Warn) -> None:
        """`neighbours` are the old names of the programs in the folder."""
        own = _old_saves(old_name)
        theirs: dict[FileName, list[Path]] = {}
        for neighbour in sorted(set(neighbours) - {old_name}):
            for name, path in _old_saves(neighbour).items():
                theirs.setdefault(name, []).append(path)
        old = {name: paths[0] for name, paths in theirs.items() if len(paths) == 1} | own
        self._undecided = {name: paths for name, paths in theirs.items() if name not in old}
        places, after_write = _places(folder, Path(), warn)
        super().__init__(places, old, warn, after_write)

        # An old save is marked here once this program has replaced it with a shared one.
        own_name = files.portable_name(old_name)
        self._unreplaced = _part(folder, Path("replaced", own_name), own, warn)
        apart = Path("apart", own_name)
        contested = theirs.keys() | _part(folder, apart, {}, warn).entries().keys()
        kept = {name: path for name, path in self._unreplaced.paths().items() if name in contested}
        self._apart = _part(folder, apart, kept, warn)

    def entries(self) -> dict[FileName, Path]:
        return super().entries() | self._apart.entries()

    def find(self, name: FileName) -> Path | None:
        path, own = super().find(name), self._unreplaced.find(name)
        if name not in self.entries() and name in self._undecided:
            listed = " or ".join(map(str, self._undecided[name]))
            self._warn(f"{name[1]} could mean {listed}; copy the right one to {self._main_place}")
        elif own and path != own and name not in self._apart.entries():
            self._warn(f"another program here has changed {name[1]}; the earlier save is {own}")
        return path

    def write(self, name: FileName, content: bytes) -> None:
        if name in self._apart.entries():
            self._apart.write(name, content)
        else:
            super().write(name, content)
            self._unreplaced.delete(name)

    def delete(self, name: FileName) -> None:
        if name in self._apart.entries():
            self._apart.delete(name)
        else:
            super().delete(name)
            self._unreplaced.delete(name)


def of_bundled(name: str) -> SaveFolder:
    """A bundled ROM saves in the user's folder, because an upgrade replaces its own."""
    with suppress(RetroError):  # there is no home folder
        return SaveFolder([_old_folder(name)])
    return SaveFolder([])


def of_stranger(program: Path, old_name: str | None, warn: Warn) -> SaveFolder:
    """A ROM, a state or a recording shares with nothing."""
    old = _old_saves(old_name) if old_name else {}
    return _part(program.parent, Path("roms", program.name), old, warn)


def old_name_for(stem: str) -> str:
    """What the first release called the save folder of a program."""
    return re.sub(r"[^\w-]", "_", stem.lower())


def _old_folder(old_name: str) -> Path:
    return files.user_folder("data") / "saves" / old_name


def _entries_in(folder: Path) -> dict[FileName, Path]:
    found = {}
    for path in files.children(folder):
        match = _ENTRY.fullmatch(path.name)
        # A link that came with a download could lead to any of the user's files.
        if match and not (FOLDER_NAME in folder.parts and os.path.islink(path)):  # noqa: PTH114
            name = match[1], match[2]
            if match[3] == SAVED or name not in found:
                found[name] = path
    return found


def _saves_among(entries: dict[FileName, Path]) -> dict[FileName, Path]:
    return {name: path for name, path in entries.items() if path.suffix == SAVED}


def _old_saves(old_name: str) -> dict[FileName, Path]:
    with suppress(RetroError):  # there is no home folder
        return _saves_among(_entries_in(_old_folder(old_name)))
    return {}


def _part(folder: Path, part: Path, old: dict[FileName, Path], warn: Warn) -> SaveFolder:
    places, after_write = _places(folder, part, warn)
    return SaveFolder(places, old, warn, after_write)


def _places(folder: Path, part: Path, warn: Warn) -> tuple[list[Path], Callable[[], None]]:
    """Where a part of a folder's saves can lie, and what to do after writing there."""
    folder = Path(os.path.realpath(folder))
    beside = folder / FOLDER_NAME / part
    places = [beside]
    if Path(os.path.realpath(beside)) != beside:
        warn(f"{folder / FOLDER_NAME}: links are not followed here; --saves can name any folder")
        places = []
    try:
        stand_in = StandIn(folder)
    except RetroError:  # there is no home folder
        return places, lambda: None
    return [*places, stand_in.path / part], stand_in.note_origin


def _write_entry(place: Path, name: FileName, suffix: str, content: bytes) -> None:
    present = _entries_in(place)
    if name not in present and len(_saves_among(present)) >= MAX_SAVED_FILES and suffix == SAVED:
        raise RetroError(f"{place}: a save folder holds at most {MAX_SAVED_FILES} files")
    files.check_name(place)
    place.mkdir(parents=True, exist_ok=True)
    files.sweep(place)
    path = _path(place, name, suffix)
    # A link that `_entries_in` accepts is the user's own, and is followed. Any other is replaced.
    files.replace(Path(os.path.realpath(path)) if present.get(name) == path else path, content)


def _path(place: Path, name: FileName, suffix: str) -> Path:
    return place / ("_".join(name) + suffix)
