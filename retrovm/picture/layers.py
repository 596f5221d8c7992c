"""The layers that fill a screen: maps of tiles, text, and a page of pixels."""

from retrovm.devices import backgrounds, graphics, screens
from retrovm.devices.backgrounds import FLIP_ACROSS, FLIP_DOWN, SIDE, Layer
from retrovm.devices.screens import BG_PALETTE, COLUMNS, GRAPHICS_PALETTE, ROWS, TILE_BYTES, WIDTH
from retrovm.devices.spans import Span
from retrovm.memory import Memory
from retrovm.picture.canvas import Box, Canvas, first_colour
from retrovm.picture.tiles import TILE, draw_tile

# For each screen, where the tiles of its maps and of its font start.
MAP_TILES = (screens.bank_address("BGU0U"), screens.bank_address("BGU0L"))
FONTS = (screens.bank_address("BGF0U"), screens.bank_address("BGF0L"))
# A cell of the upper screen's text lies on tile 0 of this bank, or on 15 if it has a background.
CELL_TILES = screens.bank_address("BGD0U")
BACKGROUND_TILE = CELL_TILES + 15 * TILE_BYTES
MAP_TILE_COUNT = 1024
MAP_ROW_BYTES = 2 * SIDE
CLIP_BYTES = 16
LAST_COLOUR = 15  # of a sub-palette; the caret and the lower screen's backgrounds are drawn in it


def scroll(memory: Memory, screen: int, number: int) -> tuple[int, int]:
    """The pixel of a map that is at the screen's top left corner."""
    layer = Layer.at(memory, backgrounds.LAYERS, 2 * screen + number)
    return layer.x >> 12, layer.y >> 12


def map_row_address(screen: int, number: int, row: int) -> int:
    return backgrounds.map_address(screen, number) + row % SIDE * MAP_ROW_BYTES


def draw_map(canvas: Canvas, band: Box, number: int) -> None:
    x1, y1, x2, y2 = canvas.memory.get_cells(backgrounds.CLIPS + CLIP_BYTES * band.screen, 4)
    wraps = bool(canvas.memory.get(screens.PETIT_RULES))
    for top, bottom in _window(y1, y2, ROWS, wraps):
        for left, right in _window(x1, x2, COLUMNS, wraps):
            clip = band.cut(TILE * left, TILE * top, TILE * right, TILE * bottom)
            if not clip.is_empty:
                _draw_cells(canvas, clip, number)


def _window(first: int, last: int, size: int, wraps: bool) -> tuple[Span, Span]:
    """The cells from first to last, round the screen's edge if need be and if it wraps.

    A window that ends just before it starts is empty.
    """
    if wraps and 0 <= last < first - 1 and first < size:
        return Span(first, size), Span(0, last + 1)
    return Span(first, max(first, last + 1)), Span(0, 0)


def _draw_cells(canvas: Canvas, clip: Box, number: int) -> None:
    """A cell has a tile in bits 0-9, its flips in bits 10-11, and a sub-palette in the rest."""
    memory, screen = canvas.memory, clip.screen
    scroll_x, scroll_y = scroll(memory, screen, number)
    is_zero_clear = canvas.is_clear(MAP_TILES[screen], TILE_BYTES)
    for y in range(clip.top - (clip.top + scroll_y) % TILE, clip.bottom, TILE):
        cells = map_row_address(screen, number, (y + scroll_y) // TILE)
        if is_zero_clear and canvas.is_clear(cells, MAP_ROW_BYTES):
            continue
        for x in range(clip.left - (clip.left + scroll_x) % TILE, clip.right, TILE):
            cell = memory.get_half(cells + 2 * ((x + scroll_x) // TILE % SIDE))
            tile = MAP_TILES[screen] + TILE_BYTES * (cell % MAP_TILE_COUNT)
            colours = first_colour(screen, BG_PALETTE, cell >> 12)
            across, down = bool(cell & FLIP_ACROSS), bool(cell & FLIP_DOWN)
            draw_tile(canvas, clip, tile, x, y, colours, across, down)


def shown_page(memory: Memory, screen: int) -> int:
    """The address of the page of pixels that a screen shows."""
    return graphics.page_address(memory.get(graphics.SHOWN + 4 * screen))


def draw_page(canvas: Canvas, band: Box, backdrop: int) -> None:
    """Where it is transparent, the colour `backdrop` is painted, unless that is 0."""
    page = shown_page(canvas.memory, band.screen)
    colours = first_colour(band.screen, GRAPHICS_PALETTE)
    for y in range(band.top, band.bottom):
        values = page + WIDTH * y
        if backdrop or not canvas.is_clear(values, WIDTH):
            canvas.paint_row(band.row_address(y), values, colours, backdrop)


def draw_text(canvas: Canvas, band: Box) -> None:
    memory, screen = canvas.memory, band.screen
    has_characters = screen == screens.BOTTOM or memory.get(screens.VISIBLE) & screens.SHOW_TEXT > 0
    if has_plain_text(memory, screen):
        has_characters = False  # plain_text.py draws them, in front of the sprites.
    has_paper = _lies_on_tiles(memory, screen) and not canvas.is_clear(CELL_TILES, TILE_BYTES)
    is_zero_clear = not has_paper and canvas.is_clear(FONTS[screen], TILE_BYTES)
    for y in range(band.top, band.bottom, TILE):
        codes = screens.TEXT[screen] + y // TILE * COLUMNS
        colours = screens.COLOURS[screen] + y // TILE * COLUMNS
        if is_zero_clear and canvas.is_clear(codes, COLUMNS) and canvas.is_clear(colours, COLUMNS):
            continue
        for column in range(COLUMNS):
            x = TILE * column
            background, ink = divmod(memory.get_byte(colours + column), 16)
            if background or has_paper:
                _draw_background(canvas, band, x, y, background)
            if has_characters:
                tile = FONTS[screen] + TILE_BYTES * memory.get_byte(codes + column)
                draw_tile(canvas, band, tile, x, y, first_colour(screen, BG_PALETTE, ink))
    if screen == screens.TOP:
        underline = caret_box(memory).cut(band.left, band.top, band.right, band.bottom)
        canvas.fill(underline, canvas.colour(first_colour(screen, BG_PALETTE) + LAST_COLOUR))


def has_plain_text(memory: Memory, screen: int) -> bool:
    return screen == screens.TOP and bool(memory.get(screens.PLAIN_TEXT))


def _lies_on_tiles(memory: Memory, screen: int) -> bool:
    return screen == screens.TOP and bool(memory.get(screens.PETIT_RULES))


def _draw_background(canvas: Canvas, band: Box, x: int, y: int, background: int) -> None:
    colours = first_colour(band.screen, BG_PALETTE, background)
    if _lies_on_tiles(canvas.memory, band.screen):
        draw_tile(canvas, band, BACKGROUND_TILE if background else CELL_TILES, x, y, colours)
    else:
        canvas.fill(band.part(x, y, TILE, TILE), canvas.colour(colours + LAST_COLOUR))


def caret_box(memory: Memory) -> Box:
    """It is off the screen unless the register names a cell."""
    row, column = divmod(memory.get(screens.CARET) - 1, COLUMNS)
    x, y = TILE * column, TILE * row
    return Box(screens.TOP, x, y + TILE - 2, x + TILE, y + TILE)
