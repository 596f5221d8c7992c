"""What the layers are painted on: both screens' pixels, and the colours to paint them in."""

from typing import NamedTuple

from retrovm.devices import screens
from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.memory import Memory
from retrovm.picture import runs

PIXEL_BYTES, ROW_BYTES = runs.PIXEL_BYTES, runs.ROW_BYTES
PALETTE_COLOURS = 256
SCREEN_COLOURS = 3 * PALETTE_COLOURS
OPAQUE = 255


class Box(NamedTuple):
    """A rectangle of one screen's pixels. It stops just before `right` and `bottom`."""

    screen: int
    left: int
    top: int
    right: int
    bottom: int

    @property
    def is_empty(self) -> bool:
        return self.left >= self.right or self.top >= self.bottom

    def cut(self, left: int, top: int, right: int, bottom: int) -> "Box":
        """The part of this box that is within those edges."""
        return Box(
            self.screen,
            max(self.left, left),
            max(self.top, top),
            min(self.right, right),
            min(self.bottom, bottom),
        )

    def part(self, x: int, y: int, width: int, height: int) -> "Box":
        """The part of this box that a rectangle of the screen covers."""
        return self.cut(x, y, x + width, y + height)

    def row_address(self, y: int) -> int:
        """Where row y of the screen starts among a canvas's pixels."""
        return (HEIGHT * self.screen + y) * ROW_BYTES


def rgba(red: int, green: int, blue: int) -> int:
    """A colour as the cell that a pixel holds."""
    return red | green << 8 | blue << 16 | OPAQUE << 24


def first_colour(screen: int, palette: int, sub_palette: int = 0) -> int:
    """The number by which a canvas knows colour 0 of a palette, or of one of its sixteenths."""
    return SCREEN_COLOURS * screen + PALETTE_COLOURS * palette + 16 * sub_palette


class Canvas:
    def __init__(self, memory: Memory, pixels: Memory, colours: Memory, zeros: Memory) -> None:
        self.memory = memory
        self._pixels = pixels
        self._colours = colours
        self._zeros = zeros

    def load_palettes(self, screen: int) -> None:
        entries = screens.palette_address(screen, 0)
        for index in range(SCREEN_COLOURS):
            colour = from_palette_entry(self.memory.get_half(entries + 2 * index))
            self._colours.set(PIXEL_BYTES * (SCREEN_COLOURS * screen + index), colour)

    def colour(self, number: int) -> int:
        return self._colours.get(PIXEL_BYTES * number)

    def is_clear(self, address: int, length: int) -> bool:
        """Whether a tile, or a row of a page, has nothing to draw."""
        return self.memory.equals(address, length, self._zeros, 0)

    def plot(self, row_address: int, x: int, colour: int) -> None:
        self._pixels.set(row_address + PIXEL_BYTES * x, colour)

    def paint_tile(self, box: Box, tile: int, first_colour: int, across: bool, down: bool) -> None:
        """The box is the size of the tile. It may be flipped either way."""
        to, palette = box.row_address(box.top) + PIXEL_BYTES * box.left, PIXEL_BYTES * first_colour
        runs.paint_tile(self.memory, tile, across, down, self._colours, palette, self._pixels, to)

    def paint_row(self, row_address: int, values: int, first_colour: int, backdrop: int) -> None:
        """A whole row, from the bytes at the address `values`. Value 0 shows the backdrop."""
        groups, palette = WIDTH // runs.GROUP, PIXEL_BYTES * first_colour
        runs.paint_bytes(
            self.memory, values, groups, self._colours, palette, self._pixels, row_address, backdrop
        )

    def darken(self, box: Box) -> None:
        """Leave a quarter of each pixel's light."""
        for y in range(box.top, box.bottom):
            for x in range(box.left, box.right):
                address = box.row_address(y) + PIXEL_BYTES * x
                self._pixels.set(address, self._pixels.get(address) >> 2 & 0x3F3F3F | OPAQUE << 24)

    def fill(self, box: Box, colour: int) -> None:
        if box.is_empty:
            return
        first_row = box.row_address(box.top)
        for x in range(box.left, box.right):
            self.plot(first_row, x, colour)
        start, length = PIXEL_BYTES * box.left, PIXEL_BYTES * (box.right - box.left)
        for y in range(box.top + 1, box.bottom):
            self._pixels.copy(first_row + start, length, box.row_address(y) + start)


def from_palette_entry(entry: int) -> int:
    red, green, blue = entry & 31, entry >> 5 & 31, entry >> 10 & 31
    # Green's sixth bit counts for half a step, so that the default white is pure white.
    half_step = (entry >> 15) * 4
    return rgba(_eight_bits(red), min(_eight_bits(green) + half_step, 255), _eight_bits(blue))


def _eight_bits(five_bits: int) -> int:
    """The top bits are repeated below, so that 31 becomes 255."""
    return (five_bits << 3) | (five_bits >> 2)
