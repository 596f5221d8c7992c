"""Composes what the screens show from what memory holds."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from retrovm import display
from retrovm.devices import graphics
from retrovm.display import COLUMNS, HEIGHT, ROWS, TILE_BYTES, WIDTH
from retrovm.memory import Memory

Bytes = NDArray[np.uint8]
Numbers = NDArray[np.integer]
# Each pixel of a screen as a place in its three palettes, laid end to end.
Canvas = NDArray[np.uint16]


def compose(memory: Memory) -> Bytes:
    """Both screens, upper above lower: 384 rows of 256 pixels of red, green and blue."""
    return np.concatenate([_screen(memory, screen) for screen in (display.TOP, display.BOTTOM)])


def read_array(memory: Memory, address: int, *shape: int) -> Bytes:
    size = int(np.prod(shape))
    return np.frombuffer(memory.read(address, size), np.uint8).reshape(shape)


def _screen(memory: Memory, screen: int) -> Bytes:
    canvas = np.zeros((HEIGHT, WIDTH), np.uint16)
    in_front = memory.get(graphics.PRIORITY + 4 * screen) == 0
    for layer in (_draw_text, _draw_page) if in_front else (_draw_page, _draw_text):
        layer(canvas, memory, screen)
    entries = read_array(memory, display.palette_address(screen, 0), 3 * display.PALETTE_BYTES)
    colours: Bytes = _rgb()[entries.view("<u2")]
    return colours.take(canvas, axis=0)


def _draw_page(canvas: Canvas, memory: Memory, screen: int) -> None:
    if memory.get(display.VISIBLE) & display.SHOW_GRAPHICS:
        address = graphics.page_address(memory.get(graphics.SHOWN + 4 * screen))
        pixels = read_array(memory, address, HEIGHT, WIDTH)
        np.copyto(canvas, pixels + np.uint16(256 * display.GRAPHICS_PALETTE), where=pixels != 0)


def _draw_text(canvas: Canvas, memory: Memory, screen: int) -> None:
    colours = read_array(memory, display.COLOURS[screen], ROWS, COLUMNS)
    paper = _per_pixel(colours >> 4)
    np.copyto(canvas, paper * 16 + 15, where=paper != 0)
    if screen == display.BOTTOM or memory.get(display.VISIBLE) & display.SHOW_TEXT:
        font = read_array(memory, display.TILES + screen * display.BANK_BYTES, 256, TILE_BYTES)
        glyphs = _unpack(font)[read_array(memory, display.TEXT[screen], ROWS, COLUMNS)]
        pixels = glyphs.transpose(0, 2, 1, 3).reshape(HEIGHT, WIDTH)
        np.copyto(canvas, _per_pixel(colours << 4) + pixels, where=pixels != 0)
    if screen == display.TOP and 0 < (caret := memory.get(display.CARET)) <= display.CELLS:
        row, column = divmod(caret - 1, COLUMNS)
        canvas[8 * row + 6 : 8 * row + 8, 8 * column : 8 * column + 8] = 15


def _unpack(tiles: Bytes) -> Bytes:
    """Rows of 32 bytes as tiles of 8 by 8 pixel values."""
    return np.stack([tiles & 15, tiles >> 4], axis=-1).reshape(-1, 8, 8)


def _per_pixel(cells: Numbers) -> Numbers:
    return cells.repeat(8, axis=0).repeat(8, axis=1)


@cache
def _rgb() -> Bytes:
    """The colour of each of the 65,536 palette entries."""
    entry = np.arange(1 << 16)
    red, green, blue = entry & 31, entry >> 5 & 31, entry >> 10 & 31
    # Green's sixth bit counts for half a step, so that the default white is pure white.
    half_step = (entry >> 15) * 4
    channels = [red << 3 | red >> 2, (green << 3 | green >> 2) + half_step, blue << 3 | blue >> 2]
    return np.stack(channels, axis=-1).clip(0, 255).astype(np.uint8)
