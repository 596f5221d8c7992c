"""The upper screen's text as BASIC's prompt shows it, which no picture or palette can hide."""

from retrovm import stock
from retrovm.devices import screens
from retrovm.devices.screens import COLUMNS, TOP
from retrovm.picture import layers
from retrovm.picture.canvas import Box, Canvas, from_palette_entry, rgba
from retrovm.picture.lettering import GLYPHS, stamp
from retrovm.picture.tiles import TILE

# An ink of this brightness has a contrast of 4.5 to 1 with a darkened cell of white.
LEAST_BRIGHTNESS = 176


def _light_ink(number: int) -> int:
    """The colour that this ink has at power-on, with as much white as it needs."""
    start = 2 * (16 * number + layers.LAST_COLOUR)
    colour = from_palette_entry(int.from_bytes(stock.palettes()[start : start + 2], "little"))
    red, green, blue = colour & 255, colour >> 8 & 255, colour >> 16 & 255
    while 0.21 * red + 0.72 * green + 0.07 * blue < LEAST_BRIGHTNESS:
        red, green, blue = (min(255, channel + 8) for channel in (red, green, blue))
    return rgba(red, green, blue)


INKS = tuple(_light_ink(number) for number in range(16))


def draw(canvas: Canvas, band: Box) -> None:
    memory = canvas.memory
    caret = memory.get(screens.CARET) - 1
    for y in range(band.top, band.bottom, TILE):
        for column in range(COLUMNS):
            x, cell = TILE * column, y // TILE * COLUMNS + column
            code = memory.get_byte(screens.TEXT[TOP] + cell)
            if code or cell == caret:
                canvas.darken(band.part(x, y, TILE, TILE))
                ink = memory.get_byte(screens.COLOURS[TOP] + cell) % 16
                stamp(canvas, band, GLYPHS[code], x, y, INKS[ink])
    underline = layers.caret_box(memory).cut(band.left, band.top, band.right, band.bottom)
    canvas.fill(underline, INKS[0])
