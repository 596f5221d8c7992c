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

MAP_BANKS = ("BGU0U", "BGU0L")  # for each screen, the first of the four that maps use
FONT_BANKS = ("BGF0U", "BGF0L")
LAST_COLOUR = 15  # of a sub-palette; a cell's background and the caret are drawn in it


def draw_map(canvas: Canvas, memory: Memory, screen: int, number: int) -> None:
    """A cell has a tile in bits 0-9, its flips in bits 10-11, and a sub-palette in the rest."""
    layer = Layer.at(memory, backgrounds.LAYERS, 2 * screen + number)
    # The scroll is in 4096ths of a pixel. One more row and column cover a scroll by part of a tile.
    first_column, x = divmod(layer.x >> 12, 8)
    first_row, y = divmod(layer.y >> 12, 8)
    rows = np.arange(first_row, first_row + ROWS + 1) % SIDE
    columns = np.arange(first_column, first_column + COLUMNS + 1) % SIDE
    whole = read_array(memory, backgrounds.map_address(screen, number), SIDE, 2 * SIDE).view("<u2")
    cells = whole[rows][:, columns]
    tiles = in_all_flips(memory.read(screens.bank_address(MAP_BANKS[screen]), 4 * BANK_BYTES))
    grid = tiles.take(cells & 0xFFF, axis=0)
    if grid.any():
        pixels = _coloured(grid, cells >> 12)[y : y + HEIGHT, x : x + WIDTH]
        x1, y1, x2, y2 = memory.get_cells(backgrounds.CLIPS + 16 * screen, 4)
        clip = np.s_[8 * max(0, y1) : 8 * max(0, y2 + 1), 8 * max(0, x1) : 8 * max(0, x2 + 1)]
        _overlay_tiles(canvas[clip], pixels[clip])


def draw_page(canvas: Canvas, memory: Memory, screen: int) -> None:
    address = graphics.page_address(memory.get(graphics.SHOWN + 4 * screen))
    pixels = read_array(memory, address, HEIGHT, WIDTH)
    if pixels.any():
        overlay(canvas, pixels.astype(np.uint16) + 256 * screens.GRAPHICS_PALETTE, pixels != 0)


def draw_text(canvas: Canvas, memory: Memory, screen: int) -> None:
    colours = read_array(memory, screens.COLOURS[screen], ROWS, COLUMNS)
    papers = colours & 0xF0  # where the sub-palette of each cell's background starts; 0 is clear
    if papers.any():
        cells = (papers | LAST_COLOUR).repeat(8, axis=1).repeat(8, axis=0)
        overlay(canvas, cells, cells != LAST_COLOUR)
    if screen == screens.BOTTOM or memory.get(screens.VISIBLE) & screens.SHOW_TEXT:
        font = in_all_flips(memory.read(screens.bank_address(FONT_BANKS[screen]), BANK_BYTES))
        grid = font.take(read_array(memory, screens.TEXT[screen], ROWS, COLUMNS), axis=0)
        _overlay_tiles(canvas, _coloured(grid, colours & 15))
    caret = memory.get(screens.CARET)
    if screen == screens.TOP and 0 < caret <= screens.CELLS:
        row, column = divmod(caret - 1, COLUMNS)
        canvas[8 * row + 6 : 8 * row + 8, 8 * column : 8 * column + 8] = LAST_COLOUR


def _coloured(grid: Bytes, sub_palettes: Numbers) -> Bytes:
    """One picture from a grid of tiles, with each tile's sub-palette in its pixels' high 4 bits."""
    high_bits = (sub_palettes << 4).astype(np.uint8)
    cells: Bytes = grid.reshape(*sub_palettes.shape, 64) | high_bits[:, :, None]
    return join(cells.reshape(grid.shape))


def _overlay_tiles(canvas: Canvas, pixels: Bytes) -> None:
    """Colour 0 of every sub-palette is transparent."""
    overlay(canvas, pixels, (pixels & 15) != 0)
