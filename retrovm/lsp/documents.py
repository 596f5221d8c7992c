"""The texts that are open in the editor, and the columns of the protocol, which are in UTF-16."""

import re
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import cast

from retrovm.errors import RetroError
from retrovm.host import input_files
from retrovm.lsp.analysis import Language, file_key

# The module of each language, by the editor's name for it or else by a file's suffix.
_LANGUAGES = {
    "retrovm-asm": "assembly",
    ".asm": "assembly",
    "retrovm-basic": "basic",
    ".bas": "basic",
}
_LINE_END = re.compile(r"\r\n?|\n")


def language_of(path: Path, language_id: str = "") -> str | None:
    return _LANGUAGES.get(language_id) or _LANGUAGES.get(path.suffix.lower())


def load_language(name: str) -> Language:
    return cast(Language, import_module(f"retrovm.lsp.{name}"))


def to_utf16(line: str, column: int) -> int:
    if line.isascii():
        return column
    return len(line[:column].encode("utf-16-le", "surrogatepass")) // 2


def from_utf16(line: str, units: int) -> int:
    if line.isascii():
        return min(units, len(line))
    before = line.encode("utf-16-le", "surrogatepass")[: 2 * units]
    return len(before.decode("utf-16-le", "surrogatepass"))


def read_text(file: str, texts: Mapping[str, str]) -> str:
    """A file as the editor has it. One that cannot be read is empty."""
    try:
        return texts[file] if file in texts else input_files.read_text(Path(file))
    except RetroError:
        return ""


def read_lines(file: str, texts: Mapping[str, str]) -> list[str]:
    return _LINE_END.split(read_text(file, texts))


class Document:
    """pygls has such a class too, but it ends a line at a form feed, and is slow on a huge text."""

    def __init__(self, uri: str, path: Path, language: str, version: int, text: str) -> None:
        self.uri = uri
        self.path = path  # as the editor spells it
        self.file = file_key(path)
        self.language = language
        self.version = version
        self.main: str | None = None  # the file of its program, once that is known
        self.replace_all(text)

    def replace_all(self, text: str) -> None:
        self.lines = _LINE_END.split(text)
        self._text: str | None = None

    def replace(self, start: tuple[int, int], end: tuple[int, int], text: str) -> None:
        """Makes a new list of lines, so an analysis can keep the one that it was made from."""
        (first, start_column), (last, end_column) = self.locate(*start), self.locate(*end)
        changed = self.lines[first][:start_column] + text + self.lines[last][end_column:]
        self.lines = self.lines[:first] + _LINE_END.split(changed) + self.lines[last + 1 :]
        self._text = None

    def locate(self, line: int, units: int) -> tuple[int, int]:
        """The line and column of a position of the protocol, which may be past the end."""
        if line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        return line, from_utf16(self.lines[line], units)

    @property
    def text(self) -> str:
        if self._text is None:
            self._text = "\n".join(self.lines)
        return self._text
