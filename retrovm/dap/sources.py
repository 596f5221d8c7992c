"""Which of the editor's files is which source of the ROM."""

import os
from pathlib import Path

from retrovm.dap.dialect import Dialect
from retrovm.dap.fields import Fields
from retrovm.dap.wire import Json
from retrovm.errors import RetroError, check_range
from retrovm.formats.file_types import FileType
from retrovm.formats.text import decode_unchecked
from retrovm.host import input_files
from retrovm.symbols import Source, SourceMap, SourcePlace
from retrovm.system import files


class Sources:
    """A source that is in no file of the user's goes by reference, which is its index plus 1."""

    def __init__(self, source_map: SourceMap, program: Path, dialect: Dialect) -> None:
        """`program` is a whole path, as the editor would spell it."""
        self.dialect = dialect
        self._map = source_map
        self._paths = [_file_of(source, program) for source in source_map.sources]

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
                self._paths[index] = Path(wanted).absolute()  # It may know a link that we do not.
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


def without_dots(path: Path) -> Path:
    """Links stay as the editor knows them, unless a `..` follows one and so does not lead back."""
    short, real = os.path.normpath(path), os.path.realpath(path)
    return Path(short if os.path.realpath(short) == real else real)


def _file_of(source: Source, program: Path) -> Path | None:
    """Beside a built ROM, a file counts only while it still has the text that the ROM has."""
    if source.library:
        return None
    path = without_dots(program.parent / source.name)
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
