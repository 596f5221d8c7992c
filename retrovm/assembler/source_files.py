"""The assembler's only way to a file, and the list of the files that it has asked for."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from retrovm.assembler.lexer import Line, Mistake, SourceFile, host_text, tokenize
from retrovm.formats.text import DecodedText, decode, split_lines
from retrovm.system import files


class SourceFiles:
    """Reads the disk. Each method raises RetroError for a path that fits two files."""

    def __init__(
        self,
        unsaved: Mapping[str, str] | None = None,
        already_read: Mapping[Path, bytes] | None = None,
    ) -> None:
        """`unsaved` has an editor's texts by their real paths. Both stand in for the disk."""
        self.paths: list[Path] = []  # A missing file is here too, so that a watcher sees it appear.
        self._listed: set[Path] = set()
        self._unsaved = unsaved or {}
        self._already_read = already_read or {}

    def find(self, path: Path) -> Path:
        """The path as the disk spells it, which joins `paths`."""
        path = files.as_on_disk(path)
        if path not in self._listed:
            self._listed.add(path)
            self.paths.append(path)
        return path

    def identity(self, path: Path) -> str:
        """This is the same for all the paths that lead to one file."""
        return os.path.realpath(self.find(path))

    def exists(self, path: Path) -> bool:
        return os.path.lexists(self.find(path)) or self.identity(path) in self._unsaved

    def read_bytes(self, path: Path, limit: int = files.MAX_FILE_BYTES) -> bytes:
        found = self.find(path)
        if path in self._already_read:
            return self._already_read[path]
        return files.read_bytes(found, limit)

    def read_text(self, path: Path) -> DecodedText:
        unsaved = self._unsaved.get(self.identity(path))
        if unsaved is not None:
            return DecodedText(unsaved, None)
        return decode(self.read_bytes(path), str(path))

    def names_beside(self, path: Path) -> list[str]:
        """The names in its folder, to suggest in place of one that is missing."""
        return [other.name for other in files.children(files.as_on_disk(path.parent))]


def included_names(text: str) -> list[str]:
    """The names that a source's `.include` lines write, whether or not an `.if` skips them."""
    lines = [line for line in split_lines(text) if ".include" in line.lower()]
    file = SourceFile("", "", Path(), lines)
    names = []
    for number in range(1, len(lines) + 1):
        tokens = [token for token in tokenize(Line(file, number)) if token.kind != "label"]
        if len(tokens) > 1 and tokens[0].word == ".include" and tokens[1].kind == "string":
            with suppress(Mistake):
                names.append(host_text(tokens[1]))
    return names
