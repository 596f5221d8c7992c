"""The list of calls, of which one is selected, and the list of variables."""

from collections.abc import Collection, Sequence

from PIL import Image

from retrovm.debugger.code_view import CallView, CodeView, NamedValue
from retrovm.window.code.style import (
    DARK_GREEN,
    GREEN,
    ROW,
    SELECTED,
    TEXT,
    clamp_scroll,
    pane,
    scroll_bar,
    write,
    write_close,
    write_right,
)
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, shorten
from retrovm.window.theme import LIT, PRINT
from retrovm.window.viewers.view import DIM, FAINT, RULE, fill


class ListPane:
    def __init__(self) -> None:
        self.first_row = 0
        self._body = Rect(0, 0, 0, 0)

    def scroll(self, rows: int) -> None:
        self.first_row += rows

    def row_at(self, y: int) -> int:
        return self.first_row + (y - self._body.y) // ROW if y >= self._body.y else -1

    def _bring_into_sight(self, rows: Sequence[int]) -> None:
        """The list stays still if any of them can be seen."""
        shown = self._body.height // ROW
        if rows and not any(0 <= row - self.first_row < shown for row in rows):
            self.first_row = rows[0] - shown // 2

    def _rows(self, image: Image.Image, box: Rect, heading: str, total: int) -> dict[int, Rect]:
        """Draw the empty pane, and give the box of each row that is in sight."""
        body = self._body = pane(image, box, heading)
        shown = body.height // ROW
        first = self.first_row = clamp_scroll(self.first_row, shown, total)
        scroll_bar(image, body, first, shown, total)
        return {
            row: Rect(body.x, body.y + (row - first) * ROW, body.width - 3, ROW)
            for row in range(first, min(total, first + shown))
        }


class CallsPane(ListPane):
    def draw(self, image: Image.Image, box: Rect, calls: Sequence[CallView], selected: int) -> None:
        for index, row in self._rows(image, box, "Calls", len(calls)).items():
            call, is_selected = calls[index], index == selected
            if is_selected:
                fill(image, row, SELECTED)
            line = str(call.word.line)
            name_box = Rect(row.x + 4, row.y + 2, row.width - GLYPH * len(line) - 10, GLYPH)
            write_close(image, name_box, call.routine, LIT if is_selected else TEXT)
            write_right(
                image, row.x + row.width - 2, row.y + 2, line, DIM if is_selected else FAINT
            )


class VariablesPane(ListPane):
    def __init__(self) -> None:
        super().__init__()
        self._last_changed: Collection[NamedValue] = ()

    def draw(
        self,
        image: Image.Image,
        box: Rect,
        own: Sequence[NamedValue],
        shared: Sequence[NamedValue],
        changed: Collection[NamedValue],
    ) -> None:
        """The selected call's own come first, above a rule."""
        variables = [*own, *shared]
        if changed != self._last_changed:
            self._last_changed = changed
            self._bring_into_sight([row for row, each in enumerate(variables) if each in changed])
        for index, row in self._rows(image, box, "Variables", len(variables)).items():
            variable, columns = variables[index], row.width // GLYPH - 2
            is_changed = variable in changed
            if is_changed:
                fill(image, row, DARK_GREEN)
            if own and index == len(own):
                fill(image, row._replace(height=1), RULE)
            name = f".{variable.name}" if index < len(own) else variable.name
            name = shorten(name, max(columns // 2, columns - len(variable.text)))
            text = shorten(variable.text, columns - len(name))
            write(
                image, row.x + 4, row.y + 2, name, TEXT if is_changed or index < len(own) else DIM
            )
            write_right(
                image, row.x + row.width - 2, row.y + 2, text, GREEN if is_changed else PRINT
            )


def changed_variables(before: CodeView, now: CodeView, call: int) -> set[NamedValue]:
    """A call's own are compared with those of the call that was as deep before."""
    changed = _changed(before.variables, now.variables)
    depth = len(now.calls) - call
    if depth <= len(before.calls) and before.calls[-depth].routine == now.calls[call].routine:
        changed |= _changed(before.calls[-depth].variables, now.calls[call].variables)
    return changed


def _changed(before: Sequence[NamedValue], now: Sequence[NamedValue]) -> set[NamedValue]:
    old = {variable.name: variable.text for variable in before}
    return {each for each in now if old.get(each.name, each.text) != each.text}
