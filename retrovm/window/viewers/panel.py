"""The viewers' panel: its tabs and buttons, the chosen view, and what the pointer is on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from retrovm.devices.screens import HEIGHT
from retrovm.display import Bytes
from retrovm.memory import Memory
from retrovm.window.layout import VIEWER_PANEL, Rect
from retrovm.window.lettering import GLYPH, write
from retrovm.window.theme import BEZEL, HINGE, LIT, PRINT
from retrovm.window.viewers import tooltip
from retrovm.window.viewers.maps import MapView
from retrovm.window.viewers.pages import PageView
from retrovm.window.viewers.palettes import PaletteView
from retrovm.window.viewers.sprites import SpriteView
from retrovm.window.viewers.tiles import TileView
from retrovm.window.viewers.view import (
    DIM,
    PAPER,
    RULE,
    SCREEN_NAMES,
    Choice,
    Thing,
    Viewer,
    fill,
    outline,
)

WIDTH = VIEWER_PANEL.width
BAR_HEIGHT, ROW_HEIGHT, BUTTON_HEIGHT = 26, 18, 14


class PanelButton(NamedTuple):
    box: Rect
    choice: Choice
    option: int


class ViewerPanel:
    """Points are counted from the panel's own top left corner."""

    def __init__(self) -> None:
        self._views = [SpriteView(), TileView(), MapView(), PaletteView(), PageView()]
        self._tab = Choice("", [view.title for view in self._views])
        self._screen = Choice("", [name.capitalize() for name in SCREEN_NAMES])
        self.pointer: tuple[int, int] | None = None
        self._pointed_at: Thing | None = None

    def buttons(self) -> Iterator[PanelButton]:
        yield from _row(self._tab, 10, 6, padding=8)
        if not self._view.shows_both_screens:
            yield from _row(self._screen, WIDTH - 124, 6, padding=8)
        for row, choice in enumerate(self._view.choices(self._screen.chosen)):
            yield from _row(choice, 72, BAR_HEIGHT + 5 + ROW_HEIGHT * row, padding=4)

    def click(self, x: int, y: int) -> None:
        for button in list(self.buttons()):
            if button.box.grown(1).holds(x, y):
                button.choice.chosen = button.option

    def thing_at(self, memory: Memory, x: int, y: int) -> Thing | None:
        return self._view.thing_at(memory, self._screen.chosen, x, y)

    def draw(self, memory: Memory) -> Image.Image:
        image = Image.new("RGB", (WIDTH, VIEWER_PANEL.height), PAPER)
        fill(image, Rect(0, 0, WIDTH, BAR_HEIGHT), BEZEL)
        for button in self.buttons():
            self._draw_button(image, button)
        self._view.draw(image, memory, self._screen.chosen)
        self._pointed_at = self.thing_at(memory, *self.pointer) if self.pointer else None
        if self.pointer and self._pointed_at:
            tooltip.draw(image, self._pointed_at, *self.pointer)
        return image

    def mark(self, screens: Bytes) -> Bytes:
        """Both screens' pixels, with a frame around what the last picture's pointer was on."""
        if not self._pointed_at or not self._pointed_at.on_screen:
            return screens
        marked = screens.copy()
        rows = slice(HEIGHT * self._screen.chosen, HEIGHT * (self._screen.chosen + 1))
        screen = Image.fromarray(marked[rows]).copy()
        outline(screen, self._pointed_at.on_screen.grown(1), LIT)
        outline(screen, self._pointed_at.on_screen.grown(2), BEZEL)
        marked[rows] = np.asarray(screen)
        return marked

    @property
    def _view(self) -> Viewer:
        return self._views[self._tab.chosen]

    def _draw_button(self, image: Image.Image, button: PanelButton) -> None:
        box, choice, option = button
        if option == 0:
            write(image, 10, box.y + 3, choice.label, DIM)
        is_down = option == choice.chosen
        is_pointed_at = self.pointer is not None and box.holds(*self.pointer)
        if is_down:
            fill(image, box, LIT)
        else:
            fill(image, box, HINGE.shine if is_pointed_at else RULE)
        text = choice.options[option]
        left = box.x + (box.width - GLYPH * len(text) + 1) // 2
        write(image, left, box.y + 3, text, BEZEL if is_down else PRINT)


def _row(choice: Choice, x: int, y: int, padding: int) -> Iterator[PanelButton]:
    for option, text in enumerate(choice.options):
        box = Rect(x, y, GLYPH * max(len(text), 2) + 2 * padding - 2, BUTTON_HEIGHT)
        yield PanelButton(box, choice, option)
        x += box.width + 3
