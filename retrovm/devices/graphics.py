"""Four pages of pixels. Each screen shows one. The services draw on one, and clip."""

import math
from collections.abc import Iterable
from functools import cache

from retrovm.common.errors import Fault
from retrovm.devices.base import ILLEGAL, Device, Layout, service, within
from retrovm.devices.screens import HEIGHT, TILE_BYTES, WIDTH
from retrovm.media.art import unpack_pixels

PAGES = 4

LAYOUT = Layout(0x1010)
PAGE_BYTES = LAYOUT.constant("PAGE_BYTES", WIDTH * HEIGHT)
SHOWN = LAYOUT.area("shown_pages", 8, "A cell for each screen: the page that it shows")
PRIORITY = LAYOUT.area("page_depths", 8, "Likewise: its depth, from 0 (before the text) to 3")
PAGE = LAYOUT.register("draw_page", "The page that the services draw on")
XOR = LAYOUT.register("draw_xor", "Unless 0, lines, boxes, arcs and stamps XOR their colour in")
SCREEN = LAYOUT.register("draw_screen", "The screen whose graphics palette the name COL2 means")
PIXELS = LAYOUT.area(
    "pages",
    PAGES * PAGE_BYTES,
    "4 pages of 192 rows of 256 bytes, each a colour of the graphics palette. 0 is transparent",
    at=0x2_0000,
)

_ZERO_MASK = b"\xff" + bytes(255)


def page_address(page: int) -> int:
    return PIXELS + page % PAGES * PAGE_BYTES


class Graphics(Device):
    """Graphics pages"""

    layout = LAYOUT

    def power_on(self) -> None:
        self.memory.set_cells(SHOWN, 0, 1)
        self.memory.set_cells(PRIORITY, 3, 3)

    @service("x1 y1 x2 y2 colour --", cycles=100)
    def line(self, x1: int, y1: int, x2: int, y2: int, colour: int) -> None:
        """A line, with both its ends."""
        if x1 == x2 or y1 == y2:
            self.fill_box(x1, y1, x2, y2, colour)
        elif abs(x2 - x1) >= abs(y2 - y1):
            self._plot(_steps(x1, y1, x2, y2, WIDTH), colour)
        else:
            self._plot(((x, y) for y, x in _steps(y1, x1, y2, x2, HEIGHT)), colour)

    @service("x1 y1 x2 y2 colour --", cycles=100)
    def box(self, x1: int, y1: int, x2: int, y2: int, colour: int) -> None:
        """The outline of a rectangle. Its corners are included, and may come in any order."""
        for y in {y1, y2}:
            self.fill_box(x1, y, x2, y, colour)
        for x in {x1, x2} if abs(y2 - y1) > 1 else ():
            self.fill_box(x, min(y1, y2) + 1, x, max(y1, y2) - 1, colour)

    @service("x1 y1 x2 y2 colour --", cycles=100)
    def fill_box(self, x1: int, y1: int, x2: int, y2: int, colour: int) -> None:
        """The same, filled."""
        within(colour, 0, 255)
        columns, rows = _clipped(x1, x2, WIDTH), _clipped(y1, y2, HEIGHT)
        first = self._page + rows.start * WIDTH + columns.start
        if len(columns) == WIDTH:
            rows, columns = rows[:1], range(WIDTH * len(rows))
        if len(columns) < len(rows):
            runs = [
                slice(a, a + len(rows) * WIDTH, WIDTH) for a in range(first, first + len(columns))
            ]
        else:
            runs = [
                slice(a, a + len(columns)) for a in range(first, first + len(rows) * WIDTH, WIDTH)
            ]
        view, paint = self.memory.view, bytes([colour]) * max(len(columns), len(rows))
        is_xor = self.memory.get(XOR)
        for run in runs:
            view[run] = view[run].tobytes().translate(_xor_table(colour)) if is_xor else paint

    @service("x y radius colour from to --", cycles=200)
    def arc(self, x: int, y: int, radius: int, colour: int, start: int, end: int) -> None:
        """Part of a circle, in degrees clockwise from the right. 0 to 360 is all of it."""
        if radius < 0:
            return
        points = set()
        reach = math.isqrt(radius * radius // 2) + (radius > 1)
        for along in _clipped(x - reach, x + reach, WIDTH):
            across = _rounded_root(radius * radius - (along - x) ** 2)
            points |= {(along, y - across), (along, y + across)}
        for along in _clipped(y - reach, y + reach, HEIGHT):
            across = _rounded_root(radius * radius - (along - y) ** 2)
            points |= {(x - across, along), (x + across, along)}
        if abs(end - start) < 360:
            angles = {p: round(math.degrees(math.atan2(p[1] - y, p[0] - x)), 6) for p in points}
            points = {p for p in points if (angles[p] - start) % 360 <= (end - start) % 360}
        self._plot(points, colour)

    @service("x y colour border --", cycles=2000)
    def paint(self, x: int, y: int, colour: int, border: int) -> None:
        """Fill up to the border's colour. With a border of -1, fill the area of one colour."""
        within(colour, 0, 255)
        within(border, -1, 255)
        if not (0 <= x < WIDTH and 0 <= y < HEIGHT):
            return
        pixels = bytearray(self.memory.read(self._page, PAGE_BYTES))
        old = pixels[y * WIDTH + x]
        waiting = pixels.translate(
            bytes(c == old if border < 0 else c != border for c in range(256))
        )
        seeds = [y * WIDTH + x]
        while seeds:
            seed = seeds.pop()
            if waiting[seed]:
                row = seed - seed % WIDTH
                left = max(row, waiting.rfind(0, row, seed) + 1)
                right = found if (found := waiting.find(0, seed, row + WIDTH)) >= 0 else row + WIDTH
                waiting[left:right] = bytes(right - left)
                pixels[left:right] = bytes([colour]) * (right - left)
                for step in (-WIDTH, WIDTH) if row else (WIDTH,):
                    place, end = left + step, right + step
                    while place >= 0 and (place := waiting.find(1, place, end)) >= 0:
                        seeds.append(place)
                        place = waiting.find(0, place, end)
        self.memory.write(self._page, pixels)

    @service("x1 y1 x2 y2 to_x to_y opaque page --", cycles=500)
    def copy_box(
        self, x1: int, y1: int, x2: int, y2: int, to_x: int, to_y: int, opaque: int, page: int
    ) -> None:
        """Copy a rectangle from that page. Unless `opaque` is 1, colour 0 is left out."""
        source = self.memory.read(page_address(within(page, 0, PAGES - 1)), PAGE_BYTES)
        within(opaque, 0, 1)
        columns = _clipped(to_x, to_x + abs(x2 - x1), WIDTH)
        left = min(x1, x2) + columns.start - to_x
        margin = bytes(min(max(0, -left), WIDTH))
        for y in _clipped(to_y, to_y + abs(y2 - y1), HEIGHT) if columns else ():
            start = (min(y1, y2) + y - to_y) * WIDTH
            row = source[start + max(0, left) : start + WIDTH] if start >= 0 else b""
            pixels = (margin + row)[: len(columns)].ljust(len(columns), b"\0")
            self._lay(columns.start, y, pixels, "copy" if opaque else "over")

    @service("x y tile palette scale --", cycles=200)
    def stamp(self, x: int, y: int, tile: int, palette: int, scale: int) -> None:
        """Draw the tile at that address, 1, 2, 4 or 8 times its size, in a sub-palette."""
        if scale not in (1, 2, 4, 8):
            raise Fault(ILLEGAL)
        digits = unpack_pixels(self.memory.read(tile, TILE_BYTES))
        pixels = digits.encode().translate(_digit_colours(within(palette, 0, 15)))
        columns = _clipped(x, x + 8 * scale - 1, WIDTH)
        mode = "xor" if self.memory.get(XOR) else "over"
        for row in _clipped(y, y + 8 * scale - 1, HEIGHT) if columns else ():
            start = (row - y) // scale * 8
            wide = pixels[start : start + 8]
            if scale > 1:
                wide = b"".join(wide[i : i + 1] * scale for i in range(8))
            self._lay(columns.start, row, wide[columns.start - x : columns.stop - x], mode)

    @property
    def _page(self) -> int:
        return page_address(self.memory.get(PAGE))

    def _plot(self, points: Iterable[tuple[int, int]], colour: int) -> None:
        within(colour, 0, 255)
        view, page, kept = self.memory.view, self._page, 255 if self.memory.get(XOR) else 0
        for x, y in points:
            if 0 <= x < WIDTH and 0 <= y < HEIGHT:
                address = page + y * WIDTH + x
                view[address] = view[address] & kept ^ colour

    def _lay(self, x: int, y: int, pixels: bytes, mode: str) -> None:
        """A run of pixels. As one long number, it is masked in a single step."""
        address, view = self._page + y * WIDTH + x, self.memory.view
        if mode != "copy":
            under = int.from_bytes(view[address : address + len(pixels)])
            if mode == "over":
                under &= int.from_bytes(pixels.translate(_ZERO_MASK))
            pixels = (under ^ int.from_bytes(pixels)).to_bytes(len(pixels))
        view[address : address + len(pixels)] = pixels


def _clipped(a: int, b: int, size: int) -> range:
    return range(max(0, min(a, b)), min(size, max(a, b) + 1))


def _steps(a1: int, b1: int, a2: int, b2: int, size: int) -> Iterable[tuple[int, int]]:
    """One point for each step along the longer axis, a, with b rounded to nearest."""
    run, rise = a2 - a1, b2 - b1
    return ((a, b1 + (2 * (a - a1) * rise + run) // (2 * run)) for a in _clipped(a1, a2, size))


def _rounded_root(n: int) -> int:
    return (math.isqrt(4 * max(0, n)) + 1) // 2


@cache
def _xor_table(colour: int) -> bytes:
    return bytes(old ^ colour for old in range(256))


@cache
def _digit_colours(palette: int) -> bytes:
    return bytes.maketrans(
        b"0123456789abcdef", bytes([0, *range(16 * palette + 1, 16 * palette + 16)])
    )
