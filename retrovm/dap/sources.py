"""Which of the editor's files is which source of the ROM."""

import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

from retrovm.dap.fields import Fields
from retrovm.dap.wire import Json
from retrovm.errors import RetroError, check_range
from retrovm.formats.file_types import FileType
from retrovm.formats.text import decode_unchecked
from retrovm.host import input_files
from retrovm.symbols import Source, SourceMap, SourcePlace
from retrovm.system import files


class Dialect(NamedTuple):
    """How this editor counts lines and columns, and names files."""

    first_line: int = 1
    first_column: int = 1
    has_uris: bool = False

    @classmethod
    def of(cls, initialize: Fields) -> "Dialect":
        return cls(
            1 if initialize.flag("linesStartAt1", True) else 0,
            1 if initialize.flag("columnsStartAt1", True) else 0,
            initialize.text("pathFormat", "path") == "uri",
        )

    def line(self, line: int) -> int:
        return line - 1 + self.first_line

    def column(self, column: int) -> int:
        return column - 1 + self.first_column

    def file(self, path: Path) -> Json:
        return {"name": path.name, "path": path.as_uri() if self.has_uris else str(path)}

    def path(self, text: str) -> str:
        return url2pathname(urlparse(text).path) if self.has_uris else text


class Sources:
    """A source that is in no file of the user's goes by reference, which is its index plus 1."""

    def __init__(self, source_map: SourceMap, program: Path, dialect: Dialect) -> None:
        self.dialect = dialect
        self._map = source_map
        self._paths = [_file_of(source, program.absolute()) for source in source_map.sources]

    def describe(self, index: int) -> Json:
        source = self._map.sources[index]
        if path := self._paths[index]:
            return self.dialect.file(path)
        described: Json = {"name": source.name}
        if source.text:
            described["sourceReference"] = index + 1
        if source.library or not source.text:
            described["presentationHint"] = "deemphasize"
        return described

    def locate(self, place: SourcePlace) -> Json:
        """The fields by which the protocol names a line. Code without source has none."""
        if place.source < 0:
            return {}
        return {"source": self.describe(place.source), "line": self.dialect.line(place.line)}

    def find(self, source: Fields) -> int:
        if reference := source.number("sourceReference", 0):
            return self._index(reference)
        wanted = self.dialect.path(source.text("path"))
        for index, path in enumerate(self._paths):
            if path and _is_same_file(path, wanted):
                return index
        raise RetroError("the running program has no code from this file")

    def content(self, reference: int) -> Json:
        language = "basic" if self._is_basic(self._index(reference)) else "asm"
        text = self._map.sources[reference - 1].text
        return {"content": text, "mimeType": f"text/x-retrovm-{language}"}

    def _is_basic(self, index: int) -> bool:
        return self._map.is_basic and not self._map.sources[index].library

    def _index(self, reference: int) -> int:
        return check_range("a source's reference", reference, 1, len(self._paths)) - 1


def _file_of(source: Source, program: Path) -> Path | None:
    """Beside a built ROM, a file counts only while it still has the text that the ROM has."""
    if source.library:
        return None
    path = Path(os.path.normpath(program.parent / source.name))
    try:
        path = files.as_on_disk(path)
        file = input_files.read(path)
        if file.type is not FileType.OTHER:
            return None
        if input_files.peek(program).type is FileType.OTHER or not source.text:
            return path
    except RetroError:
        return None
    lines = decode_unchecked(file.data).text.rstrip().splitlines()
    return path if lines == source.text.rstrip().splitlines() else None


def _is_same_file(path: Path, other: str) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False
