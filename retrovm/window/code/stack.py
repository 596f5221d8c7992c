"""The data stack, as a column of cells that grows upward."""

from collections.abc import Sequence

from PIL import Image

from retrovm.debugger.code_view import CodeView, StackCell
from retrovm.window.code.style import DARK_GREEN, GREEN, SELECTED, TEXT, pane, write, write_close
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, small_print
from retrovm.window.theme import PRINT
from retrovm.window.viewers.view import CORAL, DIM, FAINT, RULE, WELL, fill, outline, write_small

CELL_WIDTH, CELL_HEIGHT, PITCH = 50, 13, 14
FLOOR = 5


def kept_cells(before: CodeView, now: CodeView) -> int:
    """How many cells, from the bottom up, a step in either direction has left as they were."""
    if before.cycles == now.cycles:
        return len(now.stack)
    earlier, later = (before, now) if before.cycles < now.cycles else (now, before)
    untouched = earlier.stack[: max(0, len(earlier.stack) - earlier.cells_taken)]
    pairs = enumerate(zip(untouched, later.stack, strict=False))
    return next(
        (n for n, (old, new) in pairs if old.value != new.value),
        min(len(untouched), len(later.stack)),
    )


def draw_stack(
    image: Image.Image,
    box: Rect,
    now: Sequence[StackCell],
    before: Sequence[StackCell],
    kept: int,
    call: int,
    progress: float,
) -> None:
    """Pushed cells drop in and popped ones slide aside, as `progress` goes from 0 to 1."""
    body = pane(image, box, "Stack")
    column = Image.new("RGB", (body.width, body.height), WELL)  # This cuts off a falling cell.
    left = body.width - 2 * CELL_WIDTH - 10
    hidden = _hidden_cells(len(now), len(before), (body.height - FLOOR - 2) // PITCH)
    fill(column, Rect(left - 3, body.height - FLOOR + 1, CELL_WIDTH + 6, 2), FAINT)
    if hidden:
        write_small(image, box.x + left, box.y + 3, f"{hidden} more below")
    if not now and progress == 1:
        write(column, left + 6, body.height - FLOOR - 10, "empty", FAINT)

    def place(index: int) -> Rect:
        top = body.height - FLOOR - (index - hidden + 1) * PITCH + 1
        return Rect(left, top, CELL_WIDTH, CELL_HEIGHT)

    for index in range(max(kept, hidden), len(before)):
        cell_box = place(index).moved(round(progress * (CELL_WIDTH + 6)), 0)
        _draw_cell(column, cell_box, before[index].value, WELL, CORAL, CORAL)
        if index == len(before) - 1 and progress == 1:
            write_small(column, cell_box.x + 13, cell_box.y - 7, "popped", CORAL)
    for index in range(hidden, len(now)):
        cell, cell_box = now[index], place(index)
        is_own, is_top = cell.call == call, index == len(now) - 1
        name_box = Rect(2, cell_box.y + 3, left - 7, GLYPH)
        write_close(column, name_box, cell.name, TEXT if is_own else FAINT, right=True)
        if index >= kept:
            cell_box = cell_box.moved(0, -round((1 - progress) * 3 * PITCH))
            _draw_cell(column, cell_box, cell.value, DARK_GREEN, GREEN, GREEN)
        elif is_own:
            _draw_cell(column, cell_box, cell.value, RULE, DIM, PRINT)
        else:
            _draw_cell(column, cell_box, cell.value, SELECTED, RULE, DIM)
        if is_top and progress == 1:
            label, colour = ("pushed", GREEN) if index >= kept else ("top", DIM)
            write_small(
                column, left + CELL_WIDTH // 2 - 2 * len(label), cell_box.y - 7, label, colour
            )
    image.paste(column, (body.x, body.y))


def _hidden_cells(now: int, before: int, rows: int) -> int:
    """The top cell is always in sight, with a row above it for its label."""
    return max(0, min(max(now, before) - rows + 1, now - 1))


def _draw_cell(image: Image.Image, box: Rect, value: int, face: str, edge: str, ink: str) -> None:
    fill(image, box, face)
    outline(image, box, edge)
    text, (x, _) = str(value), box.centre
    if GLYPH * len(text) < box.width:
        write(image, x - GLYPH * len(text) // 2, box.y + 3, text, ink)
    else:
        mask = small_print(text, box.width)
        image.paste(ink, (x - mask.width // 2, box.y + 4), mask)
