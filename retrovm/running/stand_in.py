"""A place in the user's data folder for the saves of a folder that does not hold them itself."""

import hashlib
import os
import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from retrovm.common import files
from retrovm.common.errors import RetroError, Warn

NOTE = "origin.txt"  # It holds the folder's fingerprint, and on the next line its path.
MARK = "retrovm-saves.id"  # It holds a random word, which is moved or copied with the folder.
SAMPLE_BYTES = 1 << 16


class StandIn:
    """It goes by the folder's path and mark. A folder that has moved is recognised by its mark,
    or, if it cannot be marked, by what it holds."""

    def __init__(self, folder: Path, warn: Warn) -> None:
        """Raises RetroError if the user has no home."""
        self._folder, self._all = folder, files.user_folder("data") / "folders"
        if not files.is_folder(self.path):
            self._follow(warn)

    @property
    def path(self) -> Path:
        key = os.fsencode(os.path.normcase(self._folder)) + _mark_of(self._folder)
        return self._all / hashlib.sha256(key).hexdigest()[:16]

    def mark_folder(self) -> None:
        """Call this before a save. A folder that already has saves without a mark gets none."""
        if not (_mark_of(self._folder) or files.is_folder(self.path)):
            with suppress(OSError):
                files.replace(self._folder / MARK, os.urandom(16).hex().encode())

    def note_origin(self) -> None:
        """Call this after a save. It does nothing for a folder that has needed no stand-in."""
        if files.is_folder(self.path):
            note = self._fingerprint + b"\n" + os.fsencode(self._folder)
            if files.read_head(self.path / NOTE, SAMPLE_BYTES) != note:
                with suppress(RetroError):
                    files.write_whole(self.path / NOTE, note)

    def _follow(self, warn: Warn) -> None:
        """Take over the saves of a folder that has moved here, or copy those of its original."""
        mark, originals = _mark_of(self._folder), []
        with suppress(OSError):
            for other in files.children(self._all):
                fingerprint, _, name = files.read_head(other / NOTE, SAMPLE_BYTES).partition(b"\n")
                origin = Path(os.fsdecode(name))
                if origin == self._folder and not mark:
                    warn(f"{origin} has no {MARK}; earlier saves from there lie in {other}")
                if not name or fingerprint != self._fingerprint:
                    continue
                if not os.path.lexists(origin) or _mark_of(origin) != mark:
                    other.rename(self.path)
                    break
                originals.append(other)
            else:
                if mark and originals:
                    shutil.copytree(max(originals, key=_last_saved), self.path)
        self.note_origin()

    @property
    def _fingerprint(self) -> bytes:
        return _mark_of(self._folder) or self._digest_of_files

    @cached_property
    def _digest_of_files(self) -> bytes:
        digest = hashlib.sha256()
        for path in files.children(self._folder):
            if sample := files.read_head(path, SAMPLE_BYTES):
                digest.update(os.fsencode(path.name) + b"\0" + sample)
        return digest.hexdigest().encode()


def _mark_of(folder: Path) -> bytes:
    return files.read_head(folder / MARK, 32).hex().encode()


def _last_saved(stand_in: Path) -> int:
    return max(path.stat().st_mtime_ns for path in files.children(stand_in))
