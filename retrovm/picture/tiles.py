"""Draws a tile. Maps, text, upright sprites and icons are all made of them."""

from retrovm.devices.screens import TILE_BYTES
from retrovm.picture import runs
from retrovm.picture.canvas import Box, Canvas

TILE = runs.TILE
STRIPE_BYTES = 4  # A stripe is one row of a tile, with the left pixel in the lowest four bits.


def draw_tile(
    canvas: Canvas,
    clip: Box,
    tile: int,
    x: int,
    y: int,
    first_colour: int,
    flip_across: bool = False,
    flip_down: bool = False,
) -> None:
    """Draw the tile at that address, as far as it is inside `clip`. Value 0 is transparent."""
    if not canvas.is_clear(tile, TILE_BYTES):
        _draw_inked(canvas, clip, tile, x, y, first_colour, flip_across, flip_down)


def _draw_inked(
    canvas: Canvas,
    clip: Box,
    tile: int,
    x: int,
    y: int,
    first_colour: int,
    flip_across: bool,
    flip_down: bool,
) -> None:
    """Most tiles are clear. With this apart, the test for that is small enough to be inlined."""
    box = clip.part(x, y, TILE, TILE)
    if box.right - box.left == TILE and box.bottom - box.top == TILE:
        canvas.paint_tile(box, tile, first_colour, flip_across, flip_down)
        return
    for screen_y in range(box.top, box.bottom):
        stripe = canvas.memory.get(tile + STRIPE_BYTES * flipped(screen_y - y, TILE, flip_down))
        if stripe == 0:
            continue
        if flip_across:
            stripe = _mirrored(stripe)
        stripe >>= 4 * min(box.left - x, TILE)
        row_address = box.row_address(screen_y)
        for screen_x in range(box.left, box.right):
            if value := stripe & 15:
                canvas.plot(row_address, screen_x, canvas.colour(first_colour + value))
            stripe >>= 4


def flipped(position: int, size: int, is_flipped: bool) -> int:
    return size - 1 - position if is_flipped else position


def _mirrored(stripe: int) -> int:
    """Swap the two halves, then the bytes of each half, then the pixels of each byte."""
    stripe = (stripe & 0x0000_FFFF) << 16 | (stripe >> 16) & 0x0000_FFFF
    stripe = (stripe & 0x00FF_00FF) << 8 | (stripe >> 8) & 0x00FF_00FF
    return (stripe & 0x0F0F_0F0F) << 4 | (stripe >> 4) & 0x0F0F_0F0F
