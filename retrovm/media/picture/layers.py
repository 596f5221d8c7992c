"""The layers that fill a screen: maps of tiles, text, and a page of pixels."""

import numpy as np

from retrovm.devices import backgrounds, graphics, screens
from retrovm.devices.backgrounds import SIDE, Layer
from retrovm.devices.screens import BANK_BYTES, COLUMNS, HEIGHT, ROWS, WIDTH
from retrovm.media.picture.tiles import (
    Bytes,
    Canvas,
    Numbers,
    in_all_flips,
    join,
    overlay,
    read_array,
)
from retrovm.memory import Memory


def draw_map(canvas: Canvas, memory: Memory, screen: int, number: int) -> None:
    layer = Layer.at(memory, backgrounds.LAYERS, 2 * screen + number)
    (column, x), (row, y) = divmod(layer.x >> 12, 8), divmod(layer.y >> 12, 8)
    whole = read_array(memory, backgrounds.map_address(screen, number), SIDE, 2 * SIDE).view("<u2")
    cells = whole[np.arange(row, row + ROWS + 1) % SIDE][
        :, np.arange(column, column + COLUMNS + 1) % SIDE
    ]
    tiles = in_all_flips(memory.read(screens.bank_address("BGU0" + "UL"[screen]), 4 * BANK_BYTES))
    grid = tiles.take(cells & 0xFFF, axis=0)
    if grid.any():
        pixels = _coloured(grid, cells >> 12)[y : y + HEIGHT, x : x + WIDTH]
        x1, y1, x2, y2 = memory.get_cells(backgrounds.CLIPS + 16 * screen, 4)
        clip = np.s_[8 * max(0, y1) : 8 * max(0, y2 + 1), 8 * max(0, x1) : 8 * max(0, x2 + 1)]
        overlay(canvas[clip], pixels[clip], pixels[clip] & 15 != 0)


def draw_page(canvas: Canvas, memory: Memory, screen: int) -> None:
    address = graphics.page_address(memory.get(graphics.SHOWN + 4 * screen))
    pixels = read_array(memory, address, HEIGHT, WIDTH)
    if pixels.any():
        overlay(canvas, pixels.astype(np.uint16) + 256 * screens.GRAPHICS_PALETTE, pixels != 0)


def draw_text(canvas: Canvas, memory: Memory, screen: int) -> None:
    colours = read_array(memory, screens.COLOURS[screen], ROWS, COLUMNS)
    if (paper := colours & 0xF0).any():
        cells = (paper | 15).repeat(8, axis=1).repeat(8, axis=0)
        overlay(canvas, cells, cells != 15)
    if screen == screens.BOTTOM or memory.get(screens.VISIBLE) & screens.SHOW_TEXT:
        font = in_all_flips(memory.read(screens.TILES + screen * BANK_BYTES, BANK_BYTES))
        grid = font.take(read_array(memory, screens.TEXT[screen], ROWS, COLUMNS), axis=0)
        pixels = _coloured(grid, colours & 15)
        overlay(canvas, pixels, pixels & 15 != 0)
    if screen == screens.TOP and 0 < (caret := memory.get(screens.CARET)) <= screens.CELLS:
        row, column = divmod(caret - 1, COLUMNS)
        canvas[8 * row + 6 : 8 * row + 8, 8 * column : 8 * column + 8] = 15


def _coloured(grid: Bytes, sub_palettes: Numbers) -> Bytes:
    cells: Bytes = (
        grid.reshape(*sub_palettes.shape, 64) | (sub_palettes << 4).astype(np.uint8)[:, :, None]
    )
    return join(cells.reshape(grid.shape))
