"""A map of tiles, with a frame around the part that is scrolled onto the screen."""

from itertools import product

import numpy as np
from PIL import Image

from retrovm.devices.backgrounds import FLIP_ACROSS, FLIP_DOWN, SIDE, map_address
from retrovm.devices.screens import (
    BG_PALETTE,
    HEIGHT,
    SHOW_BG0,
    SHOW_BG1,
    TILE_BYTES,
    VISIBLE,
    WIDTH,
)
from retrovm.display import Bytes
from retrovm.memory import Memory
from retrovm.picture.layers import MAP_TILE_COUNT, MAP_TILES, scroll
from retrovm.picture.tiles import TILE
from retrovm.window.layout import Rect
from retrovm.window.lettering import write
from retrovm.window.theme import PRINT
from retrovm.window.viewers import pixels
from retrovm.window.viewers.view import (
    CORAL,
    LEFT,
    TOP,
    Choice,
    Thing,
    Viewer,
    cell_at,
    flips,
    grid,
    outline,
    place,
    write_small,
)

MAP_PIXELS = SIDE * TILE
SHOWN_ROWS = 48
ROW_STEP = SIDE - SHOWN_ROWS
CAPTION = Rect(300, 34, 10, 8)  # This is the sample of the frame, beside the choice of layer.
FOLLOW, FIRST_ROWS, LAST_ROWS = range(3)


class MapView(Viewer):
    title = "Maps"
    wide_height = 278

    def __init__(self) -> None:
        self._layer = Choice("Layer", ["0, in front", "1, behind"])
        self._rows = Choice("Rows", ["Follow the scroll", "0-47", "16-63"])

    @property
    def areas(self) -> list[Rect]:
        """A wide panel has the lower half of the rows beside the upper half."""
        parts = 2 if self.is_wide else 1
        first = Rect(LEFT + 8, TOP + 22, MAP_PIXELS, SHOWN_ROWS * TILE // parts)
        return grid(first, parts, parts, 560, 0)

    def choices(self, screen: int) -> list[Choice]:
        return [self._layer, self._rows]

    def draw(self, image: Image.Image, memory: Memory, screen: int) -> None:
        layer, first_row = self._layer.chosen, self._first_row(memory, screen)
        entries = np.frombuffer(memory.read(map_address(screen, layer), 2 * SIDE * SIDE), "<u2")
        entries = np.roll(entries, -SIDE * first_row)[: SIDE * SHOWN_ROWS]
        values = pixels.in_rows(_values(memory, screen, entries.tolist()), SIDE)
        picture = pixels.painted(values, pixels.read_palette(memory, screen, BG_PALETTE))
        x, y = scroll(memory, screen, layer)
        frame = Rect(x % MAP_PIXELS, (y - TILE * first_row) % MAP_PIXELS, WIDTH, HEIGHT)
        for shift in product((0, -MAP_PIXELS), repeat=2):  # The map wraps, so the frame does too.
            outline(picture, frame.moved(*shift), CORAL)
        for part, area in enumerate(self.areas):
            top = part * area.height
            place(image, area, picture.crop((0, top, area.width, top + area.height)))
            for column in range(0, SIDE, 4):
                write_small(image, area.x + TILE * column, area.y - 8, str(column))
            for down in range(0, area.height, 4 * TILE):
                row = (first_row + (top + down) // TILE) % SIDE
                write_small(image, area.x - 12, area.y + down + 1, str(row))
        is_shown = memory.get(VISIBLE) & (SHOW_BG0, SHOW_BG1)[layer]
        caption = f"Scrolled to {x}, {y}" if is_shown else f"Scrolled to {x}, {y}, and hidden"
        outline(image, CAPTION, CORAL)
        write(image, CAPTION.x + 16, CAPTION.y, caption, PRINT)

    def thing_at(self, memory: Memory, screen: int, x: int, y: int) -> Thing | None:
        for part, area in enumerate(self.areas):
            if area.holds(x, y):
                column, row, box = cell_at(area, TILE, x, y)
                row += self._first_row(memory, screen) + part * area.height // TILE
                return self._describe(memory, screen, column, row % SIDE, box)
        return None

    def _describe(self, memory: Memory, screen: int, column: int, row: int, box: Rect) -> Thing:
        layer = self._layer.chosen
        address = map_address(screen, layer) + 2 * (SIDE * row + column)
        entry = memory.get_half(address)
        tile = entry % MAP_TILE_COUNT
        settings = {
            "Entry": f"{entry:#06x}",
            "Tile": str(tile),
            "Tile at": f"{MAP_TILES[screen] + TILE_BYTES * tile:#x}",
            "Palette": str(entry >> 12),
            "Flipped": flips(entry & FLIP_ACROSS, entry & FLIP_DOWN),
        }
        (values,) = _values(memory, screen, [entry])
        picture = pixels.painted(values, pixels.read_palette(memory, screen, BG_PALETTE))
        scroll_x, scroll_y = scroll(memory, screen, layer)
        on_screen = Rect(_scrolled(column, scroll_x), _scrolled(row, scroll_y), TILE, TILE)
        name = f"Map {layer}, cell {column}, {row}"
        return Thing(name, address, box, picture, settings, on_screen)

    def _first_row(self, memory: Memory, screen: int) -> int:
        if self._rows.chosen == FOLLOW:
            _, y = scroll(memory, screen, self._layer.chosen)
            return y // (TILE * ROW_STEP) * ROW_STEP % SIDE
        return ROW_STEP if self._rows.chosen == LAST_ROWS else 0


def _scrolled(cell: int, offset: int) -> int:
    """Where a column or a row starts on the screen. One that is partly off starts before 0."""
    return (TILE * (cell + 1) - offset) % MAP_PIXELS - TILE


def _values(memory: Memory, screen: int, entries: list[int]) -> Bytes:
    """Each entry's tile, flipped and in its sub-palette, indexed [entry, y, x]."""
    distinct, places = np.unique(entries, return_inverse=True)
    tiles = pixels.read_tiles(memory, MAP_TILES[screen], MAP_TILE_COUNT)[distinct % MAP_TILE_COUNT]
    across, down = distinct & FLIP_ACROSS != 0, distinct & FLIP_DOWN != 0
    tiles[across] = tiles[across, :, ::-1]
    tiles[down] = tiles[down, ::-1]
    values: Bytes = pixels.in_sub_palettes(tiles, (distinct >> 12).astype(np.uint8))[places]
    return values
