"""The viewers' panel: its tabs and buttons, the chosen view, and what the pointer is on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from retrovm.devices.screens import HEIGHT
from retrovm.display import Bytes
from retrovm.memory import Memory
from retrovm.window.code.tab import CodeTab
from retrovm.window.docking import PANEL_WIDTH
from retrovm.window.layout import PanelPlace, Rect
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
    TALL_HEIGHT,
    WELL,
    WIDE_WIDTH,
    Choice,
    Thing,
    Viewer,
    fill,
    outline,
)

BAR_HEIGHT, ROW_HEIGHT, BUTTON_HEIGHT = 26, 18, 14
SCROLL_BAR_WIDTH, SCROLL_ROW_HEIGHT = 6, 12
CODE_TAB = 0


class PanelButton(NamedTuple):
    box: Rect
    choice: Choice
    option: int


class ViewerPanel:
    """Points are counted from the panel's own top left corner."""

    def __init__(self, code: CodeTab) -> None:
        self.code = code
        self.size = PANEL_WIDTH, TALL_HEIGHT
        self.pointer: tuple[int, int] | None = None
        self.actions = 0  # This counts what the user has done that may change the picture.
        self._views = [SpriteView(), TileView(), MapView(), PaletteView(), PageView()]
        self._tab = Choice("", ["Code", *(view.title for view in self._views)], CODE_TAB)
        self._screen = Choice("", [name.capitalize() for name in SCREEN_NAMES])
        self._is_open = self._holds_scroll_bar = False
        self._scrolled = 0
        self._pointed_at: Thing | None = None

    @property
    def shows_code(self) -> bool:
        return self._tab.chosen == CODE_TAB

    def set_place(self, place: PanelPlace | None) -> None:
        """It has no place while it is closed."""
        size = place.size if place else self.size
        if (place is not None, size) != (self._is_open, self.size):
            self._is_open, self.size = place is not None, size
            for view in self._views:
                view.is_wide = size[0] >= WIDE_WIDTH and size[1] < TALL_HEIGHT
            self._note_action()

    def choose_code(self) -> None:
        self._tab.chosen = CODE_TAB
        self._note_action()

    def buttons(self) -> list[PanelButton]:
        return [*self._bar_buttons(), *self._view_buttons()]

    def click(self, x: int, y: int) -> None:
        tab = self._tab.chosen
        self._holds_scroll_bar = self._hidden_height > 0 and self._scroll_bar.grown(2).holds(x, y)
        self.drag(y)
        if self.shows_code and y >= BAR_HEIGHT:
            self.code.click(x, y - BAR_HEIGHT)
        for button in list(self._bar_buttons() if y < BAR_HEIGHT else self._view_buttons()):
            if button.box.grown(1).holds(x, y):
                button.choice.chosen = button.option
        if self._tab.chosen != tab:
            self._scrolled = 0
        self._note_action()

    def click_screen(self, x: int, y: int) -> bool:
        """Offer a click on the machine's picture to the Code tab, and say whether it took it."""
        self._note_action()
        return self.code.is_shown and self.code.click_screen(x, y)

    def release(self) -> None:
        self._holds_scroll_bar = False

    def drag(self, y: int) -> None:
        if self._holds_scroll_bar:
            bar = self._scroll_bar
            self._scrolled = (y - bar.y) * (bar.height + self._hidden_height) // bar.height
            self._scrolled -= bar.height // 2
            self._note_action()

    def scroll(self, x: int, y: int, rows: int) -> None:
        """Positive rows go down."""
        if self.shows_code:
            self.code.scroll(x, y - BAR_HEIGHT, rows)
        self._scrolled += rows * SCROLL_ROW_HEIGHT
        self._note_action()

    def thing_at(self, memory: Memory, x: int, y: int) -> Thing | None:
        if not self._view or y < BAR_HEIGHT:
            return None
        thing = self._view.thing_at(memory, self._screen.chosen, x, y + self._scrolled)
        return thing and thing._replace(box=thing.box.moved(0, -self._scrolled))

    def draw(self, memory: Memory) -> Image.Image:
        width, height = self.size
        if self._view:
            image = self._draw_view(self._view, memory)
        else:
            image = Image.new("RGB", self.size)
            x, y = self.pointer or (0, 0)
            pointer = (x, y - BAR_HEIGHT) if y >= BAR_HEIGHT else None
            image.paste(self.code.draw((width, height - BAR_HEIGHT), pointer), (0, BAR_HEIGHT))
        fill(image, Rect(0, 0, width, BAR_HEIGHT), BEZEL)
        for button in self._bar_buttons():
            self._draw_button(image, button)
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
    def _view(self) -> Viewer | None:
        return None if self.shows_code else self._views[self._tab.chosen - 1]

    @property
    def _hidden_height(self) -> int:
        return max(0, self._view.height - self.size[1]) if self._view else 0

    @property
    def _scroll_bar(self) -> Rect:
        width, height = self.size
        return Rect(width - SCROLL_BAR_WIDTH, BAR_HEIGHT, SCROLL_BAR_WIDTH, height - BAR_HEIGHT)

    def _note_action(self) -> None:
        self.actions += 1
        self.code.is_shown = self._is_open and self.shows_code
        self._scrolled = min(max(self._scrolled, 0), self._hidden_height)

    def _bar_buttons(self) -> Iterator[PanelButton]:
        yield from _row(self._tab, 10, 6, padding=8)
        if self._view and not self._view.shows_both_screens:
            yield from _row(self._screen, PANEL_WIDTH - 124, 6, padding=8)

    def _view_buttons(self) -> Iterator[PanelButton]:
        top = BAR_HEIGHT + 5 - self._scrolled
        for row, choice in enumerate(self._view.choices(self._screen.chosen) if self._view else []):
            yield from _row(choice, 72, top + ROW_HEIGHT * row, padding=4)

    def _draw_view(self, view: Viewer, memory: Memory) -> Image.Image:
        (width, height), hidden = self.size, self._hidden_height
        image = Image.new("RGB", (width, height + hidden), PAPER)
        view.draw(image, memory, self._screen.chosen)
        if hidden:
            image = image.crop((0, self._scrolled, width, self._scrolled + height))
            bar = self._scroll_bar
            share = bar.height / (bar.height + hidden)
            top, length = round(self._scrolled * share), round(bar.height * share)
            fill(image, bar, WELL)
            fill(image, Rect(bar.x, bar.y + top, bar.width, length).grown(-1), DIM)
        for button in self._view_buttons():
            self._draw_button(image, button)
        return image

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
