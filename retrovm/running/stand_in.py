"""A place in the user's data folder for the saves of a folder that cannot be written to."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from retrovm.common import files
from retrovm.common.errors import RetroError

NOTE = "origin.txt"  # the fingerprint of the folder, and on the next line its path
SAMPLE_BYTES = 1 << 16


class StandIn:
    """It goes by the folder's path. A folder that has moved is recognised by what it holds."""

    def __init__(self, folder: Path) -> None:
        """Raises RetroError if the user has no home."""
        self._folder = folder
        digest = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()
        self.path = files.user_folder("data") / "read-only-saves" / digest[:16]
        if not files.is_folder(self.path):
            self._follow_move()

    def note_origin(self) -> None:
        """Call this after a save. It does nothing for a folder that has needed no stand-in."""
        if files.is_folder(self.path):
            note = self._fingerprint + b"\n" + os.fsencode(self._folder)
            if files.read_head(self.path / NOTE, SAMPLE_BYTES) != note:
                with suppress(RetroError):
                    files.write_whole(self.path / NOTE, note)

    def _follow_move(self) -> None:
        for other in files.children(self.path.parent):
            fingerprint, _, origin = files.read_head(other / NOTE, SAMPLE_BYTES).partition(b"\n")
            if origin and not os.path.lexists(origin) and fingerprint == self._fingerprint:
                with suppress(OSError):
                    other.rename(self.path)
                self.note_origin()
                return

    @cached_property
    def _fingerprint(self) -> bytes:
        digest = hashlib.sha256()
        for path in files.children(self._folder):
            if sample := files.read_head(path, SAMPLE_BYTES):
                digest.update(os.fsencode(path.name) + b"\0" + sample)
        return digest.hexdigest().encode()
