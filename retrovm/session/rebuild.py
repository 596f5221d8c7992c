"""Watches a program's files, and builds it again when one is saved."""

import time
from collections.abc import Hashable, Iterable
from pathlib import Path

from retrovm.errors import SourceError
from retrovm.host.location import OpenOptions
from retrovm.host.program import Program, open_program
from retrovm.system import files

POLL_SECONDS = 0.1

Stamp = Hashable  # A file's stamp changes whenever the file does.


class Rebuilder:
    def __init__(self, name: str | Path, options: OpenOptions) -> None:
        self._name, self._options = name, options
        self._built: dict[Path, Stamp] = {Path(name): None}
        self._seen = self._built
        self._next_look = 0.0

    def build(self) -> Program:
        """Raises RetroError, after which `changed` waits for the next save."""
        # Stamps from before the build, so that a save during it is not missed.
        stamps, sources = self._stamps(), list(self._built)
        try:
            program = open_program(self._name, self._options)
            self._name, sources = program.path, list(program.sources)
            return program
        except SourceError as error:
            sources += error.sources
            raise
        finally:
            self._built = self._seen = {path: stamps.get(path, _stamp(path)) for path in sources}

    def follow(self, paths: Iterable[Path]) -> None:
        """Until the next build, also watch these files, which the running program has read."""
        stamps = {path: _stamp(path) for path in paths if path not in self._built}
        self._built, self._seen = self._built | stamps, self._seen | stamps

    def changed(self) -> bool:
        """True once a change has stood for two looks, since an editor may save in steps."""
        if time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + POLL_SECONDS
        before, self._seen = self._seen, self._stamps()
        is_settled = self._seen == before
        return is_settled and self._seen != self._built

    def is_stale(self) -> bool:
        """Whether a file differs from the last build's, however recently it was saved."""
        return self._stamps() != self._built

    def _stamps(self) -> dict[Path, Stamp]:
        return {path: _stamp(path) for path in self._built}


def _stamp(path: Path) -> Stamp:
    """A folder goes by the files in it, because its own time changes when the program saves."""
    if not files.is_folder(path):
        return files.stamp(path)
    return tuple(
        (child.name, files.stamp(child))
        for child in files.children(path)
        if not files.is_folder(child) and child.suffix != ".state"
    )
