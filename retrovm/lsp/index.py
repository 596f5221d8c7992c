"""An analysis, arranged for quick answers and with its columns in UTF-16.

The server can answer nothing while it unpickles one. So whatever a huge source has millions of is
kept in arrays and bytes, which load at the speed of a copy.
"""

import pickle
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from retrovm.lsp.analysis import Analysis, NameInfo, NameUse, Section, TextRange, Texts, file_key
from retrovm.lsp.documents import read_lines, to_utf16

MAX_SECTIONS = 2000  # in the outline of one file, nested ones included


class _Uses:
    """The references in one file, in order, as a column for each of their fields."""

    def __init__(self) -> None:
        self.lines = array("i")
        self.starts = array("i")
        self.ends = array("i")
        self.definitions = array("i")

    def add(self, place: TextRange, definition: int) -> None:
        self.lines.append(place.line)
        self.starts.append(place.start)
        self.ends.append(place.end)
        self.definitions.append(definition)

    def place(self, file: str, row: int) -> TextRange:
        return TextRange(file, self.lines[row], self.starts[row], self.ends[row])


class _Depths:
    """The stack's depths in one file, in order."""

    def __init__(self) -> None:
        self.lines = array("i")
        self.columns = array("i")
        self.depths = array("i")


class _Columns:
    """Turns the columns of places into UTF-16."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._lines: dict[str, list[str]] = {}

    def place(self, place: TextRange) -> TextRange:
        if place.file not in self._lines:
            self._lines[place.file] = read_lines(place.file, self._texts)
        lines = self._lines[place.file]
        if place.line >= len(lines) or lines[place.line].isascii():
            return place
        line = lines[place.line]
        return place._replace(start=to_utf16(line, place.start), end=to_utf16(line, place.end))

    def section(self, section: Section) -> Section:
        children = tuple(self.section(child) for child in section.children[:MAX_SECTIONS])
        return section._replace(place=self.place(section.place), children=children)


class Index:
    def __init__(self, language: str, analysis: Analysis, texts: Texts) -> None:
        columns = _Columns(texts)
        self.language = language
        self.files = set(analysis.files)
        # The program's own path to each file that it depends on, by `file_key`.
        self.inputs = {file: Path(file) for file in analysis.files}
        self.inputs |= {file_key(path): path for path in reversed(analysis.inputs)}
        self.is_complete = analysis.is_complete
        self.problems = [p._replace(place=columns.place(p.place)) for p in analysis.problems]
        self.outlines: dict[str, list[Section]] = defaultdict(list)
        self._names = [d.name.lower() if d.place else "" for d in analysis.definitions]
        self._definitions: list[bytes] = []
        self._uses: dict[str, _Uses] = defaultdict(_Uses)
        self._depths: dict[str, _Depths] = defaultdict(_Depths)

        uses = dict(analysis.references)
        for number, definition in enumerate(analysis.definitions):
            if definition.place:
                uses.setdefault(definition.place, number)
                definition = definition._replace(place=columns.place(definition.place))
            self._definitions.append(pickle.dumps(definition))
        for place in sorted(uses):
            self._uses[place.file].add(columns.place(place), uses[place])
        for place, depth in sorted(analysis.depths):
            rows = self._depths[place.file]
            rows.lines.append(place.line)
            rows.columns.append(columns.place(place).end)
            rows.depths.append(depth)
        sizes: dict[str, int] = defaultdict(int)
        for section in analysis.outline:
            if sizes[section.place.file] < MAX_SECTIONS:
                sizes[section.place.file] += 1 + len(section.children)
                self.outlines[section.place.file].append(columns.section(section))

    def definition(self, number: int) -> NameInfo:
        definition: NameInfo = pickle.loads(self._definitions[number])
        return definition

    def definitions(self, containing: str = "") -> Iterator[NameInfo]:
        """Those that have a place, and that text in their names."""
        for number, name in enumerate(self._names):
            if name and containing in name:
                yield self.definition(number)

    @property
    def definition_count(self) -> int:
        return len(self._definitions)

    def reference_at(self, file: str, line: int, column: int) -> NameUse | None:
        """A caret just after a word is still on it, unless another begins there."""
        uses = self._uses[file]
        first, end = bisect_left(uses.lines, line), bisect_right(uses.lines, line)
        row = bisect_right(uses.starts, column, first, end) - 1
        if row < first or column > uses.ends[row]:
            return None
        return NameUse(uses.place(file, row), uses.definitions[row])

    def places_of(self, definition: int) -> Iterator[TextRange]:
        for file, uses in self._uses.items():
            for row, number in enumerate(uses.definitions):
                if number == definition:
                    yield uses.place(file, row)

    def depths(
        self, file: str, first_line: int = 0, last_line: int = sys.maxsize
    ) -> Iterator[tuple[int, int, int]]:
        """Each line, the column where its code ends, and the stack's depth there."""
        rows = self._depths[file]
        for row in range(bisect_left(rows.lines, first_line), bisect_right(rows.lines, last_line)):
            yield rows.lines[row], rows.columns[row], rows.depths[row]
