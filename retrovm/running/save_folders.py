"""Where a program's saved files lie, and which of its neighbours' it sees.

Each program writes to a save folder of its own, which is named after it. It reads that first, and
else those of the programs beside it. The first release kept saves in the user's data folder under
the program's name, which unrelated programs may share. Those are read, and never changed.
"""

import errno
import hashlib
import itertools
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from retrovm.common import files
from retrovm.common.errors import RetroError, Warn
from retrovm.common.reader import Reader
from retrovm.devices.host import FileName
from retrovm.running import unpacked
from retrovm.running.loads import may_load
from retrovm.running.stand_in import StandIn

FOLDER_NAME = "retrovm-saves"
MAX_SAVED_FILES = 1000
SAVED = ".PTC"
DELETED = ".deleted"  # This empty file hides a save that lies where we cannot remove it.
_ENTRY = re.compile(r"([A-Z]{3})_([A-Z0-9_]{1,8})(\.PTC|\.deleted)")
# A full disk is not among these: it must not scatter a game's saves over two places.
_NOT_WRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EEXIST, errno.ENOTDIR)


class SaveFolder:
    """Saves in the given places. Each place after the first is for when that one is read-only."""

    def __init__(self, places: Iterable[Path], warn: Warn = lambda _: None) -> None:
        self._given_places, self._warn = list(places), warn

    def places(self) -> list[Path]:
        return self._given_places

    def entries(self) -> dict[FileName, Path]:
        """The latest save of each name, or the mark of its deletion."""
        found: dict[FileName, Path] = {}
        for place in self.places():
            found |= _entries_in(place)
        return found

    def paths(self) -> dict[FileName, Path]:
        return _saves_among(self.entries())

    def find(self, name: FileName) -> Path | None:
        return self.paths().get(name)

    def write(self, name: FileName, content: bytes) -> None:
        self._put(name, SAVED, content)

    def delete(self, name: FileName) -> None:
        for place in self.places():
            with suppress(OSError):
                _path(place, name, SAVED).unlink()
        if name in self.paths():
            self._put(name, DELETED, b"")

    def set_aside(self, path: Path) -> Path:
        """Keep a save that is about to be replaced. Gives where it now lies."""
        names = (path.with_name(f"{path.name}.{number}") for number in itertools.count(1))
        copy = next(name for name in names if not os.path.lexists(name))
        files.write_whole(copy, files.read_bytes(path))
        return copy

    def _put(self, name: FileName, suffix: str, content: bytes) -> None:
        places = self.places()
        if not places:
            raise RetroError("there is nowhere to save; name a folder with --saves or RETROVM_HOME")
        for place in places:
            try:
                _write_entry(place, name, suffix, content)
                break
            except OSError as error:
                problem = f"{place}: cannot save there: {files.reason(error)}"
                if place == places[-1] or error.errno not in _NOT_WRITABLE:
                    raise RetroError(problem) from None
                self._warn(f"{problem}; saves go to {places[-1]}")
        # Whatever else has this name is out of date, and could hide what was just written.
        for other in places:
            for stale in {_path(other, name, SAVED), _path(other, name, DELETED)}:
                if stale != _path(place, name, suffix):
                    with suppress(OSError):
                        stale.unlink()


class Store:
    """The places that hold the save folders of all the programs in one folder."""

    def __init__(self, folder: Path, warn: Warn) -> None:
        self._folder, self._within = _outside_the_cache(Path(os.path.realpath(folder)))
        self.warn = warn
        self._is_all_at_home = bool(os.environ.get("RETROVM_HOME"))
        self._stand_in: StandIn | None = None
        with suppress(RetroError):  # There may be no home folder.
            self._stand_in = StandIn(self._folder, warn)

    def places(self, owner: str) -> list[Path]:
        part = self._within / files.portable_name(owner)
        places = [self._stand_in.path / part] if self._stand_in else []
        if self._is_all_at_home:
            return places
        beside = self._folder / FOLDER_NAME / part
        if Path(os.path.realpath(beside)) != beside:
            self.warn(f"{beside}: links are not followed here; --saves can name any folder")
            return places
        return [beside, *places]

    def owners(self) -> set[str]:
        """The programs that have saved here, even if they have since been renamed or removed."""
        roots = [self._stand_in.path] if self._stand_in else []
        if not self._is_all_at_home:
            roots.append(self._folder / FOLDER_NAME)
        paths = [path for root in roots for path in files.children(root / self._within)]
        return {path.name for path in paths if files.is_folder(path)}

    def before_write(self) -> None:
        if self._stand_in and self._is_all_at_home:
            self._stand_in.mark_folder()

    def after_write(self) -> None:
        if self._stand_in:
            self._stand_in.note_origin()


class OwnSaves(SaveFolder):
    """One program's saves, laid over those that the first release kept for its name."""

    def __init__(self, store: Store, owner: str) -> None:
        super().__init__([], store.warn)
        self._store, self.owner = store, owner
        self.old = _old_saves(owner)

    def places(self) -> list[Path]:
        return self._store.places(self.owner)

    def entries(self) -> dict[FileName, Path]:
        return self.old | super().entries()

    def set_aside(self, path: Path) -> Path:
        if path in self.old.values():
            return path
        return super().set_aside(path)

    def _put(self, name: FileName, suffix: str, content: bytes) -> None:
        self._store.before_write()
        super()._put(name, suffix, content)
        self._store.after_write()


class SharedSaves(OwnSaves):
    """A program's own saves, laid over those of its neighbours."""

    def __init__(
        self,
        store: Store,
        owner: str,
        program: Path,
        present: dict[str, list[Path]],
        reader: Reader,
    ) -> None:
        """`present` are the programs that lie in the folder, by the names of their save folders."""
        super().__init__(store, owner)
        self._reader = reader
        self._program, self._present = program, present
        known = {files.portable_name(name) for name in (owner, *present)}
        others = (present.keys() - {owner}) | (store.owners() - known)
        self._neighbours = [OwnSaves(store, other) for other in sorted(others)]

    def entries(self) -> dict[FileName, Path]:
        theirs: dict[FileName, Path] = {}
        for neighbour in self._neighbours:
            theirs |= neighbour.paths()
        return theirs | super().entries()

    def find(self, name: FileName) -> Path | None:
        own, theirs = super().entries().get(name), self._theirs(name)
        if not own:
            return self._borrow(name, theirs)
        if own.suffix == DELETED:
            return None
        for owner, path in theirs.items():
            is_news = own in self.old.values() or _modified(path) > _modified(own)
            if is_news and self.places() and _content(path) != _content(own):
                self._warn(
                    f"{self.owner} keeps its own {name[1]}; to use the one that {owner} saved, "
                    f"copy {path} to {_path(self.places()[0], name, SAVED)}"
                )
        return own

    def write(self, name: FileName, content: bytes) -> None:
        """A file that a program cannot load is meant for its neighbours, as an installer's is.

        A neighbour reads its own file of that name first, so that is replaced too."""
        handed_before = _content(super().entries().get(name))
        super().write(name, content)
        holders = [neighbour for neighbour in self._neighbours if name in neighbour.entries()]
        if not holders or may_load(self._program, name[1], self._reader):
            return
        for neighbour in holders:
            programs = self._present.get(neighbour.owner, [])
            if not any(may_load(program, name[1], self._reader) for program in programs):
                continue
            earlier = neighbour.find(name)
            if earlier and _content(earlier) not in (content, handed_before):
                kept = neighbour.set_aside(earlier)
                self._warn(f"{name[1]} replaces that of {neighbour.owner}, which is kept as {kept}")
            neighbour.write(name, content)

    def _theirs(self, name: FileName) -> dict[str, Path]:
        return {other.owner: path for other in self._neighbours if (path := other.find(name))}

    def _borrow(self, name: FileName, theirs: dict[str, Path]) -> Path | None:
        """A program that is gone may be this one under an earlier name, so it comes first."""
        if not theirs:
            return None
        gone = [owner for owner in theirs if owner not in self._present]
        lender = max(gone or theirs, key=lambda owner: _modified(theirs[owner]))
        message = f"{self.owner} has not saved {name[1]}, so it loads the one that {lender} saved"
        if others := [str(path) for owner, path in theirs.items() if owner != lender]:
            message += f"; there is also {' and '.join(others)}"
        self._warn(message)
        return theirs[lender]


def of_bundled(owner: str) -> SaveFolder:
    """A bundled ROM saves in the user's folder, because an upgrade replaces its own."""
    with suppress(RetroError):  # There may be no home folder.
        return SaveFolder([_old_folder(owner)])
    return SaveFolder([])


def owner_for(stem: str) -> str:
    """What a program's save folder is called, now as in the first release."""
    return re.sub(r"[^\w-]", "_", stem.lower())


def _outside_the_cache(folder: Path) -> tuple[Path, Path]:
    """The user's folder that has this one's saves, and their place among its save folders.

    A folder in a zip saves beside the zip. Its digest keeps apart names that only look alike."""
    outer = unpacked.outer_path(folder)
    if outer == folder or files.is_folder(outer):
        return outer, Path()
    zip_file = unpacked.on_disk(folder)
    if files.is_folder(zip_file):  # The zip has been removed while its program runs.
        zip_file /= outer.relative_to(zip_file).parts[0]
    inner = outer.relative_to(zip_file)
    digest = hashlib.sha256(os.fsencode(inner.as_posix())).hexdigest()[:8]
    label = owner_for("-".join(inner.parts))[-40:] or "top"
    return zip_file.parent, Path(zip_file.name, f"{label}-{digest}")


def _old_folder(owner: str) -> Path:
    return files.user_folder("data") / "saves" / owner


def _old_saves(owner: str) -> dict[FileName, Path]:
    with suppress(RetroError):  # There may be no home folder.
        return _saves_among(_entries_in(_old_folder(owner)))
    return {}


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


def _modified(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


def _content(path: Path | None) -> bytes | None:
    with suppress(RetroError):
        return files.read_bytes(path) if path else None
    return None


def _write_entry(place: Path, name: FileName, suffix: str, content: bytes) -> None:
    present = _entries_in(place)
    if name not in present and len(_saves_among(present)) >= MAX_SAVED_FILES and suffix == SAVED:
        raise RetroError(f"{place}: a save folder holds at most {MAX_SAVED_FILES} files")
    files.check_name(place)
    place.mkdir(parents=True, exist_ok=True)
    path = _path(place, name, suffix)
    # A link that `_entries_in` accepts is the user's own, and is followed. Any other is replaced.
    files.replace(Path(os.path.realpath(path)) if present.get(name) == path else path, content)


def _path(place: Path, name: FileName, suffix: str) -> Path:
    return place / ("_".join(name) + suffix)
