"""Finds which rows of a screen may look different from when it was last drawn.

A row here is a row of character cells, eight pixels high. A set of rows is a number with a bit
for each.
"""

from retrovm.devices import backgrounds, graphics, screens
from retrovm.devices import panel as panel_device
from retrovm.devices.backgrounds import Layer
from retrovm.devices.screens import BANK_BYTES, COLUMNS, HEIGHT, ROWS, TILE_BYTES, WIDTH
from retrovm.devices.sprites import COUNT, TABLE, Sprite
from retrovm.memory import Memory
from retrovm.picture import layers, panel, sprites
from retrovm.picture.canvas import Box
from retrovm.picture.tiles import TILE

ALL_ROWS = (1 << ROWS) - 1
PANEL_END = panel_device.TEXTS + 5 * panel_device.TEXT_LENGTH


def _settings(screen: int) -> list[tuple[int, int]]:
    """The address and length of each block that may change any row of a screen."""
    return [
        (screens.VISIBLE, 4),
        (screens.PETIT_RULES, 4),
        (screens.PLAIN_TEXT, 4),
        (layers.FONTS[screen], BANK_BYTES),
        (graphics.SHOWN + 4 * screen, 4),
        (graphics.PRIORITY + 4 * screen, 4),
        (backgrounds.CLIPS + layers.CLIP_BYTES * screen, layers.CLIP_BYTES),
        (backgrounds.LAYERS + 2 * Layer.size() * screen, 2 * Layer.size()),
        (layers.MAP_TILES[screen], layers.MAP_TILE_COUNT * TILE_BYTES),
        sprites.BANKS[screen],
    ]


SETTINGS = [
    [*_settings(screens.TOP), (layers.CELL_TILES, 16 * TILE_BYTES)],
    [*_settings(screens.BOTTOM), (panel_device.KIND, 4)],
]
PANEL_SETTINGS = [
    (panel_device.KIND, PANEL_END - panel_device.KIND),
    (panel.ICON_TILES, panel.ICON_COUNT * panel.ICON_BYTES),
]


class Changes:
    """Compares `memory` with `drawn`, a copy of it from the time of the last picture."""

    def __init__(self, memory: Memory, drawn: Memory) -> None:
        self._memory = memory
        self._drawn = drawn

    def forget(self) -> None:
        """Take memory as it is now for what is drawn."""
        start = screens.VIDEO.start
        self._memory.copy_to(start, len(screens.VIDEO), self._drawn, start)

    def has_new_palettes(self, screen: int) -> bool:
        return self._differs(screens.palette_address(screen, 0), 3 * screens.PALETTE_BYTES)

    def rows(self, screen: int) -> int:
        """The rows that may differ, given that the palettes do not."""
        for address, length in SETTINGS[screen]:
            if self._differs(address, length):
                return ALL_ROWS
        if panel.is_shown(self._memory, screen):
            for address, length in PANEL_SETTINGS:
                if self._differs(address, length):
                    return ALL_ROWS
        rows = self._text_rows(screen)
        if not panel.hides_layers(self._memory, screen):
            rows |= self._page_rows(screen) | self._sprite_rows(screen)
            rows |= self._map_rows(screen, 0) | self._map_rows(screen, 1)
        return rows

    def _differs(self, address: int, length: int) -> bool:
        return not self._memory.equals(address, length, self._drawn, address)

    def _differing_rows(self, start: int, row_bytes: int) -> int:
        """For a block of memory that is laid out as the screen is."""
        rows = 0
        for row in range(ROWS):
            if self._differs(start + row_bytes * row, row_bytes):
                rows |= 1 << row
        return rows

    def _text_rows(self, screen: int) -> int:
        rows = self._differing_rows(screens.TEXT[screen], COLUMNS)
        rows |= self._differing_rows(screens.COLOURS[screen], COLUMNS)
        if screen == screens.TOP and self._differs(screens.CARET, 4):
            rows |= _rows_of(layers.caret_box(self._drawn))
            rows |= _rows_of(layers.caret_box(self._memory))
        return rows

    def _page_rows(self, screen: int) -> int:
        return self._differing_rows(layers.shown_page(self._memory, screen), TILE * WIDTH)

    def _map_rows(self, screen: int, number: int) -> int:
        _, scroll_y = layers.scroll(self._memory, screen, number)
        rows = 0
        for y in range(-(scroll_y % TILE), HEIGHT, TILE):
            cells = layers.map_row_address(screen, number, (y + scroll_y) // TILE)
            if self._differs(cells, layers.MAP_ROW_BYTES):
                rows |= _rows_of(Box(screen, 0, y, WIDTH, y + TILE))
        return rows

    def _sprite_rows(self, screen: int) -> int:
        whole = Box(screen, 0, 0, WIDTH, HEIGHT)
        rows = 0
        for index in range(COUNT * screen, COUNT * (screen + 1)):
            if self._differs(TABLE + Sprite.size() * index, Sprite.size()):
                rows |= _rows_of(sprites.covered(whole, Sprite.at(self._drawn, TABLE, index)))
                rows |= _rows_of(sprites.covered(whole, Sprite.at(self._memory, TABLE, index)))
        return rows


def _rows_of(box: Box) -> int:
    """The rows of the screen that a box reaches into."""
    box = box.cut(0, 0, WIDTH, HEIGHT)
    if box.is_empty:
        return 0
    first, last = box.top // TILE, (box.bottom - 1) // TILE
    return (1 << last + 1) - (1 << first)
