"""The four pages of graphics, in the chosen screen's palette."""

import numpy as np
from PIL import Image

from retrovm.devices.graphics import PAGE, PAGE_BYTES, PAGES, page_address
from retrovm.devices.screens import GRAPHICS_PALETTE, HEIGHT, WIDTH
from retrovm.display import Bytes
from retrovm.memory import Memory
from retrovm.picture.layers import shown_page
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, write
from retrovm.window.theme import LIT, PRINT
from retrovm.window.viewers import pixels
from retrovm.window.viewers.view import (
    DIM,
    LEFT,
    SCREEN_NAMES,
    TOP,
    Thing,
    Viewer,
    grid,
    outline,
    place,
)

REACH, ZOOM = 4, 7  # The close-up shows this many pixels on each side, this many times as large.


class PageView(Viewer):
    title = "Pages"

    @property
    def areas(self) -> list[Rect]:
        return grid(Rect(LEFT, TOP - 10, WIDTH, HEIGHT), PAGES, 4 if self.is_wide else 2, 272, 218)

    def draw(self, image: Image.Image, memory: Memory, screen: int) -> None:
        palette = pixels.read_palette(memory, screen, GRAPHICS_PALETTE)
        for page, area in enumerate(self.areas):
            place(image, area, pixels.painted(_values(memory, page), palette))
            write(image, area.x, area.y - 12, f"Page {page}", PRINT)
            write(image, area.x + 7 * GLYPH, area.y - 12, _uses(memory, page), DIM)

    def thing_at(self, memory: Memory, screen: int, x: int, y: int) -> Thing | None:
        for page, area in enumerate(self.areas):
            if not area.holds(x, y):
                continue
            column, row = area.nearest(x, y)
            address = page_address(page) + WIDTH * row + column
            palette = pixels.read_palette(memory, screen, GRAPHICS_PALETTE)
            value = memory.get_byte(address)
            looks = pixels.hex_colour(palette, value) if value else "transparent"
            settings = {"Colour": str(value), "Shows as": looks}
            picture = _close_up(_values(memory, page), palette, column, row)
            is_shown = shown_page(memory, screen) == page_address(page)
            on_screen = Rect(column, row, 1, 1) if is_shown else None
            name = f"Page {page}, pixel {column}, {row}"
            return Thing(name, address, Rect(x, y, 1, 1), picture, settings, on_screen)
        return None


def _values(memory: Memory, page: int) -> Bytes:
    content = memory.read(page_address(page), PAGE_BYTES)
    return np.frombuffer(content, np.uint8).reshape(HEIGHT, WIDTH)


def _uses(memory: Memory, page: int) -> str:
    address = page_address(page)
    uses = [name for n, name in enumerate(SCREEN_NAMES) if shown_page(memory, n) == address]
    if page_address(memory.get(PAGE)) == address:
        uses.append("drawn on")
    return ", ".join(uses)


def _close_up(values: Bytes, palette: bytes, column: int, row: int) -> Image.Image:
    side = 2 * REACH + 1
    around = np.pad(values, REACH)[row : row + side, column : column + side]
    picture = pixels.painted(around.repeat(ZOOM, axis=0).repeat(ZOOM, axis=1), palette)
    outline(picture, Rect(REACH * ZOOM, REACH * ZOOM, ZOOM, ZOOM).grown(1), LIT)
    return picture
