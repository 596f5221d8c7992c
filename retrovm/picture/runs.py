"""The loops over runs of pixels, where a picture's time goes.

These define what happens. The translator puts those of `native/subset/runs.wat` in their place,
which handle several pixels at once. `colours` and `pixels` hold a cell for each colour and pixel.
"""

from retrovm.devices.screens import TILE_BYTES, WIDTH
from retrovm.memory import Memory

PIXEL_BYTES = 4  # red, green, blue and alpha
ROW_BYTES = WIDTH * PIXEL_BYTES
TILE = 8  # pixels a side
GROUP = 16  # pixels


def paint_tile(
    memory: Memory,
    tile: int,
    flip_across: bool,
    flip_down: bool,
    colours: Memory,
    palette: int,
    pixels: Memory,
    to: int,
) -> None:
    """Paint a whole tile from the palette at that address. Value 0 is transparent."""
    values = int.from_bytes(memory.read(tile, TILE_BYTES), "little")
    for y in reversed(range(TILE)) if flip_down else range(TILE):
        for x in reversed(range(TILE)) if flip_across else range(TILE):
            if value := values & 15:
                colour = colours.get(palette + PIXEL_BYTES * value)
                pixels.set(to + ROW_BYTES * y + PIXEL_BYTES * x, colour)
            values >>= 4


def paint_bytes(
    memory: Memory,
    values: int,
    groups: int,
    colours: Memory,
    palette: int,
    pixels: Memory,
    to: int,
    backdrop: int,
) -> None:
    """Likewise for a row of that many groups of values, which are a byte each.

    Unless `backdrop` is 0, value 0 is painted in that colour.
    """
    for x, value in enumerate(memory.read(values, GROUP * groups)):
        if value:
            pixels.set(to + PIXEL_BYTES * x, colours.get(palette + PIXEL_BYTES * value))
        elif backdrop:
            pixels.set(to + PIXEL_BYTES * x, backdrop)


def drop_alpha(pixels: Memory, start: int, groups: int, rgb: Memory, to: int) -> None:
    """Copy that many groups of pixels as three bytes each."""
    packed = bytearray(pixels.read(start, PIXEL_BYTES * GROUP * groups))
    del packed[3::PIXEL_BYTES]
    rgb.write(to, packed)
