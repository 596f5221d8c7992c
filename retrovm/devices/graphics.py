"""Four pages of pixels. Each screen shows one. The services draw on one, and clip.

Where it differs from the handheld:
- A line's pixels are rounded to nearest. The handheld's exact pixels are unknown.
- `arc` works a circle out for each row and column. BASIC uses `stepped_arc`, which follows films of
  the first edition.
- `paint` has none of the bugs of the handheld's fill.
"""

import math
from typing import NamedTuple

from retrovm.devices import sectors
from retrovm.devices.base import ILLEGAL, Device, Layout, must_be, service, within
from retrovm.devices.screens import HEIGHT, TILE_PIXELS, WIDTH, read_pixels
from retrovm.devices.sectors import Sector
from retrovm.devices.spans import Span, clipped
from retrovm.errors import Fault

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

ARC_STEP = 2  # degrees
MAX_RUNS = PAGE_BYTES // 2  # that one `paint` can find, since runs in a row have gaps between them

CORNERS = {"x1 y1 x2 y2": "two opposite corners, in pixels, which may be off the page"}
COLOUR = {"colour": "0-255, of the graphics palette"}
ARC = COLOUR | {
    "x y": "the centre, in pixels",
    "radius": "pixels; a negative one draws nothing",
    "from to": "degrees",
}


class Pen(NamedTuple):
    page: int  # its address
    colour: int
    is_xor: bool


class Axis(NamedTuple):
    size: int
    stride: int  # in bytes


class FillArea(NamedTuple):
    """What `paint` may cover: the pixels of one colour, or all but those if it is a border."""

    page: int
    colour: int
    is_border: bool


ACROSS, DOWN = Axis(WIDTH, 1), Axis(HEIGHT, WIDTH)


def page_address(page: int) -> int:
    return PIXELS + page % PAGES * PAGE_BYTES


class Graphics(Device):
    """Graphics pages"""

    layout = LAYOUT
    is_translated = True

    def power_on(self) -> None:
        self.memory.set_cells(SHOWN, 0, 1)
        self.memory.set_cells(PRIORITY, 3, 3)

    @service(
        "x1 y1 x2 y2 colour --",
        cycles=100,
        arguments=COLOUR | {"x1 y1 x2 y2": "its ends, in pixels, which may be off the page"},
    )
    def line(self, x1: int, y1: int, x2: int, y2: int, colour: int) -> None:
        """A line, with both its ends."""
        pen = self._pen(colour)
        if x1 == x2 or y1 == y2:
            self._fill(pen, clipped(x1, x2, WIDTH), clipped(y1, y2, HEIGHT))
        elif abs(x2 - x1) >= abs(y2 - y1):
            self._slope(pen, ACROSS, DOWN, x1, y1, x2, y2)
        else:
            self._slope(pen, DOWN, ACROSS, y1, x1, y2, x2)

    @service("x1 y1 x2 y2 colour --", cycles=100, arguments=CORNERS | COLOUR)
    def box(self, x1: int, y1: int, x2: int, y2: int, colour: int) -> None:
        """The outline of a rectangle. Its corners are included, and may come in any order."""
        pen = self._pen(colour)
        top, bottom = min(y1, y2), max(y1, y2)
        # No pixel is drawn twice, since XOR would rub it out again.
        columns = clipped(x1, x2, WIDTH)
        self._fill(pen, columns, clipped(top, top, HEIGHT))
        if bottom > top:
            self._fill(pen, columns, clipped(bottom, bottom, HEIGHT))
        if bottom > top + 1:
            rows = clipped(top + 1, bottom - 1, HEIGHT)
            self._fill(pen, clipped(x1, x1, WIDTH), rows)
            if x2 != x1:
                self._fill(pen, clipped(x2, x2, WIDTH), rows)

    @service("x1 y1 x2 y2 colour --", cycles=100, arguments=CORNERS | COLOUR)
    def fill_box(self, x1: int, y1: int, x2: int, y2: int, colour: int) -> None:
        """The same, filled."""
        self._fill(self._pen(colour), clipped(x1, x2, WIDTH), clipped(y1, y2, HEIGHT))

    @service("x y radius colour from to --", cycles=200, arguments=ARC)
    def arc(self, x: int, y: int, radius: int, colour: int, start: int, end: int) -> None:
        """Part of a circle, in degrees clockwise from the right. 0 to 360 is all of it."""
        if radius < 0:
            return
        pen, sector = self._pen(colour), sectors.between(start, end)
        reach = math.isqrt(radius * radius // 2)  # from the centre to the diagonals
        if radius > 1:
            reach += 1
        # The top and bottom quarters have a pixel in each column.
        columns = clipped(x - reach, x + reach, WIDTH)
        for dx in range(columns.start - x, columns.stop - x):
            dy = _half_chord(radius, dx)
            self._plot_in_sector(pen, sector, x, y, dx, dy)
            if dy:
                self._plot_in_sector(pen, sector, x, y, dx, -dy)
        # The sides have one in each row, which the other quarters may have drawn already.
        rows = clipped(y - reach, y + reach, HEIGHT)
        for dy in range(rows.start - y, rows.stop - y):
            dx = _half_chord(radius, dy)
            if dx > reach or _half_chord(radius, dx) != abs(dy):
                self._plot_in_sector(pen, sector, x, y, dx, dy)
                if dx:
                    self._plot_in_sector(pen, sector, x, y, -dx, dy)

    @service("x y radius colour from to --", cycles=200, arguments=ARC)
    def stepped_arc(self, x: int, y: int, radius: int, colour: int, start: int, end: int) -> None:
        """Like `arc`, but it joins a point every two degrees, so a small circle is thicker."""
        if radius < 0:
            return
        pen, sweep = self._pen(colour), sectors.between(start, end).sweep
        first_x, first_y = sectors.point_at(start, radius)
        last_x, last_y = first_x, first_y
        is_closed = False
        for turned in range(0, sweep, ARC_STEP):
            dx, dy = sectors.point_at(start + min(turned + ARC_STEP, sweep), radius)
            if dx != last_x or dy != last_y:
                self.line(x + last_x, y + last_y, x + dx, y + dy, colour)
                # Two lines share this point, and under XOR it must be drawn an odd number of times.
                self._plot(pen, x + last_x, y + last_y)
                last_x, last_y = dx, dy
                is_closed = dx == first_x and dy == first_y
        if not is_closed:
            self._plot(pen, x + first_x, y + first_y)

    @service(
        "x y colour border --",
        cycles=2000,
        arguments=COLOUR | {"x y": "the pixel to start from", "border": "a colour 0-255, or -1"},
    )
    def paint(self, x: int, y: int, colour: int, border: int) -> None:
        """Fill up to the border's colour. With a border of -1, fill the area of one colour."""
        within(colour, 0, 255, name="colour")
        within(border, -1, 255, name="border")
        if 0 <= x < WIDTH and 0 <= y < HEIGHT:
            page, seed = self._page, y * WIDTH + x
            if border < 0:
                self._flood(FillArea(page, self.memory.get_byte(page + seed), False), seed, colour)
            else:
                self._flood(FillArea(page, border, True), seed, colour)

    @service(
        "x1 y1 x2 y2 to_x to_y opaque page --",
        cycles=500,
        arguments=CORNERS
        | {
            "to_x to_y": "the pixel for the copy's top left corner",
            "opaque": "0 or 1",
            "page": "0-3",
        },
    )
    def copy_box(
        self, x1: int, y1: int, x2: int, y2: int, to_x: int, to_y: int, opaque: int, page: int
    ) -> None:
        """Copy a rectangle from that page. Unless `opaque` is 1, colour 0 is left out."""
        source = page_address(within(page, 0, PAGES - 1, name="page"))
        within(opaque, 0, 1, name="opaque")
        target = self._page
        dx, dy = to_x - min(x1, x2), to_y - min(y1, y2)
        all_columns = clipped(to_x, to_x + abs(x2 - x1), WIDTH)
        all_rows = clipped(to_y, to_y + abs(y2 - y1), HEIGHT)
        # Only this part comes from inside the page. The rest counts as colour 0.
        columns, rows = all_columns.part(dx, dx + WIDTH), all_rows.part(dy, dy + HEIGHT)
        if columns.length:
            for n in range(rows.length):
                to = rows.nth(n, dy > 0) * WIDTH + columns.start
                start = source + to - dy * WIDTH - dx
                if opaque:
                    self.memory.copy(start, columns.length, target + to)
                else:
                    self._overlay(start, columns.length, target + to)
        if opaque:
            eraser = Pen(target, 0, False)
            self._fill(eraser, all_columns, Span(all_rows.start, rows.start))
            self._fill(eraser, all_columns, Span(rows.stop, all_rows.stop))
            self._fill(eraser, Span(all_columns.start, columns.start), rows)
            self._fill(eraser, Span(columns.stop, all_columns.stop), rows)

    @service(
        "x y tile palette scale --",
        cycles=200,
        arguments={
            "x y": "its top left corner, in pixels",
            "tile": "the address of a tile, which is 32 bytes",
            "palette": "a sub-palette, 0-15",
            "scale": "1, 2, 4 or 8",
        },
    )
    def stamp(self, x: int, y: int, tile: int, palette: int, scale: int) -> None:
        """Draw the tile at that address, 1, 2, 4 or 8 times its size, in a sub-palette."""
        if scale not in (1, 2, 4, 8):
            raise Fault(ILLEGAL, must_be("scale", scale, "1, 2, 4 or 8"))
        pixels = bytearray(TILE_PIXELS)
        read_pixels(self.memory, tile, pixels)
        pen = self._pen(16 * within(palette, 0, 15, name="palette"))
        for index in range(TILE_PIXELS):
            if pixels[index]:
                ink = Pen(pen.page, pen.colour + pixels[index], pen.is_xor)
                left, top = x + index % 8 * scale, y + index // 8 * scale
                if scale == 1:
                    self._plot(ink, left, top)
                else:
                    columns = clipped(left, left + scale - 1, WIDTH)
                    self._fill(ink, columns, clipped(top, top + scale - 1, HEIGHT))

    @property
    def _page(self) -> int:
        return page_address(self.memory.get(PAGE))

    def _pen(self, colour: int) -> Pen:
        return Pen(self._page, within(colour, 0, 255, name="colour"), self.memory.get(XOR) != 0)

    def _dot(self, pen: Pen, offset: int) -> None:
        address = pen.page + offset
        if pen.is_xor:
            self.memory.set_byte(address, self.memory.get_byte(address) ^ pen.colour)
        else:
            self.memory.set_byte(address, pen.colour)

    def _plot(self, pen: Pen, x: int, y: int) -> None:
        if 0 <= x < WIDTH and 0 <= y < HEIGHT:
            self._dot(pen, y * WIDTH + x)

    def _plot_in_sector(self, pen: Pen, sector: Sector, x: int, y: int, dx: int, dy: int) -> None:
        if sector.contains(dx, dy):
            self._plot(pen, x + dx, y + dy)

    def _fill(self, pen: Pen, columns: Span, rows: Span) -> None:
        width = columns.length
        first, stop = rows.start * WIDTH + columns.start, rows.stop * WIDTH + columns.start
        if pen.is_xor or width <= 1:
            for start in range(first, stop, WIDTH):
                for offset in range(start, start + width):
                    self._dot(pen, offset)
        elif width == WIDTH:
            self.memory.fill(pen.page + first, stop - first, pen.colour)
        else:
            for start in range(first, stop, WIDTH):
                self.memory.fill(pen.page + start, width, pen.colour)

    def _slope(self, pen: Pen, long: Axis, short: Axis, a1: int, b1: int, a2: int, b2: int) -> None:
        """Bresenham's line: a pixel for each a on the long axis, with b rounded to the nearest."""
        if a1 > a2:
            a1, b1, a2, b2 = a2, b2, a1, b1
        run, rise = a2 - a1, b2 - b1
        shown = clipped(a1, a2, long.size)
        # Jump over what lies before the page. With 32-bit ends, this just fits in 64 bits.
        risen, error = divmod(max(0, -a1) * rise + run // 2, run)
        b = b1 + risen
        for a in range(shown.start, shown.stop):
            if 0 <= b < short.size:
                self._dot(pen, a * long.stride + b * short.stride)
            error += rise
            if error >= run:
                error -= run
                b += 1
            elif error < 0:
                error += run
                b -= 1

    def _overlay(self, source: int, length: int, to: int) -> None:
        """Copy the pixels of a run that are not 0."""
        # The two may overlap, so it begins at the end that it moves towards.
        first, stop, step = (length - 1, -1, -1) if to > source else (0, length, 1)
        for offset in range(first, stop, step):
            if colour := self.memory.get_byte(source + offset):
                self.memory.set_byte(to + offset, colour)

    def _flood(self, area: FillArea, seed: int, colour: int) -> None:
        """Paint whole runs of a row, and keep each on a stack until its neighbours are searched."""
        painted = bytearray(PAGE_BYTES)
        if not self._is_open(area, painted, seed):
            return
        starts, stops = [0] * MAX_RUNS, [0] * MAX_RUNS
        starts[0], stops[0] = self._paint_run(area, painted, seed, colour)
        count = 1
        while count:
            count -= 1
            start, stop = starts[count], stops[count]
            for step in (-WIDTH, WIDTH):
                offset = start + step
                while 0 <= offset < min(stop + step, PAGE_BYTES):
                    if self._is_open(area, painted, offset):
                        run = self._paint_run(area, painted, offset, colour)
                        starts[count], stops[count] = run
                        count += 1
                        offset = run.stop
                    else:
                        offset += 1

    def _paint_run(self, area: FillArea, painted: bytearray, seed: int, colour: int) -> Span:
        start, stop = seed, seed + 1
        while start % WIDTH and self._is_open(area, painted, start - 1):
            start -= 1
        while stop % WIDTH and self._is_open(area, painted, stop):
            stop += 1
        for offset in range(start, stop):
            painted[offset] = 1
        self.memory.fill(area.page + start, stop - start, colour)
        return Span(start, stop)

    def _is_open(self, area: FillArea, painted: bytearray, offset: int) -> bool:
        if painted[offset]:
            return False
        colour = self.memory.get_byte(area.page + offset)
        return colour != area.colour if area.is_border else colour == area.colour


def _half_chord(radius: int, distance: int) -> int:
    """Half a circle's width at that distance from its centre, rounded to the nearest."""
    square = max(0, radius * radius - distance * distance)
    root = math.isqrt(square)
    return root + 1 if square > root * root + root else root
