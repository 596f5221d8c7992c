"""The source, with the word that runs next and the breakpoints. Its heading lists the files."""

from collections.abc import Collection
from pathlib import PurePath

from PIL import Image, ImageDraw

from retrovm.debugger.code_view import CallView, WordPlace
from retrovm.symbols import SourceMap
from retrovm.window.code.style import (
    RED,
    ROW,
    SELECTED,
    TEXT,
    clamp_scroll,
    scroll_bar,
    write,
    write_right,
)
from retrovm.window.code.syntax import coloured
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, shorten
from retrovm.window.theme import LIT
from retrovm.window.viewers.view import DIM, FAINT, RULE, WELL, fill

TITLE = 14  # This is the height of the heading.
DOT_WIDTH = 13
TAB = 4
CONTEXT_ROWS = 2  # The word is kept this far from the upper and the lower edge.


class SourcePane:
    def __init__(self, source_map: SourceMap) -> None:
        self.source = 0 if source_map.sources else -1
        self.first_row = 0
        self.lists_files = False
        self._map = source_map
        self._files = sorted(
            (index for index, source in enumerate(source_map.sources) if source.text),
            key=lambda index: source_map.sources[index].library,
        )
        self._first_file = 0
        self._box = Rect(0, 0, 0, 0)
        self._wanted: WordPlace | None = None  # The next picture scrolls to it.

    @property
    def has_text(self) -> bool:
        return bool(self._map.lines(self.source))

    def follow(self, word: WordPlace) -> None:
        self._wanted, self.lists_files = word, False

    def scroll(self, rows: int) -> None:
        if self.lists_files:
            self._first_file += rows
        else:
            self.first_row += rows

    def click(self, y: int) -> int | None:
        """Gives the number of the line that is there, if any."""
        row = self._row_at(y)
        if row < 0:
            self.lists_files = not self.lists_files
        elif self.lists_files:
            for source in self._files[self._first_file + row :][:1]:
                if source != self.source:
                    self.source, self.first_row = source, 0
                self.lists_files = False
        elif row < self._rows and self.first_row + row < len(self._map.lines(self.source)):
            return self.first_row + row + 1
        return None

    def draw(
        self,
        image: Image.Image,
        box: Rect,
        call: CallView | None,
        breakpoints: Collection[tuple[int, int]],
        pointer: tuple[int, int] | None,
    ) -> None:
        """Without a call, no word is marked."""
        self._box = box
        self._scroll_to_wanted()
        fill(image, box, WELL)
        pointed = self._row_at(pointer[1]) if pointer and box.holds(*pointer) else None
        self._draw_title(image, is_pointed=pointed is not None and pointed < 0)
        if self.lists_files:
            self._draw_files(image, {source for source, _ in breakpoints}, pointed)
            return
        lines = self._map.lines(self.source)
        if not lines:
            write(image, box.x + GLYPH, self._top(1), "This ROM does not hold that source", DIM)
            return
        self.first_row = clamp_scroll(self.first_row, self._rows, len(lines))
        words = [call.word, *call.macro_words] if call else []
        margin = DOT_WIDTH + GLYPH * len(str(len(lines)))
        for row, text in enumerate(lines[self.first_row : self.first_row + self._rows]):
            here, top = (self.source, self.first_row + row + 1), self._top(row)
            marked = [word for word in words if (word.source, word.line) == here]
            if marked:
                fill(image, Rect(box.x, top - 2, box.width, ROW), SELECTED)
            if here in breakpoints or row == pointed:
                _draw_dot(image, box.x + 3, top, RED if here in breakpoints else RULE)
            write_right(image, box.x + margin, top, str(here[1]), LIT if marked else FAINT)
            area = Rect(box.x + margin + GLYPH, top, box.width - margin - GLYPH - 4, GLYPH)
            self._draw_line(image, area, text, marked[0] if marked else None)
        scroll_bar(image, self._body, self.first_row, self._rows, len(lines))
        if call and call.macro_words:
            self._draw_macro(image, call)

    @property
    def _body(self) -> Rect:
        box = self._box
        return Rect(box.x, box.y + TITLE, box.width, box.height - TITLE)

    @property
    def _rows(self) -> int:
        return (self._body.height - 2) // ROW

    def _top(self, row: int) -> int:
        return self._body.y + 4 + row * ROW

    def _row_at(self, y: int) -> int:
        return (y - self._body.y - 2) // ROW

    def _scroll_to_wanted(self) -> None:
        """The text stays still for as long as the word is well inside it."""
        word, self._wanted = self._wanted, None
        if word:
            row = word.line - 1 - self.first_row
            if word.source != self.source or not CONTEXT_ROWS <= row < self._rows - CONTEXT_ROWS:
                self.source, self.first_row = word.source, word.line - 1 - self._rows * 2 // 5

    def _draw_title(self, image: Image.Image, is_pointed: bool) -> None:
        box = self._box
        fill(image, box._replace(height=TITLE), FAINT if is_pointed else RULE)
        name = self._map.sources[self.source].name if self.source >= 0 else "no source"
        name = shorten(PurePath(name).name, box.width // GLYPH - 4)
        write(image, box.x + 4, box.y + 3, name, TEXT)
        arrow = "▲" if self.lists_files else "▼"
        write(image, box.x + 8 + GLYPH * len(name), box.y + 3, arrow, DIM)

    def _draw_files(self, image: Image.Image, with_dots: set[int], pointed: int | None) -> None:
        box = self._box
        first = self._first_file = clamp_scroll(self._first_file, self._rows, len(self._files))
        for row, index in enumerate(self._files[first : first + self._rows]):
            source, top = self._map.sources[index], self._top(row)
            if row == pointed:
                fill(image, Rect(box.x, top - 2, box.width, ROW), SELECTED)
            if index in with_dots:
                _draw_dot(image, box.x + 3, top, RED)
            colour = LIT if index == self.source else DIM if source.library else TEXT
            name = source.name[-(box.width // GLYPH - 3) :]
            write(image, box.x + DOT_WIDTH + 4, top, name, colour)
        scroll_bar(image, self._body, first, self._rows, len(self._files))

    def _draw_macro(self, image: Image.Image, call: CallView) -> None:
        """A macro may be written far away, so its line is repeated in the heading."""
        box, word = self._box, call.macro_words[-1]
        for text in self._map.lines(word.source)[word.line - 1 : word.line]:
            indent = min(len(text) - len(text.lstrip()), word.column - 1)
            area = Rect(box.x + box.width * 2 // 5, box.y + 3, box.width * 3 // 5 - 6, GLYPH)
            fill(image, area.grown(2), WELL)
            word = word._replace(column=word.column - indent)
            self._draw_line(image, area, text[indent:], word)

    def _draw_line(self, image: Image.Image, area: Rect, line: str, word: WordPlace | None) -> None:
        """A line slides to the left if its word would not be seen."""
        columns, text = area.width // GLYPH, line.expandtabs(TAB)
        start = end = first = 0
        if word:
            start = len(line[: word.column - 1].expandtabs(TAB))
            end = len(line[: word.column - 1 + word.length].expandtabs(TAB))
            if end >= columns:
                first = max(0, min(start - 2, end + columns // 4 - columns))
        last = first + columns
        is_basic = self._map.is_basic and not self._map.sources[self.source].library
        for column, piece, colour in coloured(text, is_basic):
            if column >= last:
                break
            if shown := piece[max(0, first - column) : last - column]:
                write(image, area.x + GLYPH * max(0, column - first), area.y, shown, colour)
        if len(text.rstrip()) > last:
            _draw_cut(image, area.x + GLYPH * (columns - 1), area.y, "→")
        if first:
            _draw_cut(image, area.x, area.y, "←")
        if shown := text[start : min(end, last)]:
            left = area.x + GLYPH * (start - first)
            mark = Rect(left - 2, area.y - 2, GLYPH * len(shown) + 3, ROW)
            fill(image, mark, LIT)
            write(image, left, area.y, shown, WELL)


def _draw_dot(image: Image.Image, x: int, y: int, colour: str) -> None:
    ImageDraw.Draw(image).ellipse((x, y, x + 7, y + 7), colour)


def _draw_cut(image: Image.Image, x: int, y: int, arrow: str) -> None:
    fill(image, Rect(x, y, GLYPH, GLYPH), WELL)
    write(image, x, y, arrow, FAINT)
